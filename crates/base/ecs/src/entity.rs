//! Entity handles, and where each entity's row is.
//!
//! Invariant: a handle is issued once. Freeing a slot raises its generation, and a slot whose generations have run
//! out is never used again.

use std::{fmt, ops::Range};

use bytemuck::{Pod, Zeroable};
use oriel_core::{Error, Result, codes};

use crate::random::mix;

/// Names one entity, and no other after that one is despawned. The default is [`Entity::NONE`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Entity {
    index: u32,
    generation: u32,
}

impl Entity {
    /// Names no entity.
    pub const NONE: Self = Self { index: 0, generation: 0 };

    /// A small number that no other living entity has.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// The handle as one number, which is below 2^53 so that JSON and JavaScript hold it exactly.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The handle with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }

    #[cold]
    pub(crate) fn stale(self) -> Error {
        codes::StaleEntity { entity: self.to_string() }.into()
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

const LAST_GENERATION: u32 = (1 << 21) - 1;
/// The table of a slot that holds no entity.
const FREE: u32 = u32::MAX;
/// The table of a slot whose handle is issued, but whose row is yet to be made.
const CLAIMED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub table: usize,
    pub row: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    generation: u32,
    table: u32,
    row: u32,
}

/// Where every entity is, small enough for a loop to keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a>(&'a [Slot]);

impl Slots<'_> {
    /// For an entity that is not alive, this may give a table that does not exist.
    #[inline(always)]
    pub fn find(self, entity: Entity) -> Option<Location> {
        let slot = self.0.get(entity.index as usize)?;
        (slot.generation == entity.generation)
            .then_some(Location { table: slot.table as usize, row: slot.row as usize })
    }
}

#[derive(Default)]
pub(crate) struct Entities {
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// The sum of a hash of each living entity.
    digest: u64,
    /// How many times a row has been placed or freed.
    moves: u64,
}

impl Entities {
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<Location> {
        self.slots().find(entity).filter(|at| at.table < CLAIMED as usize)
    }

    #[inline]
    pub fn slots(&self) -> Slots<'_> {
        Slots(&self.slots)
    }

    #[inline]
    pub fn locate(&self, entity: Entity) -> Result<Location> {
        self.find(entity).ok_or_else(|| entity.stale())
    }

    /// The living entity with this index.
    pub fn at_index(&self, index: usize) -> Option<Entity> {
        let slot = self.slots.get(index).filter(|slot| slot.table < CLAIMED)?;
        Some(Entity { index: index as u32, generation: slot.generation })
    }

    pub fn is_claimed(&self, entity: Entity) -> bool {
        let slot = self.slots.get(entity.index as usize);
        slot.is_some_and(|slot| slot.generation == entity.generation && slot.table == CLAIMED)
    }

    /// What `claim` will return after `skip` other claims, if nothing is freed first.
    pub fn upcoming(&self, skip: usize) -> Entity {
        match self.free.iter().rev().nth(skip) {
            Some(&index) => Entity { index, generation: self.slots[index as usize].generation },
            None => Entity { index: (self.slots.len() + skip - self.free.len()) as u32, generation: 1 },
        }
    }

    #[inline]
    pub fn claim(&mut self) -> Entity {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 1, table: FREE, row: 0 });
            u32::try_from(self.slots.len() - 1).expect("fewer than 2^32 entities")
        });
        let slot = &mut self.slots[index as usize];
        slot.table = CLAIMED;
        let entity = Entity { index, generation: slot.generation };
        self.digest = self.digest.wrapping_add(mix(entity.to_bits()));
        entity
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more.saturating_sub(self.free.len()));
    }

    /// Claims and places an entity for each row.
    #[inline]
    pub fn claim_rows(&mut self, table: usize, rows: Range<usize>) -> impl ExactSizeIterator<Item = Entity> {
        rows.map(move |row| {
            let entity = self.claim();
            self.place(entity, table, row);
            entity
        })
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    #[inline]
    pub fn place(&mut self, entity: Entity, table: usize, row: usize) {
        self.moves += 1;
        self.slots[entity.index as usize] =
            Slot { generation: entity.generation, table: table as u32, row: row as u32 };
    }

    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// In order of index.
    pub fn living(&self) -> impl Iterator<Item = Entity> {
        (0..self.slots.len()).filter_map(|index| self.at_index(index))
    }

    /// The next handle of each empty slot, the last to be used first. Slots that are never used again lead.
    pub fn vacant(&self, living: usize) -> Vec<Entity> {
        let next = |index: u32| Entity { index, generation: self.slots[index as usize].generation };
        let spent = (0..self.slots.len() as u32).map(next).filter(|handle| handle.generation > LAST_GENERATION);
        spent.take(self.slots.len() - living - self.free.len()).chain(self.free.iter().copied().map(next)).collect()
    }

    /// Starts again with these empty slots, and room for `living` entities. The caller must `fill` in exactly that
    /// many, or reset again. Fails if a handle is out of range or repeats.
    pub fn reset(&mut self, living: usize, vacant: impl ExactSizeIterator<Item = Entity>) -> Option<Unset> {
        (self.digest, self.moves) = (0, self.moves + 1);
        self.free.clear();
        self.slots.resize(living + vacant.len(), Slot { generation: 0, table: FREE, row: 0 });
        let mut unset = Unset(vec![true; self.slots.len()]);
        for handle in vacant {
            unset.take(handle, u32::MAX)?;
            self.slots[handle.index as usize] = Slot { generation: handle.generation, table: FREE, row: 0 };
            self.free.extend((handle.generation <= LAST_GENERATION).then_some(handle.index));
        }
        Some(unset)
    }

    pub fn fill(&mut self, unset: &mut Unset, table: usize, rows: &[Entity]) -> Option<()> {
        let (mut digest, slots) = (self.digest, &mut self.slots[..]);
        for (row, &entity) in rows.iter().enumerate() {
            unset.take(entity, LAST_GENERATION)?;
            slots[entity.index as usize] = Slot { generation: entity.generation, table: table as u32, row: row as u32 };
            digest = digest.wrapping_add(mix(entity.to_bits()));
        }
        self.digest = digest;
        Some(())
    }

    pub fn release(&mut self, entity: Entity) {
        self.moves += 1;
        self.slots[entity.index as usize] = Slot { generation: entity.generation + 1, table: FREE, row: 0 };
        self.digest = self.digest.wrapping_sub(mix(entity.to_bits()));
        if entity.generation < LAST_GENERATION {
            self.free.push(entity.index);
        }
    }
}

/// For each slot, whether it has yet to be set after a reset.
pub(crate) struct Unset(Vec<bool>);

impl Unset {
    #[inline]
    fn take(&mut self, handle: Entity, last_generation: u32) -> Option<()> {
        let unset = std::mem::take(self.0.get_mut(handle.index as usize)?);
        (unset && (1..=last_generation).contains(&handle.generation)).then_some(())
    }
}
