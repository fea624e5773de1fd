//! Finds the entities whose visibility may have changed.

use oriel_core::Result;
use oriel_ecs::{Added, Changed, ChildOf, Disabled, Entity, QueryState, RemovedState, World};

use crate::{
    Visibility,
    tree::{Any, add_descendants},
};

/// One reader's record of the changes to visibility that it has seen.
pub struct Watch {
    set: QueryState<Any, Changed<Visibility>>,
    unset: RemovedState<Visibility>,
    adopted: QueryState<Any, Changed<ChildOf>>,
    orphaned: RemovedState<ChildOf>,
    disabled: QueryState<Entity, Added<Disabled>>,
    enabled: RemovedState<Disabled>,
    touched: Vec<Entity>,
}

impl Watch {
    /// Prepares it for this World.
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self {
            set: QueryState::new(world)?,
            unset: RemovedState::new(world)?,
            adopted: QueryState::new(world)?,
            orphaned: RemovedState::new(world)?,
            disabled: QueryState::new(world)?,
            enabled: RemovedState::new(world)?,
            touched: Vec::new(),
        })
    }

    /// Those since the last call. Some may be dead.
    pub fn gather(&mut self, world: &World) -> &[Entity] {
        self.touched.clear();
        self.touched.extend(self.set.read(world).iter().map(|(entity, _)| entity));
        self.touched.extend(self.unset.read(world));
        self.touched.extend(self.adopted.read(world).iter().map(|(entity, _)| entity));
        self.touched.extend(self.orphaned.read(world));
        add_descendants(world, &mut self.touched);
        self.touched.extend(self.disabled.read(world));
        self.touched.extend(self.enabled.read(world));
        &self.touched
    }
}
