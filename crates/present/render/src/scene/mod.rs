//! All that the frame stream has said so far.
//!
//! Invariant: applying a frame costs what the frame holds, not what the scene holds.

pub mod instances;
pub mod levels;
pub mod lights;
pub mod plan;
pub mod poses;
pub mod probes;
pub mod style;
pub mod values;

use std::rc::Rc;

use oriel_assets::Source;
use oriel_core::{Error, Result, at_most, codes, lean::may_meet};
use oriel_frame::{
    Frame,
    air::{self, Atmosphere},
    channels::{self, Environment, Sun, View},
    marks::HAS_MARKS,
    video::HAS_VIDEO,
};
use oriel_gpu::{Dispatch, Gpu};

use self::{instances::Instances, lights::Lights, plan::Plan, probes::Probes, values::Values};
use crate::{
    assets::Assets,
    effects::{self, Effects},
    features::{self, Features},
    films::Films,
    passes::{
        atmosphere,
        direct::Fixtures,
        lines::{self, Lines},
        marks::Marks,
        outline::Outlines,
        sprites::{self, Sprites},
        ui,
    },
    shadows::{self, Shadows},
    targets::{self, Targets},
    view,
};

/// The most directional lights. `View` in `view.wgsl` has room for as many.
pub const MAX_SUNS: usize = 8;

pub struct Scene {
    pub assets: Assets,
    pub instances: Instances,
    pub plan: Plan,
    pub values: Values,
    poses: Option<Box<poses::Poses>>,
    pub lights: Lights,
    pub shadows: Option<Shadows>,
    /// Whether casters that shade nothing visible are left out.
    pub culls_casters: bool,
    pub fixtures: Fixtures,
    pub suns: Vec<Sun>,
    pub environment: Option<Environment>,
    pub atmosphere: Option<Atmosphere>,
    pub probes: Probes,
    pub views: Vec<View>,
    pub standby: Vec<View>,
    pub effects: Effects,
    pub features: Features,
    pub targets: Targets,
    pub outlines: Outlines,
    pub lines: Lines,
    pub sprites: Option<Box<Sprites>>,
    // A build that cannot meet these has none, and so no code to drop one.
    pub films: [Films; HAS_VIDEO as usize],
    pub marks: [Marks; HAS_MARKS as usize],
    pub time: f32,
    /// Counts the frames in which an instance came, went, moved or changed its pose.
    pub moves: u64,
    overlay: Option<ui::Overlay>,
}

impl Scene {
    pub fn new(gpu: &Gpu, source: Rc<dyn Source>) -> Self {
        Self {
            films: std::array::from_fn(|_| Films::new(source.clone())),
            marks: std::array::from_fn(|_| Marks::default()),
            assets: Assets::new(gpu, source),
            instances: Instances::new(gpu),
            plan: Plan::new(gpu),
            values: Values::new(gpu),
            poses: None,
            lights: Lights::new(gpu),
            shadows: None,
            culls_casters: true,
            fixtures: Fixtures::new(gpu),
            suns: Vec::new(),
            environment: None,
            atmosphere: None,
            probes: Probes::default(),
            views: Vec::new(),
            standby: Vec::new(),
            effects: Effects::default(),
            features: Features::default(),
            targets: Targets::default(),
            outlines: Outlines::default(),
            lines: Lines::default(),
            sprites: None,
            time: 0.0,
            moves: 0,
            overlay: None,
        }
    }

