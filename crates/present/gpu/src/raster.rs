//! Describes a render pipeline, as plain data that is also its key in the cache.

use wgpu::{
    BlendState, ColorWrites, CompareFunction, PrimitiveState, StencilFaceState, TextureFormat, VertexAttribute,
    VertexStepMode,
};

use crate::Entry;

/// How one vertex buffer is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexLayout {
    /// The bytes from one element to the next.
    pub stride: u64,
    /// Whether an element is a vertex or an instance.
    pub step: VertexStepMode,
    /// The fields of an element.
    pub attributes: &'static [VertexAttribute],
}

/// The formats of a render pass's targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formats {
    /// That of its colour, if it has any.
    pub color: Option<TextureFormat>,
    /// That of its depth, if it has any.
    pub depth: Option<TextureFormat>,
    /// Whether they have four samples in each texel.
    pub multisampled: bool,
}

impl Formats {
    pub(crate) fn samples(&self) -> u32 {
        if self.multisampled { 4 } else { 1 }
    }
}

/// All that makes a render pipeline, but for its bind groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Raster {
    /// The vertex shader.
    pub vertex: Entry,
    /// The fragment shader, if there is colour.
    pub fragment: Option<Entry>,
    /// The vertex buffers.
    pub buffers: &'static [VertexLayout],
    /// Topology, winding and culling.
    pub primitive: PrimitiveState,
    /// What it draws to.
    pub formats: Formats,
    /// How colour is blended.
    pub blend: Option<BlendState>,
    /// Which fragments pass, if there is depth.
    pub depth_test: CompareFunction,
    /// Whether they write their depth.
    pub depth_write: bool,
    /// How many steps their depth is raised by, and again for each step of its slope. Only triangles may have any.
    pub depth_bias: i32,
    /// Whether they write their colour.
    pub color_write: bool,
    /// What they do with the stencil, if the depth has one.
    pub stencil: Option<StencilUse>,
}

/// A use of the stencil, alike for both faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilUse {
    /// The fragments' value.
    pub reference: u8,
    /// Their test and their operations.
    pub face: StencilFaceState,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that are written.
    pub write_mask: u8,
}

impl Raster {
    /// Unculled, unblended triangles with no vertex buffer and no depth test.
    pub fn new(vertex: Entry, fragment: Option<Entry>, formats: Formats) -> Self {
        let (buffers, primitive, blend, depth_write, depth_bias, stencil) = Default::default();
        let (depth_test, color_write) = (CompareFunction::Always, true);
        Self {
            vertex,
            fragment,
            buffers,
            primitive,
            formats,
            blend,
            depth_test,
            depth_write,
            depth_bias,
            color_write,
            stencil,
        }
    }

    pub(crate) fn color_target(&self) -> Option<wgpu::ColorTargetState> {
        let write_mask = if self.color_write { ColorWrites::ALL } else { ColorWrites::empty() };
        self.formats.color.map(|format| wgpu::ColorTargetState { format, blend: self.blend, write_mask })
    }

    pub(crate) fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        let stencil = self.stencil.map(|StencilUse { face, read_mask, write_mask, .. }| wgpu::StencilState {
            front: face,
            back: face,
            read_mask: read_mask.into(),
            write_mask: write_mask.into(),
        });
        self.formats.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(self.depth_write),
            depth_compare: Some(self.depth_test),
            stencil: stencil.unwrap_or_default(),
            bias: wgpu::DepthBiasState { constant: self.depth_bias, slope_scale: self.depth_bias as f32, clamp: 0.0 },
        })
    }
}
