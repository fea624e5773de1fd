//! Temporal anti-aliasing: each frame is moved by part of a pixel, and blended with those before it.
//!
//! Invariant: while an exact frame settles nothing moves, so the result is the plain mean of its rounds. In play,
//! history is held within the colours that this frame has nearby, so it leaves no trail.

use oriel_gpu::{Binding, Shader, TextureDesc};

use super::radiance_desc;
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("taa": "../shaders/screen.wgsl", "taa.wgsl");

/// The variant holds the frames to settle in and, above its low 16 bits, the jitter's spread in 64ths of a pixel.
pub fn taa(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    canvas.settle(given.variant & 0xffff);
    canvas.history.spread = (given.variant >> 16) as f32 / 64.0;
    let past = canvas.kept(graph, TextureDesc { name: "taa", ..radiance_desc(canvas.inputs.size) });
    let textures = [past.clone(), canvas.depth(graph), canvas.motion(graph)];
    canvas.filter(graph, "taa", SHADER.entry("taa"), textures.map(Binding::Texture).into());
    graph.copy(&canvas.color, &past, 0);
    Ok(())
}
