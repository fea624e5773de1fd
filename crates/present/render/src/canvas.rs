//! One view while its passes are declared, and what its effects may ask of it.
//!
//! Invariant: nothing is drawn for an effect until one asks, and then only once.

use oriel_frame::channels::View;
use oriel_gpu::{Binding, Buffer, Entry, Target, Texture, TextureDesc};

use crate::{
    graph::Graph,
    history::History,
    passes::{self, Inputs, cull::Survivors, mips, motion, prepass, radiance_desc},
};

pub struct Canvas<'a> {
    pub inputs: Inputs<'a>,
    pub view: &'a View,
    /// The base materials, under deferred shading.
    pub gbuffer: Option<Texture>,
    pub visible: Survivors,
    pub clusters: Buffer,
    /// The picture so far: exposed light before tone mapping, and encoded colour after. Both are premultiplied.
    pub color: Texture,
    /// The depth that surfaces are drawn with. It has as many samples as `color` had then.
    pub attached: Texture,
    /// The depth of one sample, which is `attached` unless that has more.
    pub single: Texture,
    /// Whether `single` holds every opaque surface.
    pub has_depth: bool,
    /// The normals, once they are drawn.
    pub prepass: Option<Texture>,
    pub motion: Option<Texture>,
    /// Where this frame's light is to be kept for the next, if an effect reads that.
    pub last_color: Option<Texture>,
    pub history: &'a mut History,
}

impl Canvas<'_> {
    /// The depth of opaque surfaces, to bind as `texture_2d<f32>`.
    pub fn depth(&mut self, graph: &mut Graph) -> Texture {
        if !self.has_depth {
            self.normals(graph);
        }
        graph.gpu.level(&self.single, 0, oriel_gpu::TextureViewDimension::D2)
    }

    /// Their shading normals in the world's axes, then their roughness. Zeros where there is none. A normal is
    /// longer than 1 by the light that its surface gives of itself.
    pub fn normals(&mut self, graph: &mut Graph) -> Texture {
        let normals = self.prepass.take().unwrap_or_else(|| prepass::prepass(graph, self));
        self.has_depth = true;
        self.prepass.insert(normals).clone()
    }

    /// The pixels to add to `last_pixel` for surfaces that moved.
    pub fn motion(&mut self, graph: &mut Graph) -> Texture {
        let motion = self.motion.take().unwrap_or_else(|| motion::motion(graph, self));
        self.motion.insert(motion).clone()
    }

    /// A texture that this view keeps from frame to frame. It means nothing while `view.history` is 0.
    pub fn kept(&mut self, graph: &mut Graph, desc: TextureDesc) -> Texture {
        self.history.texture(graph, desc)
    }

    /// Likewise, a storage buffer.
    pub fn kept_buffer(&mut self, graph: &mut Graph, name: &'static str, bytes: u64) -> Buffer {
        self.history.buffer(graph, name, bytes)
    }

    /// The last frame's light, before the camera's effects.
    pub fn last_color(&mut self, graph: &mut Graph) -> Texture {
        let kept = self.kept(graph, TextureDesc { name: "last radiance", ..radiance_desc(self.inputs.size) });
        self.last_color.insert(kept).clone()
    }

    /// The picture so far with one sample, and with up to this many levels.
    pub fn copy(&self, graph: &mut Graph, levels: u32) -> Texture {
        mips::chain(graph, &self.color, levels)
    }

    /// Says that an effect takes this many frames to settle.
    pub fn settle(&mut self, frames: u32) {
        self.history.settles = self.history.settles.max(frames);
    }

    /// Replaces the picture with what a fragment shader makes of it. `more` follow the bindings of `filter.wgsl`.
    pub fn filter(&mut self, graph: &mut Graph, name: &'static str, fragment: Entry, more: Vec<Binding>) {
        let turn = if self.color.desc().name == "filtered" { "filtered again" } else { "filtered" };
        let next = graph.texture(TextureDesc { name: turn, ..radiance_desc(self.inputs.size) });
        let source = std::mem::replace(&mut self.color, next.clone());
        let bindings = self.bindings(graph, &source, more);
        passes::paint(graph, name, fragment, bindings, &Target::Texture(next), None);
    }

    /// Those of `filter.wgsl` for a source, then `more`.
    pub fn bindings(&self, graph: &Graph, source: &Texture, more: Vec<Binding>) -> Vec<Binding> {
        let smoothly = Binding::Sampler(graph.gpu.sampler(Default::default()));
        let first = [Binding::Uniform(self.inputs.view.clone()), Binding::Texture(source.clone()), smoothly];
        first.into_iter().chain(more).collect()
    }
}
