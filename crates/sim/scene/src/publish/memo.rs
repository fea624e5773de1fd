//! What was worked out from a few components that are read for every frame.
//!
//! Invariant: it is worked out again only when the component's value differs, so a steady frame allocates nothing.

use std::any::Any;

use oriel_ecs::{Entity, World};

pub struct Memo<V>(Vec<(Entity, Box<dyn Any + Send + Sync>, V)>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Memo<V> {
    /// What `make` gives for an entity's component, which is now `value`.
    pub fn get<T>(&mut self, entity: Entity, value: &T, make: impl FnOnce() -> V) -> &V
    where
        T: Clone + PartialEq + Send + Sync + 'static,
    {
        let Some(at) = self.0.iter().position(|it| it.0 == entity && it.1.is::<T>()) else {
            return &self.0.push_mut((entity, Box::new(value.clone()), make())).2;
        };
        let (_, known, made) = &mut self.0[at];
        if let Some(known) = known.downcast_mut::<T>().filter(|known| **known != *value) {
            (*known, *made) = (value.clone(), make());
        }
        made
    }

    pub fn forget_the_dead(&mut self, world: &World) {
        self.0.retain(|it| world.contains(it.0));
    }
}
