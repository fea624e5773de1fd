//! Draws the depth, normals and roughness of opaque surfaces before they are shaded.
//!
//! Invariant: it runs each material's own program, so it sees what that moves, bends and cuts out.

use oriel_gpu::{Target, Texture, TextureDesc};

use super::{deferred, mesh::Shading, radiance_desc};
use crate::{canvas::Canvas, graph::Graph};

/// `PREPASS` in `material.wgsl`, at the bit `SURVEY`.
const PREPASS: u32 = 5 << 24;

pub fn prepass(graph: &mut Graph, canvas: &Canvas) -> Texture {
    let Canvas { inputs, single, .. } = canvas;
    let normals = graph.texture(TextureDesc { name: "normals", ..radiance_desc(inputs.size) });
    // With nothing that an effect has left, which may itself come from these normals.
    let (inputs, color) = (super::Inputs { lit: Default::default(), ..*inputs }, Target::Texture(normals.clone()));
    let mut shading = Shading::new(graph, &inputs, canvas.clusters.clone(), &color, single);
    let draws = deferred::opaque_draws(graph, canvas, &mut shading, PREPASS);
    graph.render("prepass", Some(&color), Some(single), draws);
    normals
}
