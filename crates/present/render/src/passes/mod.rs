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

/// The shader of a camera's effect, which starts with what `Canvas::filter` binds.
macro_rules! filter_shader {
    ($name:literal: $($file:literal),+) => {
        shader!($name: "../shaders/view.wgsl", "../shaders/filter.wgsl", $($file),+)
    };
}

/// A shader that lights surfaces. `oriel-shade` starts a game's with the same files.
macro_rules! lit_shader {
    ($name:literal: $($file:literal),+) => {
        shader!(
            $name:
            "../shaders/view.wgsl",
            "../shaders/screen.wgsl",
            "../shaders/surface.wgsl",
            "../shaders/local.wgsl",
            "../shaders/brdf.wgsl",
            "../shaders/sheen.wgsl",
            "../shaders/layers.wgsl",
            "../shaders/area.wgsl",
            "../shaders/shadow_map.wgsl",
            "../shaders/shadows.wgsl",
            "../shaders/direct.wgsl",
            "../shaders/prefiltered.wgsl",
            "../shaders/indirect.wgsl",
            "../shaders/fog.wgsl",
            "../shaders/lighting.wgsl",
            "../shaders/material.wgsl",
            "../shaders/pose.wgsl",
            $($file),+
        )
    };
}

pub(crate) use shader;

pub mod atmosphere;
pub mod beams;
pub mod blend;
pub mod bloom;
pub mod captures;
pub mod clusters;
pub mod contact;
pub mod cull;
pub mod deferred;
pub mod direct;
pub mod environment;
pub mod exposure;
pub mod focus;
pub mod fog;
pub mod fxaa;
pub mod glass;
pub mod grading;
pub mod indirect;
pub mod lens;
pub mod levels;
pub mod lines;
pub mod marks;
pub mod mesh;
pub mod mips;
pub mod motion;
pub mod msaa;
pub mod occluders;
pub mod opaque;
pub mod ordered;
pub mod outline;
pub mod prefilter;
pub mod prepass;
pub mod present;
pub mod pyramid;
pub mod sky;
pub mod sprites;
pub mod state;
pub mod survey;
pub mod taa;
pub mod tonemap;
pub mod traced;
pub mod ui;

use oriel_gpu::{
    Binding, BlendState, Buffer, Call, Draw, Entry, Gpu, Raster, Shader, ShaderStages, Target, TextureDesc,
    TextureFormat, TextureUsages,
};

use self::environment::Ambient;
use crate::{graph::Graph, scene::Scene};

pub const COVER: Shader = shader!("cover": "../shaders/cover.wgsl");
pub const TARGET: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);

/// What the passes of one view may read.
pub struct Inputs<'a> {
    pub scene: &'a Scene,
    pub ambient: &'a Ambient,
    /// The view's uniform, which `view.wgsl` expects as binding 0.
    pub view: &'a Buffer,
    pub size: [u32; 2],
    pub lit: Lit,
}

/// What a view's earlier passes leave for the shading of its surfaces.
#[derive(Clone, Default)]
pub struct Lit {
    /// How far ahead each opaque surface is, for contact shadows.
    pub distances: Option<oriel_gpu::Texture>,
    /// What shows through glass.
    pub behind: Option<oriel_gpu::Texture>,
    /// The depth of opaque surfaces, for features.
    pub depths: Option<oriel_gpu::Texture>,
    pub around: indirect::Around,
}

impl<'a> Inputs<'a> {
    pub fn new(scene: &'a Scene, ambient: &'a Ambient, view: &'a Buffer, size: [u32; 2]) -> Self {
        Self { scene, ambient, view, size, lit: Lit::default() }
    }
}

/// Exposed linear light, premultiplied by its coverage.
pub fn radiance_desc(size: [u32; 2]) -> TextureDesc {
    let usage = TARGET | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    TextureDesc::new("radiance", size, TextureFormat::Rgba16Float, usage)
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

/// The draw of a fragment shader over a whole target or viewport. It may take `@location(0) uv: vec2f`.
fn covering(
    graph: &Graph,
    fragment: Entry,
    bindings: Vec<Binding>,
    to: &Target,
    blend: Option<BlendState>,
) -> Vec<Draw> {
    let raster = Raster::new(COVER.entry("cover"), Some(fragment), graph.formats(Some(to), None));
    fullscreen(graph.gpu, Raster { blend, ..raster }, bindings)
}

/// A pass of that draw alone.
pub fn paint(
    graph: &mut Graph,
    name: &'static str,
    fragment: Entry,
    bindings: Vec<Binding>,
    to: &Target,
    blend: Option<BlendState>,
) {
    let draws = covering(graph, fragment, bindings, to, blend);
    graph.cover(name, to, None, draws);
}
