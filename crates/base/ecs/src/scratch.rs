//! Working memory that is reused, so that a steady frame allocates nothing.
//!
//! Invariant: none of it is game state. It is outside the hash and snapshots.

use std::marker::PhantomData;

use bumpalo::Bump;
use bytemuck::Pod;
use oriel_core::{Error, Result, codes};

use crate::Resource;

/// Memory for one run of a system. It is taken back in one step, and kept for the next run.
#[derive(Clone, Copy)]
pub struct Arena<'w>(pub(crate) &'w Bump);

impl<'w> Arena<'w> {
    /// `length` copies of `value`.
    pub fn slice<T: Copy>(self, length: usize, value: T) -> &'w mut [T] {
        self.0.alloc_slice_fill_copy(length, value)
    }

    /// The items, side by side.
    pub fn collect<T: Copy>(self, items: impl IntoIterator<Item = T>) -> &'w mut [T] {
        bumpalo::collections::Vec::from_iter_in(items, self.0).into_bump_slice_mut()
    }
}

/// A number that a buffer can hold.
pub trait Number: Pod {}

macro_rules! numbers {
    ($($ty:ty)*) => { $(impl Number for $ty {})* };
}
numbers!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

/// Names one of [`Buffers`], and no other after that one is freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferId<T> {
    index: usize,
    generation: u64,
    length: usize,
    number: PhantomData<T>,
}

#[derive(Default)]
struct Slot {
    /// Kept when the buffer is freed, for the next one.
    words: Vec<u64>,
    generation: u64,
    used: bool,
}

/// Arrays of numbers that last from one update to another, within a budget. A restore frees them all.
pub struct Buffers {
    slots: Vec<Slot>,
    budget: usize,
}

impl Resource for Buffers {}

impl Default for Buffers {
    fn default() -> Self {
        Self { slots: Vec::new(), budget: 256 << 20 }
    }
}

impl Buffers {
    /// Sets the most bytes that buffers may take together. It is 256 MiB at first.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
    }

    /// The bytes in use, with each buffer rounded up to a multiple of eight.
    pub fn used(&self) -> usize {
        self.slots.iter().filter(|slot| slot.used).map(|slot| slot.words.len() * 8).sum()
    }

    /// A buffer of `length` zeros.
    pub fn create<T: Number>(&mut self, length: usize) -> Result<BufferId<T>> {
        let words = (length as u64).saturating_mul(size_of::<T>() as u64).div_ceil(8);
        let (found, limit) = (words.saturating_mul(8).saturating_add(self.used() as u64), self.budget as u64);
        if found > limit {
            let error = Error::from(codes::LimitExceeded { what: "bytes of buffers".into(), found, limit });
            return Err(error.with_hint("free a buffer, or raise the budget with `set_budget`"));
        }
        let index = self.vacancy(words as usize);
        let slot = &mut self.slots[index];
        slot.words.resize(words as usize, 0);
        slot.words.fill(0);
        slot.used = true;
        Ok(BufferId { index, generation: slot.generation, length, number: PhantomData })
    }

    /// A free slot that has just this much memory, or else any, after all spare memory is let go.
    fn vacancy(&mut self, words: usize) -> usize {
        self.slots.iter().position(|slot| !slot.used && slot.words.len() == words).unwrap_or_else(|| {
            let held: usize = self.slots.iter().map(|slot| slot.words.len()).sum();
            if (held + words) * 8 > self.budget {
                self.slots.iter_mut().filter(|slot| !slot.used).for_each(|slot| slot.words = Vec::new());
            }
            self.slots.iter().position(|slot| !slot.used && slot.words.is_empty()).unwrap_or_else(|| {
                self.slots.push(Slot::default());
                self.slots.len() - 1
            })
        })
    }

    fn check<T>(&self, id: &BufferId<T>) -> Result<usize> {
        let slot = self.slots.get(id.index).filter(|slot| slot.used && slot.generation == id.generation);
        slot.map(|_| id.index).ok_or_else(|| codes::StaleBuffer {}.into())
    }

    /// Frees a buffer. Its memory is kept for another of the same size, while the budget allows.
    pub fn free<T>(&mut self, id: BufferId<T>) -> Result<()> {
        self.check(&id).map(|index| self.slots[index].free())
    }

    pub(crate) fn free_all(&mut self) {
        self.slots.iter_mut().for_each(Slot::free);
    }

    /// A buffer, to read.
    pub fn get<T: Number>(&self, id: BufferId<T>) -> Result<&[T]> {
        Ok(&bytemuck::cast_slice(&self.slots[self.check(&id)?].words)[..id.length])
    }

    /// Lends out several buffers at once, to write. None can be freed or lent again until the lease ends.
    pub fn lease<T: Number, const N: usize>(&mut self, ids: [BufferId<T>; N]) -> Result<[&mut [T]; N]> {
        ids.iter().try_for_each(|id| self.check(id).map(drop))?;
        let slots = self.slots.get_disjoint_mut(ids.map(|id| id.index)).map_err(|_| codes::BufferLeased {})?;
        let mut lengths = ids.iter().map(|id| id.length);
        Ok(slots.map(|slot| &mut bytemuck::cast_slice_mut(&mut slot.words)[..lengths.next().unwrap_or(0)]))
    }
}

impl Slot {
    fn free(&mut self) {
        self.used = false;
        self.generation += 1;
    }
}
