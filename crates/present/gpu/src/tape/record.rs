//! Turns the calls of one frame into a [`Frame`].
//!
//! Invariant: a buffer or a texture joins the tape when a pass first uses it, with what it holds just then. So only what
//! is done to it after that has to be seen here, and a device that is not recording keeps no history.

use std::{collections::HashMap, rc::Rc};

use oriel_core::{Result, codes, lean::TOOLED};
use wgpu::{BindingType, TextureUsages, TextureViewDimension};

use super::{Command, Contents, Frame, MOST_BYTES, Name, Stage, View, Work, reels::Reels};
use crate::{
    Attachment, BindGroup, Binding, Buffer, Call, Dispatch, Draw, Entry, Gpu, Pass, Shader, Start, Target, Texture,
    TextureDesc, tape,
};

/// The screen's place among the ids of textures, which start at 1.
const SCREEN: u64 = 0;

/// A frame that was recorded, whose contents are still on its device.
pub struct Capture {
    /// All but its contents.
    pub frame: Frame,
    reels: Reels,
}

pub(crate) struct Recorder {
    frame: Frame,
    reels: Reels,
    /// The most bytes that are kept of one buffer or texture.
    limit: u64,
    /// The place in `frame` of each buffer and texture, by its id.
    places: HashMap<u64, usize>,
    /// The textures that were uploaded to since they were last used.
    changed: Vec<u64>,
    /// By address, which holding the group keeps from being used again.
    groups: HashMap<usize, (usize, BindGroup)>,
    /// These two are in the order of `frame`'s.
    shaders: Vec<Shader>,
    pipelines: Vec<Raw>,
    /// The passes of the submission that is being encoded.
    open: Vec<usize>,
    /// Whether a pipeline was used after its shader had gone.
    is_broken: bool,
}

#[derive(PartialEq)]
enum Raw {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl Capture {
    /// One chunk of its contents.
    pub async fn chunk(&self, gpu: &Gpu, number: u64) -> Result<Vec<u8>> {
        self.reels.read(gpu, number).await
    }
}

impl Gpu {
    /// Starts to record, without the contents of whatever has more than `limit` bytes. It needs the feature `tapes`.
    pub fn begin_tape(&self, limit: u64) {
        let (bytes, buffers, textures, shaders, pipelines, groups, passes, commands, picture) = Default::default();
        let adapter = self.adapter().clone();
        let frame = Frame { adapter, bytes, buffers, textures, shaders, pipelines, groups, passes, commands, picture };
        let (reels, places, changed, groups, shaders, pipelines, open, is_broken) = Default::default();
        let recorder = Recorder { frame, reels, limit, places, changed, groups, shaders, pipelines, open, is_broken };
        self.recorder.get().inspect(|slot| drop(slot.replace(Some(recorder))));
    }

    /// Ends the recording, if there is one. Its picture is the texture given, or else the screen.
    pub fn end_tape(&self, picture: Option<&Texture>) -> Option<Result<Capture>> {
        let mut recorder = self.recorder.get()?.take()?;
        if recorder.is_broken {
            return Some(Err(codes::CaptureLost { reason: "a shader was unloaded during its frame".into() }.into()));
        }
        recorder.limit = u64::MAX;
        let readable = picture.cloned().or_else(|| self.hidden_screen());
        if let Some(&place) = recorder.places.get(&picture.map_or(SCREEN, Texture::id)) {
            let contents = readable.map_or(Contents::Unreadable, |texture| recorder.contents_of(self, &texture, place));
            recorder.frame.picture = Some((place, contents));
        }
        let Recorder { frame, reels, .. } = recorder;
        Some(Ok(Capture { frame: Frame { bytes: reels.length(), ..frame }, reels }))
    }

    /// Tells the recorder of something, if a frame is being recorded.
    #[inline(always)]
    pub(crate) fn tap(&self, tell: impl FnOnce(&mut Recorder)) {
        if let Some(slot) = self.recorder.get() {
            slot.borrow_mut().as_mut().map(tell).unwrap_or_default();
        }
    }

