//! Runs a recorded frame on a device of its own, whole or a work at a time.
//!
//! Invariant: a pass that is run in pieces leaves what it would have left whole. Nothing in a tape is trusted: its
//! shaders and indirect records get every check, and a call that the device refuses is an error.

mod build;
mod peek;

use std::ops::Range;

use oriel_core::{Error, Result, codes};

pub use self::peek::Texels;
use self::{build::Built, peek::Peeks};
use super::{Call, Command, Frame, Pass, Target, View, Work};
use crate::{
    AdapterInfo, Features, Gpu, Output, Start,
    passes::{Bound, begin},
};

/// A frame on a fresh device. It starts as the frame did.
pub struct Replay<'a> {
    frame: &'a Frame,
    contents: &'a [u8],
    buffers: Vec<wgpu::Buffer>,
    textures: Vec<wgpu::Texture>,
    groups: Vec<wgpu::BindGroup>,
    /// Those that some work uses.
    pipelines: Vec<Option<Built>>,
    peeks: Peeks,
    // Last, so that the device outlives what lives on it.
    gpu: Gpu,
}

impl<'a> Replay<'a> {
    /// Makes all that a frame names. It must have passed [`Frame::check`], and `contents` must be of its length.
    pub async fn new(frame: &'a Frame, contents: &'a [u8]) -> Result<Self> {
        let features =
            Features { bc: true, astc: true, float_depth_stencil: true, guarded: true, ..Features::default() };
        let gpu = Gpu::new(Output::Offscreen, features).await?;
        let mut formats = frame.textures.iter().map(|texture| texture.format.0);
        if let Some(format) = formats.find(|it| !gpu.device.features().contains(it.required_features())) {
            return Err(codes::TapeUnplayable { reason: format!("this one lacks the format {format:?}") }.into());
        }
        let (buffers, textures, groups, pipelines, peeks) = Default::default();
        let mut replay = Self { frame, contents, buffers, textures, groups, pipelines, peeks, gpu };
        replay.build();
        replay.check().map(|()| replay)
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &AdapterInfo {
        self.gpu.adapter()
    }

    /// Does a command, with its passes whole.
    pub fn perform(&self, command: &Command) {
        match *command {
            Command::Write { buffer, offset, bytes } => {
                self.gpu.queue.write_buffer(&self.buffers[buffer], offset, bytes.of(self.contents))
            }
            Command::Fill { texture, contents } => self.fill(texture, contents),
            Command::Submit(ref passes) => passes.iter().for_each(|&pass| self.whole(&self.frame.passes[pass])),
        }
    }

    /// Runs a pass.
    pub fn whole(&self, pass: &Pass) {
        self.run(pass, 0..pass.count(), [true, true]);
    }

    /// Runs some of a pass's works. Its targets are cleared only if this `opens` it, and discarded only if it `closes` it.
    pub fn run(&self, pass: &Pass, range: Range<usize>, [opens, closes]: [bool; 2]) {
        self.gpu.run_now(|encoder| match pass {
            Pass::Copy { .. } if range.is_empty() => {}
            &Pass::Copy { from, to, at: [x, y, z] } => {
                let (from, origin) = (&self.textures[from], wgpu::Origin3d { x, y, z });
                let to = wgpu::TexelCopyTextureInfo { origin, ..self.textures[to].as_image_copy() };
                let extent = wgpu::Extent3d { depth_or_array_layers: 1, ..from.size() };
                encoder.copy_texture_to_texture(from.as_image_copy(), to, extent);
            }
            Pass::Compute { name, works } => {
                let descriptor = wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes: None };
                let mut pass = encoder.begin_compute_pass(&descriptor);
                works[range].iter().for_each(|work| self.dispatch(&mut pass, work));
            }
            Pass::Render { name, color, depth, viewport, works } => {
                let targets = [color, depth].map(|target| {
                    let Target { view, clear, store } = (*target)?;
                    Some((self.view(&view), Target { view, clear: clear.filter(|_| opens), store: store || !closes }))
                });
                let targets = targets.each_ref().map(|target| target.as_ref().map(|it| self.bound(it)));
                let mut pass = begin(encoder, name, targets, *viewport, None);
                works[range].iter().for_each(|work| self.draw(&mut pass, work));
            }
        });
    }

