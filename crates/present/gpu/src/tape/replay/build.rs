//! Makes a frame's resources, groups and pipelines on the device that replays it.

use wgpu::{
    BindingResource, BindingType, BufferBindingType, BufferUsages, SamplerBindingType, TextureFormat, TextureUsages,
    TextureViewDimension,
    wgt::{BufferUsagesBits, ShaderStagesBits},
};

use super::Replay;
use crate::{
    passes::begin,
    pipelines::options,
    tape::{Binding, Contents, Group, Level, Name, Part, Pass, Pipeline, Raster, Stage, Target, Texture, View},
};

/// Draws a texture of floats into a depth, which nothing can be copied to.
const DEPTH: &str = "
@group(0) @binding(0) var depths: texture_2d<u32>;
@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment fn depth(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return bitcast<f32>(textureLoad(depths, vec2u(at.xy), 0).x);
}";

pub enum Built {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// What a binding borrows.
enum Held<'a> {
    Buffer(&'a wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Replay<'_> {
    pub(super) fn build(&mut self) {
        let frame = self.frame;
        for buffer in &frame.buffers {
            let kinds = BufferUsages::INDEX | BufferUsages::VERTEX | BufferUsages::UNIFORM | BufferUsages::STORAGE;
            let usage = BufferUsages::from_bits_truncate(BufferUsagesBits([buffer.usage, 0]))
                & (kinds | BufferUsages::INDIRECT);
            let raw = self.new_buffer(&buffer.name, buffer.size, usage);
            if let Contents::Kept(span) = buffer.contents {
                self.gpu.queue.write_buffer(&raw, 0, span.of(self.contents));
            }
            self.buffers.push(raw);
        }
        for (place, texture) in frame.textures.iter().enumerate() {
            self.textures.push(self.new_texture(texture));
            self.fill(place, texture.contents);
        }
        let (layouts, groups): (Vec<_>, _) = frame.groups.iter().map(|group| self.group(group)).unzip();
        self.groups = groups;
        let modules: Vec<_> = frame.shaders.iter().map(|shader| self.module(&shader.name, &shader.wgsl)).collect();
        self.pipelines.resize_with(frame.pipelines.len(), || None);
        for work in frame.passes.iter().flat_map(Pass::works) {
            if self.pipelines[work.pipeline].is_none() {
                let layout = self.layout(&work.groups.iter().map(|&it| Some(&layouts[it])).collect::<Vec<_>>());
                self.pipelines[work.pipeline] = Some(match &frame.pipelines[work.pipeline] {
                    Pipeline::Compute(stage) => Built::Compute(self.kernel(stage, &modules[stage.shader], &layout)),
                    Pipeline::Render(raster) => Built::Render(self.raster(raster, &modules, &layout)),
                });
            }
        }
    }

    pub(super) fn new_buffer(&self, name: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(name),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// It can also be filled, and looked at.
    fn new_texture(&self, texture: &Texture) -> wgpu::Texture {
        let kinds = TextureUsages::COPY_SRC | TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let (format, [width, height]) = (texture.format.0, texture.size);
        let more = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&texture.name),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: texture.layers }.physical_size(format),
            mip_level_count: texture.levels,
            sample_count: texture.samples,
            dimension: if texture.volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format,
            usage: (TextureUsages::from_bits_truncate(texture.usage) & kinds) | more,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    pub(super) fn module(&self, name: &str, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
    }

    pub(super) fn layout(&self, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        self.gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }

    pub(super) fn fill(&self, place: usize, contents: Contents) {
        let Contents::Kept(span) = contents else { return };
        let (texture, mut rest) = (&self.frame.textures[place], span.of(self.contents));
        for level in texture.levels() {
            for layer in 0..level.layers {
                let bytes = rest.split_off(..level.layer_bytes() as usize).expect("its length was checked");
                if texture.format.0 == TextureFormat::Depth32Float {
                    self.fill_depth(place, level, layer, bytes);
                } else {
                    self.upload(&self.textures[place], level, layer, bytes);
                }
            }
        }
    }

    fn upload(&self, texture: &wgpu::Texture, level: Level, layer: u32, bytes: &[u8]) {
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: level.number, origin, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(level.stride), rows_per_image: None },
            wgpu::Extent3d { width: level.size[0], height: level.size[1], depth_or_array_layers: 1 },
        );
    }

