//! The render graph.
//!
//! A pass declares what it touches by binding it. From that the graph picks load and store operations, and drops
//! passes whose results nothing uses. It also lends scratch textures and buffers, which views share.
//!
//! Invariant: passes run in the order declared, and the first pass that draws to a target clears it to zero, unless it
//! covers it.

use std::{cell::Cell, rc::Rc};

use oriel_core::SortedSet;
use oriel_frame::EffectReport;
use oriel_gpu::{
    Access, Attachment, BindGroup, Buffer, BufferUsages, Bundle, Dispatch, Draw, Formats, Gpu, Pass, Start, Target,
    Texture, TextureDesc,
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
    nodes: Vec<(Pass, Vec<Access>, Vec<Gate>)>,
    /// The targets that hold something.
    drawn: SortedSet<u64>,
    outputs: SortedSet<u64>,
    gates: Vec<Gate>,
    told: Vec<EffectReport>,
}

/// A graph that can be submitted any number of times.
#[derive(Default)]
pub struct Compiled {
    passes: Vec<(Pass, Vec<Gate>)>,
    scratch: Scratch,
    /// What became of each effect.
    pub told: Vec<EffectReport>,
}

/// Says whether some passes run in this frame. It starts shut.
pub type Gate = Rc<Cell<bool>>;

/// Why an effect does not run, and what to do about it.
#[derive(Clone, Copy, Debug)]
pub struct Skipped {
    pub reason: &'static str,
    pub hint: &'static str,
}

#[derive(Default)]
struct Scratch {
    textures: Vec<Texture>,
    buffers: Vec<(&'static str, Buffer)>,
}

impl Compiled {
    /// The passes whose gates are open.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.passes.iter().filter(|(_, gates)| gates.iter().all(|gate| gate.get())).map(|(pass, _)| pass)
    }
}

