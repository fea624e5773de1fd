//! Chooses a World's camera, and turns it into a view.

use oriel_core::{Error, Result, codes};
use oriel_ecs::{Entity, QueryState, World};
use oriel_frame::channels::{self, Lens, View};

use super::Outbox;
use crate::{Camera, Projection, Tonemap, motion::Poses, rotation_of, tree::invalid};

pub struct Eye {
    cameras: QueryState<(Entity, &'static Camera)>,
    lacking: Option<Error>,
}

impl Eye {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self { cameras: QueryState::new(world)?, lacking: None })
    }

    pub fn lacking(&self) -> Option<&Error> {
        self.lacking.as_ref()
    }

    pub fn describe(&mut self, poses: Poses, gives_camera: bool, out: &mut Outbox) {
        let view = gives_camera.then(|| self.view(poses)).transpose();
        let lacking = view.map(|view| out.views.next.extend(view)).err();
        if lacking != self.lacking {
            out.errors.extend(lacking.clone());
            self.lacking = lacking;
        }
    }

    fn view(&mut self, poses: Poses) -> Result<View> {
        let active = self.cameras.read(poses.world).into_iter().filter(|(_, camera)| camera.active);
        let first = active.min_by_key(|(entity, camera)| (std::cmp::Reverse(camera.priority), entity.index()));
        let (entity, &camera) = first.ok_or(codes::NoCamera {})?;
        let Camera { near, far, fov_degrees, height, .. } = camera;
        let (matrix, exposure) = (poses.of(entity), camera.exposure());
        let (lens, lens_works, wanted) = match camera.projection {
            Projection::Perspective => (
                Lens::Perspective(fov_degrees.to_radians()),
                near > 0.0 && fov_degrees > 0.0 && fov_degrees < 180.0,
                "`near` above 0, and `fovDegrees` between 0 and 180",
            ),
            Projection::Orthographic => (Lens::Orthographic(height), height > 0.0, "a `height` above 0"),
        };
        let rules = [
            (lens_works, "Camera", wanted),
            (far > near && far.is_finite(), "Camera", "a finite `far` beyond `near`"),
            (exposure.is_normal(), "Camera", "an `ev100` from -30 to 30"),
            (matrix.is_finite(), "Transform", "finite numbers"),
        ];
        if let Some((_, component, wanted)) = rules.iter().find(|(holds, ..)| !holds) {
            return Err(invalid(poses.world, entity, component, wanted));
        }
        let tonemap = match camera.tonemap {
            Tonemap::Neutral => channels::Tonemap::Neutral,
            Tonemap::Aces => channels::Tonemap::Aces,
            Tonemap::Linear => channels::Tonemap::Linear,
        };
        let (id, position, rotation) = (entity.to_bits(), matrix.translation.into(), rotation_of(&matrix));
        Ok(View { id, position, rotation, lens, near, far, exposure, tonemap, background: camera.background })
    }
}
