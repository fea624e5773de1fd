//! Invariant: a fault is reported when it begins, and not again until it has been mended or has become another.

use oriel_core::{Error, SortedMap, SortedSet, codes};
use oriel_ecs::{Entity, World};
use oriel_scene::Hierarchy;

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

#[cold]
pub fn invalid(world: &World, entity: Entity, component: &str, wanted: &str) -> Error {
    codes::InvalidComponent { entity: world.path(entity), component: component.into(), wanted: wanted.into() }.into()
}
