//! Draws the environment, unblurred, where no solid surface is.

use oriel_gpu::{Binding, CompareFunction, Raster, Shader, Target, Texture};

use super::{Inputs, fullscreen};
use crate::graph::Graph;

const SHADER: Shader =
    shader!("sky": "../shaders/view.wgsl", "../shaders/fullscreen.wgsl", "../shaders/surroundings.wgsl", "sky.wgsl");

pub fn sky(graph: &mut Graph, inputs: &Inputs, color: &Target, depth: &Texture) {
    let (variant, bindings) = inputs.ambient.surroundings(Binding::Uniform(inputs.view.clone()));
    let [vertex, fragment] = ["fullscreen", "sky"].map(|name| SHADER.entry(name).variant(variant));
    let raster = Raster::new(vertex, Some(fragment), graph.formats(Some(color), Some(depth)));
    let draws = fullscreen(graph.gpu, Raster { depth_test: CompareFunction::GreaterEqual, ..raster }, bindings);
    graph.render("sky", Some(color), Some(depth), draws);
}
