//! Between the world and the pixels of a camera's picture, for game code.
//!
//! Invariant: it is the mapping that a frame carries, viewport and distortion included, at the latest `GlobalTransform`.

use oriel_core::{
    Error, Result, codes,
    math::{UVec2, Vec2, Vec3},
};
use oriel_ecs::{Entity, World};
use oriel_frame::channels::{Lens, View};

use super::{Outbox, effects::Effects, placing, view::Eye};
use crate::{Assets, Camera, GlobalTransform, tree::invalid};

/// Where a camera shows things. Pixels count from the top left of the screen, or of the target that it draws to.
#[derive(Clone, Copy, Debug)]
pub struct CameraView {
    view: View,
    picture: [u32; 2],
}

impl CameraView {
    /// That of an entity with a `Camera`, active or not. `screen` is the size that `Input::viewport` gives.
    pub fn of(world: &World, camera: Entity, screen: UVec2) -> Result<Self> {
        let (lens, place) = (*world.get::<Camera>(camera)?, world.get::<GlobalTransform>(camera)?.matrix());
        let view = Eye::through(camera.to_bits(), lens, place);
        let view = view.map_err(|(component, wanted)| invalid(world, camera, component, wanted))?;
        let (mut out, mut faults) = (Outbox::default(), Default::default());
        let targets = placing::targets(world, &mut faults, &mut Vec::new());
        let Some(place) = placing::Place::of(world, camera, &targets, &mut faults, &mut out.errors) else {
            return Err(out.errors.pop().unwrap_or_else(|| invalid(world, camera, "Camera", "a valid `RenderTarget`")));
        };
        let mut views = [(camera, place.put(world, camera, view))];
        Effects::default().describe(world, &world.resource::<Assets>()?.registry, &mut views, &mut out);
        let picture = targets.iter().find(|it| it.id == place.target).map_or(screen.into(), |target| target.size);
        if picture.contains(&0) {
            let (field, wanted, found) = ("screen".into(), "a width and a height above 0".into(), screen.to_string());
            let error = Error::from(codes::InvalidValue { field, wanted, found });
            return Err(error.with_hint("ask in an update: before the first, the screen's size is not known"));
        }
        if super::pixels::MAY_MEET {
            super::fit_to_pixels(world, &mut views[0].1, picture);
        }
        Ok(Self { view: views[0].1, picture })
    }

    /// The pixel that shows a point of the world, unless that is behind the eye. It may be outside the viewport.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.view.project(self.picture, point)
    }

    /// The origin and unit direction of the line of sight through a pixel, if that is in the viewport.
    pub fn ray(&self, pixel: Vec2) -> Option<(Vec3, Vec3)> {
        let View { position, rotation, lens, .. } = self.view;
        let offset = self.view.unproject(self.picture, pixel)? * self.view.half_size(self.view.size(self.picture), 1.0);
        Some(match lens {
            Lens::Perspective(_) => (position, rotation * offset.extend(-1.0).normalize()),
            Lens::Orthographic(_) => (position + rotation * offset.extend(0.0), rotation * Vec3::NEG_Z),
        })
    }
}
