//! Where each camera's picture goes, and the eye that looks through a portal.
//!
//! Invariant: no view is sent that another hides, or whose target the renderer was not told of.

use oriel_core::{
    Error,
    lean::may_meet,
    math::{Quat, Vec3, atan},
};
use oriel_ecs::{Entity, World};
use oriel_frame::channels::{Lens, Opening, Target, View};

use super::{effects::checked, looks::Faults};
use crate::{HeldPicture, Layers, Portal, RenderTarget, Viewport, motion::Poses, rotation_of, tree::enabled};

/// Whether this build may meet a camera that has less than the whole screen in every frame.
pub const MAY_MEET: bool = may_meet(&["Viewport", "Layers", "RenderTarget", "HeldPicture", "Portal", "Targets"]);

/// The least distance from a portal's plane to an eye, and to what is seen through it, in metres.
const CLEARANCE: f32 = 0.002;

/// Where one camera draws.
#[derive(Clone, Copy)]
pub struct Place {
    pub target: u64,
    pub viewport: [f32; 4],
    pub overlay: bool,
}

impl Place {
    pub const SCREEN: Self = Self { target: 0, viewport: View::WHOLE, overlay: false };

    /// A camera's place, unless it has none that can be drawn to.
    pub fn of(
        world: &World,
        camera: Entity,
        targets: &[Target],
        faults: &mut Faults,
        errors: &mut Vec<Error>,
    ) -> Option<Self> {
        let Viewport { left, top, width, height, overlay, mut target, .. } = match world.has::<Viewport>(camera) {
            true => checked(world, (camera, "Viewport"), faults, errors)?,
            false => Viewport::default(),
        };
        if target == Entity::NONE && world.has::<RenderTarget>(camera) {
            target = camera;
        }
        let is_named = target == Entity::NONE || world.has::<RenderTarget>(target);
        let named = is_named
            .then_some(target.to_bits())
            .ok_or_else(|| "a `Viewport` whose `target` has a `RenderTarget`".into());
        let target = faults.pass(world, (camera, "Camera"), named, errors)?;
        let viewport = [left, top, width.min(1.0 - left), height.min(1.0 - top)];
        (target == 0 || targets.iter().any(|it| it.id == target)).then_some(Self { target, viewport, overlay })
    }

    pub fn hides(&self, other: &Self) -> bool {
        let (own, its) = (self.viewport, other.viewport);
        let spans = |axis: usize| own[axis] <= its[axis] && its[axis] + its[axis + 2] <= own[axis] + own[axis + 2];
        !self.overlay && self.target == other.target && spans(0) && spans(1)
    }

    /// A camera's view, put here.
    pub fn put(&self, world: &World, camera: Entity, view: View) -> View {
        let layers = world.try_get::<Layers>(camera).map_or(u32::MAX, |layers| layers.mask);
        let held = world.try_get::<HeldPicture>(camera).map(|held| held.requests);
        View { target: self.target, viewport: self.viewport, layers, held, ..view }
    }
}

/// A World's targets.
pub fn targets(world: &World, faults: &mut Faults, errors: &mut Vec<Error>) -> Vec<Target> {
    let mut all = Vec::<Target>::new();
    for (entity, &RenderTarget { texture, width, height, hdr }) in enabled(world) {
        let (id, texture, size) = (entity.to_bits(), texture.guid(), [width, height]);
        let target = if !size.iter().all(|side| (1..=8192).contains(side)) {
            Err("a `width` and a `height` from 1 to 8192".into())
        } else if !texture.is_none() && all.iter().any(|other| other.texture == texture) {
            Err("a `texture` that no other target stands in for".into())
        } else {
            Ok(Target { id, texture, size, hdr: hdr || world.has::<Portal>(entity) })
        };
        all.extend(faults.pass(world, (entity, "RenderTarget"), target, errors));
    }
    all
}

/// What `viewer` sees through the unit square of a portal's entity: a frustum whose near plane is that square.
pub fn through_portal(poses: Poses, entity: Entity, own: View, viewer: &View) -> Result<View, String> {
    let Some(&Portal { exit }) = poses.world.try_get(entity) else { return Ok(own) };
    let (is_mirror, square) = (exit == Entity::NONE, poses.of(entity));
    let way_out = if is_mirror { square } else { poses.of(exit) };
    let (width, height) = (square.x_axis.length(), square.y_axis.length());
    if !(is_mirror || poses.world.contains(exit)) {
        return Err("an `exit` that exists, or none".into());
    } else if !(width.is_normal() && height.is_normal() && way_out.is_finite()) {
        return Err("a width and a height, and an `exit` at a finite place".into());
    } else if matches!(viewer.lens, Lens::Orthographic(_)) {
        return Err("a main camera whose `projection` is `perspective`".into());
    }
    let mut eye = rotation_of(&square).inverse() * (viewer.position - Vec3::from(square.translation));
    (eye.x, eye.z) = (if is_mirror { -eye.x } else { eye.x }, eye.z.abs().max(CLEARANCE * height.max(1.0)));
    let rotation = rotation_of(&way_out) * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    Ok(View {
        position: Vec3::from(way_out.translation) + rotation * eye,
        rotation,
        lens: Lens::Perspective(2.0 * atan(0.5 * height / eye.z)),
        near: eye.z + CLEARANCE,
        far: eye.z + CLEARANCE + own.far,
        opening: Some(Opening { shift: -eye.truncate() / eye.z, aspect: width / height, flipped: is_mirror }),
        exposure: viewer.exposure,
        background: viewer.background,
        ..own
    })
}
