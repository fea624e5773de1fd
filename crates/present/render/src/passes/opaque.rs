//! Shades what survived culling: opaque batches, then those that discard or move, then the sky.
//!
//! Invariant: there is one indirect draw for each batch, however many instances and materials it holds. Every pixel
//! is written: by the surface whose depth it has, or else by the sky.

use super::{cull::Survivors, mesh::Shading, sky::sky};
use crate::{graph::Graph, scene::style::Stage};

pub fn opaque(graph: &mut Graph, shading: &mut Shading, visible: &Survivors) {
    let mut draws = shading.survivors(graph, visible, Stage::Opaque);
    draws.extend(sky(graph, shading));
    graph.cover("opaque", shading.color, Some(shading.depth), draws);
}
