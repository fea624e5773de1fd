//! Levels of detail: which of a model's meshes an instance is drawn with.
//!
//! Every level's parts have runs in the plan, and an instance survives only in those of its level.
//!
//! Invariant: a level follows from the instance's ladder, which all its parts share. So it is never drawn twice, or in
//! pieces of different levels.

use bytemuck::{Pod, Zeroable};
use oriel_assets::Corners;
use oriel_core::{
    Guid,
    lean::may_meet,
    math::{Mat3, Vec3},
};
use oriel_gpu::{Dispatch, Gpu};

use super::instances::Group;
use crate::{
    assets::{Assets, geometry::Part},
    table::Table,
};

/// Whether this build may meet a mesh that has levels.
pub const MAY_MEET: bool = may_meet(&["LevelOfDetail"]);
/// The most levels of a mesh, besides itself.
const MOST: usize = 8;

/// When the members of one group change level. It is `Ladder` in `ladder.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ladder {
    centre: Vec3,
    radius: f32,
    coverages: [f32; MOST],
    first_member: u32,
    first_thread: u32,
    end_thread: u32,
    hysteresis: f32,
}

/// The ladder of each group that has levels.
#[derive(Default)]
pub struct Ladders {
    rows: Vec<Ladder>,
    table: Option<Table<Ladder>>,
    is_stale: bool,
}

/// The coarser levels of a mesh that are here, each with the coverage below which it is drawn.
pub fn coarser(assets: &Assets, mesh: Guid) -> impl Iterator<Item = (&[Part], f32)> {
    let lods = if MAY_MEET { assets.lods(mesh).0 } else { &[] };
    lods.iter().filter_map(|lod| Some((assets.mesh(lod.mesh.guid())?, lod.coverage))).take(MOST)
}

impl Ladder {
    /// The level under this transform, with no hysteresis. `span` gives half the picture's height at a place.
    pub fn level(&self, [x, y, z, position]: [Vec3; 4], span: impl Fn(Vec3) -> f32) -> u32 {
        let radius = self.radius * x.length().max(y.length()).max(z.length());
        let span = span(Mat3::from_cols(x, y, z) * self.centre + position);
        self.coverages.iter().filter(|&&coverage| radius < coverage * span).count() as u32
    }
}

impl Ladders {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.is_stale = true;
    }

    /// The number that the next ladder will have. They count from 1, and 0 is none.
    pub fn next(&self) -> u32 {
        self.rows.len() as u32 + 1
    }

    /// Adds a group's. Without `remembers`, it has no hysteresis.
    pub fn add(&mut self, group: &Group, mesh: Guid, assets: &Assets, remembers: bool) {
        let mut coverages = [0.0; MOST];
        coverages.iter_mut().zip(coarser(assets, mesh)).for_each(|(place, level)| *place = level.1);
        let first_thread = self.threads();
        self.rows.push(Ladder {
            coverages,
            first_member: group.range.start,
            first_thread,
            end_thread: first_thread + group.range.len() as u32,
            hysteresis: if remembers { assets.lods(mesh).1 } else { 0.0 },
            ..Zeroable::zeroed()
        });
        let parts = assets.mesh(mesh).into_iter().flatten();
        let boxes = parts.map(|part| Corners { min: part.centre - part.extents, max: part.centre + part.extents });
        if let Some(bounds) = boxes.reduce(Corners::union) {
            self.bound(self.rows.len() as u32, bounds);
        }
    }

    /// Says what box a ladder measures.
    pub fn bound(&mut self, number: u32, Corners { min, max }: Corners) {
        let ladder = &mut self.rows[number as usize - 1];
        (ladder.centre, ladder.radius, self.is_stale) = (min.midpoint(max), min.distance(max) / 2.0, true);
    }

    pub fn get(&self, number: u32) -> Option<&Ladder> {
        self.rows.get((number as usize).checked_sub(1).filter(|_| MAY_MEET)?)
    }

    /// How many places their groups have.
    pub fn threads(&self) -> u32 {
        self.rows.last().map_or(0, |last| last.end_thread)
    }

    /// The GPU's copy, if there is any ladder.
    pub fn table(&self) -> Option<&Table<Ladder>> {
        self.table.as_ref().filter(|_| MAY_MEET)
    }

    pub fn flush(&mut self, gpu: &Gpu, scatters: &mut Vec<Dispatch>) {
        self.table.take_if(|_| self.rows.is_empty());
        if std::mem::take(&mut self.is_stale) && !self.rows.is_empty() {
            let table = self.table.get_or_insert_with(|| Table::new(gpu, "ladders"));
            table.replace(self.rows.iter().copied());
            table.flush(gpu, scatters);
        }
    }
}
