//! Light probes, reflection probes and cube cameras: what the frames have said of them, and which are out of date.
//!
//! Invariant: a reflection probe lights nothing until all six faces of one drawing are in its cubes.

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Error, Result, at_most,
    lean::may_meet,
    math::{Mat3, Vec3, Vec4},
};
use oriel_frame::{
    Frame,
    air::{self, Capture, Irradiance, Reader, Refresh},
    channels, lights, poses,
};
use oriel_gpu::{Buffer, BufferUsages, Gpu, Texture};

use super::instances::Instances;
use crate::{assets::Assets, passes::prefilter};

/// Whether this build may meet something that draws the scene into a cube.
pub const MAY_CAPTURE: bool = may_meet(&["ReflectionProbe", "CubeCamera"]);
pub const MAY_MEET: bool = MAY_CAPTURE || may_meet(&["LightProbe"]);
/// The channels that change what any capture sees. Those of instances count only for captures near them.
const SEEN_BY_ALL: [&str; 11] = [
    channels::MODELS.name(),
    channels::MODEL_SLOTS.name(),
    channels::INSTANCE_VALUES.name(),
    channels::MATERIAL_OVERRIDES.name(),
    channels::POINT_LIGHTS.name(),
    channels::SUNS.name(),
    channels::ENVIRONMENT.name(),
    lights::SHADOWS.name(),
    poses::POSE_NUMBERS.name(),
    air::ATMOSPHERE.name(),
    air::LIGHT_PROBES.name(),
];

#[derive(Default)]
pub struct Probes {
    /// What the frame said, until it is made so.
    said: (Option<Vec<Irradiance>>, Option<Vec<Capture>>),
    /// `light_probes` in `indirect.wgsl`, while there are any.
    pub irradiance: Option<Buffer>,
    /// `probe_cubes` and `reflection_probes` there, likewise.
    pub reflections: Option<(Texture, Buffer)>,
    pub captures: Vec<Captured>,
    /// That of the assets, at the last flush.
    assets_revision: u64,
}

pub struct Captured {
    pub said: Capture,
    /// A cube camera's own cube.
    pub cube: Option<Texture>,
    /// A reflection probe's place among the cubes.
    pub pair: u32,
    /// The exposure that it was drawn with, once it has been.
    pub exposure: Option<f32>,
    pub is_stale: bool,
    /// Whether it was drawn while assets were arriving.
    pub is_early: bool,
}

/// `ReflectionProbe` in `indirect.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    turn: [Vec4; 3],
    centre: Vec3,
    gain: f32,
    half_size: Vec3,
    sharpness: f32,
    /// Its pair, and whether it is projected.
    words: [u32; 4],
}

impl Probes {
    /// Reads a frame, before `instances` has.
    pub fn apply(&mut self, frame: &Frame, instances: &Instances) -> Result<()> {
        let is_baseline = frame.header.baseline;
        self.said.0 = frame.value(air::LIGHT_PROBES)?.or(is_baseline.then(Vec::new)).or(self.said.0.take());
        self.said.1 = frame.value(air::CAPTURES)?.or(is_baseline.then(Vec::new)).or(self.said.1.take());
        if !MAY_CAPTURE || self.captures.is_empty() {
            return Ok(());
        }
        let is_relit = frame.channels().any(|(name, _)| SEEN_BY_ALL.iter().any(|seen| seen.as_bytes() == name));
        let (moved, changed) = (frame.rows(channels::TRANSFORMS)?, frame.rows(channels::INSTANCES)?);
        let slots = || moved.iter().map(|row| row.slot).chain(changed.iter().map(|row| row.slot));
        for Captured { said, is_stale, .. } in &mut self.captures {
            let was = slots().filter_map(|slot| instances.transforms.rows().get(slot as usize));
            let mut places = moved.iter().map(|row| &row.columns).chain(was);
            // The corners of its faces are farther than `far`, and a mesh is about as large as its scale.
            let is_near = |[x, y, z, at]: &[Vec3; 4]| {
                ((*at - said.position).abs() - x.abs() - y.abs() - z.abs()).max_element() <= said.far
            };
            *is_stale = *is_stale
                || is_baseline
                || match said.refresh {
                    Refresh::Once => false,
                    Refresh::OnChange => is_relit || places.any(is_near),
                    Refresh::Continuous => true,
                };
        }
        Ok(())
    }

