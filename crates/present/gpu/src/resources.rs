//! Buffers, textures and samplers.
//!
//! Invariant: memory is freed when its last handle goes, without waiting for a browser's garbage collector. Writes
//! and resizes take effect in the order called, before the passes of the next submission.

use std::rc::Rc;

use oriel_core::lean::Tooled;
use wgpu::{AddressMode, BufferUsages, FilterMode, TextureAspect, TextureFormat, TextureUsages, TextureViewDimension};

use crate::{Gpu, census::Tally};

/// The bytes that [`Gpu::load_buffer`] stages at once.
#[cfg(not(target_arch = "wasm32"))]
const PIECE: usize = 4 << 20;

/// A shared handle to a buffer.
#[derive(Clone)]
pub struct Buffer(pub(crate) Rc<BufferMemory>);

pub(crate) struct BufferMemory {
    pub raw: wgpu::Buffer,
    pub name: &'static str,
    tally: Tally,
}

/// A shared handle to a texture, seen whole or as one level.
#[derive(Clone)]
pub struct Texture {
    pub(crate) memory: Rc<TextureMemory>,
    pub(crate) view: wgpu::TextureView,
    pub(crate) dimension: TextureViewDimension,
    pub(crate) part: Tooled<crate::tape::Part>,
}

pub(crate) struct TextureMemory {
    pub raw: wgpu::Texture,
    desc: TextureDesc,
    tally: Tally,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// Its name in errors and captures.
    pub name: &'static str,
    /// The width and height of its largest level.
    pub size: [u32; 2],
    /// Its layers: six for a cube. For a volume, its slices, which halve with each level.
    pub layers: u32,
    /// Its mip levels.
    pub levels: u32,
    /// The samples in each texel: 1, or 4 for a target.
    pub samples: u32,
    /// How shaders see it.
    pub dimension: TextureViewDimension,
    /// How its texels are stored.
    pub format: TextureFormat,
    /// What it may be used for.
    pub usage: TextureUsages,
}

/// A way to read textures.
#[derive(Clone)]
pub struct Sampler(pub(crate) wgpu::Sampler, pub(crate) Tooled<crate::tape::Sampler>);

/// How a [`Sampler`] reads. The default clamps, and is smooth, trilinear and isotropic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SamplerDesc {
    /// Wrapping along U and V.
    pub wrap: [AddressMode; 2],
    /// Wrapping through a volume.
    pub wrap_depth: AddressMode,
    /// Whether magnified texels stay square.
    pub nearest: bool,
    /// Whether only the largest level is read, with `nearest` holding at any distance.
    pub largest_only: bool,
    /// The most samples for a slanted surface. It does nothing with `nearest`.
    pub anisotropy: u8,
}

impl Buffer {
    /// Its identity on its device.
    pub fn id(&self) -> u64 {
        self.0.tally.id
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.0.raw.size()
    }
}

impl Texture {
    fn seen(memory: Rc<TextureMemory>, dimension: TextureViewDimension, mut part: wgpu::TextureViewDescriptor) -> Self {
        part.dimension = Some(dimension);
        Self { view: memory.raw.create_view(&part), memory, dimension, part: Tooled::new(|| (&part).into()) }
    }

    /// Its identity on its device, which its levels share.
    pub fn id(&self) -> u64 {
        self.memory.tally.id
    }

    /// The shape of the whole texture.
    pub fn desc(&self) -> &TextureDesc {
        &self.memory.desc
    }

    pub(crate) fn at(&self, mip_level: u32, y: u32, layer: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: 0, y, z: layer };
        wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.memory.raw.as_image_copy() }
    }
}

impl TextureDesc {
    /// A flat texture with one level.
    pub fn new(name: &'static str, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> Self {
        Self { name, size, layers: 1, levels: 1, samples: 1, dimension: TextureViewDimension::D2, format, usage }
    }

