//! Where a client's World and its server's disagree, for a tool that holds both.

use oriel_core::{Result, Value};
use oriel_ecs::{Entity, FixedTime, World};
use oriel_scene::Hierarchy;
use serde::Serialize;

use super::Client;
use crate::{Replicated, layout::Layout, rules::replicated};

/// Numbers agree within this many steps of the precision: one for each end's rounding.
pub(super) const SLACK: u64 = 2;

/// One field that is not the same at the two ends.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// How many ticks the server had run.
    pub tick: u64,
    /// The entity's path; empty for a resource.
    pub entity: String,
    /// Such as `Transform.position`; a component if one end lacks it, and empty if it lacks the entity.
    pub field: String,
    /// What the server has.
    pub server: Value,
    /// What the client has.
    pub client: Value,
}

/// The updates that found a client's prediction for their tick wrong.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Mispredictions {
    /// How many.
    pub count: u64,
    /// What the first found.
    pub first: Option<Difference>,
}

impl Client {
    /// For each entity, and then for the resources, the first difference between what its World holds now and what the server's does.
    pub fn compare(&self, world: &mut World, server: &mut World) -> Result<Vec<Difference>> {
        let (layout, tick) = (Layout::new(server, &self.rules.settings)?, server.resource::<FixedTime>()?.tick);
        let (mut theirs, mut ours) = (replicated(server)?, replicated(world)?);
        theirs.retain(|&entity| server.try_get::<Replicated>(entity).is_some_and(|it| it.is_seen_by(self.player)));
        theirs.sort_by_key(|entity| entity.index());
        let lone = |entity: String, on_server: bool| {
            let (field, server, client) = (String::new(), on_server.into(), (!on_server).into());
            Difference { tick, entity, field, server, client }
        };
        let mut found = Vec::new();
        for entity in theirs.into_iter().chain([Entity::NONE]) {
            let path = if entity == Entity::NONE { String::new() } else { server.path(entity) };
            let row = layout.read(server, entity);
            let Some((local, row)) = self.replica.localise(world, &self.rules, entity.to_bits(), row) else {
                found.push(lone(path, true));
                continue;
            };
            ours.retain(|&other| other != local);
            if let Some((field, [server, client])) =
                layout.difference(&row, &self.rules.layout.read(world, local), SLACK)
            {
                found.push(Difference { tick, entity: path, field, server, client });
            }
        }
        found.extend(ours.into_iter().map(|entity| lone(world.path(entity), false)));
        Ok(found)
    }
}
