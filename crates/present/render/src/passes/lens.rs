//! Two flaws of a lens: dark corners, and bent lines.
//!
//! Invariant: the distortion is `View::undistorted`, which is what picking and labels go by.

use oriel_gpu::{Binding, Shader};

use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("lens": "lens.wgsl");

pub fn vignette(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    canvas.filter(graph, "vignette", SHADER.entry("vignette"), vec![Binding::Uniform(given.uniform.clone())]);
    Ok(())
}

pub fn distortion(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    canvas.filter(graph, "distortion", SHADER.entry("distortion"), vec![Binding::Uniform(given.uniform.clone())]);
    Ok(())
}