    /// What a buffer holds now.
    pub async fn buffer(&self, buffer: usize) -> Result<Vec<u8>> {
        self.read(&self.buffers[buffer]).await
    }

    /// Fails if the device has refused anything so far.
    pub fn check(&self) -> Result<()> {
        self.gpu.fault().map_or(Ok(()), |fault| Err(unplayable(fault.clone())))
    }

    async fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        let read = self.gpu.read(buffer.size(), |encoder, to| encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None));
        read.await.map_err(unplayable)
    }

    fn view(&self, view: &View) -> wgpu::TextureView {
        let descriptor = wgpu::TextureViewDescriptor { dimension: Some(view.dimension.0), ..view.part.into() };
        self.textures[view.texture].create_view(&descriptor)
    }

    fn bound<'v>(&self, (view, target): &'v (wgpu::TextureView, Target)) -> Bound<'v> {
        let has_stencil = self.textures[target.view.texture].format().has_stencil_aspect();
        Bound { view, has_stencil, start: target.clear.map_or(Start::Kept, Start::Cleared), store: target.store }
    }

    fn dispatch(&self, pass: &mut wgpu::ComputePass, work: &Work) {
        let Some(Built::Compute(pipeline)) = &self.pipelines[work.pipeline] else { unreachable!("it was checked") };
        pass.set_pipeline(pipeline);
        (0..).zip(&work.groups).for_each(|(index, &group)| pass.set_bind_group(index, &self.groups[group], &[]));
        match work.call {
            Call::Dispatch([x, y, z]) => pass.dispatch_workgroups(x, y, z),
            Call::Indirect { buffer, offset } => pass.dispatch_workgroups_indirect(&self.buffers[buffer], offset),
            Call::Draw { .. } => unreachable!("it was checked"),
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, work: &Work) {
        let Some(Built::Render(pipeline)) = &self.pipelines[work.pipeline] else { unreachable!("it was checked") };
        pass.set_pipeline(pipeline);
        pass.set_stencil_reference(work.stencil);
        (0..).zip(&work.groups).for_each(|(index, &group)| pass.set_bind_group(index, &self.groups[group], &[]));
        for (slot, &(buffer, offset)) in (0..).zip(&work.vertices) {
            pass.set_vertex_buffer(slot, self.buffers[buffer].slice(offset..));
        }
        if let Some(indices) = work.indices {
            pass.set_index_buffer(self.buffers[indices].slice(..), wgpu::IndexFormat::Uint32);
        }
        match (work.call, work.indices.is_some()) {
            (Call::Draw { count, instances, first, base_vertex, first_instance }, is_indexed) => {
                let (range, instances) = (first..first + count, first_instance..first_instance + instances);
                if is_indexed { pass.draw_indexed(range, base_vertex, instances) } else { pass.draw(range, instances) }
            }
            (Call::Indirect { buffer, offset }, true) => pass.draw_indexed_indirect(&self.buffers[buffer], offset),
            (Call::Indirect { buffer, offset }, false) => pass.draw_indirect(&self.buffers[buffer], offset),
            (Call::Dispatch(_), _) => unreachable!("it was checked"),
        }
    }
}

/// A refusal here is no bug of the engine's, as the device's own error would say.
fn unplayable(fault: Error) -> Error {
    let reason = fault.detail.get("reason").and_then(|reason| reason.as_str()).unwrap_or(fault.code.as_str());
    codes::TapeUnplayable { reason: reason.trim().into() }.into()
}
