//! Shader modules and pipelines, made on first use and kept.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use oriel_core::lean::Tooled;

use crate::{
    BindGroup, Entry, Gpu, Raster, Shader, VertexLayout,
    census::Tally,
    pending::{Later, Pending},
    promises::compile_own,
};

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
