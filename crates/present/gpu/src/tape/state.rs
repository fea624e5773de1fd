//! The fixed state in a tape: pipelines, samplers and parts of textures, each to and from wgpu's form of it.
#![allow(missing_docs, reason = "fields have WebGPU's names and meanings")]

use serde::{Deserialize, Serialize};
use wgpu::{
    AddressMode, BlendFactor, BlendOperation, CompareFunction, Face, FilterMode, FrontFace, IndexFormat,
    MipmapFilterMode, PrimitiveTopology, StencilOperation, TextureAspect, TextureFormat, VertexFormat, VertexStepMode,
};

use super::Name;

/// With no count, it has all the levels or layers that its dimension takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub aspect: Name<TextureAspect>,
    pub level: u32,
    pub levels: Option<u32>,
    pub layer: u32,
    pub layers: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    pub address_modes: [Name<AddressMode>; 3],
    pub mag_filter: Name<FilterMode>,
    pub min_filter: Name<FilterMode>,
    pub mipmap_filter: Name<MipmapFilterMode>,
    pub lod_clamp: [f32; 2],
    pub compare: Option<Name<CompareFunction>>,
    pub max_anisotropy: u16,
}

/// Its layout is that of the groups which it is used with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pipeline {
    Compute(Stage),
    Render(Box<Raster>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    pub shader: usize,
    pub entry: String,
    pub constants: Vec<(String, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Raster {
    pub vertex: Stage,
    pub fragment: Option<Stage>,
    pub buffers: Vec<VertexBuffer>,
    pub topology: Name<PrimitiveTopology>,
    pub strip_index_format: Option<Name<IndexFormat>>,
    pub front_face: Name<FrontFace>,
    pub cull_mode: Option<Name<Face>>,
    pub samples: u32,
    pub color: Option<Color>,
    pub depth: Option<Depth>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VertexBuffer {
    pub stride: u64,
    pub step: Name<VertexStepMode>,
    /// Each one's location, format and offset.
    pub attributes: Vec<(u32, Name<VertexFormat>, u64)>,
}

/// The source's factor, the operation, and the destination's factor.
pub type Blend = (Name<BlendFactor>, Name<BlendOperation>, Name<BlendFactor>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Color {
    pub format: Name<TextureFormat>,
    /// Of colour, and of alpha.
    pub blend: Option<[Blend; 2]>,
    pub write_mask: u32,
}

/// The test, and what is done if it fails, if the depth's fails, and if both pass.
pub type StencilFace = (Name<CompareFunction>, [Name<StencilOperation>; 3]);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Depth {
    pub format: Name<TextureFormat>,
    pub write: Option<bool>,
    pub compare: Option<Name<CompareFunction>>,
    /// Its constant, its slope's scale, and its clamp.
    pub bias: (i32, f32, f32),
    /// Front and back.
    pub stencil: [StencilFace; 2],
    /// Read and write.
    pub stencil_masks: [u32; 2],
}

impl Pipeline {
    /// Its stages, in the order of running.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        let (first, second) = match self {
            Self::Compute(stage) => (stage, None),
            Self::Render(raster) => (&raster.vertex, raster.fragment.as_ref()),
        };
        [first].into_iter().chain(second)
    }
}

impl From<&wgpu::TextureViewDescriptor<'_>> for Part {
    fn from(it: &wgpu::TextureViewDescriptor) -> Self {
        let (level, levels) = (it.base_mip_level, it.mip_level_count);
        Self { aspect: Name(it.aspect), level, levels, layer: it.base_array_layer, layers: it.array_layer_count }
    }
}

impl From<Part> for wgpu::TextureViewDescriptor<'_> {
    fn from(it: Part) -> Self {
        Self {
            aspect: it.aspect.0,
            base_mip_level: it.level,
            mip_level_count: it.levels,
            base_array_layer: it.layer,
            array_layer_count: it.layers,
            ..Self::default()
        }
    }
}

impl From<&wgpu::SamplerDescriptor<'_>> for Sampler {
    fn from(it: &wgpu::SamplerDescriptor) -> Self {
        Self {
            address_modes: [it.address_mode_u, it.address_mode_v, it.address_mode_w].map(Name),
            mag_filter: Name(it.mag_filter),
            min_filter: Name(it.min_filter),
            mipmap_filter: Name(it.mipmap_filter),
            lod_clamp: [it.lod_min_clamp, it.lod_max_clamp],
            compare: it.compare.map(Name),
            max_anisotropy: it.anisotropy_clamp,
        }
    }
}

impl From<Sampler> for wgpu::SamplerDescriptor<'_> {
    fn from(it: Sampler) -> Self {
        Self {
            address_mode_u: it.address_modes[0].0,
            address_mode_v: it.address_modes[1].0,
            address_mode_w: it.address_modes[2].0,
            mag_filter: it.mag_filter.0,
            min_filter: it.min_filter.0,
            mipmap_filter: it.mipmap_filter.0,
            lod_min_clamp: it.lod_clamp[0],
            lod_max_clamp: it.lod_clamp[1],
            compare: it.compare.map(|compare| compare.0),
            anisotropy_clamp: it.max_anisotropy,
            ..Self::default()
        }
    }
}

impl From<wgpu::ColorTargetState> for Color {
    fn from(wgpu::ColorTargetState { format, blend, write_mask }: wgpu::ColorTargetState) -> Self {
        let part = |it: wgpu::BlendComponent| (Name(it.src_factor), Name(it.operation), Name(it.dst_factor));
        Self {
            format: Name(format),
            blend: blend.map(|it| [it.color, it.alpha].map(part)),
            write_mask: write_mask.bits(),
        }
    }
}

impl From<Color> for wgpu::ColorTargetState {
    fn from(Color { format, blend, write_mask }: Color) -> Self {
        let part = |(Name(src_factor), Name(operation), Name(dst_factor)): Blend| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation,
        };
        let blend = blend.map(|[color, alpha]| wgpu::BlendState { color: part(color), alpha: part(alpha) });
        Self { format: format.0, blend, write_mask: wgpu::ColorWrites::from_bits_truncate(write_mask) }
    }
}

impl From<wgpu::DepthStencilState> for Depth {
    fn from(it: wgpu::DepthStencilState) -> Self {
        let face =
            |it: wgpu::StencilFaceState| (Name(it.compare), [it.fail_op, it.depth_fail_op, it.pass_op].map(Name));
        Self {
            format: Name(it.format),
            write: it.depth_write_enabled,
            compare: it.depth_compare.map(Name),
            bias: (it.bias.constant, it.bias.slope_scale, it.bias.clamp),
            stencil: [it.stencil.front, it.stencil.back].map(face),
            stencil_masks: [it.stencil.read_mask, it.stencil.write_mask],
        }
    }
}

impl From<Depth> for wgpu::DepthStencilState {
    fn from(it: Depth) -> Self {
        let [front, back] = it.stencil.map(|(Name(compare), [Name(fail_op), Name(depth_fail_op), Name(pass_op)])| {
            wgpu::StencilFaceState { compare, fail_op, depth_fail_op, pass_op }
        });
        let ([read_mask, write_mask], (constant, slope_scale, clamp)) = (it.stencil_masks, it.bias);
        Self {
            format: it.format.0,
            depth_write_enabled: it.write,
            depth_compare: it.compare.map(|compare| compare.0),
            stencil: wgpu::StencilState { front, back, read_mask, write_mask },
            bias: wgpu::DepthBiasState { constant, slope_scale, clamp },
        }
    }
}
