//! Makes the smaller levels of a picture.
//!
//! Invariant: each texel is the mean of the four above it, so every level holds the same light.

use oriel_gpu::{Binding, Shader, Target, Texture, TextureDesc};

use super::{msaa, paint, radiance_desc};
use crate::graph::Graph;

const SHADER: Shader = shader!("mips": "mips.wgsl");

/// A copy of some light, with one sample and up to this many levels.
pub fn chain(graph: &mut Graph, color: &Texture, levels: u32) -> Texture {
    let size = color.desc().size;
    let levels = levels.clamp(1, size[0].max(size[1]).ilog2() + 1);
    let copy = graph.texture(TextureDesc { name: "radiance copy", levels, ..radiance_desc(size) });
    if color.desc().samples > 1 {
        msaa::resolve(graph, color, &graph.gpu.layer(&copy, 0, 0));
    } else {
        graph.copy(color, &copy, 0);
    }
    fill(graph, &copy);
    copy
}

/// Fills every level of a texture from its first.
pub fn fill(graph: &mut Graph, texture: &Texture) {
    for level in 1..texture.desc().levels {
        let [above, below] = [level - 1, level].map(|level| graph.gpu.layer(texture, level, 0));
        let bindings = vec![Binding::Texture(above), Binding::Sampler(graph.gpu.sampler(Default::default()))];
        graph.discard(texture);
        paint(graph, "mips", SHADER.entry("halve"), bindings, &Target::Texture(below), None);
    }
}
