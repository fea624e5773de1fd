//! Root motion: what is taken out of one joint's keys, and given to the entity that plays them.
//!
//! Invariant: what `hold` takes from the joint is exactly what `travel` gives, over any number of loops.

use std::f32::consts::{PI, TAU};

use oriel_assets::{Channel, Property};
use oriel_core::{
    Result,
    math::{Affine3A, Quat, Vec3, Vec4, atan2},
};
use oriel_ecs::{Entity, World};

use super::{
    keys::sample,
    program::Program,
    tracks::{Sample, Span},
};
use crate::{
    RootMotion,
    joints::{missing, parent_place, place},
};

/// An advance that passes more loops than this gives the travel of only so many.
const MOST_LOOPS: usize = 64;

#[derive(Clone, Copy)]
pub struct Root {
    /// The joint's targets in the program.
    position: Option<u32>,
    rotation: Option<u32>,
    /// The entity's space, from that of the joint's parent.
    into_owner: Affine3A,
    /// The entity's Y axis, in the latter.
    up: Vec3,
    vertical: bool,
}

impl Root {
    pub fn new(
        world: &World,
        owner: Entity,
        motion: &RootMotion,
        program: &Program,
        joints: &[Entity],
    ) -> Result<Self> {
        let Program { paths, targets, name, .. } = program;
        let joint = match motion.joint.as_str() {
            "" => {
                let moving = targets.iter().filter(|it| it.property == Property::Position);
                moving.chain(targets.first()).next().map(|it| it.joint)
            }
            end => match (0..paths.nodes.len() as u32).find(|&joint| paths.ends_with(joint, end)) {
                // A clip need not move it.
                None if crate::stages::find(world, owner, end).is_none() => {
                    return Err(missing(world, owner, end, name));
                }
                found => found,
            },
        };
        let target = |property| targets.iter().position(|it| Some(it.joint) == joint && it.property == property);
        let above = joint.map_or(Affine3A::IDENTITY, |joint| parent_place(world, joints[joint as usize]));
        let into_owner = Some(place(world, owner).inverse() * above).filter(Affine3A::is_finite).unwrap_or_default();
        // By the transpose, which an entity that is scaled to nothing also has.
        let up = (into_owner.matrix3.transpose() * Vec3::Y).normalize_or(Vec3::Y);
        let [position, rotation] = [Property::Position, Property::Rotation].map(|it| target(it).map(|at| at as u32));
        Ok(Self { position, rotation: rotation.filter(|_| motion.turning), into_owner, up, vertical: motion.vertical })
    }

    /// What tells its poses from those of other settings.
    pub fn digest(&self) -> [u32; 3] {
        [self.position.unwrap_or(u32::MAX), self.rotation.unwrap_or(u32::MAX), self.vertical.into()]
    }

    /// A channel's value, less what is taken.
    pub fn hold(&self, target: u32, value: Vec4, channel: &Channel) -> Vec4 {
        if Some(target) == self.position {
            value - self.taken((value - sample(channel, 0.0)).truncate()).extend(0.0)
        } else if Some(target) == self.rotation {
            (Quat::from_axis_angle(self.up, -self.heading(channel, value)) * Quat::from_vec4(value)).into()
        } else {
            value
        }
    }

    /// How far the first layer's clips went, in the entity's space, and how far they turned.
    pub fn travel(&self, program: &Program, samples: &[Sample]) -> (Vec3, f32) {
        let (mut moved, mut turned) = (Vec3::ZERO, 0.0);
        for &Sample { clip, span, weight, .. } in samples.iter().filter(|it| it.layer == 0) {
            let (clip, targets) = &program.clips[clip as usize];
            let channel = |target: Option<u32>| {
                Some(&clip.keys.channels[targets.iter().position(|it| it.is_some() && *it == target)?])
            };
            let (position, rotation) = (channel(self.position), channel(self.rotation));
            let at = |share: f64| {
                let time = (share * f64::from(clip.keys.duration)) as f32;
                let place = position.map_or(Vec3::ZERO, |it| sample(it, time).truncate());
                (place, rotation.map_or(0.0, |it| self.heading(it, sample(it, time))))
            };
            let mut own_turn = 0.0;
            for [(start, facing), (end, faced)] in pieces(span).map(|piece| piece.map(at)) {
                moved += Quat::from_axis_angle(self.up, own_turn - facing) * self.taken(end - start) * weight;
                own_turn += (faced - facing + PI).rem_euclid(TAU) - PI;
            }
            turned += own_turn * weight;
        }
        (self.into_owner.transform_vector3(moved), turned * self.into_owner.matrix3.determinant().signum())
    }

    fn taken(&self, offset: Vec3) -> Vec3 {
        if self.vertical { offset } else { offset.reject_from_normalized(self.up) }
    }

    /// How far a value of a channel is turned about `up` from its first.
    fn heading(&self, channel: &Channel, value: Vec4) -> f32 {
        let turn = Quat::from_vec4(value) * Quat::from_vec4(sample(channel, 0.0)).conjugate();
        2.0 * atan2(turn.xyz().dot(self.up), turn.w)
    }
}

/// A span, cut wherever its clip starts again.
fn pieces(Span { mut from, to, .. }: Span) -> impl Iterator<Item = [f64; 2]> {
    let piece = move || {
        let turn = if to > from { from.floor() } else { from.ceil() - 1.0 };
        let end = to.clamp(turn, turn + 1.0);
        (from != to).then(|| [std::mem::replace(&mut from, end) - turn, end - turn])
    };
    std::iter::from_fn(piece).take(MOST_LOOPS)
}
