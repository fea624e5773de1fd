//! Automatic exposure: meters the picture, and scales its light so that the typical surface is middle grey.
//!
//! Invariant: the exposure stays on the GPU and moves by the World's time. With no history it starts at its goal.

use oriel_gpu::{Binding, Shader};

use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("exposure": "exposure.wgsl");

pub fn exposure(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    let adapted = canvas.kept_buffer(graph, "exposure", 4);
    let more = vec![Binding::Read(adapted.clone())];
    let bindings =
        canvas.bindings(graph, &canvas.color, vec![Binding::Write(adapted), Binding::Uniform(given.uniform.clone())]);
    graph.compute("meter", vec![graph.gpu.dispatch(SHADER.entry("meter"), bindings, [1; 3])]);
    canvas.filter(graph, "expose", SHADER.entry("expose"), more);
    Ok(())
}
