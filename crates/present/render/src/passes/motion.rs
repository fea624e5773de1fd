//! Draws how far surfaces have moved across the picture by themselves, apart from the camera's motion.
//!
//! Invariant: it runs only in a frame in which an instance or a pose has moved, and in the next, which wipes it. It draws
//! where depth is equal, so it needs no material to know what is cut out.

use oriel_gpu::{
    Binding, CompareFunction, Draw, Raster, Shader, ShaderStages, Target, Texture, TextureDesc, TextureFormat,
};

use super::{TARGET, mesh, state};
use crate::{canvas::Canvas, graph::Graph};

const SHADER: Shader =
    shader!("motion": "../shaders/view.wgsl", "../shaders/screen.wgsl", "../shaders/pose.wgsl", "motion.wgsl");

pub fn motion(graph: &mut Graph, canvas: &mut Canvas) -> Texture {
    canvas.depth(graph);
    let (gpu, scene, view) = (graph.gpu, canvas.inputs.scene, Binding::Uniform(canvas.inputs.view.clone()));
    let now = scene.instances.transforms.buffer();
    let last = canvas.kept_buffer(graph, "last transforms", now.size());
    let motion = canvas.kept(graph, TextureDesc::new("motion", canvas.inputs.size, TextureFormat::Rg16Float, TARGET));
    let (color, now) = (Target::Texture(motion.clone()), Binding::Read(now.clone()));

    let [then, poses] = [&last, scene.values.rows.buffer()].map(|buffer| Binding::Read(buffer.clone()));
    let groups = vec![gpu.bind(ShaderStages::VERTEX_FRAGMENT, vec![view.clone(), now.clone(), then, poses])];
    let formats = graph.formats(Some(&color), Some(&canvas.single));
    let raster = Raster::new(SHADER.entry("place"), Some(SHADER.entry("moved")), formats);
    let draws = canvas.visible.batches(scene).map(|(batch, list, call)| {
        let (buffers, vertices) = mesh::streams(scene, list, 1);
        let raster =
            Raster { buffers, primitive: state::primitive(&batch.style), depth_test: CompareFunction::Equal, ..raster };
        Draw { pipeline: gpu.render_pipeline(raster, &groups), groups: groups.clone(), vertices, call }
    });
    let workgroups = [(last.size() / 48).div_ceil(256) as u32, 1, 1];
    let bindings = vec![view, now.clone(), now, Binding::Write(last)];
    graph.gated(&canvas.history.stirred, |graph| {
        graph.discard(&motion);
        graph.render("motion", Some(&color), Some(&canvas.single), draws.collect());
        graph.compute("remember", vec![gpu.dispatch(SHADER.entry("remember"), bindings, workgroups)]);
    });
    motion
}
