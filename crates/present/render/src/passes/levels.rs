//! Chooses each instance's level of detail for a view.
//!
//! Invariant: it runs once, before any cull, so that every pass of the view draws the same triangles.

use oriel_core::math::Vec3;
use oriel_gpu::{Binding, Buffer, BufferUsages, LIMITS, Shader};

use super::Inputs;
use crate::graph::Graph;

const SHADER: Shader = shader!("levels": "../shaders/view.wgsl", "ladder.wgsl", "levels.wgsl");

/// The level of each slot, or none if no mesh has levels. `last` is what this returned before.
pub fn choose(graph: &mut Graph, Inputs { scene, view, .. }: &Inputs, last: Option<Buffer>) -> Option<Buffer> {
    let (gpu, ladders, transforms) = (graph.gpu, scene.plan.ladders.table()?, scene.instances.transforms.buffer());
    let bytes = transforms.size() / size_of::<[Vec3; 4]>() as u64 * 4;
    let levels = match last {
        Some(last) if last.size() == bytes => last,
        Some(last) => gpu.resize_buffer(&last, bytes),
        None => gpu.buffer("levels", bytes, BufferUsages::STORAGE),
    };
    let bindings = vec![
        Binding::Uniform((*view).clone()),
        Binding::Read(transforms.clone()),
        Binding::Read(scene.instances.members.buffer().clone()),
        Binding::Read(ladders.buffer().clone()),
        Binding::Write(levels.clone()),
    ];
    let workgroups = scene.plan.ladders.threads().div_ceil(256).min(LIMITS.max_compute_workgroups_per_dimension);
    graph.compute("levels", vec![gpu.dispatch(SHADER.entry("choose"), bindings, [workgroups, 1, 1])]);
    Some(levels)
}
