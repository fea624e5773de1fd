//! Moves every character, just before Rapier steps.
//!
//! Invariant: a character walks among colliders as they are, and is then carried by as much as its ground is about to
//! move. So after the step it stands on a platform exactly as it did before.

use oriel_core::{Result, math::cos};
use oriel_ecs::{Entity, World};

use super::{
    Sim,
    dim::{
        CharacterController, Vector,
        rapier::{Pose, QueryFilter, RigidBodyType},
    },
    entity_of, not_negative, require,
    step::Move,
    walker::{Touch, Walker, level},
};
use crate::place::FARTHEST;

pub(super) fn check(it: &CharacterController) -> Result<(), &'static str> {
    let is_sound = |vector: Vector| vector.abs().cmple(Vector::splat(FARTHEST)).all();
    require(&[
        (is_sound(it.velocity) && is_sound(it.displacement), "a finite `velocity` and `displacement`"),
        ((0.0..=89.0).contains(&it.max_slope_degrees), "a `maxSlopeDegrees` from 0 to 89"),
        (not_negative(&[it.step_height, it.push_force]), "a `stepHeight` and a `pushForce` of 0 or more"),
        (it.gravity_scale.is_finite(), "a finite `gravityScale`"),
    ])
}

impl Sim {
    pub(super) fn walk(&mut self, world: &mut World) -> Result<Vec<Move>> {
        let (mut moves, delta) = (Vec::new(), self.rapier.integration_parameters.dt);
        for id in &self.characters {
            let (Some(body), Some(solid)) = (self.bodies.get(id), self.colliders.get(id)) else { continue };
            let (entity, rapier) = (Entity::from_bits(*id), &self.rapier);
            let (before, collider) = (*world.get::<CharacterController>(entity)?, &rapier.colliders[solid.handle]);
            let start = rapier.bodies[body.handle].translation();
            let sole = if before.drops { f32::MIN } else { collider.compute_aabb().mins.y };
            let is_in_way = |_, it: &super::dim::rapier::Collider| super::one_way::stops(it, sole);
            let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(body.handle).predicate(&is_in_way);
            let mut walker = Walker {
                queries: rapier.query_pipeline_with_filter(filter.groups(collider.collision_groups())),
                shape: collider.shape(),
                pose: Pose::from_translation(-start) * *collider.position(),
                least_up: cos(before.max_slope_degrees.to_radians()) - 1e-3,
                step_height: before.step_height,
            };
            let mut after = before;
            let gravity = rapier.gravity.y * before.gravity_scale;
            let (mut end, floor, walls) = advance(&walker, &mut after, start, gravity, delta);
            (after.grounded, after.ground) =
                (floor.is_some(), floor.map(|it| entity_of(rapier.colliders[it.collider].user_data)));
            (after.actual_velocity, after.displacement) = ((end - start) / delta, Vector::ZERO);

            let carrier = floor.and_then(|it| Some((it.point, rapier.colliders[it.collider].parent()?)));
            let is_other = |handle, it: &super::dim::rapier::Collider| {
                is_in_way(handle, it) && it.parent() != carrier.map(|it| it.1)
            };
            if let Some((point, ground)) = carrier.map(|(point, handle)| (point, &rapier.bodies[handle])) {
                let next = match ground.body_type() {
                    RigidBodyType::KinematicPositionBased => *ground.next_position(),
                    _ => ground.predict_position_using_velocity(delta),
                };
                if next != *ground.position() && !ground.is_sleeping() {
                    let carried = next.transform_point(ground.position().inverse_transform_point(point)) - point;
                    walker.queries.filter.predicate = Some(&is_other);
                    end = walker.stride(end, level(carried), &mut Vec::new());
                    end = walker.sweep(end, Vector::Y * carried.y).0;
                }
            }

            for wall in walls {
                let Some(pushed) = self.rapier.colliders[wall.collider].parent() else { continue };
                let (it, away) = (&self.rapier.bodies[pushed], -level(wall.normal).normalize_or_zero());
                let lacking = (before.velocity + before.displacement / delta - it.linvel()).dot(away) * it.mass();
                if it.is_dynamic() && lacking > 0.0 {
                    self.rapier.bodies[pushed].apply_impulse(away * lacking.min(before.push_force * delta), true);
                }
            }
            if after != before {
                *world.get_mut::<CharacterController>(entity)? = after;
            }
            if end != start {
                self.rapier.bodies[body.handle].set_next_kinematic_translation(end);
                moves.push((entity, Pose::from_translation(end), false));
                self.synced += 1;
            }
        }
        Ok(moves)
    }
}

/// Where it gets to by itself, what it then stands on, and the walls that were in its way.
fn advance(
    walker: &Walker,
    it: &mut CharacterController,
    start: Vector,
    gravity: f32,
    delta: f32,
) -> (Vector, Option<Touch>, Vec<Touch>) {
    let (start, mut walls) = (walker.recover(start), Vec::new());
    let motion = it.velocity * delta + it.displacement;
    let walking = it.grounded && motion.y <= 0.0 && gravity <= 0.0;
    let mut end = walker.stride(start, level(motion), &mut walls);
    if walking {
        let may_climb = walls.iter().any(|wall| !walker.is_dynamic(wall.collider));
        end = may_climb.then(|| walker.climb(start, level(motion), end)).flatten().unwrap_or(end);
        if let Some((end, floor)) = walker.floor(end, walker.reach(level(motion).length())) {
            it.velocity.y = 0.0;
            return (end, Some(floor), walls);
        }
    }
    // The mean of the speeds at both ends of the step makes a jump the same height at any step.
    let (end, floor, stopped) = walker.fall(end, motion.y + gravity * delta * delta / 2.0);
    it.velocity.y = if stopped { 0.0 } else { it.velocity.y + gravity * delta };
    (end, floor, walls)
}