impl<'a> Graph<'a> {
    /// Starts the graph that replaces `last`.
    pub fn new(gpu: &'a Gpu, last: Compiled) -> Self {
        let (scratch, nodes, drawn, gates, told) = Default::default();
        Self { gpu, spare: last.scratch, scratch, nodes, drawn, outputs: SortedSet::from_iter([SCREEN]), gates, told }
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

    /// Says that `texture` is read after the graph has run, or in a later frame.
    pub fn output(&mut self, texture: &Texture) {
        self.outputs.insert(texture.id());
    }

    /// Says that `texture` lives from frame to frame, so that passes load it and store it.
    pub fn keep(&mut self, texture: &Texture) {
        self.output(texture);
        self.drawn.insert(texture.id());
    }

    /// Like [`Self::output`], for a buffer.
    pub fn keep_buffer(&mut self, buffer: &Buffer) {
        self.outputs.insert(buffer.id());
    }

    /// The passes that `declare` adds run only while `gate` is open. Their pipelines are built now.
    pub fn gated<T>(&mut self, gate: &Gate, declare: impl FnOnce(&mut Self) -> T) -> T {
        self.gates.push(gate.clone());
        let declared = declare(self);
        self.gates.pop();
        declared
    }

    /// Reports what became of an effect of a view or, with 0, of the whole frame.
    pub fn tell(&mut self, view: u64, name: &str, outcome: Result<(), Skipped>) {
        let skipped = outcome.err().map(|Skipped { reason, hint }| [reason.into(), hint.into()]);
        self.told.push(EffectReport { view, name: name.into(), skipped });
    }

    /// The formats that pipelines need in order to draw to these targets.
    pub fn formats(&self, color: Option<&Target>, depth: Option<&Texture>) -> Formats {
        let texture = if let Some(Target::Texture(texture)) = color { Some(texture) } else { None };
        Formats {
            color: color.map(|_| texture.map_or(self.gpu.screen_format(), |texture| texture.desc().format)),
            depth: depth.map(|depth| depth.desc().format),
            multisampled: texture.or(depth).is_some_and(|texture| texture.desc().samples > 1),
        }
    }

    /// Whether an earlier pass has drawn to `target`.
    pub fn is_drawn(&self, target: &Target) -> bool {
        self.drawn.contains(&id(target))
    }

    pub fn compute(&mut self, name: &'static str, dispatches: Vec<Dispatch>) {
        let accesses = dispatches.iter().flat_map(|dispatch| &dispatch.groups).flat_map(BindGroup::accesses).collect();
        self.push(Pass::Compute { name, dispatches }, accesses);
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
        self.push(Pass::Render { name, color, depth, viewport: None, bundle: bundle.clone() }, accesses);
        bundle
    }

    /// Adds a render pass that writes every pixel of `color`, and blends only if an earlier pass drew there.
    pub fn cover(&mut self, name: &'static str, color: &Target, depth: Option<&Texture>, draws: Vec<Draw>) {
        self.render(name, Some(color), depth, draws);
        if let Some((Pass::Render { color: Some(color), .. }, ..)) = self.nodes.last_mut()
            && color.start != Start::Kept
        {
            color.start = Start::Covered;
        }
    }

    /// Confines the last render pass, which must not be a cover, to this left, top, width and height.
    pub fn within(&mut self, rect: [u32; 4]) {
        if let Some((Pass::Render { viewport, .. }, ..)) = self.nodes.last_mut() {
            *viewport = Some(rect);
        }
    }

    /// Fills a target with opaque black.
    pub fn black(&mut self, target: &Target) {
        self.render("clear", Some(target), None, Vec::new());
        if let Some((Pass::Render { color: Some(color), .. }, ..)) = self.nodes.last_mut() {
            color.start = Start::Cleared([0.0, 0.0, 0.0, 1.0]);
        }
    }

    /// Copies a flat texture to a layer of another of its format.
    pub fn copy(&mut self, from: &Texture, to: &Texture, layer: u32) {
        self.copy_to(from, to, [0, 0, layer]);
    }

    /// Like [`Self::copy`], to a column, row and layer.
    pub fn copy_to(&mut self, from: &Texture, to: &Texture, at: [u32; 3]) {
        self.drawn.insert(to.id());
        let accesses = vec![Access { id: from.id(), writes: false }, Access { id: to.id(), writes: true }];
        self.push(Pass::Copy { from: from.clone(), to: to.clone(), at }, accesses);
    }

    fn push(&mut self, pass: Pass, accesses: Vec<Access>) {
        self.nodes.push((pass, accesses, self.gates.clone()));
    }

    pub fn compile(self) -> Compiled {
        // Walking backwards, `needed` holds what a later pass reads.
        let (mut needed, mut passes) = (self.outputs.clone(), Vec::new());
        for (mut pass, accesses, gates) in self.nodes.into_iter().rev() {
            let mut attachments = match &mut pass {
                Pass::Render { color, depth, .. } => [color.as_mut(), depth.as_mut()],
                Pass::Compute { .. } | Pass::Copy { .. } => [None, None],
            };
            let mut used = accesses.iter().any(|access| access.writes && needed.contains(&access.id));
            for attachment in attachments.iter_mut().flatten() {
                attachment.store = needed.contains(&id(&attachment.target));
                used |= attachment.store;
            }
            if !used {
                continue;
            }
            for Attachment { target, start, .. } in attachments.into_iter().flatten() {
                // What was there lives on in other layers and levels, and in a kept texture while a gate is shut.
                let is_part = matches!(target, Target::Texture(it) if it.desc().layers * it.desc().levels > 1);
                if *start == Start::Kept {
                    needed.insert(id(target));
                } else if !is_part && (gates.is_empty() || !self.outputs.contains(&id(target))) {
                    needed.remove(&id(target));
                }
            }
            needed.extend(accesses.iter().map(|access| access.id));
            passes.push((pass, gates));
        }
        passes.reverse();
        Compiled { passes, scratch: self.scratch, told: self.told }
    }
}

fn id(target: &Target) -> u64 {
    match target {
        Target::Texture(texture) => texture.id(),
        Target::Screen(_) => SCREEN,
    }
}
