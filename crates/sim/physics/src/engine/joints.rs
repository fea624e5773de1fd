//! Joints, from their components into Rapier.
//!
//! Invariant: once a joint is attached, its component holds both of its frames, so a save makes the same joint again.

use oriel_core::{Result, math::Vec3};
use oriel_ecs::{Disabled, Entity, World};
use oriel_scene::{Transform, lineage};
use serde::{Deserialize, Serialize};

use super::{
    Part, SOUND_PLACE, Sim,
    dim::{
        BALL_JOINT, Joint, SWING_AXES, flat, lift,
        rapier::{
            GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, Pose, RigidBodyBuilder,
            RigidBodyHandle, RopeJoint, SpringJoint,
        },
        turn_of, turned,
    },
    invalid, not_negative, owner, pose_of, require,
    sync::Round,
    watch::Need,
};
use crate::{
    JointKind,
    place::{is_sound, place_on, within},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    handle: ImpulseJointHandle,
    /// The other body, then its own.
    ends: [RigidBodyHandle; 2],
    /// As it was made. Rapier's copy also holds impulses.
    made: GenericJoint,
}

impl Sim {
    pub(super) fn sync_joint(&mut self, world: &mut World, entity: Entity, round: &mut Round) {
        let wanted = self.wanted_joint(world, entity, round);
        let (id, wanted) = (entity.to_bits(), self.judge(world, entity, Part::Joint, wanted));
        let joints = &mut self.rapier.impulse_joints;
        // Rapier drops a joint with either of its bodies.
        let old = self.joints.remove(&id).filter(|link| joints.contains(link.handle));
        let handle = match (old, &wanted) {
            (Some(old), Some((ends, made)))
                if old.ends == *ends && old.made.contacts_enabled == made.contacts_enabled =>
            {
                if old.made != *made {
                    joints.get_mut(old.handle, true).into_iter().for_each(|joint| joint.data = *made);
                }
                Some(old.handle)
            }
            (old, wanted) => {
                old.into_iter().for_each(|old| _ = joints.remove(old.handle, true));
                wanted.map(|([other, own], made)| joints.insert(other, own, made, true))
            }
        };
        self.joints.extend(handle.zip(wanted).map(|(handle, (ends, made))| (id, Link { handle, ends, made })));
    }

    fn wanted_joint(
        &mut self,
        world: &mut World,
        entity: Entity,
        round: &mut Round,
    ) -> Result<Option<([RigidBodyHandle; 2], GenericJoint)>> {
        let Some(&(mut joint)) = world.try_get::<Joint>(entity).filter(|_| !world.has::<Disabled>(entity)) else {
            return Ok(None);
        };
        let is_lost = joint.other.is_some_and(|other| !world.contains(other));
        // Despawning a body is an ordinary way to let go of what hung from it.
        if is_lost && joint.attached {
            return Ok(None);
        }
        let others = joint.other.into_iter().flat_map(|other| lineage(world, other));
        round.needs.extend(others.map(|other| (other.to_bits(), Need::Placed)));
        let ends = [joint.other, Some(entity)];
        let owners = ends.map(|end| owner(world, end?));
        let [there, here] =
            [0, 1].map(|at| ends[at].map_or(Transform::default(), |end| place_on(world, owners[at], end)));
        let scaled = flat(there.scale).abs().min_element() > 0.0;
        let checked = check(&joint).and(require(&[
            (owners[1].is_some(), "a body at or above its entity"),
            (!is_lost, "an `other` that exists"),
            (owners[0] != owners[1], "an `other` that is not its own body"),
            (is_sound(&here) && is_sound(&there) && scaled, SOUND_PLACE),
        ]));
        checked.map_err(|wanted| invalid(world, entity, "Joint", wanted))?;

        let handles = owners.map(|owner| match owner {
            Some(owner) => self.bodies.get(&owner.to_bits()).map(|body| body.handle),
            None => Some(*self.ground.get_or_insert_with(|| self.rapier.bodies.insert(RigidBodyBuilder::fixed()))),
        });
        let [Some(other), Some(own)] = handles else { return Ok(None) };
        let at = |place, anchor| pose_of(&within(place, &Transform::at(lift(anchor, Vec3::ZERO))));
        if !joint.attached {
            let bodies = &self.rapier.bodies;
            let apart = (*bodies[other].position() * pose_of(&there))
                .inv_mul(&(*bodies[own].position() * at(&here, joint.anchor)));
            if !matches!(joint.kind, JointKind::Rope | JointKind::Spring) {
                joint.other_anchor = apart.translation / flat(there.scale);
            }
            (joint.rest_rotation, joint.attached) = (turn_of(apart.rotation), true);
            *world.get_mut::<Joint>(entity)? = joint;
        }
        let axis = Pose::from_rotation(GenericJoint::complete_ang_frame(joint.axis.normalize()));
        let mut made = freedoms(&joint);
        made.set_local_frame1(at(&there, joint.other_anchor) * Pose::from_rotation(turned(joint.rest_rotation)) * axis);
        made.set_local_frame2(at(&here, joint.anchor) * axis).set_contacts_enabled(joint.collide);
        Ok(Some(([other, own], made)))
    }
}

fn check(joint: &Joint) -> Result<(), &'static str> {
    let &Joint { swing, length, stiffness, damping, motor_force, .. } = joint;
    let anchors = [joint.anchor, joint.other_anchor].map(|anchor| Transform::at(lift(anchor, Vec3::ZERO)));
    require(&[
        (anchors.iter().all(is_sound), "a finite `anchor` and `otherAnchor`"),
        (joint.axis.try_normalize().is_some(), "an `axis` that is finite and not zero"),
        (turned(joint.rest_rotation).is_finite(), "a finite `restRotation` that is not zero"),
        (!joint.limited || not_negative(&[joint.max - joint.min]), "a finite `min` that is at most its `max`"),
        (joint.target.is_finite() && joint.motor_speed.is_finite(), "a finite `target` and `motorSpeed`"),
        (
            not_negative(&[swing, length, stiffness, damping, motor_force]),
            "a `swing`, `length`, `stiffness`, `damping` and `motorForce` of 0 or more",
        ),
        (joint.kind != JointKind::Rope || length > 0.0, "a `length` above 0"),
    ])
}

/// What it locks, limits and drives.
fn freedoms(joint: &Joint) -> GenericJoint {
    let (locked, main, swings) = match joint.kind {
        JointKind::Fixed => return GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
        JointKind::Rope => return RopeJoint::new(joint.length).data,
        JointKind::Spring => return SpringJoint::new(joint.length, joint.stiffness, joint.damping).data,
        JointKind::Hinge => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX, &[][..]),
        JointKind::Ball => (BALL_JOINT, JointAxis::AngX, SWING_AXES),
        JointKind::Slider => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX, &[][..]),
    };
    let mut made = GenericJoint::new(locked);
    let swings = swings.iter().map(|&axis| (axis, [-joint.swing, joint.swing], 0.0));
    for (axis, limits, target) in swings.chain([(main, [joint.min, joint.max], joint.target)]) {
        if joint.limited {
            made.set_limits(axis, limits);
        }
        if joint.motor_force > 0.0 && axis == main {
            // So eager that only its force limits it.
            made.set_motor_velocity(axis, joint.motor_speed, 1e6).set_motor_max_force(axis, joint.motor_force);
        } else if joint.stiffness > 0.0 || joint.damping > 0.0 {
            made.set_motor_position(axis, target, joint.stiffness, joint.damping);
            made.set_motor_model(axis, MotorModel::ForceBased);
        }
    }
    made
}
