//! Shades what survived culling: opaque batches, then those that discard or move, then the sky.
//!
//! Invariant: there is one indirect draw for each batch, however many instances and materials it holds. Every pixel
//! is written: by the surface whose depth it has, or else by the sky.

use super::{deferred, fog, mesh::Shading, sky::sky};
use crate::{canvas::Canvas, graph::Graph};

pub fn opaque(graph: &mut Graph, shading: &mut Shading, canvas: &Canvas) {
    let mut draws = deferred::opaque_draws(graph, canvas, shading, 0);
    draws.extend(sky(graph, shading));
    if fog::HAS_BACKDROP {
        draws.extend(fog::backdrop(graph, shading));
    }
    graph.cover("opaque", shading.color, Some(shading.depth), draws);
}