    /// What a texture must allow, beyond what it was asked to, if it may be recorded.
    #[inline(always)]
    pub(crate) fn usage_for_tapes(&self, desc: &TextureDesc) -> TextureUsages {
        let may_copy = TOOLED && self.features().tapes && desc.samples == 1;
        if may_copy { TextureUsages::COPY_SRC } else { TextureUsages::empty() }
    }
}

impl Recorder {
    pub fn buffer_written(&mut self, gpu: &Gpu, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        if let Some(&buffer) = self.places.get(&buffer.id()) {
            self.frame.commands.push(Command::Write { buffer, offset, bytes: self.reels.keep_bytes(gpu, bytes) });
        }
    }

    /// Says that a texture is changed by something other than a pass.
    pub fn texture_changed(&mut self, texture: &Texture) {
        if self.places.contains_key(&texture.id()) && !self.changed.contains(&texture.id()) {
            self.changed.push(texture.id());
        }
    }

    pub fn pass(&mut self, gpu: &Gpu, pass: &Pass) {
        let recorded = match pass {
            Pass::Compute { dispatches, .. } if dispatches.is_empty() => return,
            Pass::Compute { name, dispatches } => tape::Pass::Compute {
                name: (*name).into(),
                works: dispatches.iter().map(|dispatch| self.dispatch(gpu, dispatch)).collect(),
            },
            Pass::Render { name, color, depth, viewport, bundle } => tape::Pass::Render {
                name: (*name).into(),
                color: color.as_ref().map(|color| self.target(gpu, color)),
                depth: depth.as_ref().map(|depth| self.target(gpu, depth)),
                viewport: *viewport,
                works: bundle.map_draws(|draw| self.draw(gpu, draw)),
            },
            Pass::Copy { from, to, at } => {
                tape::Pass::Copy { from: self.texture(gpu, from, true), to: self.texture(gpu, to, true), at: *at }
            }
        };
        self.open.push(place_in(&mut self.frame.passes, recorded));
    }

    pub fn submitted(&mut self) {
        if !self.open.is_empty() {
            self.frame.commands.push(Command::Submit(std::mem::take(&mut self.open)));
        }
    }

    fn target(&mut self, gpu: &Gpu, Attachment { target, start, store }: &Attachment) -> tape::Target {
        let clear = match start {
            Start::Kept => None,
            Start::Cleared(color) => Some(*color),
            Start::Covered => Some([0.0; 4]),
        };
        let view = match target {
            Target::Texture(texture) => {
                let is_replaced = clear.is_some() && texture.desc().layers * texture.desc().levels == 1;
                self.view(gpu, texture, !is_replaced)
            }
            Target::Screen(size) => {
                let desc = TextureDesc::new("screen", *size, gpu.screen_format(), TextureUsages::RENDER_ATTACHMENT);
                let part = (&wgpu::TextureViewDescriptor::default()).into();
                View { texture: self.join(SCREEN, &desc).0, dimension: Name(desc.dimension), part }
            }
        };
        tape::Target { view, clear, store: *store }
    }

    fn dispatch(&mut self, gpu: &Gpu, Dispatch { pipeline, groups, workgroups }: &Dispatch) -> Work {
        let pipeline = self.pipeline(gpu, Raw::Compute(pipeline.get().clone()));
        let groups = groups.iter().map(|group| self.group(gpu, group)).collect();
        let (vertices, indices, stencil) = Default::default();
        Work { pipeline, groups, vertices, indices, stencil, call: tape::Call::Dispatch(*workgroups) }
    }

