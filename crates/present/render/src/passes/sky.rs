//! The last draw of the opaque pass, which fills every pixel that no solid surface covers.

use oriel_gpu::{Binding, CompareFunction, Draw, Raster, Shader};

use super::{fullscreen, mesh::Shading};
use crate::graph::Graph;

const SHADER: Shader =
    shader!("sky": "../shaders/view.wgsl", "../shaders/fullscreen.wgsl", "../shaders/surroundings.wgsl", "sky.wgsl");

/// Draws the environment unblurred if it is the background, or else no light and no coverage.
pub fn sky(graph: &Graph, &Shading { inputs, color, depth, .. }: &Shading) -> Vec<Draw> {
    let (variant, bindings) = inputs.ambient.surroundings(Binding::Uniform(inputs.view.clone()));
    let (fragment, variant) = if inputs.ambient.is_sky(inputs.scene) { ("sky", variant) } else { ("nothing", 0) };
    let [vertex, fragment] = ["fullscreen", fragment].map(|name| SHADER.entry(name).variant(variant));
    let raster = Raster::new(vertex, Some(fragment), graph.formats(Some(color), Some(depth)));
    fullscreen(graph.gpu, Raster { depth_test: CompareFunction::GreaterEqual, ..raster }, bindings)
}
