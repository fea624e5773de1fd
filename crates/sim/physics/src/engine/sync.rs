//! Brings Rapier up to date with components.
//!
//! Invariant: only what changed, and what depends on it, is visited: in the order of entities, bodies first. Visiting
//! an entity that has not changed wakes nothing.

use std::collections::BTreeSet;

use oriel_core::Result;
use oriel_ecs::{Entity, World};
use oriel_scene::lineage;

use super::{
    Id, Physics, Sim,
    dim::Collider,
    shapes,
    watch::{self, Changes, Need},
    with_sim,
};

/// What one sync has found.
#[derive(Default)]
pub(super) struct Round {
    /// Bodies whose mass must be worked out again.
    pub reweighed: BTreeSet<Id>,
    /// What the entity in hand depends on.
    pub needs: Vec<(Id, Need)>,
}

pub(super) fn sync(world: &mut World) -> Result<()> {
    watch::look(world, false)?;
    let Physics { sim, changes } = world.resource_mut::<Physics>()?;
    if changes.entities.is_empty() && changes.redrawn.is_empty() && sim.as_ref().is_none_or(|it| it.waiting.is_empty())
    {
        return Ok(());
    }
    sim.get_or_insert_default();
    let changes = std::mem::take(changes);
    with_sim(world, |sim, world| sim.sync(world, changes))
}

impl Sim {
    fn sync(&mut self, world: &mut World, Changes { entities: mut ids, redrawn, .. }: Changes) -> Result<()> {
        for &id in &redrawn {
            let nearest =
                lineage(world, Entity::from_bits(id)).find_map(|it| Some((it, world.try_get::<Collider>(it)?)));
            ids.extend(nearest.filter(|(_, collider)| shapes::wants_meshes(collider)).map(|(it, _)| it.to_bits()));
        }
        let dependents = ids.iter().chain(&redrawn).flat_map(|&id| self.needs.dependents(id, Need::Whole));
        let mut due = BTreeSet::new();
        due.extend(dependents.chain(ids.iter().chain(self.waiting.keys()).copied()));

        let (mut round, mut followers) = (Round::default(), Vec::new());
        for &id in &due {
            if self.sync_body(world, Entity::from_bits(id), &mut round)? {
                followers.extend(self.needs.dependents(id, Need::Whole));
            }
        }
        due.extend(followers);
        for &id in &due {
            let entity = Entity::from_bits(id);
            self.sync_collider(world, entity, &mut round)?;
            self.sync_joint(world, entity, &mut round);
            if let Some(need) = super::bodies::need_of(world, entity) {
                round.needs.extend(lineage(world, entity).skip(1).map(|above| (above.to_bits(), need)));
            }
            self.needs.set(id, std::mem::take(&mut round.needs));
        }
        self.weigh(&round.reweighed);
        self.synced += due.len() as u64;
        Ok(())
    }
}
