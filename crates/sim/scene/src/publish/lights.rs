//! Keeps the renderer's lights in step with a World's.
//!
//! Point lights may be many, so only those that changed are visited. The rest are few, and are read every frame.

use std::collections::BTreeMap;

use oriel_assets::{Equirect, Registry};
use oriel_core::{Error, Guid, Result, math::Vec3};
use oriel_ecs::{Changed, Entity, Or, QueryState, RemovedState, With, World};
use oriel_frame::channels::{Environment, PointLightRow, Sun};

use super::Outbox;
use crate::{
    DirectionalLight, EnvironmentLight, GlobalTransform, PointLight, Sky,
    motion::Poses,
    rotation_of,
    tree::{invalid, is_shown},
};

type PointChanged = (With<PointLight>, Or<(Changed<PointLight>, Changed<GlobalTransform>)>);

pub struct Lights {
    changed: QueryState<Entity, PointChanged>,
    removed: RemovedState<PointLight>,
    suns: QueryState<(Entity, &'static DirectionalLight)>,
    environments: QueryState<(Entity, &'static EnvironmentLight)>,
    slots: BTreeMap<Entity, u32>,
    dirty: Vec<Entity>,
    /// The environment map in use, and why the renderer could not be given it.
    map: (Guid, Option<Error>),
    warned: Warned,
}

impl Lights {
    pub fn new(world: &mut World) -> Result<Self> {
        let (changed, removed) = (QueryState::new(world)?, RemovedState::new(world)?);
        let (suns, environments) = (QueryState::new(world)?, QueryState::new(world)?);
        let (slots, dirty, map, warned) = Default::default();
        Ok(Self { changed, removed, suns, environments, slots, dirty, map, warned })
    }

    pub fn lacking(&self) -> Option<&Error> {
        self.map.1.as_ref()
    }

    pub fn describe_suns(&mut self, poses: Poses, out: &mut Outbox) {
        for (entity, sun) in self.suns.read(poses.world).into_iter().filter(|row| is_shown(poses.world, row.0)) {
            let illuminance = sun.color.scaled_rgb(sun.illuminance);
            match (rotation_of(&poses.of(entity)) * sun.direction).try_normalize().filter(|_| is_light(illuminance)) {
                Some(direction) => out.suns.next.push(Sun { direction, illuminance }),
                None => self.warned.warn(
                    poses.world,
                    entity,
                    "DirectionalLight",
                    "a direction, and light of 0 or more",
                    out,
                ),
            }
        }
    }

    /// Of several Worlds' environments, that of the one which gives the camera wins, and else the first.
    pub fn describe_environment(
        &mut self,
        world: &World,
        registry: &Registry,
        gives_camera: bool,
        retry: bool,
        out: &mut Outbox,
    ) {
        let mut shown = self.environments.read(world).into_iter().filter(|row| is_shown(world, row.0));
        let environment = shown.next().map(|(entity, light)| {
            let EnvironmentLight { map, zenith, horizon, ground, luminance, rotation } = *light;
            let (map, gradient, sky) = (map.guid(), [zenith, horizon, ground], world.has::<Sky>(entity));
            Environment { map, gradient, luminance, rotation, sky }
        });
        for (entity, _) in shown {
            self.warned.warn(
                world,
                entity,
                "EnvironmentLight",
                "no other in its World; put `Sky` on the same entity",
                out,
            );
        }
        let map = environment.map_or(Guid::NONE, |environment| environment.map);
        if map != self.map.0 || (retry && self.map.1.is_some()) {
            let failure = out.models.hold::<Equirect>(map, registry).err();
            out.errors.extend(failure.clone().filter(|_| failure != self.map.1));
            if let (old, None) = std::mem::replace(&mut self.map, (map, failure)) {
                out.models.let_go(old);
            }
        }
        if environment.is_some() && self.map.1.is_none() && (gives_camera || out.environment.next.is_none()) {
            out.environment.next = environment;
        }
    }

    pub fn describe_points(&mut self, poses: Poses, touched: &[Entity], out: &mut Outbox) {
        let world = poses.world;
        self.dirty.extend(self.changed.read(world));
        self.dirty.extend(self.removed.read(world));
        self.dirty.extend(touched.iter().filter(|&&entity| world.has::<PointLight>(entity)));
        let smoothed = || poses.moves.iter().map(|moved| moved.entity).filter(|&it| world.has::<PointLight>(it));
        self.dirty.extend(smoothed());
        self.dirty.sort_unstable();
        self.dirty.dedup();
        for &entity in &self.dirty {
            let light = world.try_get::<PointLight>(entity).filter(|_| is_shown(world, entity));
            let row = light.map(|light| PointLightRow {
                slot: 0,
                position: poses.of(entity).translation.into(),
                range: light.range,
                intensity: light.color.scaled_rgb(light.intensity),
            });
            let works =
                |row: &PointLightRow| row.position.is_finite() && is_light(row.intensity) && is_light([row.range; 3]);
            if let Some(row) = row.filter(works) {
                let slot = *self.slots.entry(entity).or_insert_with(|| out.light_slots.take());
                out.point_lights.push(PointLightRow { slot, ..row });
                continue;
            }
            if row.is_some() {
                self.warned.warn(
                    world,
                    entity,
                    "PointLight",
                    "a finite place, and a range and light of 0 or more",
                    out,
                );
            }
            if let Some(slot) = self.slots.remove(&entity) {
                out.point_lights.push(PointLightRow { slot, ..PointLightRow::default() });
                out.light_slots.give_back(slot);
            }
        }
        // One drawn between two steps is due again in the next frame, even if it has not moved.
        self.dirty.clear();
        self.dirty.extend(smoothed());
    }
}

/// The lights that have been reported.
#[derive(Default)]
struct Warned(Vec<Entity>);

impl Warned {
    fn warn(&mut self, world: &World, entity: Entity, component: &str, wanted: &str, out: &mut Outbox) {
        if !self.0.contains(&entity) {
            self.0.retain(|&entity| world.contains(entity));
            self.0.push(entity);
            out.errors.push(invalid(world, entity, component, wanted));
        }
    }
}

fn is_light(values: [f32; 3]) -> bool {
    Vec3::from(values).is_finite() && Vec3::from(values).min_element() >= 0.0
}
