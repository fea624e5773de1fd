//! Describes Worlds to a renderer: everything once, then only what changed.
//!
//! Invariant: publishing changes nothing that a system or the hash can see. However many updates pass between two
//! frames, their changes come as one, and the work done follows the number of changes, not of entities.

mod air;
mod copies;
mod describer;
mod effects;
mod lights;
mod local;
mod looks;
mod mapping;
mod memo;
mod meshes;
mod mirror;
mod models;
mod outbox;
mod outlines;
mod pixels;
mod placing;
mod slots;
mod survey;
mod transforms;
mod values;
mod view;
mod watch;

use oriel_core::Result;
use oriel_ecs::{Entity, World};
use oriel_frame::{
    Header,
    channels::{self, View},
    sight::{self, Layer, Survey},
};

use self::outbox::{Latest, Outbox};
pub use self::{
    describer::{Describer, HeldTextures, Seen},
    mapping::CameraView,
    mirror::Mirror,
    outlines::Outlines,
    pixels::fit_to_pixels,
    slots::Slots,
    survey::{Highlights, Observer, Occupant},
    view::views_of,
    watch::Watch,
};

/// Makes the frames of one picture, which any number of Worlds share.
pub struct Publisher {
    /// Takes the place of the game's camera.
    pub observer: Option<Observer>,
    frame: u64,
    /// About the length of the longest recent frame.
    longest: usize,
    /// None when the next frame must be a baseline.
    out: Option<Outbox>,
    describers: fn() -> Vec<Box<dyn Describer>>,
}

/// One World's part in a frame.
pub struct Shown<'a> {
    /// The World.
    pub world: &'a mut World,
    /// What the renderer knows of it. After [`Publisher::start_over`] it must be none.
    pub mirror: &'a mut Option<Mirror>,
    /// Whether its meshes and lights are in the picture. Once true, it stays so until the publisher starts over.
    pub drawn: bool,
    /// Whether the picture is seen through its camera.
    pub gives_camera: bool,
    /// Those of its entities that the frame's survey is about.
    pub subject: &'a [Entity],
}

impl Publisher {
    /// `describers` makes those of the features, for each baseline.
    pub fn new(describers: fn() -> Vec<Box<dyn Describer>>) -> Self {
        Self { observer: None, frame: 0, longest: 0, out: None, describers }
    }

    /// Forgets what the renderer was told, so that the next frame is a baseline.
    pub fn start_over(&mut self) {
        self.out = None;
    }

    /// What the last frame was seen through.
    pub fn last_views(&self) -> &[View] {
        self.out.as_ref().map_or(&[], |out| &out.views.sent)
    }

    /// What the features had in the last frame, each under the number that a survey gives it.
    pub fn occupants(&self) -> impl Iterator<Item = (u32, Occupant)> {
        self.out.iter().flat_map(|out| &out.describers).flat_map(|describer| describer.occupants())
    }

    /// The next frame, written over `buffer`. What cannot be shown is reported to its World. After a failure, it
    /// must start over.
    pub fn publish<'a>(
        &mut self,
        mut buffer: Vec<u8>,
        size: [u32; 2],
        exact: bool,
        layers: Vec<Layer>,
        worlds: impl Iterator<Item = Shown<'a>>,
    ) -> Result<Vec<u8>> {
        let baseline = self.out.is_none();
        let out = self.out.get_or_insert_with(|| Outbox { describers: (self.describers)(), ..Outbox::default() });
        // A buffer keeps the room that a steady frame needs, but not that of a large baseline.
        let room = (self.longest * 2).max(1 << 20);
        if buffer.capacity() > room * 4 {
            buffer.truncate(room);
            buffer.shrink_to(room);
        }
        let header = Header { frame: self.frame + 1, baseline, exact, size };
        out.transforms.open(buffer, header, channels::TRANSFORMS.name());
        let mut survey = Survey { layers, subject: Vec::new() };
        for (index, Shown { world, mirror, drawn, gives_camera, subject }) in worlds.enumerate() {
            let mirror = match mirror {
                Some(mirror) => mirror,
                None => mirror.insert(Mirror::new(world)?),
            };
            mirror.describe(world, drawn, gives_camera, self.observer, out)?;
            for view in out.views.next.iter_mut().filter(|_| pixels::MAY_MEET && gives_camera) {
                let target = out.targets.next.iter().find(|target| target.id == view.target);
                fit_to_pixels(world, view, target.map_or(size, |target| target.size));
            }
            for describer in &mut out.describers {
                let textures = describer::HeldTextures(&mut out.models);
                let (views, hides_ui) = (&out.views.next, self.observer.is_some_and(|it| it.hides_ui));
                describer.describe(Seen { world, index, mirror, drawn, hides_ui, views, size, textures })?;
            }
            survey.subject.extend(subject.iter().flat_map(|&entity| mirror.slots_of(entity)));
            if oriel_core::lean::TOOLED && !subject.is_empty() {
                let others = out.describers.iter().flat_map(|describer| describer.occupants());
                let own = others.filter(|(_, it)| it.world as usize == index && subject.contains(&it.entity));
                survey.subject.extend(own.map(|(slot, _)| slot));
            }
            out.errors.drain(..).for_each(|error| world.report(error));
        }
        self.frame += 1;
        let mut frame = out.transforms.close();
        if oriel_core::lean::TOOLED && !survey.layers.is_empty() {
            survey.subject.sort_unstable();
            frame.value(sight::SURVEY, &survey);
        }
        let bytes = out.write(frame);
        self.longest = bytes.len().max(self.longest - self.longest / 8);
        Ok(bytes)
    }
}

/// Registers the components of views and their effects.
pub(crate) fn register_views(world: &mut World) -> Result<()> {
    if placing::MAY_MEET {
        world.register::<crate::Viewport>()?;
        world.register::<crate::Layers>()?;
        world.register::<crate::RenderTarget>()?;
        world.register::<crate::HeldPicture>()?;
        world.register::<crate::Portal>()?;
    }
    if const { oriel_core::lean::may_meet(&["pipeline"]) } {
        world.register::<crate::Pipeline>()?;
    }
    air::register(world)?;
    effects::register(world)
}
