//! Fast approximate anti-aliasing, after Lottes: finds steps in the finished picture, and blends across each by how
//! far along it a pixel is.
//!
//! Invariant: a pixel with little contrast around it is left exactly as it was.

use oriel_gpu::Shader;

use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("fxaa": "fxaa.wgsl");

pub fn fxaa(graph: &mut Graph, canvas: &mut Canvas, _: &Given) -> Result<(), Skipped> {
    canvas.filter(graph, "fxaa", SHADER.entry("fxaa"), Vec::new());
    Ok(())
}
