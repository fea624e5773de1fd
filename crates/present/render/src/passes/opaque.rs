//! Shades what survived culling: opaque batches, then masked ones, then the sky.
//!
//! Invariant: there is one indirect draw for each batch, however many instances and materials it holds. Every pixel
//! is written: by the surface whose depth it has, or else by the sky.

use super::{cull::Survivors, mesh::Shading, sky::sky};
use crate::graph::Graph;

pub fn opaque(graph: &mut Graph, shading: &mut Shading, visible: &Survivors) {
    let batches = visible.batches(shading.inputs.scene);
    let mut draws: Vec<_> = batches.map(|(batch, list, call)| shading.draw(graph, &batch.style, list, call)).collect();
    draws.extend(sky(graph, shading));
    graph.cover("opaque", shading.color, Some(shading.depth), draws);
}
