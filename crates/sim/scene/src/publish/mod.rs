//! Describes Worlds to a renderer: everything once, then only what changed.
//!
//! Invariant: publishing changes nothing that a system or the hash can see. However many updates pass between two frames, their changes come as one, and
//! the work done follows the number of changes, not of entities.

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
mod models;
mod outlines;
mod pixels;
mod placing;
mod slots;
mod survey;
mod transforms;
mod values;
mod view;
mod watch;

use oriel_core::{Error, Guid, Result};
use oriel_ecs::{Entity, Time, World};
use oriel_frame::{
    FrameWriter, Header, OpenRows,
    channels::{
        self, Effect, Environment, InstanceRow, NamedNumbers, ParameterOverride, PointLightRow, Sun, Target, View,
    },
    lights::{LIGHT_SHAPES, LightShape, SHADOWS, Shadowed},
    sight::{self, Layer, Survey},
};

pub use self::{
    describer::{Describer, HeldTextures, Seen},
    mapping::CameraView,
    outlines::Outlines,
    pixels::fit_to_pixels,
    slots::Slots,
    survey::{Highlights, Observer, Occupant},
    view::views_of,
    watch::Watch,
};
use self::{lights::Lights, meshes::Meshes, models::Models, values::Values, view::Eye};
use crate::{Assets, motion::Poses};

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

/// What the renderer has been told of one World.
pub struct Mirror {
    epoch: u64,
    eye: Eye,
    air: air::Air,
    drawn: Option<(Watch, Meshes, Lights, Values)>,
    /// Assets that left the catalog, and that the renderer may still be drawing.
    gone: Vec<Guid>,
}

/// What the renderer holds, and the changes gathered for the next frame.
#[derive(Default)]
struct Outbox {
    models: Models,
    instance_slots: Slots,
    light_slots: Slots,
    instances: Vec<InstanceRow>,
    /// The frame itself, which starts with them.
    transforms: OpenRows,
    instance_values: Vec<(u32, NamedNumbers)>,
    overrides: Latest<Vec<ParameterOverride>>,
    time: Latest<f32>,
    point_lights: Vec<PointLightRow>,
    light_shapes: Vec<(u32, LightShape)>,
    shadows: Latest<Vec<Shadowed>>,
    suns: Latest<Vec<Sun>>,
    environment: Latest<Option<Environment>>,
    air: air::Gathered,
    views: Latest<Vec<View>>,
    standby: Latest<Vec<View>>,
    effects: Latest<Vec<Effect>>,
    /// Those of an earlier frame, for their memory, the first last.
    spare_effects: Vec<Effect>,
    targets: Latest<Vec<Target>>,
    errors: Vec<Error>,
    describers: Vec<Box<dyn Describer>>,
}

/// A small value that is worked out for every frame, and sent when it differs.
#[derive(Default)]
struct Latest<T> {
    next: T,
    sent: T,
}

impl<T: PartialEq> Latest<T> {
    fn changed(&mut self) -> Option<&T> {
        std::mem::swap(&mut self.next, &mut self.sent);
        (self.next != self.sent).then_some(&self.sent)
    }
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
                None => {
                    let (air, drawn, gone) = Default::default();
                    mirror.insert(Mirror { epoch: world.epoch(), eye: Eye::new(world)?, air, drawn, gone })
                }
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

impl Mirror {
    /// Whether its World was restored since, so that the publisher must start over.
    pub fn is_stale(&self, world: &World) -> bool {
        self.epoch != world.epoch()
    }

    /// Why the last frame lacks something that this World should have given it, if it does.
    pub fn lacking(&self) -> Option<&Error> {
        let drawn = || self.drawn.as_ref().and_then(|(_, meshes, lights, _)| meshes.lacking().or(lights.lacking()));
        self.eye.lacking().or_else(drawn)
    }

    /// Each entity with the slots that it is drawn in, a row of its `Instances` to each.
    pub fn slots(&self) -> impl Iterator<Item = (Entity, &[u32])> {
        self.meshes().into_iter().flat_map(Meshes::all_slots)
    }

    /// The slots that one entity is drawn in.
    pub fn slots_of(&self, entity: Entity) -> &[u32] {
        self.meshes().map_or(&[], |meshes| meshes.slots(entity))
    }

    /// The entities whose slots may have changed in the last frame.
    pub fn refreshed(&self) -> &[Entity] {
        self.meshes().map_or(&[], Meshes::refreshed)
    }

    /// Why the renderer could not be told of this entity's mesh.
    pub fn failure_of(&self, entity: Entity) -> Option<&Error> {
        self.meshes()?.failure_of(entity)
    }

    fn meshes(&self) -> Option<&Meshes> {
        self.drawn.as_ref().map(|(_, meshes, ..)| meshes)
    }

