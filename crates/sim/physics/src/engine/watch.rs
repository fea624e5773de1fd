//! Finds the entities that physics must look at again.
//!
//! Invariant: only systems read changes, because a snapshot holds exactly what each has seen. They are a schedule of
//! their own, which runs before each sync and once more, deaf, to pass over what physics itself wrote.

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::Result;
use oriel_ecs::{
    Added, Changed, ChildOf, Children, Component, Disabled, Entity, EventReader, IntoSystem, Or, Query, Removed,
    ResMut, Schedule, With, World,
};
use oriel_plugin::Scope;
use oriel_scene::{AssetChange, AssetEvent, Instances, MeshRenderer, Mobility, SceneInstance, Transform};
use serde::{Deserialize, Serialize};

use super::{
    Id, Physics,
    dim::{CharacterController, Collider, ForeignBody, Joint, RigidBody, SUFFIX},
};

const WATCH: Schedule = Schedule::new(if SUFFIX.is_empty() { "oriel.WatchPhysics" } else { "oriel.WatchPhysics2d" });

/// What has happened since the last sync.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Changes {
    pub entities: Vec<Id>,
    /// Entities whose meshes may be part of a collider above them.
    pub redrawn: Vec<Id>,
    deaf: bool,
}

/// How much an entity depends on another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Need {
    /// On its components.
    Whole,
    /// Also on where the game puts it.
    Placed,
    /// Also on where physics puts it.
    Carried,
}

/// Who must be looked at when another entity changes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Needs {
    of: BTreeMap<Id, Vec<(Id, Need)>>,
    on: BTreeSet<(Id, Need, Id)>,
}

impl Needs {
    pub fn set(&mut self, entity: Id, needs: Vec<(Id, Need)>) {
        if self.of.get(&entity).map_or(&[][..], Vec::as_slice) == needs {
            return;
        }
        for (other, need) in self.of.remove(&entity).unwrap_or_default() {
            self.on.remove(&(other, need, entity));
        }
        self.on.extend(needs.iter().map(|&(other, need)| (other, need, entity)));
        self.of.extend((!needs.is_empty()).then_some((entity, needs)));
    }

    /// Those that depend on `entity` at least this much.
    pub fn dependents(&self, entity: Id, least: Need) -> impl Iterator<Item = Id> {
        self.on.range((entity, least, 0)..=(entity, Need::Carried, Id::MAX)).map(|link| link.2)
    }
}

pub(super) fn plugin(scope: &mut Scope) -> Result<()> {
    scope.system(WATCH, own::<RigidBody>.named("bodies"))?;
    scope.system(WATCH, own::<Collider>.named("colliders"))?;
    scope.system(WATCH, own::<CharacterController>.named("characters"))?;
    scope.system(WATCH, own::<Joint>.named("joints"))?;
    if crate::HAS_BOTH {
        scope.system(WATCH, foreign_bodies)?;
    }
    scope.system(WATCH, ancestors)?;
    scope.system(WATCH, drawings)
}

pub(super) fn look(world: &mut World, deaf: bool) -> Result<()> {
    world.resource_mut::<Physics>()?.changes.deaf = deaf;
    world.run_schedule(WATCH)
}

/// Naming `Disabled` keeps disabled entities in a query.
type Any = (Entity, Option<&'static Disabled>);
type Touched<T> =
    (With<T>, Or<(Changed<T>, Changed<Transform>, Changed<ChildOf>, Changed<Disabled>, Changed<Mobility>)>);

fn own<T: Component>(touched: Query<Any, Touched<T>>, removed: Removed<T>, mut physics: ResMut<Physics>) {
    if !physics.changes.deaf {
        physics.changes.entities.extend(touched.iter().map(|row| row.0).chain(removed).map(Entity::to_bits));
    }
}

/// Finds the colliders that gained a body of the other dimension, which is a mistake to report.
fn foreign_bodies(joined: Query<Any, (With<Collider>, Added<ForeignBody>)>, mut physics: ResMut<Physics>) {
    physics.changes.entities.extend(joined.iter().map(|row| row.0.to_bits()));
}

type MovedParent = (With<Children>, Or<(Changed<Transform>, Changed<ChildOf>)>);

fn ancestors(
    moved: Query<Any, MovedParent>,
    (orphaned, enabled): (Removed<ChildOf>, Removed<Disabled>),
    mut physics: ResMut<Physics>,
) {
    let Physics { sim: Some(sim), changes } = &mut *physics else { return };
    changes.entities.extend(orphaned.chain(enabled).map(Entity::to_bits));
    if !sim.needs.on.is_empty() {
        let least = if changes.deaf { Need::Carried } else { Need::Placed };
        changes.entities.extend(moved.iter().flat_map(|row| sim.needs.dependents(row.0.to_bits(), least)));
    }
}

type Redrawn = Or<(Changed<MeshRenderer>, Changed<Instances>, Changed<SceneInstance>, Changed<ChildOf>)>;

fn drawings(
    redrawn: Query<Any, Redrawn>,
    undrawn: Removed<MeshRenderer>,
    assets: EventReader<AssetEvent>,
    mut physics: ResMut<Physics>,
) {
    let Physics { sim: Some(sim), changes } = &mut *physics else { return };
    changes.redrawn.extend(redrawn.iter().map(|row| row.0).chain(undrawn).map(Entity::to_bits));
    if assets.iter().any(|event| event.change == AssetChange::Changed && event.kind == "mesh") {
        changes.entities.extend(sim.colliders.iter().filter(|(_, solid)| solid.of_meshes).map(|(&id, _)| id));
        changes.entities.extend(sim.faults.keys().map(|key| key.0));
    }
}
