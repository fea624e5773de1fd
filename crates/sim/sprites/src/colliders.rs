//! Keeps colliders in step with tiles.
//!
//! Invariant: they follow from the layer and its atlas alone, and are written only where they differ. So building them
//! again, as after a restore, changes nothing.

use std::sync::Arc;

use oriel_core::{
    Result,
    math::{Vec2, vec2},
};
use oriel_ecs::{
    Changed, ChildOf, Children, Commands, Disabled, Entity, First, FixedUpdate, IntoSystem, Local, Or, Query, Removed,
    Res, With, World,
};
use oriel_physics::{Collider2d, ColliderShape};
use oriel_plugin::Scope;
use oriel_scene::Name;

use crate::{
    Atlases, TileCollider, TileLayer, TilePlatform,
    outline::{Outline, outline},
};

/// How thick a one-way platform is, as a share of a cell.
const THICKNESS: f32 = 0.25;

type Any = (Entity, Option<&'static Disabled>);
type Edited = (With<TileCollider>, Or<(Changed<TileLayer>, Changed<TileCollider>)>);

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.world().register::<TileCollider>()?;
    scope.world().register::<TilePlatform>()?;
    scope.system(FixedUpdate, follow.named("oriel.tiles.colliders").in_set(First))
}

fn follow(
    (edited, all): (Query<Any, Edited>, Query<Any, With<TileCollider>>),
    removed: Removed<TileCollider>,
    (atlases, mut revision): (Res<Atlases>, Local<u64>),
    mut commands: Commands,
) {
    let mut due = Vec::from_iter(edited.iter().map(|row| row.0).chain(removed));
    if std::mem::replace(&mut *revision, atlases.revision) != atlases.revision {
        due.extend(all.iter().map(|row| row.0));
    }
    due.sort_unstable();
    due.dedup();
    due.into_iter().for_each(|entity| commands.run(move |world| rebuild(world, entity)));
}

fn rebuild(world: &mut World, entity: Entity) -> Result<()> {
    let rule = world.try_get::<TileCollider>(entity).copied();
    // A fault is reported when the layer is described.
    let layer = world.try_get::<TileLayer>(entity).filter(|layer| layer.fault().is_none());
    let (mut edges, mut thickness) = (Outline::default(), 0.0);
    if let (Some(rule), Some(layer)) = (rule, layer) {
        let Some(atlas) = world.resource::<Atlases>()?.get(layer.atlas).map(Arc::as_ref) else { return Ok(()) };
        (edges, thickness) = (outline(layer, atlas, rule.tiles), layer.cell_size.y * THICKNESS);
    }
    let TileCollider { sensor, layers, mask, friction, .. } = rule.unwrap_or_default();
    let like = Collider2d::default().with_sensor(sensor).with_layers(layers).with_mask(mask).with_friction(friction);
    if !edges.solid.is_empty() {
        let collider = like.clone().with_shape(ColliderShape::Segments).with_points(edges.solid);
        if world.try_get::<Collider2d>(entity) != Some(&collider) {
            world.insert(entity, collider)?;
        }
    } else if world.try_get::<Collider2d>(entity).is_some_and(|it| it.shape == ColliderShape::Segments) {
        world.remove::<Collider2d>(entity)?;
    }

    let platform = |&[left, right]: &[Vec2; 2]| {
        let (size, middle) = (vec2(right.x - left.x, thickness), (left + right) / 2.0 - Vec2::Y * thickness / 2.0);
        like.clone().with_size(size).with_offset(middle).with_one_way(true)
    };
    let mut wanted = Vec::from_iter(edges.platforms.as_chunks::<2>().0.iter().map(platform));
    let children = world.try_get::<Children>(entity).into_iter().flat_map(|children| children.iter().copied());
    for child in Vec::from_iter(children.filter(|&child| world.has::<TilePlatform>(child))) {
        match wanted.iter().position(|it| world.try_get::<Collider2d>(child) == Some(it)) {
            Some(same) => _ = wanted.remove(same),
            None => world.despawn(child)?,
        }
    }
    let spawn = |collider| world.spawn((Name::new("platform"), TilePlatform, collider, ChildOf(entity))).map(drop);
    wanted.into_iter().try_for_each(spawn)
}
