//! Draws the depth of likely occluders, for occlusion culling and so that hidden fragments are not shaded.
//!
//! Invariant: whatever is drawn here is drawn again by the opaque pass at exactly the same depth, so the choice of
//! occluders cannot change the picture.

use oriel_gpu::{Binding, CompareFunction, Draw, Raster, ShaderStages, Texture};

use super::{Inputs, cull::Survivors, mesh, state};
use crate::graph::Graph;

pub fn occluders(graph: &mut Graph, inputs: &Inputs, likely: &Survivors, depth: &Texture) {
    let transforms = inputs.scene.instances.transforms.buffer().clone();
    let groups = vec![
        graph.gpu.bind(ShaderStages::VERTEX, vec![Binding::Uniform(inputs.view.clone()), Binding::Read(transforms)]),
    ];
    let raster = Raster::new(mesh::SHADER.entry("vertex_depth"), None, graph.formats(None, Some(depth)));
    let draws = likely.batches(inputs.scene).filter(|(batch, ..)| batch.style.occludes()).map(|(batch, list, call)| {
        let (buffers, vertices) = mesh::streams(inputs.scene, list, 1);
        let (primitive, depth_test) = (state::primitive(&batch.style), CompareFunction::Greater);
        let pipeline =
            graph.gpu.render_pipeline(Raster { buffers, primitive, depth_test, depth_write: true, ..raster }, &groups);
        Draw { pipeline, groups: groups.clone(), vertices, call }
    });
    graph.render("occluders", None, Some(depth), draws.collect());
}
