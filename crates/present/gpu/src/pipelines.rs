//! Shaders and pipelines, made on first use and kept.
//!
//! Invariant: a shader's name and number identify its source. A shader is specialised through override constants,
//! most by `VARIANT` alone, so the driver removes what a variant does not use.

use std::{
    cell::RefCell,
    cmp::Ordering,
    collections::HashMap,
    hash::{Hash, Hasher},
    rc::Rc,
};

use oriel_core::lean::Tooled;
use wgpu::{
    BlendState, ColorWrites, CompareFunction, PrimitiveState, StencilFaceState, TextureFormat, VertexAttribute,
    VertexStepMode,
};

use crate::{
    BindGroup, Gpu,
    census::Tally,
    pending::{Later, Pending},
    promises::compile_own,
};

/// A WGSL module: one of the engine's own, in which every loop must end, or one that was loaded.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Shader {
    pub(crate) name: &'static str,
    /// 0 for the engine's own.
    number: u64,
    pub(crate) source: &'static str,
}

/// One variant of a shader's entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(crate) shader: Shader,
    pub(crate) name: &'static str,
    pub(crate) constants: [Option<(&'static str, u32)>; 5],
}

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

/// A shared handle to a render pipeline.
#[derive(Clone)]
pub struct RenderPipeline {
    pub(crate) raw: Rc<Later<wgpu::RenderPipeline>>,
    /// Its stencil reference, if it uses the stencil.
    pub(crate) reference: Option<u8>,
}

/// Pipelines by their description and their bind groups' layouts.
type Cache<Description, Pipeline> = RefCell<HashMap<(Description, Vec<usize>), (Rc<Later<Pipeline>>, Tally)>>;

#[derive(Default)]
pub(crate) struct Pipelines {
    pub modules: RefCell<HashMap<Shader, wgpu::ShaderModule>>,
    /// The files and WGSL of loaded shaders, on a device that can record.
    pub sources: Tooled<RefCell<HashMap<Shader, crate::tape::Shader>>>,
    pub compute: Cache<Entry, wgpu::ComputePipeline>,
    pub render: Cache<Raster, wgpu::RenderPipeline>,
    built: RefCell<Vec<String>>,
    pub pending: Pending,
}

impl Pipelines {
    pub fn forget(&self, shader: Shader) {
        self.modules.borrow_mut().remove(&shader);
        self.sources.get().inspect(|sources| drop(sources.borrow_mut().remove(&shader)));
        let has = |raster: &Raster| raster.fragment.iter().chain([&raster.vertex]).any(|it| it.shader == shader);
        self.render.borrow_mut().retain(|(raster, _), _| !has(raster));
        self.compute.borrow_mut().retain(|(kernel, _), _| kernel.shader != shader);
    }
}

impl Shader {
    /// Names some WGSL.
    pub const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, number: 0, source }
    }

    pub(crate) fn loaded(number: u64) -> Self {
        Self { name: "material", number, source: "" }
    }

    /// One of its entry points.
    pub const fn entry(self, name: &'static str) -> Entry {
        Entry { shader: self, name, constants: [None; 5] }
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl PartialOrd for Shader {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Shader {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.number, self.name).cmp(&(other.number, other.name))
    }
}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.number, self.name).hash(state);
    }
}

impl Entry {
    /// Sets the shader's `override VARIANT: u32`.
    pub fn variant(self, variant: u32) -> Self {
        self.with("VARIANT", variant)
    }

    /// Sets one of the shader's overrides, of which five at most are set.
    pub fn with(mut self, name: &'static str, value: u32) -> Self {
        let mut places = self.constants.iter_mut();
        *places.find(|place| place.is_none_or(|known| known.0 == name)).expect("five overrides at most") =
            Some((name, value));
        self
    }

    fn label(&self) -> String {
        [self.shader.name, "/", self.name].concat()
    }

