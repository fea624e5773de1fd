//! Keeps what the renderer has been told of one World, and finds what has changed since.

use oriel_core::{Error, Guid, Result};
use oriel_ecs::{Entity, Time, World};
use oriel_frame::channels;

use super::{Observer, Outbox, Watch, air, lights::Lights, meshes::Meshes, values::Values, view::Eye};
use crate::{Assets, motion::Poses};

/// What the renderer has been told of one World.
pub struct Mirror {
    epoch: u64,
    eye: Eye,
    air: air::Air,
    drawn: Option<(Watch, Meshes, Lights, Values)>,
    /// Assets that left the catalog, and that the renderer may still be drawing.
    gone: Vec<Guid>,
}

impl Mirror {
    pub(super) fn new(world: &mut World) -> Result<Self> {
        let (air, drawn, gone) = Default::default();
        Ok(Self { epoch: world.epoch(), eye: Eye::new(world)?, air, drawn, gone })
    }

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

    pub(super) fn describe(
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
