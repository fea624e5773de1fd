//! Shades what survived culling: opaque batches, then masked ones.
//!
//! Invariant: there is one indirect draw for each batch, however many instances and materials it holds.

use super::{cull::Survivors, mesh::Shading};
use crate::graph::Graph;

pub fn opaque(graph: &mut Graph, shading: &mut Shading, visible: &Survivors) {
    let batches = visible.batches(shading.inputs.scene);
    let draws = batches.map(|(batch, list, call)| shading.draw(graph, &batch.style, list, call)).collect();
    graph.render("opaque", Some(shading.color), Some(shading.depth), draws);
}
