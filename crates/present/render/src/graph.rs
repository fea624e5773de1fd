//! The render graph.
//!
//! A pass declares what it touches by binding it. From that the graph picks load and store operations, and drops
//! passes whose results nothing uses. It also lends scratch textures and buffers, which views share.
//!
//! Invariant: passes run in the order declared, and the first pass that draws to a target clears it to zero, unless it
//! covers it.

use std::collections::BTreeSet;

use oriel_gpu::{
    Access, Attachment, Buffer, BufferUsages, Bundle, Dispatch, Draw, Formats, Gpu, Pass, Start, Target, Texture,
    TextureDesc,
};

use crate::table::MIN_BYTES;

/// The screen's place among resource ids, which start at 1.
const SCREEN: u64 = 0;

/// A graph that is being declared.
pub struct Graph<'a> {
    pub gpu: &'a Gpu,
    /// The last graph's scratch, to be used again where it fits.
    spare: Scratch,
    scratch: Scratch,
    nodes: Vec<(Pass, Vec<Access>)>,
    /// The targets that hold something.
    drawn: BTreeSet<u64>,
    outputs: BTreeSet<u64>,
}

/// A graph that can be submitted any number of times.
#[derive(Default)]
pub struct Compiled {
    pub passes: Vec<Pass>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    textures: Vec<Texture>,
    buffers: Vec<(&'static str, Buffer)>,
}

impl<'a> Graph<'a> {
    /// Starts the graph that replaces `last`.
    pub fn new(gpu: &'a Gpu, last: Compiled) -> Self {
        let (scratch, nodes, drawn) = Default::default();
        Self { gpu, spare: last.scratch, scratch, nodes, drawn, outputs: [SCREEN].into() }
    }

    /// Lends a texture until the same one is asked for again.
    pub fn texture(&mut self, desc: TextureDesc) -> Texture {
        let known = self.scratch.textures.iter().chain(&self.spare.textures).find(|known| *known.desc() == desc);
        let texture = known.cloned().unwrap_or_else(|| self.gpu.texture(desc));
        self.discard(&texture);
        self.scratch.textures.push(texture.clone());
        texture
    }

    /// Lends a buffer of at least `bytes` until the same one is asked for again.
    pub fn buffer(&mut self, name: &'static str, bytes: u64, usage: BufferUsages) -> Buffer {
        let bytes = bytes.max(MIN_BYTES);
        let fits = |known: &&(&str, Buffer)| known.0 == name && (bytes..=bytes * 2).contains(&known.1.size());
        let known = self.scratch.buffers.iter().chain(&self.spare.buffers).find(fits);
        let buffer = known.map_or_else(|| self.gpu.buffer(name, bytes, usage), |known| known.1.clone());
        self.scratch.buffers.push((name, buffer.clone()));
        buffer
    }

    /// Says that the next pass to draw to `texture` starts afresh.
    pub fn discard(&mut self, texture: &Texture) {
        self.drawn.remove(&texture.id());
    }

    /// Says that `texture` is read after the graph has run.
    pub fn output(&mut self, texture: &Texture) {
        self.outputs.insert(texture.id());
    }

    /// The formats that pipelines need in order to draw to these targets.
    pub fn formats(&self, color: Option<&Target>, depth: Option<&Texture>) -> Formats {
        let color = color.map(|target| match target {
            Target::Texture(texture) => texture.desc().format,
            Target::Screen(_) => self.gpu.screen_format(),
        });
        Formats { color, depth: depth.map(|depth| depth.desc().format) }
    }

    /// Whether an earlier pass has drawn to `target`.
    pub fn is_drawn(&self, target: &Target) -> bool {
        self.drawn.contains(&id(target))
    }

    pub fn compute(&mut self, name: &'static str, dispatches: Vec<Dispatch>) {
        let accesses = dispatches.iter().flat_map(|dispatch| dispatch.group.accesses()).collect();
        self.nodes.push((Pass::Compute { name, dispatches }, accesses));
    }

    /// Adds a render pass. Its bundle may be recorded again later, with draws that touch nothing more.
    pub fn render(
        &mut self,
        name: &'static str,
        color: Option<&Target>,
        depth: Option<&Texture>,
        draws: Vec<Draw>,
    ) -> Bundle {
        let bundle = Bundle::new(self.formats(color, depth));
        let accesses = draws.iter().flat_map(Draw::accesses).collect();
        self.gpu.record(&bundle, draws);
        let [color, depth] = [color.cloned(), depth.cloned().map(Target::Texture)].map(|target| {
            target.map(|target| Attachment {
                start: if self.drawn.insert(id(&target)) { Start::Cleared([0.0; 4]) } else { Start::Kept },
                target,
                store: true,
            })
        });
        self.nodes.push((Pass::Render { name, color, depth, bundle: bundle.clone() }, accesses));
        bundle
    }

    /// Adds a render pass that writes every pixel of `color`, and blends only if an earlier pass drew there.
    pub fn cover(&mut self, name: &'static str, color: &Target, depth: Option<&Texture>, draws: Vec<Draw>) {
        self.render(name, Some(color), depth, draws);
        if let Some((Pass::Render { color: Some(color), .. }, _)) = self.nodes.last_mut()
            && color.start != Start::Kept
        {
            color.start = Start::Covered;
        }
    }

    /// Fills a target with opaque black.
    pub fn black(&mut self, target: &Target) {
        self.drawn.insert(id(target));
        let color =
            Some(Attachment { target: target.clone(), start: Start::Cleared([0.0, 0.0, 0.0, 1.0]), store: true });
        let bundle = Bundle::new(self.formats(Some(target), None));
        self.nodes.push((Pass::Render { name: "clear", color, depth: None, bundle }, Vec::new()));
    }

    pub fn compile(self) -> Compiled {
        // Walking backwards, `needed` holds what a later pass reads.
        let (mut needed, mut passes) = (self.outputs, Vec::new());
        for (mut pass, accesses) in self.nodes.into_iter().rev() {
            let mut attachments = match &mut pass {
                Pass::Render { color, depth, .. } => [color.as_mut(), depth.as_mut()],
                Pass::Compute { .. } => [None, None],
            };
            let mut used = accesses.iter().any(|access| access.writes && needed.contains(&access.id));
            for attachment in attachments.iter_mut().flatten() {
                attachment.store = needed.contains(&id(&attachment.target));
                used |= attachment.store;
            }
            if !used {
                continue;
            }
            for attachment in attachments.into_iter().flatten() {
                match attachment.start {
                    Start::Kept => needed.insert(id(&attachment.target)),
                    Start::Cleared(_) | Start::Covered => needed.remove(&id(&attachment.target)),
                };
            }
            needed.extend(accesses.iter().map(|access| access.id));
            passes.push(pass);
        }
        passes.reverse();
        Compiled { passes, scratch: self.scratch }
    }
}

fn id(target: &Target) -> u64 {
    match target {
        Target::Texture(texture) => texture.id(),
        Target::Screen(_) => SCREEN,
    }
}
