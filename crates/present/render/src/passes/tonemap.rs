//! Radiance in, display colour out, over the view's background and over any earlier view.
//!
//! Invariant: the output is encoded for the display and then premultiplied, as a canvas expects.

use oriel_frame::channels::Tonemap;
use oriel_gpu::{Binding, BlendState, Raster, Shader, Target, Texture};

use super::{Inputs, fullscreen};
use crate::graph::Graph;

const SHADER: Shader =
    shader!("tonemap": "../shaders/view.wgsl", "../shaders/fullscreen.wgsl", "../shaders/srgb.wgsl", "tonemap.wgsl");

pub fn tonemap(graph: &mut Graph, inputs: &Inputs, curve: Tonemap, radiance: &Texture, display: &Target) {
    let [vertex, fragment] = ["fullscreen", "tonemap"].map(|name| SHADER.entry(name).variant(curve as u32));
    let blend = graph.is_drawn(display).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let raster = Raster { blend, ..Raster::new(vertex, Some(fragment), graph.formats(Some(display), None)) };
    let bindings = vec![Binding::Uniform(inputs.view.clone()), Binding::Texture(radiance.clone())];
    graph.cover("tonemap", display, None, fullscreen(graph.gpu, raster, bindings));
}
