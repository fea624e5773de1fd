//! What the passes that draw meshes share: their shader, their bindings, and the draw of a batch.
//!
//! Invariant: a draw binds three textures for lighting and five arrays for its material, of eight and eight.

use std::collections::BTreeMap;

use oriel_assets::{AlphaMode, Sampler, Wrap};
use oriel_gpu::{
    AddressMode, BindGroup, Binding, BlendState, Buffer, Call, CompareFunction, Draw, Gpu, Raster, SamplerDesc, Shader,
    ShaderStages, Target, Texture, VertexLayout,
};

use super::Inputs;
use crate::{
    assets::geometry::LAYOUTS,
    graph::Graph,
    scene::{
        Scene,
        style::{MAPS, Style},
    },
};

pub const SHADER: Shader = shader!("mesh": "../shaders/view.wgsl", "../shaders/lighting.wgsl", "mesh.wgsl");

/// Makes the draws that shade one view's batches.
pub struct Shading<'a> {
    pub inputs: &'a Inputs<'a>,
    pub color: &'a Target,
    pub depth: &'a Texture,
    lighting: BindGroup,
    maps: BTreeMap<[Option<(usize, Sampler)>; MAPS], BindGroup>,
    samplers: BTreeMap<Sampler, oriel_gpu::Sampler>,
}

/// The layouts and buffers for a list of instances and the first `count` streams of geometry.
pub fn streams(scene: &Scene, list: (Buffer, u64), count: usize) -> (&'static [VertexLayout], Vec<(Buffer, u64)>) {
    let streams = scene.assets.geometry.streams[..count].iter().map(|stream| (stream.clone(), 0));
    (&LAYOUTS[..=count], [list].into_iter().chain(streams).collect())
}

impl<'a> Shading<'a> {
    pub fn new(graph: &Graph, inputs: &'a Inputs<'a>, clusters: Buffer, color: &'a Target, depth: &'a Texture) -> Self {
        let Inputs { scene, ambient, .. } = inputs;
        let mut bindings = vec![
            Binding::Uniform(inputs.view.clone()),
            Binding::Read(scene.instances.transforms.buffer().clone()),
            Binding::Read(scene.plan.materials.buffer().clone()),
            Binding::Read(scene.point_lights.buffer().clone()),
            Binding::Read(clusters),
        ];
        bindings.extend(ambient.lighting());
        let lighting = graph.gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings);
        Self { inputs, color, depth, lighting, maps: BTreeMap::new(), samplers: BTreeMap::new() }
    }

    pub fn draw(&mut self, graph: &Graph, style: &Style, list: (Buffer, u64), call: Call) -> Draw {
        let mut groups = vec![self.lighting.clone()];
        let (vertex, fragment, count) = if style.is_detailed() {
            groups.push(self.maps(graph.gpu, style));
            ("vertex_detailed", "fragment_detailed", 3)
        } else {
            ("vertex_plain", "fragment_plain", 2)
        };
        let [vertex, fragment] = [vertex, fragment].map(|name| SHADER.entry(name).variant(style.variant()));
        let (buffers, vertices) = streams(self.inputs.scene, list, count);
        let blends = style.alpha == AlphaMode::Blend;
        let raster = Raster {
            buffers,
            primitive: style.primitive(),
            blend: blends.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth_test: CompareFunction::GreaterEqual,
            depth_write: !blends,
            ..Raster::new(vertex, Some(fragment), graph.formats(Some(self.color), Some(self.depth)))
        };
        Draw { pipeline: graph.gpu.render_pipeline(raster, &groups), groups, vertices, call }
    }

    fn maps(&mut self, gpu: &Gpu, style: &Style) -> BindGroup {
        let Inputs { scene, ambient, .. } = self.inputs;
        let bind = || {
            let pairs = style.maps.iter().flat_map(|map| {
                let array = map.map_or(&ambient.blank_array, |(pool, _)| scene.assets.textures.array(pool));
                let wanted = map.map(|(_, sampler)| sampler).unwrap_or_default();
                let sampler = self.samplers.entry(wanted).or_insert_with(|| sampler(gpu, wanted));
                [Binding::Texture(array.clone()), Binding::Sampler(sampler.clone())]
            });
            gpu.bind(ShaderStages::FRAGMENT, pairs.collect())
        };
        self.maps.entry(style.maps).or_insert_with(bind).clone()
    }
}

fn sampler(gpu: &Gpu, sampler: Sampler) -> oriel_gpu::Sampler {
    let wrap = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    // Software rasterisers are slow at anisotropic filtering, and each does it in its own way.
    gpu.sampler(SamplerDesc { wrap, nearest: sampler.nearest, anisotropic: !gpu.adapter().software })
}
