//! Reads any texture of a replay as a shader would, so that no format needs a decoder, and depth needs no copy.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

use oriel_core::Result;
use wgpu::{
    BindingResource, BindingType, BufferBindingType, BufferUsages, TextureAspect, TextureSampleType,
    TextureViewDimension,
};

use super::{Replay, build::buffer_type};
use crate::tape::{Name, Part, Stage, View};

/// The most texels that one dispatch reads.
const STRIP: u32 = 1 << 21;
const KERNEL: &str = "
struct Area { corner: vec3u, size: vec2u }
@group(0) @binding(0) var source: TYPE;
@group(0) @binding(1) var<uniform> area: Area;
@group(0) @binding(2) var<storage, read_write> texels: array<vec4u>;
@compute @workgroup_size(8, 8) fn peek(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < area.size) {
        let at = area.corner + id;
        texels[id.y * area.size.x + id.x] = bitcast<vec4u>(LOAD);
    }
}";
const MEAN: &str = "(textureLoad(source, at.xy, 0) + textureLoad(source, at.xy, 1) + textureLoad(source, at.xy, 2) \
    + textureLoad(source, at.xy, 3)) / 4";

/// The replay's own pipelines.
#[derive(Default)]
pub struct Peeks {
    /// By the texture's type in WGSL.
    kernels: RefCell<HashMap<String, wgpu::ComputePipeline>>,
    pub depth: OnceCell<wgpu::RenderPipeline>,
}

/// Some texels, top row first. One with several samples is their mean.
#[derive(PartialEq)]
pub struct Texels {
    bytes: Vec<u8>,
    ty: TextureSampleType,
}

impl Texels {
    /// Each one's four channels.
    pub fn values(&self) -> impl Iterator<Item = [f64; 4]> {
        let number = |bytes: [u8; 4]| match self.ty {
            TextureSampleType::Uint => u32::from_le_bytes(bytes).into(),
            TextureSampleType::Sint => i32::from_le_bytes(bytes).into(),
            _ => f64::from(f32::from_le_bytes(bytes)),
        };
        self.bytes.as_chunks::<4>().0.as_chunks::<4>().0.iter().map(move |texel| texel.map(number))
    }

    /// Whether they are whole numbers.
    pub fn are_whole(&self) -> bool {
        matches!(self.ty, TextureSampleType::Uint | TextureSampleType::Sint)
    }
}

impl Replay<'_> {
    /// What a left, top, width and height of one level and layer of a texture holds now.
    pub async fn texels(&self, texture: usize, level: u32, layer: u32, rect: [u32; 4]) -> Result<Texels> {
        let (shape, [left, top, width, height]) = (&self.frame.textures[texture], rect);
        let aspect = if shape.format.0.has_depth_aspect() { TextureAspect::DepthOnly } else { TextureAspect::All };
        let (sample_type, scalar) = match shape.format.0.sample_type(Some(aspect), None) {
            Some(ty @ TextureSampleType::Uint) => (ty, "u32"),
            Some(ty @ TextureSampleType::Sint) => (ty, "i32"),
            _ => (TextureSampleType::Float { filterable: false }, "f32"),
        };
        let (multisampled, slice) = (shape.samples > 1, if shape.volume { layer } else { 0 });
        let (view_dimension, kind, load) = match (shape.volume, multisampled) {
            (true, _) => (TextureViewDimension::D3, "3d", "textureLoad(source, at, 0)"),
            (_, true) => (TextureViewDimension::D2, "multisampled_2d", MEAN),
            _ => (TextureViewDimension::D2, "2d", "textureLoad(source, at.xy, 0)"),
        };
        let part = Part { aspect: Name(aspect), level, levels: Some(1), layer: layer - slice, layers: Some(1) };
        let view = self.view(&View { texture, dimension: Name(view_dimension), part });

        let mut bytes = Vec::new();
        for row in (0..height).step_by((STRIP / width) as usize) {
            let rows = (STRIP / width).min(height - row);
            let area = self.new_buffer("area", 32, BufferUsages::UNIFORM);
            let words = [left, top + row, slice, 0, width, rows].map(u32::to_le_bytes);
            self.gpu.queue.write_buffer(&area, 0, words.as_flattened());
            let texels = self.new_buffer("texels", u64::from(width * rows) * 16, BufferUsages::STORAGE);
            let bindings = vec![
                (
                    BindingType::Texture { sample_type, view_dimension, multisampled },
                    BindingResource::TextureView(&view),
                ),
                (buffer_type(BufferBindingType::Uniform), area.as_entire_binding()),
                (buffer_type(BufferBindingType::Storage { read_only: false }), texels.as_entire_binding()),
            ];
            let (layout, group) = self.bind(wgpu::ShaderStages::COMPUTE, bindings);
            let kernel = self.peek_kernel(format!("texture_{kind}<{scalar}>"), load, &layout);
            self.gpu.run_now(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&kernel);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(width.div_ceil(8), rows.div_ceil(8), 1);
            });
            bytes.append(&mut self.read(&texels).await?);
        }
        Ok(Texels { bytes, ty: sample_type })
    }

    fn peek_kernel(&self, ty: String, load: &str, layout: &wgpu::BindGroupLayout) -> wgpu::ComputePipeline {
        let mut kernels = self.peeks.kernels.borrow_mut();
        let kernel = kernels.entry(ty).or_insert_with_key(|ty| {
            let module = self.module("peek", &KERNEL.replace("TYPE", ty).replace("LOAD", load));
            let stage = Stage { shader: 0, entry: "peek".into(), constants: Vec::new() };
            self.kernel(&stage, &module, &self.layout(&[Some(layout)]))
        });
        kernel.clone()
    }
}
