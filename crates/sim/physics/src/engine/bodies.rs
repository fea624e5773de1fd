//! Bodies and characters, from their components into Rapier.
//!
//! Invariant: only what differs is set, so a body sleeps on through a write that changes nothing.

use std::collections::BTreeSet;

use oriel_core::{Result, codes};
use oriel_ecs::{Disabled, Entity, World};
use oriel_scene::{Hierarchy, Mobility, lineage};
use serde::{Deserialize, Serialize};

use super::{
    Id, Part, SOUND_PLACE, Sim,
    dim::{
        CharacterController, Collider, ForeignBody, Joint, RigidBody, SUFFIX, Vector, locks,
        rapier::{MassProperties, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType},
    },
    invalid, not_negative, owner, pose_of, require,
    sync::Round,
    watch::Need,
};
use crate::{
    BodyKind, HAS_BOTH,
    place::{is_sound, place},
};

/// A kinematic body that is put more metres than this away jumps there, and does not sweep others along.
const LONGEST_SWEEP: f32 = 10.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    mass: f32,
}

/// How much an entity depends on its ancestors, if it is part of physics.
pub(super) fn need_of(world: &World, entity: Entity) -> Option<Need> {
    if world.has::<RigidBody>(entity) || world.has::<CharacterController>(entity) {
        return Some(Need::Carried);
    }
    (world.has::<Collider>(entity) || world.has::<Joint>(entity)).then_some(Need::Placed)
}

/// The body that an entity should have, and where.
fn wanted(world: &World, entity: Entity) -> Result<Option<(RigidBody, Pose)>> {
    let (name, body, checked) = match (world.try_get::<CharacterController>(entity), world.try_get::<RigidBody>(entity))
    {
        _ if world.has::<Disabled>(entity) => return Ok(None),
        (Some(character), _) => ("CharacterController", RigidBody::kinematic(), super::characters::check(character)),
        (None, Some(body)) => ("RigidBody", *body, check(body)),
        (None, None) => return Ok(None),
    };
    let place = place(world, entity);
    let checked = checked.and(require(&[(is_sound(&place), SOUND_PLACE)]));
    checked.map(|()| Some((body, pose_of(&place)))).map_err(|wanted| invalid(world, entity, name, wanted))
}

/// Fails if one of an entity's components does nothing for the body that it seems to belong to.
fn check_pairing(world: &World, entity: Entity) -> Result<()> {
    if world.has::<CharacterController>(entity) && world.has::<RigidBody>(entity) {
        let wanted = format!("no `CharacterController{SUFFIX}` beside it, which moves the entity in its place");
        return Err(invalid(world, entity, "RigidBody", &wanted));
    }
    let is_foreign = |it| world.has::<ForeignBody>(it);
    if HAS_BOTH
        && world.has::<Collider>(entity)
        && owner(world, entity).is_none()
        && lineage(world, entity).any(is_foreign)
    {
        let other = if SUFFIX.is_empty() { "2d" } else { "" };
        let wanted = format!(
            "a `RigidBody{SUFFIX}` or no body, since the `RigidBody{other}` that it is on takes a `Collider{other}`"
        );
        return Err(invalid(world, entity, "Collider", &wanted));
    }
    Ok(())
}

fn check(body: &RigidBody) -> Result<(), &'static str> {
    require(&[
        ((1e-6..=1e12).contains(&body.mass) || body.kind != BodyKind::Dynamic, "a `mass` from 1e-6 to 1e12"),
        (body.velocity.is_finite() && body.angular_velocity.is_finite(), "a finite `velocity` and `angularVelocity`"),
        (body.force.is_finite() && body.torque.is_finite(), "a finite `force` and `torque`"),
        (body.impulse.is_finite() && body.angular_impulse.is_finite(), "a finite `impulse` and `angularImpulse`"),
        (body.gravity_scale.is_finite(), "a finite `gravityScale`"),
        (not_negative(&[body.damping, body.angular_damping]), "a `damping` and an `angularDamping` of 0 or more"),
    ])
}

/// Whether two poses differ by no more than a trip through local transforms can make them.
fn is_near(a: &Pose, b: &Pose) -> bool {
    let slack = 1e-5 + 2e-6 * a.translation.abs().max_element();
    let turned_alike =
        [Vector::X, Vector::Y].iter().all(|&axis| (a.rotation * axis).abs_diff_eq(b.rotation * axis, 1e-5));
    a.translation.abs_diff_eq(b.translation, slack) && turned_alike
}

