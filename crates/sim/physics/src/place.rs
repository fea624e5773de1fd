//! Where entities are in the middle of a step, when their `GlobalTransform` may be behind.
//!
//! Invariant: a place has no shear, which no collider could follow, and a root's place is exactly its `Transform`.

use oriel_core::math::{Quat, Vec3};
use oriel_ecs::{ChildOf, Entity, World};
use oriel_scene::{Transform, lineage};

/// Past this many metres from the origin, neighbouring `f32`s are too far apart to simulate.
pub(crate) const FARTHEST: f32 = 1e6;

/// An entity's place in the world.
pub fn place(world: &World, entity: Entity) -> Transform {
    match world.has::<ChildOf>(entity) {
        true => descend(world, Transform::default(), None, entity),
        false => own(world, entity),
    }
}

/// An entity's place on a body at or above it, or in the world. A body has no scale, so this includes the body's.
pub(crate) fn place_on(world: &World, body: Option<Entity>, entity: Entity) -> Transform {
    match body {
        Some(body) => descend(world, Transform::default().with_scale(place(world, body).scale), Some(body), entity),
        None => place(world, entity),
    }
}

fn descend(world: &World, start: Transform, top: Option<Entity>, entity: Entity) -> Transform {
    let chain: Vec<_> = lineage(world, entity).take_while(|&it| Some(it) != top).collect();
    chain.iter().rev().fold(start, |above, &it| within(&above, &own(world, it)))
}

fn own(world: &World, entity: Entity) -> Transform {
    let transform = world.try_get::<Transform>(entity).copied().unwrap_or_default();
    transform.with_rotation(transform.rotation.normalize())
}

/// The place of `local` under `above`.
pub(crate) fn within(above: &Transform, local: &Transform) -> Transform {
    let (size, signs) = (above.scale.abs(), above.scale.signum());
    let along = |axis: Vec3| (size * (local.rotation * axis)).length();
    // An even scale stays exact, so that a collider that only turns is not made again.
    let stretch = match size.max_element() - size.min_element() <= size.x * 1e-4 {
        true => size,
        false => Vec3::from(Vec3::AXES.map(along)),
    };
    Transform::at(above.position + above.rotation * (above.scale * local.position))
        .with_rotation(above.rotation * mirrored(local.rotation, signs))
        .with_scale(stretch * signs * local.scale)
}

/// Puts an entity at a position in the world and, if one is given, turns it so. It is not written if it is there.
pub fn put(world: &mut World, entity: Entity, mut position: Vec3, mut rotation: Option<Quat>) {
    if let Some(parent) = world.try_get::<ChildOf>(entity) {
        let above = place(world, parent.0);
        let back = above.rotation.inverse();
        position = back * (position - above.position) / above.scale;
        rotation = rotation.map(|it| mirrored(back * it, above.scale.signum()).normalize());
    }
    let Some(&old) = world.try_get::<Transform>(entity) else { return };
    let new = old.with_position(position).with_rotation(rotation.unwrap_or(old.rotation));
    // A parent that is scaled to nothing leaves no way to say where its child is.
    if new != old && position.is_finite() {
        world.get_mut(entity).into_iter().for_each(|transform| *transform = new);
    }
}

fn mirrored(rotation: Quat, signs: Vec3) -> Quat {
    Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}

/// Whether physics can put something there.
pub(crate) fn is_sound(place: &Transform) -> bool {
    place.position.abs().cmple(Vec3::splat(FARTHEST)).all() && place.rotation.is_finite() && place.scale.is_finite()
}
