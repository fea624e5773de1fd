//! Keeps the renderer's lights in step with a World's.
//!
//! Suns, the environment and shadows are few, and are read every frame.

use oriel_assets::{Equirect, Registry};
use oriel_core::{Error, Guid, Result, lean::may_meet, math::Vec3};
use oriel_ecs::{Entity, QueryState, World};
use oriel_frame::{
    channels::{Environment, Sun},
    lights::{Budget, Shadowed, Source},
};

use super::{Outbox, local::Locals};
use crate::{
    AreaLight, DirectionalLight, EnvironmentLight, PointLight, Shadows, Sky, SpotLight,
    components::shadows::{Casting, exceeded, in_turn},
    motion::Poses,
    rotation_of,
    tree::{invalid, is_shown},
};

const SPOTS: bool = may_meet(&["SpotLight"]);
const AREAS: bool = may_meet(&["AreaLight"]);
const SHADOWS: bool = may_meet(&["Shadows"]);

pub struct Lights {
    points: Locals<PointLight>,
    spots: Option<Locals<SpotLight>>,
    areas: Option<Locals<AreaLight>>,
    shadows: Option<QueryState<(Entity, &'static Shadows)>>,
    /// This frame's, kept for its memory.
    casters: Vec<(Entity, Shadows)>,
    suns: QueryState<(Entity, &'static DirectionalLight)>,
    /// This frame's suns, each with its place among those of all Worlds.
    sun_places: Vec<(Entity, u32)>,
    environments: QueryState<(Entity, &'static EnvironmentLight)>,
    /// The environment map in use, and why the renderer could not be given it.
    map: (Guid, Option<Error>),
    warned: Warned,
    /// Those whose `Shadows` have been reported.
    unshadowed: Warned,
}

impl Lights {
    pub fn new(world: &mut World) -> Result<Self> {
        let (sun_places, map, warned, unshadowed) = Default::default();
        Ok(Self {
            points: Locals::new(world)?,
            spots: if SPOTS { Some(Locals::new(world)?) } else { None },
            areas: if AREAS { Some(Locals::new(world)?) } else { None },
            shadows: if SHADOWS { Some(QueryState::new(world)?) } else { None },
            casters: Vec::new(),
            suns: QueryState::new(world)?,
            sun_places,
            environments: QueryState::new(world)?,
            map,
            warned,
            unshadowed,
        })
    }

    pub fn lacking(&self) -> Option<&Error> {
        self.map.1.as_ref()
    }

    pub fn describe_suns(&mut self, poses: Poses, out: &mut Outbox) {
        self.sun_places.clear();
        for (entity, sun) in self.suns.read(poses.world).into_iter().filter(|row| is_shown(poses.world, row.0)) {
            let illuminance = sun.color.scaled_rgb(sun.illuminance);
            match (rotation_of(&poses.of(entity)) * sun.direction).try_normalize().filter(|_| is_light(illuminance)) {
                Some(direction) => {
                    self.sun_places.push((entity, out.suns.next.len() as u32));
                    out.suns.next.push(Sun { direction, illuminance });
                }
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

    pub fn describe_locals(
        &mut self,
        poses: Poses,
        touched: &[Entity],
        registry: &Registry,
        retry: bool,
        out: &mut Outbox,
    ) {
        self.points.describe(poses, touched, registry, retry, out);
        if SPOTS && let Some(spots) = &mut self.spots {
            spots.describe(poses, touched, registry, retry, out);
        }
        if AREAS && let Some(areas) = &mut self.areas {
            areas.describe(poses, touched, registry, retry, out);
        }
    }

    /// Call it once the lights themselves have been described.
    pub fn describe_shadows(&mut self, poses: Poses, out: &mut Outbox) {
        let (world, Some(query)) = (poses.world, self.shadows.as_mut().filter(|_| SHADOWS)) else { return };
        let mut free = Budget::WHOLE;
        // Worlds that share a picture share the budget.
        out.shadows.next.iter().for_each(|earlier| _ = free.take(earlier.maps, earlier.side));
        for &(entity, shadows) in in_turn(world, query.read(world).into_iter(), &mut self.casters) {
            let granted = shadows.request(world, entity).and_then(|(casting, maps, side)| {
                free.take(maps, side).map(|()| (casting, maps, side)).map_err(|short| exceeded(world, entity, short))
            });
            let Ok((casting, maps, side)) = granted.map_err(|error| self.unshadowed.once(world, entity, || error, out))
            else {
                continue;
            };
            self.unshadowed.0.retain(|&told| told != entity);
            let light = match casting {
                Casting::Sun => self.sun_places.iter().find(|sun| sun.0 == entity).map(|sun| Source::Sun(sun.1)),
                Casting::Spot => self.spots.as_ref().and_then(|spots| spots.slot_of(entity)).map(Source::Local),
                Casting::Area => self.areas.as_ref().and_then(|areas| areas.slot_of(entity)).map(Source::Local),
                Casting::Point => self.points.slot_of(entity).map(Source::Local),
                Casting::Sky => Some(Source::Sky(poses.of(entity).translation.into())),
            };
            let Shadows { distance, softness, bias, contact, .. } = shadows;
            out.shadows.next.extend(light.map(|light| Shadowed {
                light,
                maps,
                side,
                distance,
                softness,
                bias,
                contact,
            }));
        }
    }
}

/// The lights that have been reported.
#[derive(Default)]
pub struct Warned(Vec<Entity>);

impl Warned {
    pub fn warn(&mut self, world: &World, entity: Entity, component: &str, wanted: &str, out: &mut Outbox) {
        self.once(world, entity, || invalid(world, entity, component, wanted), out);
    }

    pub fn once(&mut self, world: &World, entity: Entity, error: impl FnOnce() -> Error, out: &mut Outbox) {
        if !self.0.contains(&entity) {
            self.0.retain(|&entity| world.contains(entity));
            self.0.push(entity);
            out.errors.push(error());
        }
    }
}

pub fn is_light(values: [f32; 3]) -> bool {
    Vec3::from(values).is_finite() && Vec3::from(values).min_element() >= 0.0
}
