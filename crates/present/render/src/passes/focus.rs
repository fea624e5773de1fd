//! Depth of field: blurs each point over the disc that a thin lens would spread it on.
//!
//! Invariant: what is blurred spills over what is behind it, and never over something sharp in front.

use oriel_frame::channels::Lens;
use oriel_gpu::{Binding, Shader};

use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("focus": "../shaders/screen.wgsl", "focus.wgsl");
const NO_LENS: Skipped = Skipped {
    reason: "an orthographic camera has no focal length",
    hint: "set `Camera.projection` to \"perspective\"",
};

pub fn focus(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    if let Lens::Orthographic(_) = canvas.view.lens {
        return Err(NO_LENS);
    }
    let [depth, levels] = [canvas.depth(graph), canvas.copy(graph, 4)].map(Binding::Texture);
    canvas.filter(graph, "focus", SHADER.entry("focus"), vec![Binding::Uniform(given.uniform.clone()), depth, levels]);
    Ok(())
}
