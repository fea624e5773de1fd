//! Spreads a share of the light over its surroundings, as a lens does.
//!
//! Invariant: what is spread is taken from where it was, so the picture holds as much light as before. Its reach is a
//! share of the picture, whatever the size in pixels.

use oriel_gpu::{Binding, BlendState, Shader, Target, TextureDesc};

use super::{paint, radiance_desc};
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("bloom": "bloom.wgsl");

pub fn bloom(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    let (size, setting) = (canvas.inputs.size, Binding::Uniform(given.uniform.clone()));
    // Down to a level whose shorter side is 4 to 7 texels.
    let halvings = size[0].min(size[1]).ilog2().max(3) - 2;
    let mut levels = vec![canvas.color.clone()];
    for level in 1..=halvings {
        let smaller =
            graph.texture(TextureDesc { name: "bloom", ..radiance_desc(size.map(|side| side.div_ceil(1 << level))) });
        let bindings = canvas.bindings(graph, &levels[level as usize - 1], vec![setting.clone()]);
        let fragment = SHADER.entry(if level == 1 { "gather" } else { "shrink" });
        paint(graph, "bloom down", fragment, bindings, &Target::Texture(smaller.clone()), None);
        levels.push(smaller);
    }
    for pair in levels[1..].windows(2).rev() {
        let (bindings, to) =
            (canvas.bindings(graph, &pair[1], vec![setting.clone()]), Target::Texture(pair[0].clone()));
        paint(graph, "bloom up", SHADER.entry("grow"), bindings, &to, Some(BlendState::ALPHA_BLENDING));
    }
    canvas.filter(graph, "bloom", SHADER.entry("bloom"), vec![setting, Binding::Texture(levels[1].clone())]);
    Ok(())
}
