//! The passes that draw one layer of one shadow map.
//!
//! Invariant: casters are culled on the GPU, and a map takes one indirect draw for each batch that casts, or for its
//! movers, each that has any. All maps share one list, so each is culled just before it is drawn.

use oriel_assets::material::Cull;
use oriel_core::math::Vec4;
use oriel_frame::channels::View;
use oriel_gpu::{
    Attachment, Binding, Buffer, BufferUsages, Bundle, Call, CompareFunction, Draw, Formats, Gpu, Pass, PrimitiveState,
    Raster, Shader, ShaderStages, Start, Target, Texture,
};

use super::{
    casters::Casters,
    maps::Map,
    receivers::{PLANES, Region},
};
use crate::{
    graph::{Compiled, Graph},
    passes::{
        Inputs,
        cull::{ENTRY_BYTES, RECORD_BYTES},
        mesh::{self, Shading},
        shader, state,
    },
    scene::{
        plan::{BLOCK, Batch, Plan},
        style::Stage,
    },
    table::{MIN_BYTES, fit},
};

const SHADER: Shader = shader!("casters": "../shaders/view.wgsl", "../shaders/fullscreen.wgsl", "../shaders/shadow_map.wgsl", "../passes/items.wgsl", "../passes/ladder.wgsl", "cast.wgsl");
/// `CASTER` in `material.wgsl`.
const CASTER: u32 = 1 << 19;

/// The buffers that every map's cull fills.
pub struct Lists {
    list: Buffer,
    pub records: Buffer,
    /// `Counts` in the shader, and what it holds.
    counts: (Buffer, [u32; 5]),
}

/// The passes of one layer of a map.
pub struct Casting {
    /// Empties its square, for when the rest of the layer is kept.
    pub wipe: Pass,
    pub cull_and_draw: [Pass; 2],
    /// `Wanted` in the shader, and which kind of caster that says.
    wanted: (Buffer, u32),
    /// In a layer of movers, the number and the draw of each batch that casts.
    draws: Vec<(usize, Draw)>,
    /// The revision of the movers that those were last picked for.
    picked_at: Option<u64>,
}

impl Casting {
    /// Readies it to draw the casters that are in a region.
    pub fn aim(&mut self, gpu: &Gpu, region: &Region, casters: &Casters) {
        let (buffer, kind) = &self.wanted;
        let count = if *region == Region::ALL { 0 } else { PLANES };
        gpu.write_buffer(buffer, 0, bytemuck::cast_slice(&region.planes()[..count]));
        gpu.write_buffer(buffer, size_of::<[Vec4; PLANES]>() as u64, bytemuck::bytes_of(&[count as u32, *kind]));
        let (has_movers, revision) = &casters.moving_batches;
        if let Pass::Render { bundle, .. } = &self.cull_and_draw[1]
            && !self.draws.is_empty()
            && self.picked_at.replace(*revision) != Some(*revision)
        {
            let picked = self.draws.iter().filter(|(batch, _)| has_movers[*batch]);
            gpu.record(bundle, picked.map(|(_, draw)| draw.clone()).collect());
        }
    }
}

