//! Culls the plan's solid items, and writes one indirect record for each batch.
//!
//! Invariant: survivors keep the order of their items, because their places come from a prefix sum and not from an
//! atomic counter. So where two surfaces have the same depth, the same one shows in every run.

use oriel_core::Result;
use oriel_gpu::{Binding, Buffer, BufferUsages, Call, Gpu, Shader, Texture};

use super::Inputs;
use crate::{
    graph::Graph,
    scene::{
        Scene,
        plan::{BLOCK, Batch, Plan},
    },
    table::{MIN_BYTES, fit},
};

const SHADER: Shader = shader!("cull": "../shaders/view.wgsl", "items.wgsl", "cull.wgsl");
/// The size of `Block` in the shader.
const BLOCK_BYTES: u64 = 68;
pub const RECORD_BYTES: u64 = 20;
/// The size of an entry in a list of instances: a slot and a material.
pub const ENTRY_BYTES: u64 = 8;

/// What a cull keeps.
pub enum Phase {
    /// What was visible in the last frame, and is large enough to hide something.
    Occluders,
    /// What this depth pyramid does not hide.
    Unoccluded(Texture),
    /// All that is in the frustum.
    InFrustum,
}

/// One view's culling state.
pub struct Culling {
    /// Holds which items were visible. That is only a guess at good occluders, so stale bits do no harm.
    blocks: Buffer,
    records: Buffer,
    /// The level of detail of each slot, while any mesh has levels.
    pub levels: Option<Buffer>,
}

/// What survived, until the next cull.
pub struct Survivors {
    list: Buffer,
    records: Buffer,
    /// The levels of detail that they were culled by.
    pub levels: Buffer,
}

impl Culling {
    pub fn new(gpu: &Gpu) -> Self {
        let records = gpu.buffer("records", MIN_BYTES, BufferUsages::STORAGE | BufferUsages::INDIRECT);
        // Smaller than `fit` allows, so that the first plan starts with no history.
        Self { blocks: gpu.buffer("blocks", 4, BufferUsages::STORAGE), records, levels: None }
    }

    /// Makes room for a plan.
    pub fn fit(&mut self, gpu: &Gpu, plan: &Plan) {
        fit(gpu, &mut self.records, plan.solid_batches as u64 * RECORD_BYTES);
        if fit(gpu, &mut self.blocks, u64::from(plan.solid_items().div_ceil(BLOCK) + 1) * BLOCK_BYTES) {
            // With no history, everything may occlude.
            gpu.write_buffer(&self.blocks, 0, &vec![u8::MAX; self.blocks.size() as usize]);
        }
    }

    /// How many items the last cull kept.
    pub async fn survivors(&self, gpu: &Gpu, plan: &Plan) -> Result<u32> {
        instances(gpu, &self.records, plan.solid_batches).await
    }
}

/// How many instances the first `count` of some indirect records draw.
pub async fn instances(gpu: &Gpu, records: &Buffer, count: usize) -> Result<u32> {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu.read_buffer(records).await?);
    Ok(words.as_chunks::<5>().0.iter().take(count).map(|record| record[1]).sum())
}

impl Survivors {
    /// Each solid batch, with the start of its list of instances and the call that draws them.
    pub fn batches<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = (&'a Batch, (Buffer, u64), Call)> {
        (0..).zip(scene.plan.solid()).map(|(number, batch)| {
            let (indices, records) = (scene.assets.geometry.indices.clone(), self.records.clone());
            let list = (self.list.clone(), u64::from(batch.items.start) * ENTRY_BYTES);
            (batch, list, Call::Indirect { indices, records, offset: number * RECORD_BYTES })
        })
    }
}

pub fn cull(graph: &mut Graph, inputs: &Inputs, state: &Culling, phase: Phase) -> Survivors {
    let Scene { instances, plan, .. } = inputs.scene;
    let (name, variant, pyramid) = match phase {
        Phase::Occluders => ("cull occluders", 0, None),
        Phase::Unoccluded(pyramid) => ("cull", 1, Some(pyramid)),
        Phase::InFrustum => ("cull", 2, None),
    };
    let list = graph.buffer(
        "survivors",
        u64::from(plan.solid_items()) * ENTRY_BYTES,
        BufferUsages::STORAGE | BufferUsages::VERTEX,
    );
    let levels = state.levels.as_ref().unwrap_or(&inputs.ambient.zeros).clone();
    let bindings = vec![
        Binding::Uniform(inputs.view.clone()),
        Binding::Read(instances.transforms.buffer().clone()),
        Binding::Read(instances.members.buffer().clone()),
        Binding::Read(plan.runs.buffer().clone()),
        Binding::Read(plan.batch_rows.buffer().clone()),
        Binding::Write(state.blocks.clone()),
        Binding::Write(list.clone()),
        Binding::Write(state.records.clone()),
        Binding::Texture(pyramid.unwrap_or_else(|| inputs.ambient.blank.clone())),
        Binding::Read(levels.clone()),
    ];
    let blocks = plan.solid_items().div_ceil(BLOCK);
    let kernels = [("mark", blocks), ("scan", 1), ("gather", blocks)];
    let run = |(kernel, workgroups)| {
        graph.gpu.dispatch(SHADER.entry(kernel).variant(variant), bindings.clone(), [workgroups, 1, 1])
    };
    graph.compute(name, kernels.map(run).into());
    Survivors { list, records: state.records.clone(), levels }
}
