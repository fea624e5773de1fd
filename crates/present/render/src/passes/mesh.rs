//! What the passes that draw meshes share: their shader, their bindings, and the draw of a batch.
//!
//! Invariant: a draw binds eight textures for lighting at most, and at most eight for its material.

use oriel_assets::Sampler;
use oriel_core::SortedMap;
use oriel_gpu::{
    BindGroup, Binding, Buffer, Call, Draw, Entry, Formats, Gpu, Raster, Shader, ShaderStages, Target, Texture,
    TextureFormat, VertexLayout,
};

use super::{Inputs, cull::Survivors, direct, indirect, radiance_desc, state};
use crate::{
    assets::geometry::LAYOUTS,
    graph::Graph,
    scene::{
        Scene,
        style::{Maps, Stage, Style},
    },
};

/// The standard material's.
pub const SHADER: Shader = lit_shader!("mesh": "mesh.wgsl", "layered.wgsl");
/// The entry points of a game's shader.
const GAME_ENTRIES: [&str; 2] = ["pass_vertex", "pass_fragment"];

/// Makes the draws that shade one view's batches.
pub struct Shading<'a> {
    pub inputs: &'a Inputs<'a>,
    pub color: &'a Target,
    pub depth: &'a Texture,
    /// Groups 0 and 1 of whatever is lit.
    pub groups: Vec<BindGroup>,
    /// `LIGHTING` in `surface.wgsl`.
    lighting: u32,
    maps: SortedMap<Maps, BindGroup>,
    samplers: SortedMap<Sampler, oriel_gpu::Sampler>,
}

/// A pipeline that has a device compile all of a game's shader.
pub fn trial(shader: Shader) -> Raster {
    let [vertex, fragment] = GAME_ENTRIES.map(|name| shader.entry(name).variant(0));
    let (color, depth) = (Some(radiance_desc([1; 2]).format), Some(TextureFormat::Depth32Float));
    let formats = Formats { color, depth, multisampled: false };
    Raster { buffers: LAYOUTS, ..Raster::new(vertex, Some(fragment), formats) }
}

/// The layouts and buffers for a list of instances and the first `count` streams of geometry.
pub fn streams(scene: &Scene, list: (Buffer, u64), count: usize) -> (&'static [VertexLayout], Vec<(Buffer, u64)>) {
    let streams = scene.assets.geometry.streams[..count].iter().map(|stream| (stream.clone(), 0));
    (&LAYOUTS[..=count], [list].into_iter().chain(streams).collect())
}

impl<'a> Shading<'a> {
    pub fn new(graph: &Graph, inputs: &'a Inputs<'a>, clusters: Buffer, color: &'a Target, depth: &'a Texture) -> Self {
        Self::casting(graph.gpu, inputs, &clusters, None, color, depth)
    }

    /// With `caster`, its draws are into the shadow map that this uniform holds.
    pub fn casting(
        gpu: &Gpu,
        inputs: &'a Inputs<'a>,
        clusters: &Buffer,
        caster: Option<&Buffer>,
        color: &'a Target,
        depth: &'a Texture,
    ) -> Self {
        let [(direct, low), (indirect, high)] =
            [direct::bindings(inputs, clusters, caster), indirect::bindings(inputs)];
        let groups = vec![gpu.bind(ShaderStages::VERTEX_FRAGMENT, direct), gpu.bind(ShaderStages::FRAGMENT, indirect)];
        let lighting = if caster.is_some() { 0 } else { low | high };
        Self { inputs, color, depth, groups, lighting, maps: SortedMap::new(), samplers: SortedMap::new() }
    }

    /// An entry point of a lit shader, with no code for lighting that this view lacks.
    pub fn lit(&self, entry: Entry) -> Entry {
        entry.with("LIGHTING", self.lighting)
    }

    /// The draws of one stage's batches, from what survived culling.
    pub fn survivors(&mut self, graph: &Graph, visible: &Survivors, stage: Stage) -> Vec<Draw> {
        let batches = visible.batches(self.inputs.scene).filter(|(batch, ..)| batch.style.stage == stage);
        batches.map(|(batch, list, call)| self.draw(graph, &batch.style, list, call)).collect()
    }

    pub fn draw(&mut self, graph: &Graph, style: &Style, list: (Buffer, u64), call: Call) -> Draw {
        self.draw_as(graph, style, list, call, 0, |raster| raster)
    }

    /// Like [`Self::draw`], with more bits in its variant and a last word on its pipeline.
    pub fn draw_as(
        &mut self,
        graph: &Graph,
        style: &Style,
        list: (Buffer, u64),
        call: Call,
        bits: u32,
        adjust: impl FnOnce(Raster) -> Raster,
    ) -> Draw {
        let layers = style.layer_constants();
        let (shader, entries, count) = match style.shader {
            Some(shader) => (shader, GAME_ENTRIES, 3),
            None if layers.is_some() => (SHADER, ["vertex_detailed", "fragment_layered"], 3),
            None if style.is_detailed() => (SHADER, ["vertex_detailed", "fragment_detailed"], 3),
            None => (SHADER, ["vertex_plain", "fragment_plain"], 2),
        };
        let mut groups = self.groups.clone();
        groups.extend((style.is_detailed() && style.maps[0].is_some()).then(|| self.maps(graph.gpu, &style.maps)));
        let [vertex, fragment] = entries.map(|name| shader.entry(name).variant(style.variant() | bits));
        let fragment =
            layers.into_iter().flatten().fold(self.lit(fragment), |entry, (name, value)| entry.with(name, value));
        let (buffers, vertices) = streams(self.inputs.scene, list, count);
        let raster = Raster::new(vertex, Some(fragment), graph.formats(Some(self.color), Some(self.depth)));
        let pipeline = graph.gpu.render_pipeline(adjust(state::styled(Raster { buffers, ..raster }, style)), &groups);
        Draw { pipeline, groups, vertices, call }
    }

    fn maps(&mut self, gpu: &Gpu, maps: &Maps) -> BindGroup {
        let Inputs { scene, ambient, .. } = self.inputs;
        let bind = || {
            let pairs = maps.iter().flatten().flat_map(|map| {
                let blank = ambient.blank_of(map.dimension);
                let texture = map.pool.map_or(blank, |pool| scene.assets.textures.array(pool as usize));
                let sampler = self.samplers.entry(map.sampler).or_insert_with(|| state::sampler(gpu, map.sampler));
                [Binding::Texture(texture.clone()), Binding::Sampler(sampler.clone())]
            });
            gpu.bind(ShaderStages::VERTEX_FRAGMENT, pairs.collect())
        };
        self.maps.entry(*maps).or_insert_with(bind).clone()
    }
}