impl Sim {
    /// Says whether the body came, went or changed its kind.
    pub(super) fn sync_body(&mut self, world: &mut World, entity: Entity, round: &mut Round) -> Result<bool> {
        let (id, wanted) = (entity.to_bits(), wanted(world, entity));
        let wanted = self.judge(world, entity, Part::Body, wanted);
        self.check_mobility(world, entity, wanted.map(|(body, _)| body.kind));
        let paired = if world.has::<Disabled>(entity) { Ok(()) } else { check_pairing(world, entity) };
        self.judge(world, entity, Part::Pairing, paired.map(Some));
        let is_character = wanted.is_some() && world.has::<CharacterController>(entity);
        _ = if is_character { self.characters.insert(id) } else { self.characters.remove(&id) };
        let Some((mut body, pose)) = wanted else {
            self.kicked.remove(&id);
            let old = self.bodies.remove(&id);
            return Ok(old.and_then(|old| self.rapier.remove_body_with_colliders(old.handle, false)).is_some());
        };
        let is_new = !self.bodies.contains_key(&id);
        let kept = self.bodies.entry(id).or_insert_with(|| {
            let made = RigidBodyBuilder::new(type_of(&body)).pose(pose).user_data(id.into());
            Body { handle: self.rapier.bodies.insert(made), mass: body.mass }
        });
        let (handle, old_mass) = (kept.handle, std::mem::replace(&mut kept.mass, body.mass));
        let it = &mut self.rapier.bodies[handle];
        let was_dynamic = it.is_dynamic();
        // The velocity that physics left in a body is no order to go on moving it.
        if was_dynamic && body.kind != BodyKind::Dynamic && !is_character && body.velocity == it.linvel() {
            (body.velocity, body.angular_velocity) = Default::default();
            *world.get_mut::<RigidBody>(entity)? = body;
        }
        it.set_body_type(type_of(&body), true);
        it.set_linvel(body.velocity, true);
        it.set_angvel(body.angular_velocity, true);
        if it.gravity_scale() != body.gravity_scale {
            // Its own way of waking leaves the body due to sleep again at once.
            it.set_gravity_scale(body.gravity_scale, false);
            it.wake_up(true);
        }
        // Rapier would slow a kinematic body too.
        let damped = f32::from(it.is_dynamic());
        it.set_linear_damping(body.damping * damped);
        it.set_angular_damping(body.angular_damping * damped);
        it.set_locked_axes(locks(&body), true);
        it.enable_ccd(body.continuous);
        if (it.user_force(), it.user_torque()) != (body.force, body.torque) {
            it.reset_forces(true);
            it.reset_torques(true);
            it.add_force(body.force, true);
            it.add_torque(body.torque, true);
        }
        if (body.impulse, body.angular_impulse) != Default::default() {
            self.kicked.insert(id);
        }
        let changed = is_new || was_dynamic != it.is_dynamic();
        if changed || old_mass != body.mass || !it.is_enabled() {
            round.reweighed.insert(id);
        }
        let sweeps = it.body_type() == RigidBodyType::KinematicPositionBased && !is_character;
        if sweeps && it.translation().distance(pose.translation) <= LONGEST_SWEEP {
            it.set_next_kinematic_position(pose);
        } else if !is_near(it.position(), &pose) {
            it.set_position(pose, true);
            it.colliders().to_vec().into_iter().for_each(|collider| self.refit(collider));
        }
        Ok(changed)
    }

    fn check_mobility(&mut self, world: &mut World, entity: Entity, kind: Option<BodyKind>) {
        let body = match kind {
            Some(BodyKind::Dynamic) => Some("dynamic"),
            Some(BodyKind::Kinematic) => Some("kinematic"),
            _ => None,
        };
        let broken = body.filter(|_| world.try_get(entity) == Some(&Mobility::STATIC));
        let error = broken.map(|body| codes::StaticBodyMoves { entity: world.path(entity), body: body.into() }.into());
        self.judge::<()>(world, entity, Part::Mobility, error.map_or(Ok(None), Err));
    }

    /// Spreads the mass of these bodies over their solid colliders, and holds still those that lack one.
    pub(super) fn weigh(&mut self, bodies: &BTreeSet<Id>) {
        let mut held = BTreeSet::new();
        held.extend(self.waiting.values().filter(|wait| wait.shapeless).filter_map(|wait| wait.dynamic_body));
        for (id, body) in bodies.iter().filter_map(|id| Some((id, self.bodies.get(id)?))) {
            let (it, colliders) = (&mut self.rapier.bodies[body.handle], &self.rapier.colliders);
            it.set_enabled(!held.contains(id));
            if !it.is_dynamic() {
                continue;
            }
            let solids = it.colliders().iter().map(|&handle| &colliders[handle]).filter(|it| !it.is_sensor());
            let parts =
                solids.filter_map(|it| Some(it.shape().mass_properties(1.0).transform_by(it.position_wrt_parent()?)));
            let whole = parts.reduce(|sum, part| sum + part).filter(|whole| whole.inv_mass > 0.0);
            let mut whole = whole.unwrap_or_else(|| MassProperties::from_ball(1.0, 0.5));
            whole.set_mass(body.mass, true);
            it.set_additional_mass_properties(whole, true);
            it.recompute_mass_properties_from_colliders(colliders);
        }
    }

    /// Applies impulses, and takes them out of their components.
    pub(super) fn kick(&mut self, world: &mut World) {
        self.kicked.retain(|&id| {
            let (Some(body), Ok(wanted)) = (self.bodies.get(&id), world.get_mut::<RigidBody>(Entity::from_bits(id)))
            else {
                return false;
            };
            let it = &mut self.rapier.bodies[body.handle];
            if it.is_enabled() {
                it.apply_impulse(std::mem::take(&mut wanted.impulse), true);
                it.apply_torque_impulse(std::mem::take(&mut wanted.angular_impulse), true);
            }
            !it.is_enabled()
        });
    }
}

fn type_of(body: &RigidBody) -> RigidBodyType {
    match body.kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Fixed => RigidBodyType::Fixed,
        _ if (body.velocity, body.angular_velocity) == Default::default() => RigidBodyType::KinematicPositionBased,
        _ => RigidBodyType::KinematicVelocityBased,
    }
}
