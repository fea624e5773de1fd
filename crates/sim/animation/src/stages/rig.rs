//! How a stage reads and moves joints, and how that is undone.
//!
//! Invariant: a joint that a stage moved remembers where it was. So a stage's work never builds up from tick to tick
//! on a joint that no clip moves, and the joint goes back when the stage stops.

use oriel_core::{
    Error, Result, codes,
    math::{Affine3A, Quat, Vec3, atan2},
};
use oriel_ecs::{Commands, Component, Entity, Query, World};
use oriel_scene::{Hierarchy, Transform, lineage};

use crate::{
    Cadence,
    faults::require,
    joints::{missing, parent_place, place},
};

/// Kept by the engine, on a joint that a ragdoll, IK or a spring has moved.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Reshaped {
    /// Its position before the stages, and after.
    #[field(unit = "m")]
    positions: [Vec3; 2],
    /// Likewise, its rotation.
    rotations: [Quat; 2],
    /// When the stages run.
    cadence: Cadence,
    /// Whether their work has been undone since.
    undone: bool,
}

/// The system that puts joints back. What something else has written since stays.
pub fn undo(cadence: Cadence) -> impl FnMut(Query<(Entity, &mut Transform, &mut Reshaped)>, Commands) + Send {
    move |mut joints: Query<(Entity, &mut Transform, &mut Reshaped)>, mut commands: Commands| {
        for (entity, mut transform, mut reshaped) in joints.iter_mut().filter(|it| it.2.cadence == cadence) {
            if std::mem::replace(&mut reshaped.undone, true) {
                commands.remove::<Reshaped>(entity);
                continue;
            }
            if transform.position == reshaped.positions[1] {
                transform.position = reshaped.positions[0];
            }
            if transform.rotation == reshaped.rotations[1] {
                transform.rotation = reshaped.rotations[0];
            }
        }
    }
}

/// One component's turn at one model. Points and directions are in the world.
pub struct Rig<'a> {
    pub world: &'a mut World,
    component: &'static str,
    pub owner: Entity,
    pub model: Entity,
    /// Each joint that it has moved, as it was before.
    moved: Vec<(Entity, Transform)>,
}

impl<'a> Rig<'a> {
    pub fn new(world: &'a mut World, component: &'static str, owner: Entity, model: Entity) -> Self {
        Self { world, component, owner, model, moved: Vec::new() }
    }

    pub fn joint(&self, name: &str) -> Result<Entity> {
        super::find(self.world, self.model, name).ok_or_else(|| missing(self.world, self.owner, name, self.component))
    }

    /// The joints from `root` down to `tip`. There are at least two.
    pub fn chain(&self, root: Entity, tip: Entity) -> Result<Vec<Entity>> {
        let mut chain = Vec::from_iter(lineage(self.world, tip));
        let Some(at) = chain.iter().position(|&it| it == root).filter(|&at| at > 0) else {
            let [root, tip] = [root, tip].map(|it| self.world.path(it));
            return Err(self.no_chain(&format!("`{tip}` under `{root}`")));
        };
        chain.truncate(at + 1);
        chain.reverse();
        Ok(chain)
    }

    pub fn no_chain(&self, wanted: &str) -> Error {
        let (entity, component) = (self.world.path(self.owner), self.component.into());
        codes::InvalidChain { entity, component, wanted: wanted.into() }.into()
    }

    pub fn require(&self, holds: bool, wanted: &str) -> Result<()> {
        require(holds, self.world, self.owner, self.component, wanted)
    }

    pub fn place(&self, entity: Entity) -> Affine3A {
        place(self.world, entity)
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.place(entity).translation.into()
    }

    fn local(&mut self, joint: Entity) -> Result<&mut Transform> {
        let transform = self.world.get_mut::<Transform>(joint)?;
        if self.moved.iter().all(|it| it.0 != joint) {
            self.moved.push((joint, *transform));
        }
        Ok(transform)
    }

    pub fn move_to(&mut self, joint: Entity, point: Vec3) -> Result<()> {
        self.local(joint)?.position = parent_place(self.world, joint).inverse().transform_point3(point);
        Ok(())
    }

    pub fn turn_to(&mut self, joint: Entity, rotation: Quat) -> Result<()> {
        let (axis, angle) = (rotation * rotation_of(self.place(joint)).inverse()).to_axis_angle();
        self.spin(joint, axis, angle)
    }

    /// Turns a joint about an axis through it.
    pub fn spin(&mut self, joint: Entity, axis: Vec3, angle: f32) -> Result<()> {
        let above = parent_place(self.world, joint).matrix3;
        // Under a mirror, the same turn goes the other way.
        let (axis, angle) = ((above.inverse() * axis).try_normalize(), angle * above.determinant().signum());
        let Some(axis) = axis.filter(|_| angle != 0.0) else { return Ok(()) };
        self.local(joint).map(|local| local.rotate(Quat::from_axis_angle(axis, angle)))
    }

    /// Turns a joint the shortest way, so that what pointed along `from` points along `to`.
    pub fn aim(&mut self, joint: Entity, from: Vec3, to: Vec3) -> Result<()> {
        let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return Ok(()) };
        let across = from.cross(to);
        let axis = if across.length_squared() > 1e-12 { across } else { from.any_orthonormal_vector() };
        self.spin(joint, axis, atan2(across.length(), from.dot(to)))
    }

    /// Turns a joint about `axis` alone, to bring `from` as near to `to` as that can, and then on by `more`.
    pub fn twist(&mut self, joint: Entity, axis: Vec3, [from, to]: [Vec3; 2], more: f32) -> Result<()> {
        let Some(axis) = axis.try_normalize() else { return Ok(()) };
        let [from, to] = [from, to].map(|it| it.normalize_or_zero().reject_from_normalized(axis));
        let is_plain = from.length_squared().min(to.length_squared()) > 1e-8;
        self.spin(joint, axis, more + if is_plain { atan2(from.cross(to).dot(axis), from.dot(to)) } else { 0.0 })
    }

    /// Keeps this share of what was done.
    pub fn finish(self, weight: f32, cadence: Cadence) -> Result<()> {
        for (joint, before) in self.moved {
            let transform = self.world.get_mut::<Transform>(joint)?;
            if weight == 0.0 || !(transform.position.is_finite() && transform.rotation.is_finite()) {
                *transform = before;
                continue;
            }
            if weight < 1.0 {
                transform.position = before.position + (transform.position - before.position) * weight;
                transform.rotation = before.rotation.slerp(transform.rotation, weight).normalize();
            }
            let Transform { position, rotation, .. } = *transform;
            let first = self.world.try_get::<Reshaped>(joint).filter(|it| !it.undone);
            let (was_at, faced) =
                first.map_or((before.position, before.rotation), |it| (it.positions[0], it.rotations[0]));
            self.world.insert(
                joint,
                Reshaped { positions: [was_at, position], rotations: [faced, rotation], cadence, undone: false },
            )?;
        }
        Ok(())
    }
}

/// How a place is turned, whatever its scale.
pub fn rotation_of(place: Affine3A) -> Quat {
    let back = Vec3::from(place.z_axis).normalize_or(Vec3::Z);
    let right = Vec3::from(place.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
    Quat::from_rotation_axes(right, back.cross(right), back)
}
