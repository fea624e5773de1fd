//! Sorts what can be drawn into batches, one draw each.
//!
//! An *item* is one place in a group's range, paired with one pass on one part of its mesh or of a coarser
//! level. A *run* is the items of one group, part and pass.
//! A *batch* is the runs that share a part and a style, whatever their materials' values.
//!
//! Invariant: items are numbered run by run and batch by batch, with blended batches last. The plan follows from
//! models, ranges and assets alone, so making it never visits an instance.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use oriel_assets::Topology;
use oriel_core::{Error, Guid, at_most, codes, math::Vec3};
use oriel_gpu::{Dispatch, Gpu, LIMITS};

use super::{
    instances::Instances,
    levels::{self, Ladders},
    style::{Stage, Style},
    values::Values,
};
use crate::{
    assets::{Assets, geometry::Part},
    table::Table,
};

/// The items that one workgroup culls: `BLOCK` in `cull.wgsl`.
pub const BLOCK: u32 = 256;
const MAX_ITEMS: u32 = LIMITS.max_compute_workgroups_per_dimension * BLOCK;
const MAX_RUNS: u32 = 1 << 19;

// A run's flags, as in `items.wgsl`.
const CAN_OCCLUDE: u32 = 1;
const THIN: u32 = 2;
const NEVER_HIDDEN: u32 = 4;
const UNBOUNDED: u32 = 8;
const CASTS: u32 = 16;
const LIVELY: u32 = 32;

#[derive(PartialEq)]
pub struct Batch {
    pub style: Style,
    pub indices: Range<u32>,
    pub base_vertex: u32,
    pub items: Range<u32>,
    /// Where its indices start for a pass that draws only depth.
    first_depth_index: u32,
    /// Whether its front faces hide all its back faces, from anywhere outside it.
    pub is_closed: bool,
}

/// `Run` in `cull.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub centre: Vec3,
    first_item: u32,
    pub extents: Vec3,
    first_member: u32,
    pub batch: u32,
    /// The first row of its values.
    pub material: u32,
    flags: u32,
    pub layers: u32,
    /// Its group's number, which only the CPU reads.
    pub group: u32,
    /// The number of its ladder, or 0 if its mesh has no levels of detail.
    pub ladder: u32,
    pub level: u32,
    padding: u32,
}

pub struct Plan {
    pub batches: Vec<Batch>,
    pub runs: Table<Run>,
    /// `Batch` in `cull.wgsl`.
    pub batch_rows: Table<[u32; 6]>,
    pub ladders: Ladders,
    /// Whether any batch uses the stencil.
    pub has_stencil: bool,
    /// How many batches and runs come before the blended ones.
    pub solid_batches: usize,
    pub solid_runs: usize,
    /// The assets whose absence keeps something from being drawn.
    pub missing: Vec<Guid>,
    /// Counts the changes to `batches`.
    pub revision: u64,
    /// The revisions of instances and assets that it was made from, and whether instances had values of their own.
    pub made_from: [u64; 3],
    /// The problems that have been reported and have not gone away.
    told: Vec<Error>,
}

impl Run {
    /// Whether its vertices may be anywhere.
    pub fn is_unbounded(&self) -> bool {
        self.flags & UNBOUNDED != 0
    }
}

/// A run before it has its place.
struct Unplaced<'a> {
    style: Style,
    part: &'a Part,
    group: usize,
    material: u32,
    layers: u32,
    /// How far its pass moves a vertex, if that is known.
    reach: Option<f32>,
    ladder: u32,
    level: u32,
}

impl Plan {
    pub fn new(gpu: &Gpu) -> Self {
        let (runs, batch_rows) = (Table::new(gpu, "runs"), Table::new(gpu, "batches"));
        let (batches, has_stencil, solid_batches, solid_runs, missing, revision, made_from, told) = Default::default();
        let ladders = Ladders::default();
        Self {
            batches,
            runs,
            batch_rows,
            ladders,
            has_stencil,
            solid_batches,
            solid_runs,
            missing,
            revision,
            made_from,
            told,
        }
    }

    /// The batches that the GPU culls.
    pub fn solid(&self) -> &[Batch] {
        &self.batches[..self.solid_batches]
    }

    pub fn items(&self) -> u32 {
        self.batches.last().map_or(0, |batch| batch.items.end)
    }

    pub fn solid_items(&self) -> u32 {
        self.solid().last().map_or(0, |batch| batch.items.end)
    }

