//! Point, spot and area lights.
//!
//! Invariant: the table ends with its last light, and a row of zeros gives no light. A spot whose profile or cookie has not
//! arrived is dark.

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Error, Guid, Result, SortedMap, at_most,
    lean::may_meet,
    math::{Vec2, Vec3, cos},
};
use oriel_frame::{
    Frame,
    channels::{POINT_LIGHTS, PointLightRow},
    lights::{Form, LIGHT_SHAPES, LightShape},
};
use oriel_gpu::{Dispatch, Gpu};

use crate::{assets::Assets, passes::beams::Beams, table::Table};

/// `nearby` in `clusters.wgsl` has a bit for each.
const MAX_LIGHTS: u32 = 16_384;
const SPOT: u32 = 1;
const AREA: u32 = 2;

/// `LocalLight` in `local.wgsl`, which says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LocalLight {
    pub position: Vec3,
    inverse_range_squared: f32,
    intensity: [f32; 3],
    pub range: f32,
    pub axis: Vec3,
    kind: u32,
    pub across: Vec3,
    shadow: u32,
    pub spread: Vec2,
    layers: [u32; 2],
}

pub struct Lights {
    pub table: Table<LocalLight>,
    pub beams: Beams,
    /// Whether there has been an area light since the baseline. It stays, so that one which blinks builds no pipeline.
    pub has_areas: bool,
    /// The spots that have a profile or a cookie: those two, and the intensity that a profile's candelas multiply.
    shaped: SortedMap<u32, ([Guid; 2], [f32; 3])>,
    /// The revision of assets that their rows were written for, unless one has changed since.
    shaped_at: Option<u64>,
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        let (beams, has_areas, shaped, shaped_at) = Default::default();
        Self { table: Table::new(gpu, "lights"), beams, has_areas, shaped, shaped_at }
    }

    pub fn apply(&mut self, frame: &Frame, errors: &mut Vec<Error>) -> Result<()> {
        if frame.header.baseline {
            self.table.truncate(0);
            (self.beams, self.has_areas, self.shaped, self.shaped_at) = Default::default();
        }
        let rows = frame.rows(POINT_LIGHTS)?;
        for &PointLightRow { slot, position, range, intensity } in rows.iter().filter(|row| row.slot < MAX_LIGHTS) {
            let inverse_range_squared = (range * range).recip();
            let light = LocalLight { position, inverse_range_squared, intensity, range, ..Zeroable::zeroed() };
            self.table.set(slot, if range > 0.0 && position.is_finite() { light } else { Zeroable::zeroed() });
            if const { may_meet(&["SpotLight"]) } && self.shaped.remove(&slot).is_some() {
                self.shaped_at = None;
            }
        }
        if !rows.is_empty() {
            let last = self.table.rows().iter().rposition(|light| light.range > 0.0);
            self.table.truncate(last.map_or(0, |last| last as u32 + 1));
        }
        if const { may_meet(&["SpotLight", "AreaLight"]) } {
            frame.value(LIGHT_SHAPES)?.into_iter().flatten().for_each(|(slot, shape)| self.shape(slot, shape));
        }
        let slots = rows.iter().filter(|row| row.range > 0.0).map(|row| u64::from(row.slot) + 1).max();
        errors.extend(at_most("point, spot and area lights", slots.unwrap_or(0), MAX_LIGHTS).err());
        Ok(())
    }

    /// The light in a slot, if there is one.
    pub fn get(&self, slot: u32) -> Option<LocalLight> {
        self.table.rows().get(slot as usize).copied().filter(|light| light.range > 0.0)
    }

    /// Tells a light its first shadow map plus one, or 0.
    pub fn set_shadow(&mut self, slot: u32, shadow: u32) {
        if let Some(light) = self.get(slot) {
            self.table.update(slot, LocalLight { shadow, ..light });
        }
    }

    /// Gives the spots their profiles and cookies, as those arrive and change.
    pub fn update_beams(&mut self, gpu: &Gpu, assets: &Assets, work: &mut Vec<Dispatch>, errors: &mut Vec<Error>) {
        if self.shaped_at.replace(assets.revision) == Some(assets.revision) {
            return;
        }
        self.beams.hold(gpu, assets, self.shaped.values().flat_map(|shaped| shaped.0), work, errors);
        for (&slot, &(named, intensity)) in self.shaped.iter() {
            let [profile, cookie] = named.map(|guid| self.beams.find(guid));
            let (layers, peak) = profile.zip(cookie).map_or(([0; 2], 0.0), |(a, b)| ([a.0, b.0], a.1));
            if let Some(light) = self.get(slot) {
                self.table.update(slot, LocalLight { layers, intensity: intensity.map(|part| part * peak), ..light });
            }
        }
    }

    fn shape(&mut self, slot: u32, LightShape { axis, across, form }: LightShape) {
        let Some(mut light) = self.get(slot) else { return };
        (light.axis, light.across) = (axis, across);
        match form {
            Form::Spot { inner, outer, profile, cookie } => {
                (light.kind, light.spread) = (SPOT, Vec2::new(cos(outer), cos(inner)));
                if [profile, cookie] != [Guid::NONE; 2] {
                    self.shaped.insert(slot, ([profile, cookie], light.intensity));
                    self.shaped_at = None;
                }
            }
            Form::Area(sides) => (light.kind, light.spread, self.has_areas) = (AREA, Vec2::from(sides) / 2.0, true),
        }
        self.table.update(slot, light);
    }
}
