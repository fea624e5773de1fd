//! The passes. Each is a function that adds itself to the graph, in one file beside its WGSL.

/// A shader made of WGSL files, named by their paths from this folder.
macro_rules! shader {
    ($name:literal: $($file:literal),+) => {{
        const WHOLE: &str = concat!($(include_str!($file)),+);
        const SHIPPED: &str = if oriel_core::lean::TOOLED { "" } else { WHOLE };
        const BARE: &([u8; SHIPPED.len()], usize) = &oriel_core::lean::bare_wgsl(SHIPPED);
        let Ok(bare) = str::from_utf8(BARE.0.split_at(BARE.1).0) else { panic!("whole characters are removed") };
        oriel_gpu::Shader::new($name, if oriel_core::lean::TOOLED { WHOLE } else { bare })
    }};
}

pub mod blend;
pub mod clusters;
pub mod cull;
pub mod environment;
pub mod mesh;
pub mod occluders;
pub mod opaque;
pub mod ordered;
pub mod pyramid;
pub mod sky;
pub mod state;
pub mod survey;
pub mod tonemap;

use oriel_gpu::{Binding, Buffer, Call, Draw, Gpu, Raster, ShaderStages, TextureDesc, TextureFormat, TextureUsages};

use self::environment::Ambient;
use crate::scene::Scene;

const TARGET: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);

/// What the passes of one view may read.
pub struct Inputs<'a> {
    pub scene: &'a Scene,
    pub ambient: &'a Ambient,
    /// The view's uniform, which `view.wgsl` expects as binding 0.
    pub view: &'a Buffer,
    pub size: [u32; 2],
}

/// Exposed linear light, premultiplied by its coverage.
pub fn radiance_desc(size: [u32; 2]) -> TextureDesc {
    TextureDesc::new("radiance", size, TextureFormat::Rgba16Float, TARGET)
}

/// It has a stencil only while a material uses one.
pub fn depth_desc(gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> TextureDesc {
    let format = match scene.plan.has_stencil {
        false => TextureFormat::Depth32Float,
        true if gpu.features().float_depth_stencil => TextureFormat::Depth32FloatStencil8,
        true => TextureFormat::Depth24PlusStencil8,
    };
    TextureDesc::new("depth", size, format, TARGET)
}

/// The draw of `fullscreen.wgsl`.
fn fullscreen(gpu: &Gpu, raster: Raster, bindings: Vec<Binding>) -> Vec<Draw> {
    let groups = vec![gpu.bind(ShaderStages::FRAGMENT, bindings)];
    vec![Draw { pipeline: gpu.render_pipeline(raster, &groups), groups, vertices: Vec::new(), call: Call::Vertices(3) }]
}