    /// Plans again if its inputs changed.
    pub fn update(&mut self, instances: &Instances, assets: &Assets, values: &mut Values, errors: &mut Vec<Error>) {
        let revisions = [instances.revision, assets.revision, values.has_own().into()];
        if std::mem::replace(&mut self.made_from, revisions) == revisions {
            return;
        }
        let (before, mut problems) = (values.begin_plan(), Vec::new());
        let mut unplaced = self.resolve(instances, assets, values, &mut problems);
        values.end_plan(&before, instances);
        problems.dedup();
        errors.extend(problems.iter().filter(|problem| !self.told.contains(problem)).cloned());
        self.told = problems;
        errors.extend(at_most("pairs of a mesh part and a material", unplaced.len(), MAX_RUNS).err());
        unplaced.sort_by_key(|run| (run.style, run.part.indices.start));

        let (mut batches, mut runs, mut first_item) = (Vec::<Batch>::new(), Vec::new(), 0);
        for Unplaced { style, part, group, material, layers, reach, ladder, level } in unplaced {
            let members = &instances.groups[group].range;
            let end = first_item + members.len() as u32;
            if let Err(error) = at_most("parts of instances, with their room to grow", end, MAX_ITEMS) {
                errors.push(error);
                break;
            }
            let (indices, base_vertex) = (part.indices.clone(), part.vertices.start);
            match batches.last_mut() {
                Some(batch) if batch.style == style && batch.indices == indices => batch.items.end = end,
                _ => {
                    let is_bare = !style.may_discard();
                    let depth_indices = if is_bare && !part.welded.is_empty() { &part.welded } else { &part.indices };
                    let (first_depth_index, is_closed) = (depth_indices.start, is_bare && part.is_closed);
                    let items = first_item..end;
                    batches.push(Batch { style, indices, base_vertex, items, first_depth_index, is_closed });
                }
            }
            let flags = [
                (CAN_OCCLUDE, style.occludes()),
                (THIN, style.topology != Topology::Triangles),
                (NEVER_HIDDEN, style.stage != Stage::Opaque),
                (UNBOUNDED, reach.is_none()),
                (CASTS, style.casts()),
                (LIVELY, style.is_lively()),
            ];
            runs.push(Run {
                centre: part.centre,
                first_item,
                extents: part.extents + reach.unwrap_or(0.0),
                first_member: members.start,
                batch: batches.len() as u32 - 1,
                material,
                flags: flags.iter().map(|&(flag, set)| flag * u32::from(set)).sum(),
                layers,
                group: group as u32,
                ladder,
                level,
                padding: 0,
            });
            first_item = end;
        }

        self.solid_batches = batches.partition_point(|batch| batch.style.stage != Stage::Blended);
        self.has_stencil = batches.iter().any(|batch| batch.style.state.stencil.is_some());
        self.solid_runs = runs.partition_point(|run| (run.batch as usize) < self.solid_batches);
        self.runs.replace(runs);
        self.batch_rows.replace(batches.iter().map(
            |Batch { indices, base_vertex, items, first_depth_index, .. }| {
                [indices.len() as u32, indices.start, *base_vertex, items.start, items.end, *first_depth_index]
            },
        ));
        self.revision += u64::from(self.batches != batches);
        self.batches = batches;
    }

    pub fn flush(&mut self, gpu: &Gpu, scatters: &mut Vec<Dispatch>) {
        self.runs.flush(gpu, scatters);
        self.batch_rows.flush(gpu, scatters);
        if levels::MAY_MEET {
            self.ladders.flush(gpu, scatters);
        }
    }

    /// Finds each group's parts and the passes of their materials, and claims their values. It stops past the limit.
    fn resolve<'a>(
        &mut self,
        instances: &Instances,
        assets: &'a Assets,
        values: &mut Values,
        problems: &mut Vec<Error>,
    ) -> Vec<Unplaced<'a>> {
        let mut unplaced = Vec::new();
        self.missing.clear();
        self.ladders.clear();
        for (group, model, mirrored) in instances.drawn_groups() {
            let Some(parts) = assets.mesh(model.mesh) else {
                self.missing.push(model.mesh);
                continue;
            };
            let slots = instances.slots.get(&(group / 2)).map_or(&[][..], Vec::as_slice);
            problems.extend(slots.iter().filter_map(|(name, _)| unknown_slot(name, parts)));
            let has_levels = levels::coarser(assets, model.mesh).next().is_some();
            let (first, ladder) = (unplaced.len(), if has_levels { self.ladders.next() } else { 0 });
            let meshes = [parts].into_iter().chain(levels::coarser(assets, model.mesh).map(|level| level.0));
            let all = (0..).zip(meshes).flat_map(|(level, parts)| parts.iter().map(move |part| (level, part)));
            for (level, part) in all.take((MAX_RUNS as usize + 1).saturating_sub(first)) {
                let named = slots.iter().filter(|(name, _)| *name == part.slot).map(|slot| slot.1);
                let guid = named.chain([model.material]).find(|guid| !guid.is_none()).unwrap_or(part.material);
                let styles = |look| Style::of(part, look, mirrored, values.has_own(), assets).map_err(Some);
                let (look, styles) = match assets.materials.look(guid).and_then(|look| Ok((look, styles(look)?))) {
                    Ok(found) => found,
                    Err(guid) => {
                        self.missing.extend(guid);
                        continue;
                    }
                };
                problems.extend(styles.first().and_then(|style| style.excess(look)));
                let claimed = values.claim(group / 2, part, guid, look, assets);
                let Ok(material) = claimed.map_err(|error| problems.push(error)) else { continue };
                unplaced.extend(styles.into_iter().zip(&look.resolved.passes).map(|(style, pass)| {
                    let moves = pass.program.as_ref().is_some_and(|program| program.moves);
                    let reach = if moves { pass.reach } else { Some(0.0) };
                    Unplaced { style, part, group, material, layers: model.layers, reach, ladder, level }
                }));
            }
            if levels::MAY_MEET && has_levels {
                // The CPU chooses the level of blended parts, and does not know what the GPU chose last.
                let remembers = unplaced[first..].iter().all(|run| run.style.stage != Stage::Blended);
                self.ladders.add(&instances.groups[group], model.mesh, assets, remembers);
            }
        }
        self.missing.sort_unstable();
        self.missing.dedup();
        unplaced
    }
}

/// The error for a material slot that none of a mesh's parts has.
fn unknown_slot(name: &str, parts: &[Part]) -> Option<Error> {
    let names = || parts.iter().map(|part| part.slot.as_str());
    names().all(|slot| slot != name).then(|| {
        let (owner, fields) = ("the mesh".into(), names().map(String::from).collect());
        Error::from(codes::UnknownField { owner, field: name.into(), fields })
            .with_expected(format!("a material slot of the mesh, but found `{name}`"))
            .with_nearest(name, names())
    })
}
