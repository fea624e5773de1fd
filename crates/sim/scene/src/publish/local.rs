//! Keeps the renderer's point, spot and area lights in step with a World's.
//!
//! Invariant: they may be many, so only those that changed are visited.

use oriel_assets::{IesProfile, Registry, Texture};
use oriel_core::{
    Color, Guid, Result, SortedMap,
    math::{Affine3A, Quat, Vec3},
};
use oriel_ecs::{Changed, Component, Entity, Or, QueryState, RemovedState, With, World};
use oriel_frame::{
    channels::PointLightRow,
    lights::{Form, LightShape},
};

use super::{
    Outbox,
    lights::{Warned, is_light},
};
use crate::{AreaLight, GlobalTransform, PointLight, SpotLight, motion::Poses, rotation_of, tree::is_shown};

/// A kind of light that has a place.
pub trait Placed: Component {
    const CALLED: &'static str;

    /// Its colour, what multiplies that, and its range.
    fn output(&self) -> (Color, f32, f32);

    /// Its shape at a place, unless it is a point. Otherwise what it should have.
    fn shape(&self, _: &Affine3A) -> Result<Option<LightShape>, &'static str> {
        Ok(None)
    }

    /// Its profile and its cookie.
    fn assets(&self) -> [Guid; 2] {
        [Guid::NONE; 2]
    }
}

impl Placed for PointLight {
    const CALLED: &'static str = "PointLight";

    fn output(&self) -> (Color, f32, f32) {
        (self.color, self.intensity, self.range)
    }
}

impl Placed for SpotLight {
    const CALLED: &'static str = "SpotLight";

    fn output(&self) -> (Color, f32, f32) {
        (self.color, if self.profile.is_none() { self.intensity } else { 1.0 }, self.range)
    }

    fn shape(&self, place: &Affine3A) -> Result<Option<LightShape>, &'static str> {
        let (Self { inner_angle: inner, outer_angle: outer, .. }, [profile, cookie]) = (*self, self.assets());
        if !(0.0 <= inner && inner <= outer && outer <= 1.58) {
            return Err("an `innerAngle` from 0 to its `outerAngle`, and that at most a right angle");
        }
        facing(place, self.direction, self.roll, Form::Spot { inner, outer, profile, cookie })
    }

    fn assets(&self) -> [Guid; 2] {
        [self.profile.guid(), self.cookie.guid()]
    }
}

impl Placed for AreaLight {
    const CALLED: &'static str = "AreaLight";

    fn output(&self) -> (Color, f32, f32) {
        (self.color, self.luminance, self.range)
    }

    fn shape(&self, place: &Affine3A) -> Result<Option<LightShape>, &'static str> {
        if !is_light([self.width, self.height, 0.0]) {
            return Err("a `width` and a `height` of 0 or more");
        }
        facing(place, self.direction, 0.0, Form::Area([self.width, self.height]))
    }
}

/// Before its roll, a light's right is level, as a camera's is. One that points straight up or down has +X there.
fn facing(place: &Affine3A, direction: Vec3, roll: f32, form: Form) -> Result<Option<LightShape>, &'static str> {
    let axis = direction.try_normalize().filter(|_| roll.is_finite()).ok_or("a direction, and a finite roll")?;
    let across = Quat::from_axis_angle(-axis, roll) * axis.cross(Vec3::Y).normalize_or(Vec3::X);
    Ok(Some(LightShape { axis: rotation_of(place) * axis, across: rotation_of(place) * across, form }))
}

type Touched<T> = (With<T>, Or<(Changed<T>, Changed<GlobalTransform>)>);

/// The lights of one kind.
pub struct Locals<T: Placed> {
    changed: QueryState<Entity, Touched<T>>,
    removed: RemovedState<T>,
    /// Each one's slot, and the assets that are held for it.
    slots: SortedMap<Entity, (u32, [Guid; 2])>,
    dirty: Vec<Entity>,
    /// Those whose assets could not be held, which are tried again when the catalog changes.
    lacking: Vec<Entity>,
    warned: Warned,
}

