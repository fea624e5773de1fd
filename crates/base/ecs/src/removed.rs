//! Which entities have lost a component.
//!
//! Invariant: a departure is kept until every reader has had its turn after it, and is not recorded at all if there
//! is no reader.

use std::{
    marker::PhantomData,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use oriel_core::Result;

use crate::{Component, ComponentId, Entity, World};

/// The moment up to which a reader has read.
pub(crate) type Cursor = Arc<AtomicU64>;

/// The readers of one log.
#[derive(Default)]
pub(crate) struct Readers(Vec<Weak<AtomicU64>>);

impl Readers {
    pub fn add(&mut self, cursor: &Cursor) {
        self.0.retain(|reader| reader.strong_count() > 0);
        self.0.push(Arc::downgrade(cursor));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn move_to(&self, moment: u64) {
        self.0.iter().filter_map(Weak::upgrade).for_each(|cursor| cursor.store(moment, Relaxed));
    }

    /// The moment up to which all have read.
    pub fn all_read(&mut self) -> u64 {
        self.0.retain(|reader| reader.strong_count() > 0);
        self.0.iter().filter_map(Weak::upgrade).map(|cursor| cursor.load(Relaxed)).min().unwrap_or(u64::MAX)
    }
}

#[derive(Default)]
pub(crate) struct Departures {
    /// Each with its moment, oldest first.
    pub log: Vec<(u64, Entity)>,
}

impl Departures {
    /// How many happened up to this moment.
    pub fn until(&self, moment: u64) -> usize {
        self.log.partition_point(|entry| entry.0 <= moment)
    }

    pub fn after(&self, moment: u64) -> &[(u64, Entity)] {
        &self.log[self.until(moment)..]
    }
}

/// The entities that lost their `T`, or were despawned with it, since the reader's last turn, oldest first. One of
/// them may have a `T` again by now.
pub struct Removed<'w, T>(std::slice::Iter<'w, (u64, Entity)>, PhantomData<T>);

impl<'w, T> Removed<'w, T> {
    pub(crate) fn new(world: &'w World, id: ComponentId, since: u64) -> Self {
        Self(world.extras[id.index()].departures.after(since).iter(), PhantomData)
    }

    /// The entities, without using them up.
    pub fn iter(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }
}

impl<T> Iterator for Removed<'_, T> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next().map(|entry| entry.1)
    }
}

/// Reads removals outside any system. A restore is not a removal: compare [`World::epoch`] for that.
pub struct RemovedState<T> {
    id: ComponentId,
    cursor: Cursor,
    component: PhantomData<T>,
}

impl<T: Component> RemovedState<T> {
    /// A reader of what is removed from now on.
    pub fn new(world: &mut World) -> Result<Self> {
        let (id, cursor) = (world.register::<T>()?, Arc::new(AtomicU64::new(world.advance())));
        world.extras_mut(id).readers.add(&cursor);
        Ok(Self { id, cursor, component: PhantomData })
    }

    /// What has been removed since the last call.
    pub fn read<'w>(&mut self, world: &'w World) -> Removed<'w, T> {
        Removed::new(world, self.id, self.cursor.swap(world.advance(), Relaxed))
    }
}
