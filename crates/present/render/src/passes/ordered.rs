//! Draws the unblended passes whose order matters: those with a stencil, an `order`, or depth state of their own.
//!
//! Invariant: the opaque pass has finished the depth, so what these see of it does not depend on the choice of
//! occluders. They are culled only by the frustum.

use super::{cull::Survivors, mesh::Shading};
use crate::{graph::Graph, scene::style::Stage};

pub fn ordered(graph: &mut Graph, shading: &mut Shading, visible: &Survivors) {
    let draws = shading.survivors(graph, visible, Stage::Ordered);
    if !draws.is_empty() {
        graph.render("ordered", Some(shading.color), Some(shading.depth), draws);
    }
}
