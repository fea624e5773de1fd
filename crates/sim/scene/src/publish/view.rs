//! Chooses a World's camera, and turns it into a view.

use oriel_core::{Error, Result, codes, math::Affine3A};
use oriel_ecs::{Entity, QueryState, World};
use oriel_frame::channels::{self, Lens, View};

use super::{Observer, Outbox};
use crate::{Camera, Projection, Tonemap, Transform, motion::Poses, rotation_of, tree::invalid};

/// No entity's, so an observer shares no history with a camera.
const OBSERVER: u64 = u64::MAX;

/// What a frame would now be seen through: the observer if there is one, else this World's camera.
pub fn view_of(world: &mut World, observer: Option<Observer>) -> Result<View> {
    Eye::new(world)?.view(Poses::new(world)?, observer)
}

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

    pub fn describe(&mut self, poses: Poses, gives_camera: bool, observer: Option<Observer>, out: &mut Outbox) {
        let view = gives_camera.then(|| self.view(poses, observer)).transpose();
        let lacking = view.map(|view| out.views.next.extend(view)).err();
        if lacking != self.lacking {
            out.errors.extend(lacking.clone());
            self.lacking = lacking;
        }
    }

    fn view(&mut self, poses: Poses, observer: Option<Observer>) -> Result<View> {
        let active = self.cameras.read(poses.world).into_iter().filter(|(_, camera)| camera.active);
        let first = active.min_by_key(|(entity, camera)| (std::cmp::Reverse(camera.priority), entity.index()));
        let Some(Observer { eye, target, fov_degrees }) = observer else {
            let (entity, &camera) = first.ok_or(codes::NoCamera {})?;
            let view = Self::through(entity.to_bits(), camera, poses.of(entity));
            return view.map_err(|(component, wanted)| invalid(poses.world, entity, component, wanted));
        };
        // It keeps the game's exposure, so that light looks as it does in play.
        let Camera { ev100, tonemap, background, .. } = first.map_or_else(Camera::default, |(_, &camera)| camera);
        let (near, far) = (eye.distance(target) / 100.0, eye.distance(target).max(1.0) * 1000.0);
        let camera = Camera { fov_degrees, near, far, ev100, tonemap, background, ..Camera::default() };
        Self::through(OBSERVER, camera, Transform::at(eye).looking_at(target).matrix()).map_err(|(_, wanted)| {
            codes::InvalidValue { field: "observer".into(), wanted: wanted.into(), found: format!("{camera:?}") }.into()
        })
    }

    /// Fails with the component at fault, and what it should have.
    fn through(id: u64, camera: Camera, matrix: Affine3A) -> Result<View, (&'static str, &'static str)> {
        let (Camera { near, far, fov_degrees, height, .. }, exposure) = (camera, camera.exposure());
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
        if let Some(&(_, component, wanted)) = rules.iter().find(|(holds, ..)| !holds) {
            return Err((component, wanted));
        }
        let tonemap = match camera.tonemap {
            Tonemap::Neutral => channels::Tonemap::Neutral,
            Tonemap::Aces => channels::Tonemap::Aces,
            Tonemap::Linear => channels::Tonemap::Linear,
        };
        let (position, rotation) = (matrix.translation.into(), rotation_of(&matrix));
        Ok(View { id, position, rotation, lens, near, far, exposure, tonemap, background: camera.background })
    }
}
