//! Copies how far ahead each opaque surface is, for contact shadows. Shading cannot read the depth that it is tested by.

use oriel_gpu::{Binding, Shader, Target, TextureDesc, TextureFormat};

use super::{TARGET, paint};
use crate::{canvas::Canvas, graph::Graph};

const SHADER: Shader = shader!("contact": "../shaders/view.wgsl", "../shaders/screen.wgsl", "contact.wgsl");

pub fn distances(graph: &mut Graph, canvas: &mut Canvas) {
    let bindings = vec![Binding::Uniform(canvas.inputs.view.clone()), Binding::Texture(canvas.depth(graph))];
    let copy = graph.texture(TextureDesc::new("distances", canvas.inputs.size, TextureFormat::Rgba8Unorm, TARGET));
    paint(graph, "contact", SHADER.entry("copy_distance"), bindings, &Target::Texture(copy.clone()), None);
    canvas.inputs.lit.distances = Some(copy);
}
