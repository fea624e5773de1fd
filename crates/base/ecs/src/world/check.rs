//! Decides whether operations would succeed, before any of them is applied.
//!
//! Invariant: the World with `Pending` laid over it is what applying the operations checked so far would give, as
//! far as lives, relationships and limits go.

use oriel_core::{Result, codes};

use super::World;
use crate::{ComponentId, Entity, data::IdMap};

/// The effects of checked operations. Also holds lists that operations reuse, so that they do not allocate.
#[derive(Default)]
pub(crate) struct Pending {
    despawned: IdMap<Entity, ()>,
    targets: IdMap<(ComponentId, Entity), Option<Entity>>,
    /// Entities that some pending relationship points at.
    targeted: IdMap<Entity, ()>,
    /// Whether an entity will hold a limited component.
    holders: IdMap<(ComponentId, Entity), bool>,
    pub(super) gained: Vec<ComponentId>,
    pub(super) walk: Vec<Entity>,
}

impl Pending {
    pub fn clear(&mut self) {
        self.despawned.clear();
        self.targets.clear();
        self.targeted.clear();
        self.holders.clear();
    }
}

impl World {
    pub(crate) fn begin_checks(&mut self) {
        self.pending.clear();
    }

    fn pending_target(&self, entity: Entity, relation: ComponentId) -> Option<Entity> {
        self.pending.targets.get(&(relation, entity)).copied().unwrap_or_else(|| self.target(entity, relation))
    }

    /// Whether a pending despawn takes this entity, itself or as a descendant.
    fn is_doomed(&self, entity: Entity, walk: &mut Vec<Entity>) -> bool {
        if self.pending.despawned.is_empty() {
            return false;
        }
        walk.clear();
        walk.push(entity);
        let mut next = 0;
        while let Some(&entity) = walk.get(next) {
            if self.pending.despawned.contains_key(&entity) {
                return true;
            }
            next += 1;
            for &relation in self.registry.relations.iter().filter(|&&id| self.registry[id].declaration.rules.cascade) {
                // Each relationship is a forest, but two together may form a loop.
                let fresh = |target: &Entity| self.registry.relations.len() == 1 || !walk.contains(target);
                let target = self.pending_target(entity, relation).filter(fresh);
                walk.extend(target);
            }
        }
        false
    }

    fn check_exists(&self, entity: Entity) -> Result<()> {
        if self.contains(entity) || self.entities.is_claimed(entity) { Ok(()) } else { Err(entity.stale()) }
    }

    pub(crate) fn check_alive(&mut self, entity: Entity) -> Result<()> {
        let mut walk = std::mem::take(&mut self.pending.walk);
        let doomed = self.is_doomed(entity, &mut walk);
        self.pending.walk = walk;
        if doomed { Err(entity.stale()) } else { self.check_exists(entity) }
    }

    /// Despawning what the same batch has despawned already is no error: two bullets may hit one enemy.
    pub(crate) fn check_despawn(&mut self, entity: Entity) -> Result<()> {
        self.check_exists(entity)?;
        self.pending.despawned.insert(entity, ());
        Ok(())
    }

    /// A relationship's list is the World's to add and remove.
    #[inline]
    pub(super) fn check_removable(&self, id: ComponentId) -> Result<()> {
        self.registry[id].list_of.map_or(Ok(()), |_| Err(self.registry[id].read_only()))
    }

    pub(crate) fn check_remove(&mut self, entity: Entity, id: ComponentId) -> Result<()> {
        self.check_removable(id)?;
        if self.registry[id].list.is_some() {
            self.pending.targets.insert((id, entity), None);
        }
        if self.registry[id].declaration.rules.limit.is_some() {
            self.pending.holders.insert((id, entity), false);
        }
        Ok(())
    }

    pub(super) fn check_link(&mut self, entity: Entity, relation: ComponentId, target: Entity) -> Result<()> {
        self.check_alive(target)?;
        // Only an entity that something points at can close a longer cycle, so a deep chain is built in linear time.
        let listed = self.registry[relation].list.is_some_and(|list| self.has_id(entity, list));
        let depth = if listed || self.pending.targeted.contains_key(&entity) { usize::MAX } else { 1 };
        let chain = std::iter::successors(Some(target), |&above| self.pending_target(above, relation));
        if chain.take(depth).any(|above| above == entity) {
            let (component, entity, target) = (self.registry[relation].name(), entity.to_string(), target.to_string());
            return Err(codes::RelationshipCycle { component, entity, target }.into());
        }
        self.pending.targets.insert((relation, entity), Some(target));
        self.pending.targeted.insert(target, ());
        Ok(())
    }

    pub(super) fn check_limit(&mut self, entity: Entity, id: ComponentId) -> Result<()> {
        let Some(limit) = self.registry[id].declaration.rules.limit else { return Ok(()) };
        self.pending.holders.insert((id, entity), true);
        let mut walk = std::mem::take(&mut self.pending.walk);
        let unchanged = self.holders(id).filter(|&holder| !self.pending.holders.contains_key(&(id, holder)));
        let gaining = self.pending.holders.iter().filter(|&(key, &holds)| key.0 == id && holds).map(|(key, _)| key.1);
        let count = unchanged.chain(gaining).filter(|&holder| !self.is_doomed(holder, &mut walk)).count();
        self.pending.walk = walk;
        if count > limit as usize {
            return Err(codes::ComponentLimit { component: self.registry[id].name(), limit }.into());
        }
        Ok(())
    }

    /// Every entity that has this component, disabled ones too.
    #[doc(hidden)]
    pub fn holders(&self, id: ComponentId) -> impl Iterator<Item = Entity> {
        let rows = self.tables.iter().filter(move |table| table.has(id)).flat_map(|table| table.entities());
        let tagged = self.extras.get(id.index()).into_iter().flat_map(|extras| extras.tags.indices());
        rows.copied().chain(tagged.filter_map(|index| self.entities.at_index(index)))
    }
}