    /// Applies a frame. What is past a limit is left out, and reported in `errors`. After an `Err` the scene is
    /// half changed, and only a baseline mends it.
    pub fn apply(&mut self, gpu: &Gpu, frame: &Frame, errors: &mut Vec<Error>) -> Result<()> {
        let had_shadows = shadows::MET && shadows::apply(gpu, self, frame)?;
        if probes::MAY_MEET {
            self.probes.apply(frame, &self.instances)?;
        }
        if atmosphere::MAY_MEET {
            self.atmosphere =
                frame.value(air::ATMOSPHERE)?.unwrap_or(self.atmosphere.filter(|_| !frame.header.baseline));
        }
        if frame.header.baseline {
            self.instances.clear();
            (self.suns, self.environment, self.views, self.time) = Default::default();
        }
        self.assets.change(frame.value(channels::ASSETS)?.unwrap_or_default(), frame.header.baseline);
        if channels::HAS_OVERRIDES
            && let Some(overrides) = frame.value(channels::MATERIAL_OVERRIDES)?.or(frame.header.baseline.then(Vec::new))
        {
            self.assets.materials.set_overrides(overrides);
        }
        if ui::MAY_MEET {
            ui::Overlay::apply(&mut self.overlay, frame)?;
        }
        self.instances.apply(frame, errors)?;
        self.values.apply(frame, &self.instances)?;
        if poses::DEFORMS {
            self.poses.get_or_insert_default().apply(frame, &self.instances)?;
        }
        self.time = frame.value(channels::TIME)?.unwrap_or(self.time);
        self.lights.apply(frame, errors)?;
        if had_shadows && let Some(shadows) = &mut self.shadows {
            shadows.casters.note(frame, &self.instances, true)?;
        }
        if let Some(suns) = frame.value(channels::SUNS)? {
            errors.extend(at_most("directional lights", suns.len(), MAX_SUNS).err());
            self.suns = suns;
            self.suns.truncate(MAX_SUNS);
        }
        if let Some(environment) = frame.value(channels::ENVIRONMENT)? {
            self.environment = environment;
        }
        if let Some(views) = frame.value(channels::VIEWS)? {
            self.views = views;
            self.views.retain(|view| view::check(view).map_err(|error| errors.push(error)).is_ok());
        }
        if effects::MAY_MEET {
            self.effects.said = frame.value(channels::EFFECTS)?.or(frame.header.baseline.then(Vec::new));
            if let Some(standby) = frame.value(channels::STANDBY)?.or(frame.header.baseline.then(Vec::new)) {
                self.standby = standby;
            }
        }
        if features::MET {
            self.features.apply(frame)?;
        }
        if targets::MAY_MEET {
            self.targets.said = frame.value(channels::TARGETS)?.or(frame.header.baseline.then(Vec::new));
        }
        if const { may_meet(&["Outline"]) } {
            self.outlines.apply(frame, errors)?;
        }
        if sprites::MAY_MEET {
            Sprites::apply(&mut self.sprites, gpu, frame)?;
        }
        if lines::MAY_MEET {
            self.lines.apply(frame)?;
        }
        self.films.iter_mut().try_for_each(|films| films.apply(frame))?;
        self.marks.iter_mut().try_for_each(|marks| marks.apply(gpu, frame))?;
        Ok(())
    }

    /// Brings the GPU's copy up to date, and returns the bytes of instance data that this took.
    pub fn flush(&mut self, gpu: &Gpu, screen: [u32; 2], scatters: &mut Vec<Dispatch>, errors: &mut Vec<Error>) -> u64 {
        let before = gpu.census().counts().uploaded;
        self.instances.flush(gpu, scatters, errors);
        let instance_bytes = gpu.census().counts().uploaded - before;
        self.moves += u64::from(instance_bytes > 0);
        if effects::MAY_MEET {
            self.effects.flush(gpu);
        }
        if targets::MAY_MEET {
            self.targets.flush(gpu, &mut self.assets, errors);
        }
        if const { may_meet(&["Outline"]) } {
            self.outlines.flush(gpu);
        }
        if lines::MAY_MEET {
            self.lines.flush(gpu);
        }
        if probes::MAY_MEET {
            self.probes.flush(gpu, &mut self.assets, errors);
        }
        if let Some(sprites) = self.sprites.as_mut().filter(|_| sprites::MAY_MEET) {
            sprites.flush(gpu, &self.assets, scatters);
        }
        if features::MET {
            self.features.flush(gpu, &self.assets);
        }
        self.plan.update(&self.instances, &self.assets, &mut self.values, errors);
        if let Some(poses) = self.poses.as_mut().filter(|_| poses::DEFORMS) {
            errors.extend(poses.flush(&self.assets, &mut self.instances, &mut self.plan, &mut self.values).err());
            self.moves += u64::from(poses.is_moving());
        }
        self.values.flush(gpu, &self.instances, scatters, errors);
        self.plan.flush(gpu, scatters);
        self.overlay.iter_mut().filter(|_| ui::MAY_MEET).for_each(|overlay| overlay.flush(gpu));
        if const { may_meet(&["SpotLight"]) } {
            self.lights.update_beams(gpu, &self.assets, scatters, errors);
        }
        if shadows::MET
            && let Some(mut shadows) = self.shadows.take()
        {
            shadows.place(gpu, self, screen, scatters);
            self.shadows = Some(shadows);
        }
        self.lights.table.flush(gpu, scatters);
        scatters.extend(self.fixtures.unbaked());

        let map = self.environment.map(|environment| environment.map);
        let map = map.filter(|&map| !map.is_none() && self.assets.equirect(map).is_none());
        errors.extend(self.plan.missing.iter().chain(&map).filter_map(|&guid| self.assets.missing(guid)));
        instance_bytes
    }

    /// The size of what a view draws to, given the screen's.
    pub fn ground_of(&self, view: &View, screen: [u32; 2]) -> [u32; 2] {
        self.targets.get(view.target).map_or(screen, |target| target.texture.desc().size)
    }

    /// The UI, if there has been one since the last baseline.
    pub fn overlay(&self) -> Option<&ui::Overlay> {
        self.overlay.as_ref().filter(|_| ui::MAY_MEET)
    }
}

#[cold]
pub fn invalid_frame(reason: String) -> Error {
    codes::InvalidFrame { reason }.into()
}