    pub fn flush(&mut self, gpu: &Gpu, assets: &mut Assets, errors: &mut Vec<Error>) {
        if let Some(mut probes) = self.said.0.take() {
            errors.extend(at_most("light probes in use", probes.len(), air::MOST_IRRADIANCES).err());
            probes.truncate(air::MOST_IRRADIANCES);
            let row = |probe: &Irradiance| {
                [probe.centre.extend(probe.radius)].into_iter().chain(probe.terms.map(|term| term.extend(0.0)))
            };
            let rows: Vec<_> = probes.iter().flat_map(row).chain([Vec4::ZERO]).collect();
            let room = || gpu.buffer("light probes", (air::MOST_IRRADIANCES as u64 + 1) * 160, BufferUsages::STORAGE);
            self.irradiance = (!probes.is_empty()).then(|| self.irradiance.take().unwrap_or_else(room));
            self.irradiance.iter().for_each(|buffer| gpu.write_buffer(buffer, 0, bytemuck::cast_slice(&rows)));
        }
        if MAY_CAPTURE && let Some(said) = self.said.1.take() {
            self.set_captures(gpu, said, assets);
        }
        if std::mem::replace(&mut self.assets_revision, assets.revision) != assets.revision {
            for capture in &mut self.captures {
                capture.is_stale |= capture.is_early || capture.said.refresh != Refresh::Once;
            }
        }
    }

    /// What the bindings of shading depend on.
    pub fn signature(&self) -> [u64; 2] {
        [self.irradiance.as_ref().map_or(0, Buffer::id), self.reflections.as_ref().map_or(0, |it| it.0.id())]
    }

    /// Lists the reflection probes that have been drawn.
    pub fn upload(&self, gpu: &Gpu) {
        let row = |Captured { said, pair, exposure, .. }: &Captured| {
            let Reader::Lighting(room) = said.reader else { return None };
            let turn = Mat3::from_quat(room.rotation.inverse());
            Some(Row {
                turn: [0, 1, 2].map(|axis| turn.col(axis).extend(0.0)),
                centre: said.position,
                gain: exposure.as_ref()?.recip(),
                // So that walls which lie on the box are in it.
                half_size: room.half_size * 1.001,
                sharpness: room.blend.max(1e-4).recip(),
                words: [*pair, room.projected.into(), 0, 0],
            })
        };
        let rows: Vec<_> = self.captures.iter().filter_map(row).chain([Row::zeroed()]).collect();
        self.reflections.iter().for_each(|(_, list)| gpu.write_buffer(list, 0, bytemuck::cast_slice(&rows)));
    }

    fn set_captures(&mut self, gpu: &Gpu, mut said: Vec<Capture>, assets: &mut Assets) {
        let is_probe = |capture: &Capture| !capture.is_camera();
        said.truncate(2 * air::MOST_CAPTURES);
        let count = said.iter().filter(|it| is_probe(it)).count() as u32;
        let side = said.iter().filter(|it| is_probe(it)).map(|probe| probe.side).max().unwrap_or(0);
        said.iter_mut().filter(|it| is_probe(it)).for_each(|probe| probe.side = side);

        let fits = |cubes: &Texture| cubes.desc().size[0] == side && cubes.desc().layers >= 12 * count;
        let is_kept = self.reflections.as_ref().is_some_and(|(cubes, _)| fits(cubes));
        if !is_kept {
            self.reflections = (count > 0).then(|| {
                let room = count.next_power_of_two();
                let list = gpu.buffer("probes", u64::from(room + 1) * size_of::<Row>() as u64, BufferUsages::STORAGE);
                (prefilter::pairs(gpu, "probes", side, room), list)
            });
        }
        // One lives on if it has the same place to be drawn to.
        let is_same = |old: &Capture, new: &Capture| {
            (old.id, old.side) == (new.id, new.side)
                && if is_probe(old) { is_probe(new) && is_kept } else { old.reader == new.reader }
        };
        let mut old = std::mem::take(&mut self.captures);
        for gone in old.extract_if(.., |old| !said.iter().any(|new| is_same(&old.said, new))) {
            if let Reader::Materials(texture) = gone.said.reader {
                assets.stand_in(gpu, texture, None);
            }
        }
        let taken: Vec<_> = old.iter().filter(|it| is_probe(&it.said)).map(|it| it.pair).collect();
        let mut free = (0..).filter(|pair| !taken.contains(pair));
        for said in said {
            let known = old.iter().position(|old| is_same(&old.said, &said)).map(|at| old.swap_remove(at));
            let known = known.map(|old| Captured { is_stale: old.is_stale || old.said != said, said, ..old });
            self.captures.push(known.unwrap_or_else(|| {
                let (cube, pair) = match said.reader {
                    Reader::Lighting(_) => (None, free.next().unwrap_or(0)),
                    Reader::Materials(texture) => {
                        let cube = prefilter::cube(gpu, "cube camera", said.side);
                        assets.stand_in(gpu, texture, Some(cube.clone()));
                        (Some(cube), 0)
                    }
                };
                Captured { said, cube, pair, exposure: None, is_stale: true, is_early: false }
            }));
        }
        self.upload(gpu);
    }
}
