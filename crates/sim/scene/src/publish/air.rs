//! Describes a World's physical sky, and its probes.
//!
//! Invariant: what is invalid or past a limit is reported once and left out, and the rest is drawn.

use oriel_core::{Error, Result, codes, lean::may_meet, math::Vec3};
use oriel_ecs::{Component, Entity, World};
use oriel_frame::{
    FrameWriter,
    air::{self, Atmosphere, Capture, Irradiance, MOST_CAPTURES, MOST_IRRADIANCES, Reader, Refresh, Room},
};

use super::{Latest, Outbox, effects::checked, looks::Faults};
use crate::{
    CubeCamera, EnvironmentLight, LightProbe, PhysicalSky, ProbeUpdate, ReflectionProbe, motion::Poses, rotation_of,
    tree::is_shown,
};

const HAS_SKY: bool = may_meet(&["PhysicalSky"]);
const HAS_LIGHT_PROBES: bool = may_meet(&["LightProbe"]);
const HAS_CAPTURES: bool = may_meet(&["ReflectionProbe", "CubeCamera"]);
pub const MAY_MEET: bool = HAS_SKY || HAS_LIGHT_PROBES || HAS_CAPTURES;

/// The luminance of a value of 1 in a physical sky's map, whose half floats then reach from starlight to noon.
const SKY_UNIT: f32 = 16.0;
/// The sky is baked for the nearest of this many steps in each radian, so a slow day seldom bakes it.
const SUN_STEPS: f32 = 512.0;
/// Each is read in every frame.
const MOST_LIGHT_PROBES: usize = 4096;

pub fn register(world: &mut World) -> Result<()> {
    if HAS_SKY {
        world.register::<PhysicalSky>()?;
    }
    if HAS_LIGHT_PROBES {
        world.register::<LightProbe>()?;
    }
    if HAS_CAPTURES {
        world.register::<ReflectionProbe>()?;
        world.register::<CubeCamera>()?;
    }
    Ok(())
}

/// The channels' values, from all Worlds.
#[derive(Default)]
pub struct Gathered {
    atmosphere: Latest<Option<Atmosphere>>,
    irradiances: Latest<Vec<Irradiance>>,
    captures: Latest<Vec<Capture>>,
}

/// What has been reported of one World.
#[derive(Default)]
pub struct Air {
    faults: Faults,
    /// Of captures whose fields are each in range.
    misfits: Faults,
    /// The kinds of probe that there are too many of.
    crowded: Vec<&'static str>,
}

fn shown<T: Component>(world: &World) -> impl Iterator<Item = Entity> {
    world.id_of::<T>().into_iter().flat_map(|id| world.holders(id)).filter(|&entity| is_shown(world, entity))
}

impl Air {
    /// After the World's suns and environment.
    pub fn describe(&mut self, poses: Poses, out: &mut Outbox) {
        if HAS_SKY {
            self.sky(poses.world, out);
        }
        if HAS_LIGHT_PROBES {
            self.light_probes(poses, out);
        }
        if HAS_CAPTURES {
            self.reflection_probes(poses, out);
            self.cube_cameras(poses, out);
        }
        self.faults.forget_the_dead(poses.world);
        self.misfits.forget_the_dead(poses.world);
    }

    fn sky(&mut self, world: &World, out: &mut Outbox) -> Option<()> {
        let entity = shown::<PhysicalSky>(world).find(|&entity| world.has::<EnvironmentLight>(entity))?;
        let sky: PhysicalSky = checked(world, (entity, "PhysicalSky"), &mut self.faults, &mut out.errors)?;
        let environment = out.environment.next.as_mut().filter(|_| out.air.atmosphere.next.is_none())?;
        (environment.luminance, environment.rotation) = (SKY_UNIT * sky.brightness, 0.0);

        let suns = out.suns.next.iter().map(|sun| (-sun.direction, Vec3::from(sun.illuminance)));
        let brightest = suns.reduce(|best, sun| if sun.1.element_sum() > best.1.element_sum() { sun } else { best });
        let (to_sun, illuminance) = brightest.unwrap_or((Vec3::Y, Vec3::ZERO));
        let air = Atmosphere {
            to_sun: (to_sun * SUN_STEPS).round().normalize(),
            haze: sky.haze,
            illuminance: illuminance / SKY_UNIT,
            ground: sky.ground,
            night: sky.night.scaled_rgb(SKY_UNIT.recip()).into(),
        };
        for sun in &mut out.suns.next {
            sun.illuminance = (Vec3::from(sun.illuminance) * air.transmittance(-sun.direction)).into();
        }
        out.air.atmosphere.next = Some(air);
        Some(())
    }