    /// The width and height of a level.
    pub fn level_size(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// The bytes in one layer, or in all of a volume, with all its levels.
    pub fn layer_bytes(&self) -> u64 {
        (0..self.levels).map(|level| self.format.theoretical_memory_footprint(self.extent(level, 1))).sum()
    }

    fn is_volume(&self) -> bool {
        self.dimension == TextureViewDimension::D3
    }

    pub(crate) fn row_bytes(&self, level: u32) -> u32 {
        self.level_size(level)[0].div_ceil(self.format.block_dimensions().0)
            * self.format.block_copy_size(None).unwrap_or_default()
    }

    /// Some layers of a level, or all of a volume's, in whole blocks.
    fn extent(&self, level: u32, layers: u32) -> wgpu::Extent3d {
        let [width, height] = self.level_size(level);
        let depth_or_array_layers = if self.is_volume() { (self.layers >> level).max(1) } else { layers };
        wgpu::Extent3d { width, height, depth_or_array_layers }.physical_size(self.format)
    }
}

impl Gpu {
    /// A buffer of zeros. Any buffer can be written, resized and read back.
    pub fn buffer(&self, name: &'static str, size: u64, usage: BufferUsages) -> Buffer {
        let (size, usage) = (size.next_multiple_of(4), usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        let descriptor = wgpu::BufferDescriptor { label: Some(name), size, usage, mapped_at_creation: false };
        let raw = self.device.create_buffer(&descriptor);
        Buffer(Rc::new(BufferMemory { raw, name, tally: self.census.enter(size) }))
    }

    /// A uniform buffer that holds `bytes`.
    pub fn uniform(&self, name: &'static str, bytes: &[u8]) -> Buffer {
        let buffer = self.buffer(name, bytes.len() as u64, BufferUsages::UNIFORM);
        self.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Uploads `bytes` to `offset`. Both are multiples of four.
    pub fn write_buffer(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.census.upload(bytes.len());
            self.tap(|tape| tape.buffer_written(self, buffer, offset, bytes));
            self.queue.write_buffer(&buffer.0.raw, offset, bytes);
        }
    }

    /// Like [`Self::write_buffer`], for what is loaded once. Natively it waits for the GPU between pieces, so that
    /// there is never a staging copy of the whole.
    pub fn load_buffer(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        #[cfg(not(target_arch = "wasm32"))]
        if bytes.len() > 2 * PIECE {
            for (offset, piece) in (offset..).step_by(PIECE).zip(bytes.chunks(PIECE)) {
                self.write_buffer(buffer, offset, piece);
                self.queue.submit([]);
                crate::poller::drain(&self.device);
            }
            return;
        }
        self.write_buffer(buffer, offset, bytes);
    }

    /// A buffer of another size that starts as `old` does.
    pub fn resize_buffer(&self, old: &Buffer, size: u64) -> Buffer {
        let new = self.buffer(old.0.name, size, old.0.raw.usage());
        self.run_now(|encoder| encoder.copy_buffer_to_buffer(&old.0.raw, 0, &new.0.raw, 0, old.size().min(new.size())));
        new
    }

    /// A texture of zeros.
    pub fn texture(&self, desc: TextureDesc) -> Texture {
        let raw = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(desc.name),
            size: desc.extent(0, desc.layers),
            mip_level_count: desc.levels,
            sample_count: desc.samples,
            dimension: desc.dimension.compatible_texture_dimension(),
            format: desc.format,
            usage: desc.usage | self.usage_for_tapes(&desc),
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let tally = self
            .census
            .enter(desc.layer_bytes() * u64::from(if desc.is_volume() { 1 } else { desc.layers * desc.samples }));
        Texture::seen(Rc::new(TextureMemory { raw, desc, tally }), desc.dimension, Default::default())
    }

    /// One level of a texture, seen as `dimension`. Of depth and stencil, it is the depth.
    pub fn level(&self, texture: &Texture, level: u32, dimension: TextureViewDimension) -> Texture {
        let part = wgpu::TextureViewDescriptor {
            aspect: if texture.desc().format.has_depth_aspect() {
                TextureAspect::DepthOnly
            } else {
                TextureAspect::All
            },
            base_mip_level: level,
            mip_level_count: Some(1),
            ..Default::default()
        };
        Texture::seen(texture.memory.clone(), dimension, part)
    }

    /// One level of one layer, to draw to.
    pub fn layer(&self, texture: &Texture, level: u32, layer: u32) -> Texture {
        let part = wgpu::TextureViewDescriptor {
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        Texture::seen(texture.memory.clone(), TextureViewDimension::D2, part)
    }

    /// Uploads one layer, or a whole volume: every level, largest first, with no padding.
    pub fn write_texture(&self, texture: &Texture, layer: u32, bytes: &[u8]) {
        self.census.upload(bytes.len());
        self.tap(|tape| tape.texture_changed(texture));
        let (desc, mut start) = (texture.desc(), 0);
        for level in 0..desc.levels {
            let (row, extent) = (desc.row_bytes(level), desc.extent(level, 1));
            let rows = extent.height / desc.format.block_dimensions().1;
            let end = start + row as usize * rows as usize * extent.depth_or_array_layers as usize;
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), rows_per_image: Some(rows), offset: 0 };
            self.queue.write_texture(
                texture.at(level, 0, layer),
                bytes.get(start..end).unwrap_or_default(),
                layout,
                extent,
            );
            start = end;
        }
    }

    /// An array with another number of layers that starts as `old` does.
    pub fn resize_array(&self, old: &Texture, layers: u32) -> Texture {
        let desc = old.desc();
        let new = self.texture(TextureDesc { layers, ..*desc });
        self.run_now(|encoder| {
            for level in 0..desc.levels {
                let extent = desc.extent(level, layers.min(desc.layers));
                encoder.copy_texture_to_texture(old.at(level, 0, 0), new.at(level, 0, 0), extent);
            }
        });
        new
    }

    /// A sampler.
    pub fn sampler(&self, desc: SamplerDesc) -> Sampler {
        self.sampler_of(&wgpu::SamplerDescriptor {
            address_mode_u: desc.wrap[0],
            address_mode_v: desc.wrap[1],
            address_mode_w: desc.wrap_depth,
            mag_filter: if desc.nearest { FilterMode::Nearest } else { FilterMode::Linear },
            min_filter: if desc.nearest && desc.largest_only { FilterMode::Nearest } else { FilterMode::Linear },
            lod_max_clamp: if desc.largest_only { 0.0 } else { 32.0 },
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if desc.nearest { 1 } else { desc.anisotropy.max(1).into() },
            ..Default::default()
        })
    }

    /// A smooth sampler that gives the share of the texels of a depth that are no nearer than the reference.
    pub fn comparison_sampler(&self) -> Sampler {
        self.sampler_of(&wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        })
    }

    fn sampler_of(&self, descriptor: &wgpu::SamplerDescriptor) -> Sampler {
        Sampler(self.device.create_sampler(descriptor), Tooled::new(|| descriptor.into()))
    }

    /// Submits a few commands by themselves, so that later writes come after them.
    pub(crate) fn run_now(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }
}

impl Drop for BufferMemory {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

impl Drop for TextureMemory {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}
