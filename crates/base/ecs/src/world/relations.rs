//! Relationships: a component that names one target, and the target's list of all that name it.
//!
//! Invariant: between operations, a target is alive, lists exactly its sources in the order in which they came, and
//! has no list if it has no source. One relationship forms no cycle.

use std::{mem, ops::Deref};

use super::{World, hooks::When};
use crate::{Component, ComponentId, Entity};

/// Makes an entity a child of another. Inserting it again reparents. A child is despawned with its parent.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(relationship(Children), cascade)]
pub struct ChildOf(
    /// The parent.
    pub Entity,
);

/// An entity's children, oldest first. The World keeps it from their `ChildOf`.
#[derive(Component, Debug, Default, PartialEq, Eq)]
pub struct Children(Vec<Entity>);

impl Deref for Children {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.0
    }
}

impl World {
    pub(super) fn target(&self, entity: Entity, relation: ComponentId) -> Option<Entity> {
        self.record(entity, relation).map(|record| *record.first())
    }

    fn sources(&self, target: Entity, relation: ComponentId) -> &[Entity] {
        let list = self.registry[relation].list.and_then(|list| self.record(target, list));
        list.map_or(&[], |list| list.first::<Vec<Entity>>())
    }

    /// Moves `source` from the list of its present target, if any, to that of `new`.
    pub(super) fn retarget(&mut self, source: Entity, relation: ComponentId, new: Option<Entity>) {
        let old = self.target(source, relation);
        let Some(list) = self.registry[relation].list.filter(|_| old != new) else { return };
        if let Some(old) = old {
            if self.sources(old, relation) == [source] {
                self.take(old, list);
            } else if let Ok(mut record) = self.record_mut(old, list) {
                let sources = record.first::<Vec<Entity>>();
                if let Some(at) = sources.iter().rposition(|&other| other == source) {
                    sources.remove(at);
                }
            }
        }
        if let Some(new) = new {
            let first = !self.has_id(new, list);
            if first {
                self.give_default(new, list);
            }
            if let Ok(mut record) = self.record_mut(new, list) {
                record.first::<Vec<Entity>>().push(source);
            }
            if first {
                self.call_hooks(When::Add, new, list);
            }
        }
    }

    /// Despawns an entity and all that cascade from it, each before its target. It uses no recursion, so depth is
    /// not limited.
    pub(crate) fn end_subtree(&mut self, root: Entity) {
        let mut walk = mem::take(&mut self.pending.walk);
        walk.clear();
        walk.push(root);
        while let Some(&entity) = walk.last() {
            let depth = walk.len();
            for index in 0..self.registry.relations.len() {
                let relation = self.registry.relations[index];
                if self.registry[relation].declaration.rules.cascade {
                    // Two relationships together may form a loop.
                    let fresh = |source: &&Entity| self.registry.relations.len() == 1 || !walk.contains(source);
                    if let Some(&source) = self.sources(entity, relation).iter().rfind(fresh) {
                        walk.push(source);
                        break;
                    }
                }
            }
            if walk.len() == depth {
                walk.pop();
                self.unlink(entity);
                self.end(entity);
            }
        }
        self.pending.walk = walk;
    }

    fn unlink(&mut self, entity: Entity) {
        for index in 0..self.registry.relations.len() {
            let relation = self.registry.relations[index];
            for _ in 0..self.sources(entity, relation).len() {
                if let Some(&source) = self.sources(entity, relation).last() {
                    self.take(source, relation);
                }
            }
            self.retarget(entity, relation, None);
        }
    }
}
