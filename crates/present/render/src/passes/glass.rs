//! Draws what transmits light, over a copy of all that is opaque.
//!
//! Invariant: glass shows opaque surfaces, the sky, and the back faces of double-sided glass, but no other glass.

use oriel_gpu::{Face, PrimitiveState, Raster, Target};

use super::mesh::Shading;
use crate::{canvas::Canvas, graph::Graph, scene::style::Stage};

/// Enough for the roughest glass in the largest picture.
const LEVELS: u32 = 12;

/// It leaves the copy in `canvas`, for glass that is blended.
pub fn glass(graph: &mut Graph, canvas: &mut Canvas) {
    let scene = canvas.inputs.scene;
    if !scene.plan.batches.iter().any(|batch| batch.style.transmits()) {
        return;
    }
    let color = Target::Texture(canvas.color.clone());
    for hidden in [Face::Front, Face::Back] {
        let batches = canvas.visible.batches(scene).filter(|(batch, ..)| {
            batch.style.stage == Stage::Glass && super::state::primitive(&batch.style).cull_mode != Some(other(hidden))
        });
        let batches = Vec::from_iter(batches);
        if batches.is_empty() && hidden == Face::Front {
            continue;
        }
        canvas.inputs.lit.behind = Some(canvas.copy(graph, LEVELS));
        let mut shading = Shading::new(graph, &canvas.inputs, canvas.clusters.clone(), &color, &canvas.attached);
        let one_side = |raster: Raster| Raster {
            primitive: PrimitiveState { cull_mode: Some(hidden), ..raster.primitive },
            ..raster
        };
        let draws = batches
            .into_iter()
            .map(|(batch, list, call)| shading.draw_as(graph, &batch.style, list, call, 0, one_side));
        let draws = draws.collect();
        graph.render("glass", Some(&color), Some(&canvas.attached), draws);
    }
}

fn other(face: Face) -> Face {
    if face == Face::Front { Face::Back } else { Face::Front }
}
