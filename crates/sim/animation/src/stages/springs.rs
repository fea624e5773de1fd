//! Joints that swing behind the pose, as hair, tails and antennae do.
//!
//! Invariant: each step is implicit, so no stiffness and no length of frame makes a spring gain energy.

use oriel_core::{Result, math::Vec3};
use oriel_ecs::{Component, Entity};
use oriel_scene::{Transform, add_descendants};

use super::{Stage, rig::Rig};
use crate::{faults::are_amounts, joints::children};

/// The most joints that one component swings.
const MOST_JOINTS: usize = 1024;
/// An end that is this many bone lengths from where it belongs was teleported, and is not flung.
const LEAP: f32 = 30.0;

/// Lets a joint and its descendants lag behind their pose, and swing back to it.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SpringBones {
    /// What holds the joints. By default, the nearest scene instance, player or animator at or above this entity.
    pub model: Option<Entity>,
    /// The uppermost joint that swings, by its name or an end of its path. By default, this entity.
    pub root: String,
    /// Where a joint with no child ends, in its own space. With zero, those do not swing. Others end at their first child.
    #[field(unit = "m")]
    pub tip: Vec3,
    /// How hard an end is drawn to its pose, for each metre that it is from there.
    #[field(unit = "1/s²", min = 0)]
    pub stiffness: f32,
    /// How fast it loses speed.
    #[field(unit = "1/s", min = 0)]
    pub damping: f32,
    /// A steady pull in the world, such as weight or wind.
    #[field(unit = "m/s²")]
    pub gravity: Vec3,
    /// How far its ends keep from the model's `SpringCollider`s.
    #[field(unit = "m", min = 0)]
    pub radius: f32,
    /// How much of the pose is the springs'.
    #[field(min = 0, max = 1)]
    pub weight: f32,
    /// Kept by the engine: where each bone ends, in the world.
    #[field(unit = "m")]
    ends: Vec<Vec3>,
    /// Kept by the engine: how fast those move.
    #[field(unit = "m/s")]
    velocities: Vec<Vec3>,
}

/// A ball at this entity that the `SpringBones` of its model stay out of.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SpringCollider {
    /// In the world, whatever the entity's scale.
    #[field(unit = "m", min = 0)]
    pub radius: f32,
}

impl Default for SpringBones {
    fn default() -> Self {
        Self::new("")
    }
}

impl SpringBones {
    /// For this joint and its descendants.
    pub fn new(root: impl Into<String>) -> Self {
        let (model, tip, gravity, radius, ends, velocities) = Default::default();
        Self {
            model,
            root: root.into(),
            tip,
            stiffness: 150.0,
            damping: 6.0,
            gravity,
            radius,
            weight: 1.0,
            ends,
            velocities,
        }
    }
}

impl Stage for SpringBones {
    const NAME: &'static str = "SpringBones";

    fn subject(&self) -> (Option<Entity>, &str, f32) {
        (self.model, &self.root, self.weight)
    }

    fn rest(&mut self) {
        (self.ends, self.velocities) = Default::default();
    }

    fn shape(&mut self, rig: &mut Rig, root: Entity, delta: f32) -> Result<()> {
        let is_sound =
            are_amounts(&[self.stiffness, self.damping, self.radius]) && (self.tip + self.gravity).is_finite();
        rig.require(is_sound, "finite numbers, and a `stiffness`, `damping` and `radius` of 0 or more")?;
        let (mut joints, mut inside) = (vec![root], vec![rig.model]);
        add_descendants(rig.world, &mut joints);
        add_descendants(rig.world, &mut inside);
        let end_of = |joint: Entity| {
            let first = children(rig.world, joint).first().and_then(|&it| rig.world.try_get::<Transform>(it));
            Some((joint, first.map_or(self.tip, |it| it.position))).filter(|it| it.1 != Vec3::ZERO)
        };
        let bones = Vec::from_iter(joints.into_iter().filter_map(end_of));
        if !(1..=MOST_JOINTS).contains(&bones.len()) {
            return Err(rig.no_chain(&format!("from 1 to {MOST_JOINTS} joints that end at a child or at its `tip`")));
        }
        let ball = |it: Entity| Some((rig.world.try_get::<SpringCollider>(it)?.radius + self.radius, rig.position(it)));
        let balls = Vec::from_iter(inside.into_iter().filter_map(ball));
        rig.require(balls.iter().all(|it| are_amounts(&[it.0])), "colliders whose `radius` is finite, and 0 or more")?;
        if (self.ends.len(), self.velocities.len()) != (bones.len(), bones.len()) {
            self.rest();
        }

        for (at, (joint, offset)) in bones.into_iter().enumerate() {
            let place = rig.place(joint);
            rig.require(place.is_finite(), "joints whose places are finite")?;
            let (head, posed) = (Vec3::from(place.translation), place.transform_point3(offset));
            if at == self.ends.len() {
                self.ends.push(posed);
                self.velocities.push(Vec3::ZERO);
            }
            let (length, end, velocity) = (head.distance(posed), &mut self.ends[at], &mut self.velocities[at]);
            if end.distance(posed) > LEAP * length || !(*end + *velocity).is_finite() {
                (*end, *velocity) = (posed, Vec3::ZERO);
            }
            if delta > 0.0 {
                let pull = (posed - *end) * self.stiffness + self.gravity;
                let speed = (*velocity + pull * delta) / (1.0 + delta * (self.damping + delta * self.stiffness));
                let held = |point: Vec3| (point - head).try_normalize().map_or(posed, |way| head + way * length);
                let mut next = held(*end + speed * delta);
                // Keeping the bone's length can push its end back in, by less each time.
                for &(radius, centre) in balls.iter().cycle().take(balls.len() * 4) {
                    if next.distance(centre) < radius {
                        next = held(centre + (next - centre).normalize_or(Vec3::Y) * radius);
                    }
                }
                (*velocity, *end) = ((next - *end) / delta, next);
            }
            rig.aim(joint, posed - head, *end - head)?;
        }
        Ok(())
    }
}