    fn draw(&mut self, gpu: &Gpu, Draw { pipeline, groups, vertices, call }: &Draw) -> Work {
        let plain =
            |count, instances| tape::Call::Draw { count, instances, first: 0, base_vertex: 0, first_instance: 0 };
        let (indices, call) = match call {
            Call::Vertices(count) => (None, plain(*count, 1)),
            Call::Instances { vertices, instances } => (None, plain(*vertices, *instances)),
            Call::Indexed { indices, range, base_vertex, instances } => {
                let (count, first, base_vertex) = (range.len() as u32, range.start, *base_vertex);
                let (instances, first_instance) = (instances.len() as u32, instances.start);
                (Some(indices), tape::Call::Draw { count, instances, first, base_vertex, first_instance })
            }
            Call::Indirect { indices, records, offset } => {
                (Some(indices), tape::Call::Indirect { buffer: self.buffer(gpu, records), offset: *offset })
            }
        };
        Work {
            pipeline: self.pipeline(gpu, Raw::Render(pipeline.raw.get().clone())),
            groups: groups.iter().map(|group| self.group(gpu, group)).collect(),
            vertices: vertices.iter().map(|(buffer, offset)| (self.buffer(gpu, buffer), *offset)).collect(),
            indices: indices.map(|indices| self.buffer(gpu, indices)),
            stencil: pipeline.reference.unwrap_or(0).into(),
            call,
        }
    }

    fn group(&mut self, gpu: &Gpu, group: &BindGroup) -> usize {
        let address = Rc::as_ptr(&group.0) as usize;
        // While a texture has changed, it may be one of this group's.
        if let Some((place, _)) = self.groups.get(&address).filter(|_| self.changed.is_empty()) {
            return *place;
        }
        let bindings = group.0.bindings.iter().map(|binding| self.binding(gpu, binding)).collect();
        let visibility =
            gpu.layouts.0.borrow()[group.0.layout].0.first().map_or(0, |entry| entry.visibility.bits().0[0]);
        let place = place_in(&mut self.frame.groups, tape::Group { visibility, bindings });
        self.groups.insert(address, (place, group.clone()));
        place
    }

    fn binding(&mut self, gpu: &Gpu, binding: &Binding) -> tape::Binding {
        match binding {
            Binding::Uniform(buffer) => tape::Binding::Uniform(self.buffer(gpu, buffer)),
            Binding::Read(buffer) => tape::Binding::Read(self.buffer(gpu, buffer)),
            Binding::Write(buffer) => tape::Binding::Write(self.buffer(gpu, buffer)),
            Binding::Store(texture) => tape::Binding::Store(self.view(gpu, texture, true)),
            Binding::Texture(texture) | Binding::Depth(texture) => {
                let BindingType::Texture { sample_type, .. } = binding.ty() else { unreachable!("it is a texture") };
                tape::Binding::Texture(self.view(gpu, texture, true), Name(sample_type))
            }
            Binding::Sampler(sampler) | Binding::Compare(sampler) => {
                tape::Binding::Sampler(*sampler.1.get().expect("a build that records has it"))
            }
        }
    }

    fn has_room(&self, bytes: u64) -> bool {
        bytes <= self.limit && self.reels.length() + bytes <= MOST_BYTES
    }

    fn buffer(&mut self, gpu: &Gpu, buffer: &Buffer) -> usize {
        if let Some(&place) = self.places.get(&buffer.id()) {
            return place;
        }
        let (raw, size, place) = (&buffer.0.raw, buffer.size(), self.frame.buffers.len());
        let contents =
            if self.has_room(size) { Contents::Kept(self.reels.keep_buffer(gpu, raw)) } else { Contents::TooLarge };
        self.frame.buffers.push(tape::Buffer {
            name: buffer.0.name.into(),
            size,
            usage: raw.usage().bits().0[0],
            contents,
        });
        self.places.insert(buffer.id(), place);
        place
    }

    fn view(&mut self, gpu: &Gpu, texture: &Texture, is_read: bool) -> View {
        let part = *texture.part.get().expect("a build that records has it");
        View { texture: self.texture(gpu, texture, is_read), dimension: Name(texture.dimension), part }
    }

