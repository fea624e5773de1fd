//! Takes a body to a pose that something else has chosen, such as a path.
//!
//! Invariant: it only sets velocities and displacements, so what is in the way still stops the body.

use oriel_core::math::{Quat, Vec3};
use oriel_ecs::{Entity, FixedTime, World};

use super::{
    dim::{CharacterController, RigidBody, flat, quat_of, rotation_of, spin_of},
    walker::level,
};
use crate::{BodyKind, place, put};

/// In radians a second.
const FASTEST_TURN: f32 = 12.0;

pub(crate) fn steer(world: &mut World, entity: Entity, position: Vec3, rotation: Option<Quat>, speed: f32) -> bool {
    let Ok(seconds) = world.resource::<FixedTime>().map(|time| time.delta) else { return false };
    let now = place(world, entity);
    let way = flat(position - now.position);
    if let Ok(character) = world.get_mut::<CharacterController>(entity) {
        character.displacement += level(way).clamp_length_max(speed * seconds);
        put(world, entity, now.position, rotation);
        return true;
    }
    let Some(&before) = world.try_get::<RigidBody>(entity).filter(|it| it.kind == BodyKind::Dynamic) else {
        return false;
    };
    // Height has a limit of its own, so that a body which a wall holds far back does not sag.
    let rise = (way.y / seconds).clamp(-speed, speed);
    let mut body = before.with_velocity((level(way) / seconds).clamp_length_max(speed).with_y(rise));
    if let Some(rotation) = rotation {
        let turn = quat_of(rotation_of(rotation) * rotation_of(now.rotation).inverse());
        let shortest = if turn.w < 0.0 { -turn } else { turn };
        body.angular_velocity = spin_of((shortest.to_scaled_axis() / seconds).clamp_length_max(FASTEST_TURN));
    }
    if body != before {
        world.get_mut(entity).into_iter().for_each(|it| *it = body);
    }
    true
}
