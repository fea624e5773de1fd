//! Lays a chain of joints along a `Path`.
//!
//! Invariant: every joint lies on the path, or on the straight line that goes on from its end.

use oriel_core::{Result, math::Vec3};
use oriel_ecs::{Component, Entity};
use oriel_navigation::{Path, curve_of};
use oriel_scene::Transform;

use super::{Stage, rig::Rig};

/// Lays a chain of joints along a `Path`, rolled as the path is.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SplineIk {
    /// What holds the joints. By default, the nearest scene instance, player or animator at or above this entity.
    pub model: Option<Entity>,
    /// The first joint, by its name or an end of its path.
    pub root: String,
    /// The last, which is a descendant of it.
    pub tip: String,
    /// The entity with the `Path`. By default, this one.
    pub path: Option<Entity>,
    /// How far along the path the first joint is.
    #[field(unit = "m")]
    pub offset: f32,
    /// Whether the joints spread out to end where the path does. Otherwise bones keep their lengths.
    pub stretch: bool,
    /// The axis of each joint that is turned to the path's up. It should be across the bone.
    pub up: Vec3,
    /// Turns every joint about its bone.
    #[field(unit = "rad")]
    pub roll: f32,
    /// Turns them further, evenly from none at the root to all of this at the tip.
    #[field(unit = "rad")]
    pub twist: f32,
    /// How much of the pose is the solver's.
    #[field(min = 0, max = 1)]
    pub weight: f32,
}

impl Default for SplineIk {
    fn default() -> Self {
        Self::new("", "")
    }
}

impl SplineIk {
    /// For the chain between these joints.
    pub fn new(root: impl Into<String>, tip: impl Into<String>) -> Self {
        let (model, path, offset, stretch, roll, twist) = Default::default();
        Self { model, root: root.into(), tip: tip.into(), path, offset, stretch, up: Vec3::Z, roll, twist, weight: 1.0 }
    }
}

impl Stage for SplineIk {
    const NAME: &'static str = "SplineIk";

    fn subject(&self) -> (Option<Entity>, &str, f32) {
        (self.model, &self.root, self.weight)
    }

    fn shape(&mut self, rig: &mut Rig, root: Entity, _: f32) -> Result<()> {
        if self.root.is_empty() || self.tip.is_empty() {
            return Err(rig.no_chain("a `root` and a `tip`"));
        }
        let is_finite = (self.offset + self.roll + self.twist).is_finite() && self.up.try_normalize().is_some();
        rig.require(is_finite, "finite numbers, and an `up` that is not 0")?;
        let (chain, holder) = (rig.chain(root, rig.joint(&self.tip)?)?, self.path.unwrap_or(rig.owner));
        rig.require(rig.world.has::<Path>(holder), "a `Path`, of its own or on its `path`")?;
        let (curve, is_closed) = (curve_of(rig.world, holder)?, rig.world.get::<Path>(holder)?.closed);
        let lengths =
            Vec::from_iter(chain.windows(2).map(|pair| rig.position(pair[0]).distance(rig.position(pair[1]))));
        let total: f32 = lengths.iter().sum();
        if !(total > 0.0 && total.is_finite()) {
            return Err(rig.no_chain("bones whose lengths are finite and not all 0"));
        }
        let point = |distance: f32| {
            let beyond = if is_closed { 0.0 } else { distance - distance.clamp(0.0, curve.length()) };
            let pose = curve.sample(distance);
            pose.position + pose.rotation * Vec3::NEG_Z * beyond
        };

        let (mut distance, mut share, mut along) = (self.offset, 0.0, Vec3::ZERO);
        rig.move_to(root, point(distance))?;
        for (at, &joint) in chain.iter().enumerate() {
            let (here, up, turn) = (rig.position(joint), curve.sample(distance).rotation * Vec3::Y, self.twist * share);
            if let Some(&length) = lengths.get(at) {
                share += length / total;
                if self.stretch {
                    distance += length / total * (curve.length() - if is_closed { 0.0 } else { self.offset });
                } else {
                    // A bone is a chord, so the way round to its end is a little longer than it.
                    distance = (0..8).fold(distance + length, |far, _| far + length - here.distance(point(far)));
                }
                along = if length > 0.0 { point(distance) - here } else { along };
                rig.aim(joint, rig.position(chain[at + 1]) - here, along)?;
            }
            rig.twist(joint, along, [rig.place(joint).transform_vector3(self.up), up], self.roll + turn)?;
            if let Some(&next) = chain.get(at + 1).filter(|_| self.stretch) {
                rig.move_to(next, point(distance))?;
            }
        }
        Ok(())
    }
}