    /// `is_read` unless this use replaces all that it holds.
    fn texture(&mut self, gpu: &Gpu, texture: &Texture, is_read: bool) -> usize {
        let (place, is_new) = self.join(texture.id(), texture.desc());
        let has_changed = self.changed.extract_if(.., |id| *id == texture.id()).count() > 0;
        if is_read && is_new {
            self.frame.textures[place].contents = self.contents_of(gpu, texture, place);
        } else if is_read && has_changed {
            let contents = self.contents_of(gpu, texture, place);
            self.frame.commands.push(Command::Fill { texture: place, contents });
        }
        place
    }

    /// A texture's place, and whether it is new there.
    fn join(&mut self, id: u64, desc: &TextureDesc) -> (usize, bool) {
        let (next, &TextureDesc { name, size, layers, levels, samples, dimension, format, usage }) =
            (self.frame.textures.len(), desc);
        let place = *self.places.entry(id).or_insert(next);
        self.frame.textures.extend((place == next).then(|| tape::Texture {
            name: name.into(),
            size,
            layers,
            levels,
            samples,
            volume: dimension == TextureViewDimension::D3,
            format: Name(format),
            usage: usage.bits(),
            contents: Contents::Unused,
        }));
        (place, place == next)
    }

    fn contents_of(&mut self, gpu: &Gpu, texture: &Texture, place: usize) -> Contents {
        let shape = &self.frame.textures[place];
        match shape.bytes() {
            0 => Contents::Unreadable,
            bytes if self.has_room(bytes) => Contents::Kept(self.reels.keep_texture(gpu, texture, shape)),
            _ => Contents::TooLarge,
        }
    }

    /// What a pipeline was made from is found in the device's cache, so that handles need not carry it.
    fn pipeline(&mut self, gpu: &Gpu, raw: Raw) -> usize {
        if let Some(place) = self.pipelines.iter().position(|known| *known == raw) {
            return place;
        }
        let (compute, render) = (gpu.pipelines.compute.borrow(), gpu.pipelines.render.borrow());
        let described = match &raw {
            Raw::Compute(raw) => (compute.iter().find(|(_, made)| made.0.get() == raw))
                .map(|(key, _)| tape::Pipeline::Compute(self.stage(gpu, key.0))),
            Raw::Render(raw) => (render.iter().find(|(_, made)| made.0.get() == raw))
                .map(|(key, _)| tape::Pipeline::Render(self.raster(gpu, &key.0).into())),
        };
        self.is_broken |= described.is_none();
        self.frame.pipelines.extend(described);
        place_in(&mut self.pipelines, raw)
    }

    fn raster(&mut self, gpu: &Gpu, raster: &crate::Raster) -> tape::Raster {
        let buffers = raster.buffers.iter().map(|buffer| tape::VertexBuffer {
            stride: buffer.stride,
            step: Name(buffer.step),
            attributes: buffer.attributes.iter().map(|it| (it.shader_location, Name(it.format), it.offset)).collect(),
        });
        tape::Raster {
            vertex: self.stage(gpu, raster.vertex),
            fragment: raster.fragment.map(|entry| self.stage(gpu, entry)),
            buffers: buffers.collect(),
            topology: Name(raster.primitive.topology),
            strip_index_format: raster.primitive.strip_index_format.map(Name),
            front_face: Name(raster.primitive.front_face),
            cull_mode: raster.primitive.cull_mode.map(Name),
            samples: raster.formats.samples(),
            color: raster.color_target().map(Into::into),
            depth: raster.depth_stencil().map(Into::into),
        }
    }

    fn stage(&mut self, gpu: &Gpu, Entry { shader, name, constants }: Entry) -> Stage {
        let place = place_in(&mut self.shaders, shader);
        if place == self.frame.shaders.len() {
            let loaded = gpu.pipelines.sources.get().and_then(|sources| sources.borrow().get(&shader).cloned());
            let own = || tape::Shader { name: shader.name.into(), wgsl: shader.source.into() };
            self.frame.shaders.push(loaded.unwrap_or_else(own));
        }
        let constants = constants.into_iter().flatten().map(|(name, value)| (name.into(), value.into()));
        Stage { shader: place, entry: name.into(), constants: constants.collect() }
    }
}

/// Where an item is in a list, to which it is added unless an equal one is there.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