impl Lists {
    pub fn new(gpu: &Gpu) -> Self {
        let list = gpu.buffer("casters", MIN_BYTES, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let counts = (gpu.uniform("caster counts", &[0; 32]), [0; 5]);
        Self {
            list,
            counts,
            records: gpu.buffer("caster records", MIN_BYTES, BufferUsages::STORAGE | BufferUsages::INDIRECT),
        }
    }

    /// Has the culls keep what this view can see, and says whether that changes anything.
    pub fn count(&mut self, gpu: &Gpu, plan: &Plan, view: Option<&View>) -> bool {
        let (layers, bias) = view.map_or((0, 0), |view| (view.layers, view.lod_bias.to_bits()));
        let counts = [plan.items(), plan.runs.rows().len() as u32, plan.batches.len() as u32, layers, bias];
        let is_new = std::mem::replace(&mut self.counts.1, counts) != counts;
        if is_new {
            gpu.write_buffer(&self.counts.0, 0, bytemuck::bytes_of(&counts));
        }
        is_new
    }

    pub fn fit(&mut self, gpu: &Gpu, plan: &Plan) {
        fit(gpu, &mut self.list, u64::from(plan.items()) * ENTRY_BYTES);
        fit(gpu, &mut self.records, plan.batches.len() as u64 * RECORD_BYTES);
    }
}

/// A pass that draws into a layer, within a map's square if it is given one.
pub fn pass(gpu: &Gpu, layer: &Texture, map: Option<&Map>, draws: Vec<Draw>) -> Pass {
    let bundle = Bundle::new(formats(layer));
    gpu.record(&bundle, draws);
    let start = if map.is_some() { Start::Kept } else { Start::Cleared([0.0; 4]) };
    let depth = Some(Attachment { target: Target::Texture(layer.clone()), start, store: true });
    Pass::Render { name: "shadows", color: None, depth, viewport: map.map(Map::rect), bundle }
}

fn formats(layer: &Texture) -> Formats {
    Formats { depth: Some(layer.desc().format), ..Formats::default() }
}

/// The passes for each kind of caster, into `layers`. `uniform` holds `map`.
pub fn castings(
    gpu: &Gpu,
    inputs: &Inputs,
    Lists { list, records, counts }: &Lists,
    restless: &Buffer,
    (map, uniform): (&Map, &Buffer),
    layers: &[Texture],
) -> [Casting; 2] {
    let (scene, plan, formats) = (inputs.scene, &inputs.scene.plan, formats(&layers[0]));
    let transforms = Binding::Read(scene.instances.transforms.buffer().clone());
    let bindings = [
        Binding::Uniform(counts.0.clone()),
        transforms.clone(),
        Binding::Read(scene.instances.members.buffer().clone()),
        Binding::Read(plan.runs.buffer().clone()),
        Binding::Read(plan.batch_rows.buffer().clone()),
        Binding::Read(restless.clone()),
        Binding::Write(list.clone()),
        Binding::Write(records.clone()),
        Binding::Uniform(uniform.clone()),
    ];
    let ladders = plan.ladders.table().map_or(&inputs.ambient.zeros, |table| table.buffer());
    // Both faces cast, so that a wall of one quad does. The back of a solid adds nothing, unless a lamp is inside it.
    let faces = |batch: &Batch| match batch.is_closed && batch.style.state.cull == Cull::Back && map.is_parallel() {
        true => state::primitive(&batch.style),
        false => PrimitiveState::default(),
    };
    let depth_only = |batch, vertex, fragment, buffers| Raster {
        buffers,
        primitive: faces(batch),
        depth_test: CompareFunction::Greater,
        depth_write: true,
        ..Raster::new(vertex, fragment, formats)
    };
    let plain = vec![gpu.bind(ShaderStages::VERTEX, vec![Binding::Uniform(uniform.clone()), transforms])];
    let (graph, target) = (Graph::new(gpu, Compiled::default()), Target::Texture(layers[0].clone()));
    let mut shading = None;
    let casters = || plan.batches.iter().enumerate().filter(|(_, batch)| batch.style.casts());
    let draws = Vec::from_iter(casters().map(|(number, batch)| {
        let (indices, offset) = (scene.assets.geometry.indices.clone(), number as u64 * RECORD_BYTES);
        let call = Call::Indirect { indices, records: records.clone(), offset };
        let list = (list.clone(), u64::from(batch.items.start) * ENTRY_BYTES);
        if batch.style.is_partial || batch.style.stage >= Stage::Glass {
            // Any storage buffer stands in for the clusters, which a caster never reads.
            let new = || Shading::casting(gpu, inputs, restless, Some(uniform), &target, &layers[0]);
            let adjust = |raster: Raster| {
                depth_only(batch, raster.vertex, raster.fragment.filter(|_| batch.style.may_discard()), raster.buffers)
            };
            return shading.get_or_insert_with(new).draw_as(&graph, &batch.style, list, call, CASTER, adjust);
        }
        let (buffers, vertices) = mesh::streams(scene, list, 1);
        let pipeline = gpu.render_pipeline(depth_only(batch, SHADER.entry("plain_caster"), None, buffers), &plain);
        Draw { pipeline, groups: plain.clone(), vertices, call }
    }));
    let wipe = Raster { depth_write: true, ..Raster::new(SHADER.entry("fullscreen"), None, formats) };
    let wipe = Draw {
        pipeline: gpu.render_pipeline(wipe, &[]),
        groups: Vec::new(),
        vertices: Vec::new(),
        call: Call::Vertices(3),
    };
    let movers = Vec::from_iter(casters().map(|(number, _)| number).zip(draws.iter().cloned()));
    [(0, draws, Vec::new()), (1, Vec::new(), movers)].map(|(kind, always, draws)| {
        let wanted = gpu.buffer("wanted casters", size_of::<[Vec4; PLANES + 1]>() as u64, BufferUsages::UNIFORM);
        let bindings = [&bindings[..], &[Binding::Uniform(wanted.clone()), Binding::Read(ladders.clone())]].concat();
        let run = |kernel, threads: u32| gpu.dispatch(kernel, bindings.clone(), [threads.div_ceil(BLOCK), 1, 1]);
        let dispatches =
            vec![run(SHADER.entry("reset"), plan.batches.len() as u32), run(SHADER.entry("gather"), plan.items())];
        let into = |draws| pass(gpu, &layers[kind as usize], Some(map), draws);
        Casting {
            wipe: into(vec![wipe.clone()]),
            cull_and_draw: [Pass::Compute { name: "cull casters", dispatches }, into(always)],
            wanted: (wanted, kind),
            draws,
            picked_at: None,
        }
    })
}
