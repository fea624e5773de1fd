//! Chooses a World's cameras, and turns them into views.
//!
//! Invariant: a camera that is wrong is reported once and left out, and the others are drawn.

use std::cmp::Reverse;

use oriel_assets::Registry;
use oriel_core::{Error, Result, codes, lean::TOOLED, math::Affine3A};
use oriel_ecs::{Entity, QueryState, World};
use oriel_frame::channels::{self, Lens, Target, View, main_view};

use super::{
    Observer, Outbox,
    effects::{self, Effects},
    looks::Faults,
    placing::{self, Place},
};
use crate::{Assets, Camera, PixelCamera, Projection, Tonemap, Transform, motion::Poses, rotation_of, tree::invalid};

/// No entity's, so an observer shares no history with a camera.
pub const OBSERVER: u64 = u64::MAX;
const MOST_VIEWS: usize = 256;
const MOST_STANDING_BY: usize = 32;

/// What the screen would now be seen through, in drawing order: the observer if there is one, else this World's cameras.
pub fn views_of(world: &mut World, observer: Option<Observer>) -> Result<Vec<View>> {
    let (mut eye, mut out) = (Eye::new(world)?, Outbox::default());
    eye.describe(Poses::new(world)?, &world.resource::<Assets>()?.registry, true, observer, &mut out);
    out.views.next.retain(|view| view.target == 0);
    eye.lacking.filter(|_| out.views.next.is_empty()).map_or(Ok(out.views.next), Err)
}

pub struct Eye {
    cameras: QueryState<(Entity, &'static Camera)>,
    effects: Effects,
    faults: Faults,
    /// Those of the cameras that stand by.
    unreported: Faults,
    lacking: Option<Error>,
    /// This frame's, kept for their memory.
    chosen: Vec<Chosen>,
    views: Vec<(Entity, View)>,
}

type Chosen = (Entity, Camera, Place);

impl Eye {
    pub fn new(world: &mut World) -> Result<Self> {
        let (effects, faults, unreported, lacking, chosen, views) = Default::default();
        Ok(Self { cameras: QueryState::new(world)?, effects, faults, unreported, lacking, chosen, views })
    }

    pub fn lacking(&self) -> Option<&Error> {
        self.lacking.as_ref()
    }

    pub fn describe(
        &mut self,
        poses: Poses,
        registry: &Registry,
        gives_camera: bool,
        observer: Option<Observer>,
        out: &mut Outbox,
    ) {
        let (mut views, mut lacking) = (std::mem::take(&mut self.views), None);
        if gives_camera {
            if placing::MAY_MEET {
                self.faults.forget_the_dead(poses.world);
                out.targets.next = placing::targets(poses.world, &mut self.faults, &mut out.errors);
            }
            let mut chosen = std::mem::take(&mut self.chosen);
            self.choose(poses.world, &out.targets.next, &mut chosen, &mut out.errors);
            lacking = self.look(poses, &chosen, observer, &mut views, &mut out.errors).err();
            self.chosen = chosen;
        }
        if effects::MAY_MEET {
            let drawn = views.len();
            if gives_camera {
                self.add_standby(poses.world, &out.targets.next, &mut views);
            }
            self.effects.describe(poses.world, registry, &mut views, out);
            out.standby.next.extend(views.drain(drawn..).map(|(_, view)| view));
        }
        out.views.next.extend(views.drain(..).map(|(_, view)| view));
        self.views = views;
        if lacking != self.lacking {
            out.errors.extend(lacking.clone());
            self.lacking = lacking;
        }
    }

    /// Adds the cameras that are not drawn, so that a change to one builds no pipeline. Where they are does not matter.
    fn add_standby(&mut self, world: &World, targets: &[Target], views: &mut Vec<(Entity, View)>) {
        let drawn = views.len();
        self.unreported.forget_the_dead(world);
        for (entity, &camera) in self.cameras.read(world) {
            if views.len() < drawn + MOST_STANDING_BY && views[..drawn].iter().all(|it| it.1.id != entity.to_bits()) {
                let view = Self::through(entity.to_bits(), camera, Affine3A::IDENTITY).ok();
                let mut place = || Place::of(world, entity, targets, &mut self.unreported, &mut Vec::new());
                let put = |view| if placing::MAY_MEET { Some(place()?.put(world, entity, view)) } else { Some(view) };
                views.extend(view.and_then(put).map(|view| (entity, view)));
            }
        }
    }

