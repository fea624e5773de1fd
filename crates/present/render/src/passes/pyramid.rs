//! Reduces depth to a pyramid, each texel the farthest of the four below it.
//!
//! Invariant: its sides are powers of two, so texel `i` of level `n` covers exactly the pixels whose index, shifted
//! right by `n + 1`, is `i`. Texels that cover no pixel are never written or read.

use oriel_gpu::{Binding, Shader, Texture, TextureDesc, TextureFormat, TextureUsages, TextureViewDimension};

use crate::graph::Graph;

const SHADER: Shader = shader!("pyramid": "pyramid.wgsl");

pub fn pyramid(graph: &mut Graph, depth: &Texture) -> Texture {
    let (gpu, mut filled) = (graph.gpu, depth.desc().size);
    let size = filled.map(|side| side.div_ceil(2).next_power_of_two());
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    // The top level is eight texels wide, as many as culling tests at once.
    let levels = size[0].max(size[1]).ilog2().max(3) - 2;
    let pyramid =
        graph.texture(TextureDesc { levels, ..TextureDesc::new("pyramid", size, TextureFormat::R32Float, usage) });

    let mut source = gpu.level(depth, 0, TextureViewDimension::D2);
    let reduce = |level| {
        let last = gpu.uniform("pyramid level", bytemuck::bytes_of(&[filled[0] - 1, filled[1] - 1, 0, 0]));
        let target = gpu.level(&pyramid, level, TextureViewDimension::D2);
        let source = std::mem::replace(&mut source, target.clone());
        filled = filled.map(|side| side.div_ceil(2));
        let bindings = vec![Binding::Uniform(last), Binding::Texture(source), Binding::Store(target)];
        gpu.dispatch(SHADER.entry("reduce"), bindings, [filled[0].div_ceil(8), filled[1].div_ceil(8), 1])
    };
    graph.compute("pyramid", (0..levels).map(reduce).collect());
    pyramid
}
