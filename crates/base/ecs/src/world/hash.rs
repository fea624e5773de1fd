//! The state hash.
//!
//! Invariant: it is a sum of one term for each entity, for each component that an entity has, and for each resource
//! with a schema. A term names its type by name. So ids and the order of rows play no part, and the sum over a
//! block can be kept until something happens in that block.

use std::{fmt, sync::PoisonError};

use xxhash_rust::xxh64::xxh64;

use super::World;
use crate::{
    ComponentId, Entity,
    data::{Record, Role, bytes::Writer},
    storage::{BLOCK, Change, Table, grown},
};

/// A digest of all simulation state. It prints as 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateHash(pub u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Default)]
pub(super) struct Cache {
    /// The moment up to which the sums hold.
    moment: u64,
    /// By table, then by column.
    columns: Vec<Vec<Sums>>,
    scratch: Writer,
}

#[derive(Default)]
struct Sums {
    blocks: Vec<u64>,
    total: u64,
}

fn sum(terms: impl Iterator<Item = u64>) -> u64 {
    terms.fold(0, u64::wrapping_add)
}

fn term(out: &mut Writer, seed: u64, entity: Entity, value: Option<Record>) -> u64 {
    out.bytes.clear();
    out.canonical = true;
    out.put(entity);
    value.inspect(|value| value.encode(out));
    xxh64(&out.bytes, seed)
}

impl World {
    /// The hash of every entity, and of every field of components and resources that is not `derived`. It is the
    /// same on every platform, and its cost follows what has changed since the last call.
    pub fn hash(&self) -> StateHash {
        let mut cache = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let Cache { moment, columns, scratch } = &mut *cache;
        let since = self.stamp(std::mem::replace(moment, self.advance()));
        let mut total = self.entities.digest();
        for (index, table) in self.tables.iter().enumerate() {
            for (position, column) in table.columns().iter().enumerate() {
                let sums = grown(grown(columns, index), position);
                if table.history(position).latest(Change::Changed) > since {
                    let seed = self.seed_of(column.id);
                    sums.blocks.resize(table.len().div_ceil(BLOCK), 0);
                    for (block, kept) in sums.blocks.iter_mut().enumerate() {
                        if table.history(position).touched(block) > since {
                            *kept = block_sum(scratch, seed, table, position, block);
                        }
                    }
                    sums.total = sum(sums.blocks.iter().copied());
                }
                total = total.wrapping_add(sums.total);
            }
        }
        for &id in &self.registry.tags {
            let seed = self.seed_of(id);
            total = total.wrapping_add(sum(self.holders(id).map(|entity| term(scratch, seed, entity, None))));
        }
        let resources = self.registry.listed(Role::Resource).filter_map(|(id, _)| Some((id, self.single(id)?)));
        let resources = resources.map(|(id, table)| block_sum(scratch, self.seed_of(id), table, 0, 0));
        StateHash(total.wrapping_add(sum(resources)))
    }

    fn seed_of(&self, id: ComponentId) -> u64 {
        xxh64(self.registry[id].key.as_bytes(), 0)
    }
}

fn block_sum(out: &mut Writer, seed: u64, table: &Table, column: usize, block: usize) -> u64 {
    let rows = block * BLOCK..table.len().min((block + 1) * BLOCK);
    sum(rows.map(|row| term(out, seed, table.entities()[row], Some(table.record(column, row)))))
}