    /// The active cameras that no other hides, in drawing order.
    fn choose(&mut self, world: &World, targets: &[Target], chosen: &mut Vec<Chosen>, errors: &mut Vec<Error>) {
        chosen.clear();
        let active = self.cameras.read(world).into_iter().filter(|(_, camera)| camera.active);
        let rank = |entity: Entity, camera: &Camera| (camera.priority, Reverse(entity.index()));
        if !placing::MAY_MEET {
            let best = active.max_by_key(|(entity, camera)| rank(*entity, camera));
            return chosen.extend(best.map(|(entity, &camera)| (entity, camera, Place::SCREEN)));
        }
        let place =
            |(entity, &camera)| Some((entity, camera, Place::of(world, entity, targets, &mut self.faults, errors)?));
        chosen.extend(active.filter_map(place));
        // Less one, the screen's 0 is the greatest target.
        chosen.sort_unstable_by_key(|(entity, camera, place)| (place.target.wrapping_sub(1), rank(*entity, camera)));
        let mut kept = chosen.len();
        for at in (0..chosen.len()).rev() {
            if chosen.len() - kept <= MOST_VIEWS && !chosen[kept..].iter().any(|above| above.2.hides(&chosen[at].2)) {
                kept -= 1;
                chosen[kept] = chosen[at];
            }
        }
        chosen.drain(..kept);
    }

    /// Adds each view, with the camera whose effects it has. Fails with the first reason that one is missing.
    fn look(
        &mut self,
        poses: Poses,
        chosen: &[Chosen],
        observer: Option<Observer>,
        views: &mut Vec<(Entity, View)>,
        errors: &mut Vec<Error>,
    ) -> Result<()> {
        let (world, observer, mut lacking) = (poses.world, observer.filter(|_| TOOLED), None);
        if placing::MAY_MEET && chosen.len() > MOST_VIEWS {
            let (what, limit) = ("cameras that are drawn".into(), MOST_VIEWS as u64);
            lacking = Some(codes::LimitExceeded { what, found: limit + 1, limit }.into());
        }
        for &(entity, camera, place) in &chosen[chosen.len().saturating_sub(MOST_VIEWS)..] {
            match Self::through(entity.to_bits(), camera, poses.of(entity)) {
                Ok(view) => views.push((entity, if placing::MAY_MEET { place.put(world, entity, view) } else { view })),
                Err(_) if observer.is_some() && place.target == 0 => {}
                Err((component, wanted)) => {
                    _ = lacking.get_or_insert_with(|| invalid(world, entity, component, wanted))
                }
            }
        }
        let main = |views: &[(Entity, View)]| main_view(views.iter().map(|it| &it.1)).copied();
        if let Some(observer) = observer {
            let last = || chosen.last().filter(|it| it.2.target == 0).map_or(Entity::NONE, |it| it.0);
            let entity = main(views).map_or_else(last, |view| Entity::from_bits(view.id));
            views.retain(|(_, view)| view.target != 0);
            let mut camera: Camera = world.try_get(entity).copied().unwrap_or_default();
            if world.has::<PixelCamera>(entity) {
                camera.tonemap = Tonemap::Linear;
            }
            views.push((entity, Self::observed(observer, camera)?));
        }
        let Some(viewer) = main(views) else {
            let mut error = Error::from(codes::NoCamera {});
            if placing::MAY_MEET && !views.is_empty() {
                error = error.with_hint("every active one draws to a `RenderTarget`: add one for the screen");
            }
            return Err(lacking.unwrap_or(error));
        };
        if placing::MAY_MEET {
            views.retain_mut(|(entity, view)| {
                let through =
                    if view.target == 0 { Ok(*view) } else { placing::through_portal(poses, *entity, *view, &viewer) };
                self.faults.pass(world, (*entity, "Portal"), through, errors).map(|through| *view = through).is_some()
            });
        }
        lacking.map_or(Ok(()), Err)
    }

    /// Unless told otherwise it keeps the game's exposure, so that light looks as it does in play.
    fn observed(Observer { eye, target, fov_degrees, height, ev100, .. }: Observer, game: Camera) -> Result<View> {
        let (Camera { tonemap, background, .. }, ev100) = (game, ev100.unwrap_or(game.ev100));
        let (near, far) = (eye.distance(target) / 100.0, eye.distance(target).max(1.0) * 1000.0);
        let camera = Camera { fov_degrees, near, far, ev100, tonemap, background, ..Camera::default() };
        let camera = height.map_or(camera, |height| Camera { projection: Projection::Orthographic, height, ..camera });
        Self::through(OBSERVER, camera, Transform::at(eye).looking_at(target).matrix()).map_err(|(_, wanted)| {
            codes::InvalidValue { field: "observer".into(), wanted: wanted.into(), found: format!("{camera:?}") }.into()
        })
    }

    /// Fails with the component at fault, and what it should have.
    pub fn through(id: u64, camera: Camera, matrix: Affine3A) -> Result<View, (&'static str, &'static str)> {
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
            Tonemap::Agx => channels::Tonemap::Agx,
        };
        let (position, rotation) = (matrix.translation.into(), rotation_of(&matrix));
        Ok(View {
            id,
            position,
            rotation,
            lens,
            near,
            far,
            exposure,
            tonemap,
            background: camera.background,
            ..View::default()
        })
    }
}
