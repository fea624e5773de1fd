//! Bends a limb of two bones to reach a point.
//!
//! Invariant: joints are only turned, so bones keep their lengths.

use oriel_core::{
    Result,
    math::{Vec3, acos},
};
use oriel_ecs::{Component, Entity};
use oriel_scene::{Transform, lineage};

use super::{
    Stage,
    rig::{Rig, rotation_of},
};

/// Bends a limb so that its tip reaches this entity, or points at it from as near as it can get.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct TwoBoneIk {
    /// What holds the joints. By default, the nearest scene instance, player or animator at or above this entity.
    pub model: Option<Entity>,
    /// The hand or the foot, by its name or an end of its path.
    pub tip: String,
    /// The elbow or the knee. By default, the tip's parent.
    pub middle: String,
    /// The shoulder or the hip. By default, the middle's parent.
    pub root: String,
    /// What the middle joint bends towards. With none, it keeps the side that it has.
    pub pole: Option<Entity>,
    /// Whether the tip is also turned as this entity is.
    pub orient: bool,
    /// How much of the pose is the solver's.
    #[field(min = 0, max = 1)]
    pub weight: f32,
}

impl Default for TwoBoneIk {
    fn default() -> Self {
        Self::new("")
    }
}

impl TwoBoneIk {
    /// For the limb that ends in this joint.
    pub fn new(tip: impl Into<String>) -> Self {
        let (middle, root) = Default::default();
        Self { model: None, tip: tip.into(), middle, root, pole: None, orient: false, weight: 1.0 }
    }
}

impl Stage for TwoBoneIk {
    const NAME: &'static str = "TwoBoneIk";

    fn subject(&self) -> (Option<Entity>, &str, f32) {
        (self.model, &self.tip, self.weight)
    }

    fn shape(&mut self, rig: &mut Rig, tip: Entity, _: f32) -> Result<()> {
        if self.tip.is_empty() {
            return Err(rig.no_chain("a `tip`"));
        }
        let above = |below: Entity, name: &str| match name {
            "" => {
                let parent = lineage(rig.world, below).nth(1).filter(|&it| below != rig.model && it != rig.model);
                parent.ok_or_else(|| rig.no_chain("two joints above its `tip`"))
            }
            name => rig.joint(name).and_then(|joint| rig.chain(joint, below).map(|_| joint)),
        };
        let middle = above(tip, &self.middle)?;
        let root = above(middle, &self.root)?;
        let [start, bend, end, target] = [root, middle, tip, rig.owner].map(|it| rig.position(it));
        rig.require(self.pole.is_none_or(|it| rig.world.contains(it)), "a `pole` that is still there")?;
        let pole = self.pole.map(|it| rig.position(it));
        rig.require(target.is_finite() && pole.is_none_or(Vec3::is_finite), "a finite place, and a pole with one")?;
        let (upper, lower) = (start - bend, end - bend);
        let Some((back, on)) = upper.try_normalize().zip(lower.try_normalize()) else {
            return Err(rig.no_chain("two bones whose lengths are finite and not 0"));
        };

        // The law of cosines gives the middle joint's angle.
        let (first, second) = (upper.length(), lower.length());
        let cosine = (first * first + second * second - start.distance_squared(target)) / (2.0 * first * second);
        let sides = [
            on,
            pole.map_or(Vec3::ZERO, |pole| (bend - pole).normalize_or_zero()),
            (target - start).normalize_or_zero(),
        ];
        let hinge = sides.map(|side| back.cross(side)).into_iter().find(|axis| axis.length_squared() > 1e-8);
        let (hinge, angle) =
            (hinge.map_or(back.any_orthonormal_vector(), Vec3::normalize), acos(cosine.clamp(-1.0, 1.0)));
        rig.aim(middle, on, oriel_core::math::Quat::from_axis_angle(hinge, angle) * back)?;
        rig.aim(root, rig.position(tip) - start, target - start)?;
        if let Some(pole) = pole {
            rig.twist(root, target - start, [rig.position(middle) - start, pole - start], 0.0)?;
        }
        if self.orient { rig.turn_to(tip, rotation_of(rig.place(rig.owner))) } else { Ok(()) }
    }
}
