//! Draws, recorded into render bundles.
//!
//! Invariant: a draw names all its state, so draws can be put in any order. Recording leaves out what repeats.

use std::{
    cell::{OnceCell, Ref, RefCell},
    ops::Range,
    rc::Rc,
};

use wgpu::util::RenderEncoder;

use crate::{Access, BindGroup, Buffer, Formats, Gpu, RenderPipeline, census::Tally};

/// One draw call.
#[derive(Clone)]
pub struct Draw {
    /// Its pipeline.
    pub pipeline: RenderPipeline,
    /// Its bind groups, from `@group(0)`.
    pub groups: Vec<BindGroup>,
    /// Its vertex buffers, each from an offset in bytes.
    pub vertices: Vec<(Buffer, u64)>,
    /// What it draws.
    pub call: Call,
}

/// What a [`Draw`] draws. Indices are 32 bits.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Call {
    /// This many vertices, once.
    Vertices(u32),
    /// This many vertices, for each of this many instances.
    Instances { vertices: u32, instances: u32 },
    /// Indexed instances that the CPU knows.
    Indexed { indices: Buffer, range: Range<u32>, base_vertex: i32, instances: Range<u32> },
    /// What the indexed indirect record at `offset` says.
    Indirect { indices: Buffer, records: Buffer, offset: u64 },
}

/// A shared handle to recorded draws. [`Gpu::record`] replaces them for every pass that holds it.
#[derive(Clone)]
pub struct Bundle(Rc<(Formats, RefCell<Option<Recording>>)>);

struct Recording {
    /// Made when it is first played. None if a draw uses the stencil, whose reference a render bundle cannot set.
    raw: OnceCell<Option<wgpu::RenderBundle>>,
    draws: Vec<Draw>,
    _tally: Tally,
}

impl Draw {
    /// What it touches, but for its targets.
    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        let (indices, records) = self.call.buffers();
        let buffers = self.vertices.iter().map(|(buffer, _)| buffer).chain(indices).chain(records);
        buffers
            .map(|buffer| Access { id: buffer.id(), writes: false })
            .chain(self.groups.iter().flat_map(BindGroup::accesses))
    }
}

impl Call {
    /// Its indices and its indirect records.
    fn buffers(&self) -> (Option<&Buffer>, Option<&Buffer>) {
        match self {
            Self::Vertices(_) | Self::Instances { .. } => (None, None),
            Self::Indexed { indices, .. } => (Some(indices), None),
            Self::Indirect { indices, records, .. } => (Some(indices), Some(records)),
        }
    }
}

impl Bundle {
    /// An empty bundle for passes with these targets.
    pub fn new(formats: Formats) -> Self {
        Self(Rc::new((formats, RefCell::default())))
    }

    /// How many draws it holds.
    pub fn draws(&self) -> u32 {
        self.recording().as_ref().map_or(0, |recording| recording.draws.len() as u32)
    }

    pub(crate) fn play(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass) {
        let Some(Recording { raw, draws, .. }) = &*self.recording() else { return };
        let fits = || draws.iter().all(|draw| draw.pipeline.reference.is_none());
        if let Some(raw) = raw.get_or_init(|| fits().then(|| gpu.render_bundle(&self.0.0, draws))) {
            return pass.execute_bundles([raw]);
        }
        let mut last = None;
        for draw in draws {
            pass.set_stencil_reference(draw.pipeline.reference.unwrap_or(0).into());
            encode(pass, draw, last.replace(draw));
        }
    }

    pub(crate) fn map_draws<T>(&self, each: impl FnMut(&Draw) -> T) -> Vec<T> {
        self.recording().iter().flat_map(|recording| &recording.draws).map(each).collect()
    }

    fn recording(&self) -> Ref<'_, Option<Recording>> {
        self.0.1.borrow()
    }
}

impl Gpu {
    /// Replaces what `bundle` draws.
    pub fn record(&self, bundle: &Bundle, draws: Vec<Draw>) {
        bundle.0.1.replace(Some(Recording { raw: OnceCell::new(), draws, _tally: self.census.enter(0) }));
    }

    fn render_bundle(&self, formats @ Formats { color, depth, .. }: &Formats, draws: &[Draw]) -> wgpu::RenderBundle {
        let mut encoder = self.device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: if color.is_some() { std::slice::from_ref(color) } else { &[] },
            depth_stencil: depth.map(|format| wgpu::RenderBundleDepthStencil {
                format,
                depth_read_only: false,
                stencil_read_only: true,
            }),
            sample_count: formats.samples(),
            ..Default::default()
        });
        let mut last = None;
        for draw in draws {
            encode(&mut encoder, draw, last.replace(draw));
        }
        encoder.finish(&Default::default())
    }
}

fn encode<'a>(encoder: &mut impl RenderEncoder<'a>, draw: &Draw, last: Option<&Draw>) {
    if last.is_none_or(|last| !Rc::ptr_eq(&last.pipeline.raw, &draw.pipeline.raw)) {
        encoder.set_pipeline(draw.pipeline.raw.get());
    }
    for (index, group) in draw.groups.iter().enumerate() {
        if last.and_then(|last| last.groups.get(index)).is_none_or(|last| !Rc::ptr_eq(&last.0, &group.0)) {
            encoder.set_bind_group(index as u32, Some(&group.0.raw), &[]);
        }
    }
    for (slot, (buffer, offset)) in draw.vertices.iter().enumerate() {
        if last
            .and_then(|last| last.vertices.get(slot))
            .is_none_or(|last| (last.0.id(), last.1) != (buffer.id(), *offset))
        {
            encoder.set_vertex_buffer(slot as u32, Some(buffer.0.raw.slice(offset..)));
        }
    }
    let last_indices = last.and_then(|last| last.call.buffers().0).map(Buffer::id);
    if let Some(indices) = draw.call.buffers().0.filter(|indices| Some(indices.id()) != last_indices) {
        encoder.set_index_buffer(indices.0.raw.slice(..), wgpu::IndexFormat::Uint32);
    }
    match &draw.call {
        Call::Vertices(count) => encoder.draw(0..*count, 0..1),
        Call::Instances { vertices, instances } => encoder.draw(0..*vertices, 0..*instances),
        Call::Indexed { range, base_vertex, instances, .. } => {
            encoder.draw_indexed(range.clone(), *base_vertex, instances.clone())
        }
        Call::Indirect { records, offset, .. } => encoder.draw_indexed_indirect(&records.0.raw, *offset),
    }
}
