//! Reports the faults of entities.
//!
//! Invariant: a fault is reported when it begins, and not again until it has been mended or has become another.

use oriel_core::{Error, SortedMap, SortedSet};
use oriel_ecs::{Entity, World};

/// The faults of one system.
#[derive(Default)]
pub struct Complaints {
    /// What was expected of each entity in the last run, and in this one.
    before: SortedSet<(Entity, String)>,
    now: SortedMap<(Entity, String), Error>,
}

impl Complaints {
    /// Notes a fault of this entity's, in this run.
    pub fn add(&mut self, entity: Entity, error: Error) {
        self.now.insert((entity, error.expected.clone()), error);
    }

    /// Ends a run, and reports what is new.
    pub fn report(&mut self, world: &mut World) {
        let before = std::mem::take(&mut self.before);
        for (fault, error) in std::mem::take(&mut self.now) {
            if !before.contains(&fault) {
                world.report(error);
            }
            self.before.insert(fault);
        }
    }
}
