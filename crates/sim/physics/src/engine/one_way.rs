//! Colliders that stop only what comes from above.
//!
//! Invariant: what has begun to pass through one goes on doing so until it is clear of it.

use super::{
    dim::{
        Vector,
        rapier::{ActiveHooks, Collider, ContactModificationContext, PhysicsHooks},
    },
    walker::SKIN,
};

/// Marks such a collider.
pub(super) const HOOK: ActiveHooks = ActiveHooks::MODIFY_SOLVER_CONTACTS;
/// How far from straight up a contact may push a body, in radians.
const STEEPEST: f32 = 0.8;

/// Whether a collider is in the way of a character whose lowest point is at this height.
pub(super) fn stops(collider: &Collider, sole: f32) -> bool {
    !collider.active_hooks().contains(HOOK) || sole >= collider.compute_aabb().maxs.y - 2.0 * SKIN
}

/// Does the same for dynamic bodies.
pub(super) struct Hooks;

impl PhysicsHooks for Hooks {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let first = &context.colliders[context.collider1];
        let way_out = if first.active_hooks().contains(HOOK) { Vector::Y } else { Vector::NEG_Y };
        context.update_as_oneway_platform(first.position().rotation.inverse() * way_out, STEEPEST);
    }
}
