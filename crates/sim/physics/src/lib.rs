//! Rigid bodies, colliders and characters, in 3D and in 2D, and debug lines.
//!
//! Internal to Oriel: games use the `oriel` crate. No Rapier type leaves this crate. `engine/` is compiled twice, once
//! under `three.rs` and once under `two.rs`, which give it the types of their dimension.

#![allow(clippy::duplicate_mod)]

mod components;
mod debug;
mod lines;
mod meshes;
mod place;
mod three;
mod touch;
mod two;
mod wires;

use oriel_core::{
    Result,
    lean::may_meet,
    math::{Quat, Vec3},
};
use oriel_ecs::{Entity, World};
use oriel_plugin::Scope;

pub use self::{
    components::*,
    debug::DebugDraw,
    lines::Lines,
    place::{place, put},
    three::engine::Physics,
    touch::{Verdict, why_touch},
    two::engine::Physics as Physics2d,
};

/// The set of the systems that step physics, in `FixedUpdate`.
pub const PHYSICS: &str = "physics";

/// Whether this build has physics in 3D.
pub const HAS_3D: bool =
    may_meet(&["RigidBody", "Collider", "CharacterController", "Joint", "Physics", "Contact", "Ragdoll"]);
/// Whether it has physics in 2D.
pub const HAS_2D: bool = may_meet(&[
    "RigidBody2d",
    "Collider2d",
    "CharacterController2d",
    "Joint2d",
    "Physics2d",
    "Contact2d",
    "TileCollider",
]);
const HAS_BOTH: bool = HAS_2D && HAS_3D;
/// Whether it has debug lines.
pub const HAS_LINES: bool = may_meet(&["DebugDraw", "PhysicsSettings"]);

/// Adds those of the three that this build has.
#[inline]
pub fn plugin(scope: &mut Scope) -> Result<()> {
    if HAS_LINES {
        scope.world().register::<PhysicsSettings>()?;
        debug::plugin(scope)?;
    }
    if HAS_3D {
        three::engine::plugin(scope)?;
    }
    if HAS_2D {
        two::engine::plugin(scope)?;
    }
    Ok(())
}

/// Sends a dynamic body or a character towards a pose in the next step, at no more than `speed` metres a second. Says
/// whether the entity is one of those.
pub fn steer(world: &mut World, entity: Entity, position: Vec3, rotation: Option<Quat>, speed: f32) -> bool {
    HAS_3D && three::engine::steer(world, entity, position, rotation, speed)
        || HAS_2D && two::engine::steer(world, entity, position, rotation, speed)
}

/// Has an entity's character walk at this level velocity, and says whether it has one.
#[inline]
pub fn drive(world: &mut World, entity: Entity, velocity: Vec3) -> bool {
    let character = if HAS_3D { world.try_get::<CharacterController>(entity) } else { None };
    let Some(before) = character.map(|it| it.velocity) else { return false };
    let velocity = velocity.with_y(before.y);
    velocity == before || world.get_mut::<CharacterController>(entity).map(|it| it.velocity = velocity).is_ok()
}

/// Asks again for the meshes that colliders are waiting for, which a snapshot from another process has not.
#[inline]
pub fn request_meshes(world: &mut World) {
    if HAS_3D {
        three::engine::request_meshes(world);
    }
    if HAS_2D {
        two::engine::request_meshes(world);
    }
}
