//! Deferred shading: surfaces of the standard material with no layer are stored, and then each pixel is lit once.
//!
//! Invariant: it runs the same WGSL as forward shading, on either side of the G-buffer. What it does not store is
//! drawn forward afterwards, against the same depth.

use oriel_assets::Topology;
use oriel_core::lean::may_meet;
use oriel_gpu::{
    Binding, Call, Draw, Raster, Shader, ShaderStages, Target, Texture, TextureDesc, TextureFormat,
    TextureViewDimension,
};

use super::{TARGET, mesh::Shading};
use crate::{
    canvas::Canvas,
    graph::Graph,
    scene::style::{Stage, Style},
};

/// Whether this build may meet a view that asks for it.
pub const MAY_MEET: bool = may_meet(&["pipeline"]);
const SHADER: Shader = lit_shader!("deferred": "../shaders/fullscreen.wgsl", "mesh.wgsl", "gbuffer.wgsl");

/// Whether a deferred view stores what is drawn in this style.
fn stores(style: &Style) -> bool {
    let is_base = style.shader.is_none() && style.layer_constants().is_none();
    is_base && style.stage == Stage::Opaque && style.topology == Topology::Triangles
}

/// The draws of a view's opaque surfaces, with these bits in their variant. If it has a G-buffer, what that holds is
/// shaded now, and the draws are of the rest.
pub fn opaque_draws(graph: &mut Graph, canvas: &Canvas, shading: &mut Shading, bits: u32) -> Vec<Draw> {
    let gbuffer = canvas.gbuffer.as_ref().filter(|_| MAY_MEET);
    gbuffer.into_iter().for_each(|gbuffer| shade(graph, shading, gbuffer, bits));
    let is_left = |style: &Style| style.stage == Stage::Opaque && !(gbuffer.is_some() && stores(style));
    let batches = canvas.visible.batches(canvas.inputs.scene).filter(|(batch, ..)| is_left(&batch.style));
    batches.map(|(batch, list, call)| shading.draw_as(graph, &batch.style, list, call, bits, |it| it)).collect()
}

/// Draws the G-buffer, and its depth.
pub fn store(graph: &mut Graph, canvas: &Canvas) -> Texture {
    let Canvas { inputs, single, .. } = canvas;
    let gbuffer = graph.texture(TextureDesc::new("G-buffer", inputs.size, TextureFormat::Rgba32Uint, TARGET));
    let color = Target::Texture(gbuffer.clone());
    let mut shading = Shading::new(graph, inputs, canvas.clusters.clone(), &color, single);
    let batches = canvas.visible.batches(inputs.scene).filter(|(batch, ..)| stores(&batch.style));
    let draws = batches.map(|(batch, list, call)| {
        let name = if batch.style.is_detailed() { "store_detailed" } else { "store_plain" };
        let fragment = Some(SHADER.entry(name).variant(batch.style.variant()));
        shading.draw_as(graph, &batch.style, list, call, 0, |raster| Raster { fragment, ..raster })
    });
    let draws = draws.collect();
    graph.render("G-buffer", Some(&color), Some(single), draws);
    graph.tell(canvas.view.id, "deferred", Ok(()));
    gbuffer
}

/// Covers the colour of `shading` with the stored points, as a fragment with these bits in its variant would.
fn shade(graph: &mut Graph, shading: &Shading, gbuffer: &Texture, bits: u32) {
    let (gpu, mut groups) = (graph.gpu, shading.groups.clone());
    let depth = gpu.level(shading.depth, 0, TextureViewDimension::D2);
    groups.push(gpu.bind(ShaderStages::FRAGMENT, vec![Binding::Texture(gbuffer.clone()), Binding::Texture(depth)]));
    let [vertex, fragment] = ["fullscreen", "shade_stored"].map(|name| shading.lit(SHADER.entry(name).variant(bits)));
    let raster = Raster::new(vertex, Some(fragment), graph.formats(Some(shading.color), None));
    let draw =
        Draw { pipeline: gpu.render_pipeline(raster, &groups), groups, vertices: Vec::new(), call: Call::Vertices(3) };
    graph.cover("deferred", shading.color, None, vec![draw]);
}