impl<T: Placed> Locals<T> {
    pub fn new(world: &mut World) -> Result<Self> {
        let (changed, removed) = (QueryState::new(world)?, RemovedState::new(world)?);
        let (slots, dirty, lacking, warned) = Default::default();
        Ok(Self { changed, removed, slots, dirty, lacking, warned })
    }

    pub fn slot_of(&self, entity: Entity) -> Option<u32> {
        self.slots.get(&entity).map(|entry| entry.0)
    }

    pub fn describe(&mut self, poses: Poses, touched: &[Entity], registry: &Registry, retry: bool, out: &mut Outbox) {
        let (world, mut dirty) = (poses.world, std::mem::take(&mut self.dirty));
        dirty.extend(self.changed.read(world));
        dirty.extend(self.removed.read(world));
        dirty.extend(touched.iter().filter(|&&entity| world.has::<T>(entity)));
        self.add_smoothed(poses, &mut dirty);
        if retry {
            dirty.append(&mut self.lacking);
        }
        dirty.sort_unstable();
        dirty.dedup();
        for entity in dirty.drain(..) {
            let light = world.try_get::<T>(entity).filter(|_| is_shown(world, entity));
            let told = light.and_then(|light| self.tell(poses, entity, light, registry, out));
            let old = match told {
                Some(entry) => self.slots.insert(entity, entry),
                None => self.slots.remove(&entity).inspect(|&(slot, _)| {
                    out.point_lights.push(PointLightRow { slot, ..PointLightRow::default() });
                    out.light_slots.give_back(slot);
                }),
            };
            old.into_iter().flat_map(|old| old.1).for_each(|guid| out.models.let_go(guid));
        }
        // One drawn between two steps is due again in the next frame, even if it has not moved.
        self.add_smoothed(poses, &mut dirty);
        self.dirty = dirty;
    }

    /// Appends the lights that are drawn between two steps, looking through whichever are fewer: lights or moves.
    fn add_smoothed(&self, poses: Poses, list: &mut Vec<Entity>) {
        if self.slots.len() < poses.moves.len() {
            self.slots.keys().filter(|&&it| poses.is_smoothed(it)).for_each(|&it| list.push(it));
        } else {
            poses.smoothed().filter(|it| self.slots.contains_key(it)).for_each(|it| list.push(it));
        }
    }

    /// Writes a light's rows and holds its assets, unless it is at fault.
    fn tell(
        &mut self,
        poses: Poses,
        entity: Entity,
        light: &T,
        registry: &Registry,
        out: &mut Outbox,
    ) -> Option<(u32, [Guid; 2])> {
        let (place, (color, strength, range), [profile, cookie]) = (poses.of(entity), light.output(), light.assets());
        let (position, intensity) = (Vec3::from(place.translation), color.scaled_rgb(strength));
        let shape = match position.is_finite() && is_light(intensity) && is_light([range; 3]) {
            true => light.shape(&place),
            false => Err("a finite place, and a range and light of 0 or more"),
        };
        let shape = shape.map_err(|wanted| self.warned.warn(poses.world, entity, T::CALLED, wanted, out)).ok()?;
        let held = out.models.hold::<IesProfile>(profile, registry);
        let held = held
            .and_then(|()| out.models.hold::<Texture>(cookie, registry).inspect_err(|_| out.models.let_go(profile)));
        if let Err(error) = held {
            self.lacking.extend((!self.lacking.contains(&entity)).then_some(entity));
            self.warned.once(poses.world, entity, || error, out);
            return None;
        }
        let slot = self.slot_of(entity).unwrap_or_else(|| out.light_slots.take());
        out.point_lights.push(PointLightRow { slot, position, range, intensity });
        out.light_shapes.extend(shape.map(|shape| (slot, shape)));
        Some((slot, [profile, cookie]))
    }
}