    fn describe(
        &mut self,
        world: &mut World,
        drawn: bool,
        gives_camera: bool,
        observer: Option<Observer>,
        out: &mut Outbox,
    ) -> Result<()> {
        if world.poison().is_none() {
            crate::propagate(world)?;
        }
        if drawn && self.drawn.is_none() {
            self.drawn = Some((Watch::new(world)?, Meshes::new(world)?, Lights::new(world)?, Values::new(world)?));
        }
        let registry = world.resource_mut::<Assets>()?.registry();
        let (renewed, freed) = (registry.take_changed(), registry.take_freed());
        let registry = &world.resource::<Assets>()?.registry;
        for &guid in &renewed {
            match registry.kind(guid) {
                Some(_) => out.models.renew(guid, registry).unwrap_or_else(|error| out.errors.push(error)),
                None => self.gone.push(guid),
            }
        }
        if gives_camera {
            out.time.next = world.resource::<Time>()?.elapsed as f32;
        }

        let poses = Poses::new(world)?;
        self.eye.describe(poses, registry, gives_camera, observer, out);
        if let Some((watch, meshes, lights, values)) = &mut self.drawn {
            let touched = watch.gather(world);
            meshes.describe(poses, touched, &renewed, registry, out);
            if channels::HAS_OWN_VALUES {
                values.describe_instances(world, meshes, out);
            }
            if channels::HAS_OVERRIDES {
                values.describe_overrides(world, registry, out);
            }
            lights.describe_locals(poses, touched, registry, !renewed.is_empty(), out);
            lights.describe_suns(poses, out);
            lights.describe_shadows(poses, out);
            lights.describe_environment(world, registry, gives_camera, !renewed.is_empty(), out);
            if air::MAY_MEET {
                self.air.describe(poses, out);
            }
        }
        // A scene that no longer names what has gone may be on its way.
        let mourn = !self.gone.is_empty() && registry.progress().done == registry.progress().total;
        if freed || mourn {
            out.models.sweep(0);
        }
        for guid in self.gone.extract_if(.., |_| mourn) {
            out.models.renew(guid, registry).unwrap_or_else(|error| out.errors.push(error));
        }
        Ok(())
    }
}

impl Outbox {
    /// Takes a slot for an instance of this model.
    fn add(&mut self, model: u32) -> u32 {
        let slot = self.instance_slots.take();
        self.instances.push(InstanceRow { slot, model });
        slot
    }

    /// Empties a slot, if it is one.
    fn remove(&mut self, slot: u32) {
        if slot != InstanceRow::EMPTY {
            self.instances.push(InstanceRow { slot, model: InstanceRow::EMPTY });
            self.instance_slots.give_back(slot);
        }
    }

    /// Lets go of a model, if it is one.
    fn release(&mut self, model: u32) {
        if model != InstanceRow::EMPTY {
            self.models.release(model);
        }
    }

    fn write(&mut self, mut frame: FrameWriter) -> Vec<u8> {
        self.models.write(&mut frame);
        frame.rows(channels::INSTANCES, &self.instances);
        if channels::HAS_OWN_VALUES && !self.instance_values.is_empty() {
            frame.value(channels::INSTANCE_VALUES, &std::mem::take(&mut self.instance_values));
        }
        if channels::HAS_OVERRIDES {
            self.overrides.changed().into_iter().for_each(|all| frame.value(channels::MATERIAL_OVERRIDES, all));
        }
        self.time.changed().into_iter().for_each(|time| frame.value(channels::TIME, time));
        frame.rows(channels::POINT_LIGHTS, &self.point_lights);
        if const { oriel_core::lean::may_meet(&["SpotLight", "AreaLight"]) } && !self.light_shapes.is_empty() {
            frame.value(LIGHT_SHAPES, &std::mem::take(&mut self.light_shapes));
        }
        if const { oriel_core::lean::may_meet(&["Shadows"]) } {
            self.shadows.changed().into_iter().for_each(|all| frame.value(SHADOWS, all));
            self.shadows.next.clear();
        }
        self.suns.changed().into_iter().for_each(|suns| frame.value(channels::SUNS, suns));
        self.environment.changed().into_iter().for_each(|light| frame.value(channels::ENVIRONMENT, light));
        self.air.write(&mut frame);
        self.views.changed().into_iter().for_each(|views| frame.value(channels::VIEWS, views));
        if effects::MAY_MEET {
            self.effects.changed().into_iter().for_each(|effects| frame.value(channels::EFFECTS, effects));
            self.spare_effects.extend(self.effects.next.drain(..).rev());
            self.standby.changed().into_iter().for_each(|views| frame.value(channels::STANDBY, views));
            self.standby.next.clear();
        }
        if placing::MAY_MEET {
            self.targets.changed().into_iter().for_each(|targets| frame.value(channels::TARGETS, targets));
            self.targets.next.clear();
        }
        self.describers.iter_mut().for_each(|describer| describer.write(&mut frame));

        recycle(&mut self.instances);
        recycle(&mut self.point_lights);
        self.overrides.next.clear();
        self.suns.next.clear();
        self.views.next.clear();
        self.environment.next = None;
        self.instance_slots.end_frame();
        self.light_slots.end_frame();
        frame.finish()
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

/// Empties a list. It keeps the room that a steady frame needs, but not that of a large baseline.
fn recycle<T>(list: &mut Vec<T>) {
    list.shrink_to((list.len() * 4).max(1 << 16));
    list.clear();
}
