//! The entities that hold one sparse tag: a bit for each entity index.
//!
//! Invariant: only living entities have a bit set.

use super::grown;
use crate::Entity;

#[derive(Clone, Default)]
pub(crate) struct Tags(pub Vec<u64>);

impl Tags {
    #[inline]
    pub fn has(&self, entity: Entity) -> bool {
        self.0.get(entity.index() as usize / 64).is_some_and(|word| word >> (entity.index() % 64) & 1 == 1)
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|&(_, &word)| word != 0);
        words.flat_map(|(at, &word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| at * 64 + bit))
    }

    /// Returns whether that changed it.
    pub fn set(&mut self, entity: Entity, on: bool) -> bool {
        let flips = self.has(entity) != on;
        if flips {
            *grown(&mut self.0, entity.index() as usize / 64) ^= 1 << (entity.index() % 64);
        }
        flips
    }
}