    fn light_probes(&mut self, poses: Poses, out: &mut Outbox) {
        let world = poses.world;
        for entity in self.limited::<LightProbe>(world, "light probes", MOST_LIGHT_PROBES, &mut out.errors) {
            let Some(LightProbe { irradiance, radius }) = world.try_get(entity) else { continue };
            let centre = Vec3::from(poses.of(entity).translation);
            let is_sound = (1..=9).contains(&irradiance.len())
                && irradiance.iter().chain([&centre]).all(|it| it.is_finite())
                && (f32::MIN_POSITIVE..f32::INFINITY).contains(radius);
            let wanted = "one to nine finite terms of `irradiance`, a finite place and a `radius` above 0";
            let terms = std::array::from_fn(|nth| irradiance.get(nth).copied().unwrap_or_default());
            let probe = is_sound.then_some(Irradiance { centre, radius: *radius, terms }).ok_or_else(|| wanted.into());
            out.air.irradiances.next.extend(self.faults.pass(world, (entity, "LightProbe"), probe, &mut out.errors));
        }
        // Of more than the renderer holds, those nearest to an eye stay.
        let (probes, views) = (&mut out.air.irradiances.next, &out.views.next);
        if probes.len() > MOST_IRRADIANCES && !views.is_empty() {
            let gap = |probe: &Irradiance| {
                views.iter().map(|view| view.position.distance(probe.centre)).fold(f32::MAX, f32::min) - probe.radius
            };
            let mut gaps: Vec<_> = probes.iter().map(gap).collect();
            let widest = *gaps.select_nth_unstable_by(MOST_IRRADIANCES - 1, f32::total_cmp).1;
            probes.retain(|probe| gap(probe) <= widest);
        }
    }

    fn reflection_probes(&mut self, poses: Poses, out: &mut Outbox) {
        let world = poses.world;
        for entity in self.limited::<ReflectionProbe>(world, "reflection probes", MOST_CAPTURES, &mut out.errors) {
            let of = (entity, "ReflectionProbe");
            let Some(probe) = checked::<ReflectionProbe>(world, of, &mut self.faults, &mut out.errors) else {
                continue;
            };
            let ReflectionProbe { size, blend, box_projection, resolution, near, far, layers, update, revision } =
                probe;
            let matrix = poses.of(entity);
            let scale = Vec3::from([matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length()));
            let room = Room {
                rotation: rotation_of(&matrix),
                half_size: size * scale / 2.0,
                blend,
                projected: box_projection,
            };
            let eye = CubeCamera { resolution, near, far, layers, update, revision, ..CubeCamera::default() };
            self.capture(poses, (entity, "ReflectionProbe"), eye, Reader::Lighting(room), out);
        }
    }

    fn cube_cameras(&mut self, poses: Poses, out: &mut Outbox) {
        let world = poses.world;
        for entity in self.limited::<CubeCamera>(world, "cube cameras", MOST_CAPTURES, &mut out.errors) {
            if let Some(eye) = checked::<CubeCamera>(world, (entity, "CubeCamera"), &mut self.faults, &mut out.errors) {
                self.capture(poses, (entity, "CubeCamera"), eye, Reader::Materials(eye.texture.guid()), out);
            }
        }
    }

    fn capture(&mut self, poses: Poses, of: (Entity, &'static str), eye: CubeCamera, reader: Reader, out: &mut Outbox) {
        let (CubeCamera { resolution, near, far, layers, update, revision, .. }, matrix) = (eye, poses.of(of.0));
        let captures = &mut out.air.captures.next;
        let refresh = match update {
            ProbeUpdate::Once => Refresh::Once,
            ProbeUpdate::OnChange => Refresh::OnChange,
            ProbeUpdate::Continuous => Refresh::Continuous,
        };
        let (id, position, side) = (of.0.to_bits(), matrix.translation.into(), resolution.next_power_of_two());
        let capture = Capture { id, position, near, far, layers, side, refresh, revision, reader };
        let is_taken = || eye.texture.guid().is_none() || captures.iter().any(|other| other.reader == reader);
        let capture = if !(near < far && matrix.is_finite()) {
            Err("a `far` beyond `near`, and a finite `Transform`".into())
        } else if capture.is_camera() && is_taken() {
            Err("a `texture` that no other cube camera stands in for".into())
        } else {
            Ok(capture)
        };
        let Some(capture) = self.misfits.pass(poses.world, of, capture, &mut out.errors) else { return };
        let volume = |capture: &Capture| match capture.reader {
            Reader::Lighting(room) => room.half_size.element_product(),
            Reader::Materials(_) => f32::INFINITY,
        };
        captures.insert(captures.partition_point(|other| volume(other) <= volume(&capture)), capture);
    }

    /// The first `limit` entities that show a `T`.
    fn limited<T: Component>(
        &mut self,
        world: &World,
        what: &'static str,
        limit: usize,
        errors: &mut Vec<Error>,
    ) -> Vec<Entity> {
        let mut entities: Vec<_> = shown::<T>(world).collect();
        let was_crowded = self.crowded.extract_if(.., |kind| *kind == what).count() > 0;
        if entities.len() > limit {
            let error =
                || codes::LimitExceeded { what: what.into(), found: entities.len() as u64, limit: limit as u64 };
            errors.extend((!was_crowded).then(|| error().into()));
            self.crowded.push(what);
            entities.truncate(limit);
        }
        entities
    }
}

impl Gathered {
    pub fn write(&mut self, frame: &mut FrameWriter) {
        if HAS_SKY {
            self.atmosphere.changed().into_iter().for_each(|sky| frame.value(air::ATMOSPHERE, sky));
            self.atmosphere.next = None;
        }
        if HAS_LIGHT_PROBES {
            self.irradiances.next.truncate(MOST_IRRADIANCES);
            self.irradiances.changed().into_iter().for_each(|probes| frame.value(air::LIGHT_PROBES, probes));
            self.irradiances.next.clear();
        }
        if HAS_CAPTURES {
            self.captures.changed().into_iter().for_each(|captures| frame.value(air::CAPTURES, captures));
            self.captures.next.clear();
        }
    }
}
