//! Brings the four samples of each pixel down to one.
//!
//! Invariant: bright samples count for less, as they will after tone mapping, so a bright edge is as smooth as a dull
//! one. Coverage is their plain mean.

use oriel_gpu::{Binding, Shader, Target, Texture};

use super::{paint, radiance_desc};
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = shader!("msaa": "msaa.wgsl");

pub fn msaa(graph: &mut Graph, canvas: &mut Canvas, _: &Given) -> Result<(), Skipped> {
    let resolved = graph.texture(radiance_desc(canvas.inputs.size));
    resolve(graph, &std::mem::replace(&mut canvas.color, resolved.clone()), &resolved);
    Ok(())
}

pub fn resolve(graph: &mut Graph, samples: &Texture, to: &Texture) {
    let bindings = vec![Binding::Texture(samples.clone())];
    paint(graph, "resolve", SHADER.entry("resolve"), bindings, &Target::Texture(to.clone()), None);
}
