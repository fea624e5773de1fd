//! Sorts what can be drawn into batches, one draw each.
//!
//! An *item* is one place in a group's range, paired with one part of its mesh. A *run* is the items of one group
//! and part. A *batch* is the runs that share a part and a style, whatever their materials' values.
//!
//! Invariant: items are numbered run by run and batch by batch, with blended batches last. The plan follows from
//! models, ranges and assets alone, so making it never visits an instance.

use std::{collections::BTreeMap, ops::Range};

use bytemuck::{Pod, Zeroable};
use oriel_assets::{AlphaMode, Material, Topology};
use oriel_core::{Error, Guid, math::Vec3};
use oriel_gpu::{Dispatch, Gpu, LIMITS};

use super::{
    instances::Instances,
    style::{MaterialRow, Style},
};
use crate::{
    assets::{Assets, geometry::Part},
    table::Table,
    within,
};

/// The items that one workgroup culls: `BLOCK` in `cull.wgsl`.
pub const BLOCK: u32 = 256;
const MAX_ITEMS: u32 = LIMITS.max_compute_workgroups_per_dimension * BLOCK;
const MAX_RUNS: u32 = 1 << 19;

#[derive(PartialEq)]
pub struct Batch {
    pub style: Style,
    pub indices: Range<u32>,
    pub base_vertex: u32,
    pub items: Range<u32>,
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
    pub material: u32,
    /// Bit 0: it can occlude. Bit 1: it is points or lines.
    flags: u32,
    /// Its group's number, which only the CPU reads.
    pub group: u32,
}

pub struct Plan {
    pub batches: Vec<Batch>,
    pub runs: Table<Run>,
    /// `Batch` in `cull.wgsl`.
    pub batch_rows: Table<[u32; 5]>,
    pub materials: Table<MaterialRow>,
    /// How many batches and runs come before the blended ones.
    pub solid_batches: usize,
    pub solid_runs: usize,
    /// The assets whose absence keeps something from being drawn.
    pub missing: Vec<Guid>,
    /// Counts the changes to `batches`.
    pub revision: u64,
    /// The revisions of instances and assets that it was made from.
    pub made_from: [u64; 2],
}

/// A run before it has its place.
struct Unplaced<'a> {
    style: Style,
    part: &'a Part,
    group: usize,
    material: u32,
}

impl Plan {
    pub fn new(gpu: &Gpu) -> Self {
        let (runs, batch_rows, materials) =
            (Table::new(gpu, "runs"), Table::new(gpu, "batches"), Table::new(gpu, "materials"));
        let (batches, solid_batches, solid_runs, missing, revision, made_from) = Default::default();
        Self { batches, runs, batch_rows, materials, solid_batches, solid_runs, missing, revision, made_from }
    }

    /// The batches that the GPU culls.
    pub fn solid(&self) -> &[Batch] {
        &self.batches[..self.solid_batches]
    }

    pub fn solid_items(&self) -> u32 {
        self.solid().last().map_or(0, |batch| batch.items.end)
    }

    /// Plans again if its inputs changed.
    pub fn update(&mut self, instances: &Instances, assets: &Assets, errors: &mut Vec<Error>) {
        let revisions = [instances.revision, assets.revision];
        if std::mem::replace(&mut self.made_from, revisions) == revisions {
            return;
        }
        let mut unplaced = self.resolve(instances, assets);
        errors.extend(within("pairs of a mesh part and a material", unplaced.len() as u64, MAX_RUNS).err());
        unplaced.sort_by_key(|run| (run.style, run.part.indices.start));

        let (mut batches, mut runs, mut first_item) = (Vec::<Batch>::new(), Vec::new(), 0);
        for Unplaced { style, part, group, material } in unplaced {
            let members = &instances.groups[group].range;
            let end = first_item + members.len() as u32;
            if let Err(error) = within("parts of instances, with their room to grow", end, MAX_ITEMS) {
                errors.push(error);
                break;
            }
            let (indices, base_vertex) = (part.indices.clone(), part.vertices.start);
            match batches.last_mut() {
                Some(batch) if batch.style == style && batch.indices == indices => batch.items.end = end,
                _ => batches.push(Batch { style, indices, base_vertex, items: first_item..end }),
            }
            runs.push(Run {
                centre: part.centre,
                first_item,
                extents: part.extents,
                first_member: members.start,
                batch: batches.len() as u32 - 1,
                material,
                flags: u32::from(style.occludes()) | u32::from(style.topology != Topology::Triangles) << 1,
                group: group as u32,
            });
            first_item = end;
        }

        self.solid_batches = batches.partition_point(|batch| batch.style.alpha != AlphaMode::Blend);
        self.solid_runs = runs.partition_point(|run| (run.batch as usize) < self.solid_batches);
        self.runs.replace(runs);
        self.batch_rows.replace(batches.iter().map(|Batch { indices, base_vertex, items, .. }| {
            [indices.len() as u32, indices.start, *base_vertex, items.start, items.end]
        }));
        self.revision += u64::from(self.batches != batches);
        self.batches = batches;
    }

    pub fn flush(&mut self, gpu: &Gpu, scatters: &mut Vec<Dispatch>) {
        self.runs.flush(gpu, scatters);
        self.batch_rows.flush(gpu, scatters);
        self.materials.flush(gpu, scatters);
    }

    /// Finds each group's parts and their materials, and fills the table of materials. It stops past the limit.
    fn resolve<'a>(&mut self, instances: &Instances, assets: &'a Assets) -> Vec<Unplaced<'a>> {
        let (mut unplaced, mut rows, mut numbers) = (Vec::new(), Vec::new(), BTreeMap::new());
        let default = Material::default();
        self.missing.clear();
        for (group, model, mirrored) in instances.drawn_groups() {
            let Some(parts) = assets.mesh(model.mesh) else {
                self.missing.push(model.mesh);
                continue;
            };
            for part in parts.iter().take(MAX_RUNS as usize + 1 - unplaced.len()) {
                let guid = if model.material.is_none() { part.material } else { model.material };
                let material = if guid.is_none() { Ok(&default) } else { assets.material(guid).ok_or(guid) };
                match material.and_then(|material| Ok((material, Style::new(part, material, mirrored, assets)?))) {
                    Ok((material, style)) => {
                        let material = *numbers.entry(guid).or_insert_with(|| {
                            rows.push(MaterialRow::new(material, assets));
                            rows.len() as u32 - 1
                        });
                        unplaced.push(Unplaced { style, part, group, material });
                    }
                    Err(guid) => self.missing.push(guid),
                }
            }
        }
        self.missing.sort_unstable();
        self.missing.dedup();
        self.materials.replace(rows);
        unplaced
    }
}