    fn constant(&self) -> Vec<(&'static str, f64)> {
        self.constants.iter().flatten().map(|&(name, value)| (name, value.into())).collect()
    }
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

impl Gpu {
    /// The pipeline that draws as `raster` says, with groups laid out like `groups`.
    pub fn render_pipeline(&self, raster: Raster, groups: &[BindGroup]) -> RenderPipeline {
        let mut cache = self.pipelines.render.borrow_mut();
        let entry = cache.entry((raster, groups.iter().map(|group| group.0.layout).collect()));
        let made = entry.or_insert_with_key(|(_, layouts)| {
            let make = self.render_maker(raster, Some(self.pipeline_layout(layouts)));
            (self.pipelines.pending.add(make), self.census.enter(0))
        });
        RenderPipeline { raw: made.0.clone(), reference: raster.stencil.map(|stencil| stencil.reference) }
    }

    /// The shader and entry point of each pipeline that was built since the last call.
    pub fn take_built(&self) -> Vec<String> {
        self.pipelines.built.take()
    }

    pub(crate) fn compute_pipeline(&self, kernel: Entry, groups: &[BindGroup]) -> Rc<Later<wgpu::ComputePipeline>> {
        let mut cache = self.pipelines.compute.borrow_mut();
        let entry = cache.entry((kernel, groups.iter().map(|group| group.0.layout).collect()));
        let made = entry.or_insert_with_key(|(_, layouts)| {
            let make = self.compute_maker(kernel, Some(self.pipeline_layout(layouts)));
            (self.pipelines.pending.add(make), self.census.enter(0))
        });
        made.0.clone()
    }

    /// What makes a kernel's pipeline. With no layout, it has that of its shader.
    pub(crate) fn compute_maker(
        &self,
        kernel: Entry,
        layout: Option<wgpu::PipelineLayout>,
    ) -> impl Fn() -> wgpu::ComputePipeline + use<> {
        self.pipelines.built.borrow_mut().push(kernel.label());
        let (device, module) = (self.device.clone(), self.module(kernel.shader));
        move || {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(kernel.shader.name),
                layout: layout.as_ref(),
                module: &module,
                entry_point: Some(kernel.name),
                compilation_options: options(&kernel.constant()),
                cache: None,
            })
        }
    }

    /// Likewise, for draws.
    pub(crate) fn render_maker(
        &self,
        raster: Raster,
        layout: Option<wgpu::PipelineLayout>,
    ) -> impl Fn() -> wgpu::RenderPipeline + use<> {
        let last = raster.fragment.unwrap_or(raster.vertex);
        self.pipelines.built.borrow_mut().push(last.label());
        let (device, modules) = (self.device.clone(), [raster.vertex, last].map(|entry| self.module(entry.shader)));
        move || make_render(&device, &raster, &modules, layout.as_ref())
    }

    fn module(&self, shader: Shader) -> wgpu::ShaderModule {
        let compile = || compile_own(&self.device, shader.name, shader.source);
        self.pipelines.modules.borrow_mut().entry(shader).or_insert_with(compile).clone()
    }
}

fn make_render(
    device: &wgpu::Device,
    raster: &Raster,
    [vertex_module, fragment_module]: &[wgpu::ShaderModule; 2],
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::RenderPipeline {
    let buffers = raster.buffers.iter().map(|&VertexLayout { stride, step, attributes }| {
        Some(wgpu::VertexBufferLayout { array_stride: stride, step_mode: step, attributes })
    });
    let fragment = raster.fragment.map(|entry| (entry.name, entry.constant()));
    let target = raster.color_target();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(raster.vertex.shader.name),
        layout,
        vertex: wgpu::VertexState {
            module: vertex_module,
            entry_point: Some(raster.vertex.name),
            compilation_options: options(&raster.vertex.constant()),
            buffers: &buffers.collect::<Vec<_>>(),
        },
        fragment: fragment.as_ref().map(|(name, constant)| wgpu::FragmentState {
            module: fragment_module,
            entry_point: Some(name),
            compilation_options: options(constant),
            targets: if target.is_some() { std::slice::from_ref(&target) } else { &[] },
        }),
        primitive: raster.primitive,
        depth_stencil: raster.depth_stencil(),
        multisample: wgpu::MultisampleState { count: raster.formats.samples(), ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

pub(crate) fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}