    fn fill_depth(&self, texture: usize, level: Level, layer: u32, bytes: &[u8]) {
        let shape = self.frame.textures[texture].clone();
        let format = Name(TextureFormat::R32Uint);
        let depths = self.new_texture(&Texture { size: level.size, layers: 1, levels: 1, format, usage: 0, ..shape });
        self.upload(&depths, Level { number: 0, ..level }, 0, bytes);
        let pipeline = self.peeks.depth.get_or_init(|| self.depth_pipeline());
        let source = depths.create_view(&Default::default());
        let group = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: BindingResource::TextureView(&source) }],
        });
        let part = Part {
            aspect: Name(wgpu::TextureAspect::All),
            level: level.number,
            levels: Some(1),
            layer,
            layers: Some(1),
        };
        let view = View { texture, dimension: Name(TextureViewDimension::D2), part };
        let target = (self.view(&view), Target { view, clear: Some([0.0; 4]), store: true });
        self.gpu.run_now(|encoder| {
            let mut pass = begin(encoder, "fill", [None, Some(self.bound(&target))], None, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        });
    }

    fn depth_pipeline(&self) -> wgpu::RenderPipeline {
        let module = &self.module("fill", DEPTH);
        let options = wgpu::PipelineCompilationOptions::default;
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("fill"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    fn group(&self, group: &Group) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let (types, held): (Vec<_>, Vec<_>) = group.bindings.iter().map(|binding| self.binding(binding)).unzip();
        let resources = held.iter().map(|held| match held {
            Held::Buffer(buffer) => buffer.as_entire_binding(),
            Held::View(view) => BindingResource::TextureView(view),
            Held::Sampler(sampler) => BindingResource::Sampler(sampler),
        });
        let visibility = wgpu::ShaderStages::from_bits_truncate(ShaderStagesBits([group.visibility, 0]));
        self.bind(visibility, types.into_iter().zip(resources).collect())
    }

    pub(super) fn bind(
        &self,
        visibility: wgpu::ShaderStages,
        bindings: Vec<(BindingType, BindingResource)>,
    ) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let entry = |(binding, (ty, resource))| {
            let shape = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            (shape, wgpu::BindGroupEntry { binding, resource })
        };
        let (shapes, entries): (Vec<_>, Vec<_>) = (0..).zip(bindings).map(entry).unzip();
        let device = &self.gpu.device;
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &shapes });
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
        (layout, group)
    }

    fn binding(&self, binding: &Binding) -> (BindingType, Held<'_>) {
        let buffer = |ty, place: usize| (buffer_type(ty), Held::Buffer(&self.buffers[place]));
        match *binding {
            Binding::Uniform(place) => buffer(BufferBindingType::Uniform, place),
            Binding::Read(place) => buffer(BufferBindingType::Storage { read_only: true }, place),
            Binding::Write(place) => buffer(BufferBindingType::Storage { read_only: false }, place),
            Binding::Texture(view, Name(sample_type)) => {
                let (view_dimension, multisampled) = (view.dimension.0, self.frame.textures[view.texture].samples > 1);
                (BindingType::Texture { sample_type, view_dimension, multisampled }, Held::View(self.view(&view)))
            }
            Binding::Store(view) => {
                let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, self.textures[view.texture].format());
                let ty = BindingType::StorageTexture { access, format, view_dimension: view.dimension.0 };
                (ty, Held::View(self.view(&view)))
            }
            Binding::Sampler(sampler) => {
                let ty = sampler.compare.map_or(SamplerBindingType::Filtering, |_| SamplerBindingType::Comparison);
                (BindingType::Sampler(ty), Held::Sampler(self.gpu.device.create_sampler(&sampler.into())))
            }
        }
    }

    pub(super) fn kernel(
        &self,
        stage: &Stage,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&stage.entry),
            layout: Some(layout),
            module,
            entry_point: Some(&stage.entry),
            compilation_options: options(&constants(stage)),
            cache: None,
        })
    }

    fn raster(
        &self,
        raster: &Raster,
        modules: &[wgpu::ShaderModule],
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        let attribute = |&(shader_location, Name(format), offset): &(u32, Name<wgpu::VertexFormat>, u64)| {
            wgpu::VertexAttribute { format, offset, shader_location }
        };
        let attributes: Vec<Vec<_>> =
            raster.buffers.iter().map(|it| it.attributes.iter().map(attribute).collect()).collect();
        let buffers = raster.buffers.iter().zip(&attributes).map(|(buffer, attributes)| {
            Some(wgpu::VertexBufferLayout { array_stride: buffer.stride, step_mode: buffer.step.0, attributes })
        });
        let fragment = raster.fragment.as_ref().map(|stage| (stage, constants(stage)));
        let targets: Vec<_> = raster.color.iter().map(|&color| Some(color.into())).collect();
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&raster.vertex.entry),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &modules[raster.vertex.shader],
                entry_point: Some(&raster.vertex.entry),
                compilation_options: options(&constants(&raster.vertex)),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: fragment.as_ref().map(|(stage, constants)| wgpu::FragmentState {
                module: &modules[stage.shader],
                entry_point: Some(&stage.entry),
                compilation_options: options(constants),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: raster.topology.0,
                strip_index_format: raster.strip_index_format.map(|format| format.0),
                front_face: raster.front_face.0,
                cull_mode: raster.cull_mode.map(|face| face.0),
                ..Default::default()
            },
            depth_stencil: raster.depth.map(Into::into),
            multisample: wgpu::MultisampleState { count: raster.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(super) fn buffer_type(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn constants(stage: &Stage) -> Vec<(&str, f64)> {
    stage.constants.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}
