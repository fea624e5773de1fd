//! Bind groups.
//!
//! Invariant: a layout follows from what is bound, so one list gives the layout, the group, and what a pass touches.

use std::{cell::RefCell, rc::Rc};

use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages};

use crate::{Buffer, Gpu, Sampler, Texture, census::Tally};

/// A resource and how a shader uses it. Its `@binding` is its place in the list.
#[derive(Clone)]
pub enum Binding {
    /// `var<uniform>`.
    Uniform(Buffer),
    /// `var<storage>`.
    Read(Buffer),
    /// `var<storage, read_write>`.
    Write(Buffer),
    /// A texture to sample or load.
    Texture(Texture),
    /// A storage texture to write.
    Store(Texture),
    /// A filtering sampler.
    Sampler(Sampler),
    /// A `texture_depth_*`, to compare with.
    Depth(Texture),
    /// A [`Gpu::comparison_sampler`].
    Compare(Sampler),
}

/// One use of a buffer or a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The resource's id.
    pub id: u64,
    /// Whether it may be changed.
    pub writes: bool,
}

/// A shared handle to a bind group.
#[derive(Clone)]
pub struct BindGroup(pub(crate) Rc<Bound>);

pub(crate) struct Bound {
    pub raw: wgpu::BindGroup,
    /// Its layout's place in [`Layouts`].
    pub layout: usize,
    pub bindings: Vec<Binding>,
    _tally: Tally,
}

/// Every layout made so far. There are a few dozen.
#[derive(Default)]
pub(crate) struct Layouts(pub RefCell<Vec<(Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout)>>);

impl Binding {
    pub(crate) fn ty(&self) -> BindingType {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        match self {
            Self::Uniform(_) => buffer(BufferBindingType::Uniform),
            Self::Read(_) => buffer(BufferBindingType::Storage { read_only: true }),
            Self::Write(_) => buffer(BufferBindingType::Storage { read_only: false }),
            Self::Texture(texture) => BindingType::Texture {
                // Depth is read as plain numbers, like any other format that cannot be filtered.
                sample_type: match texture.desc().format.sample_type(None, None) {
                    Some(ty) if ty != wgpu::TextureSampleType::Depth && texture.desc().samples == 1 => ty,
                    _ => wgpu::TextureSampleType::Float { filterable: false },
                },
                view_dimension: texture.dimension,
                multisampled: texture.desc().samples > 1,
            },
            Self::Depth(texture) => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: texture.dimension,
                multisampled: false,
            },
            Self::Compare(_) => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            Self::Store(texture) => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: texture.desc().format,
                view_dimension: texture.dimension,
            },
            Self::Sampler(_) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        }
    }

    fn resource(&self) -> BindingResource<'_> {
        match self {
            Self::Uniform(buffer) | Self::Read(buffer) | Self::Write(buffer) => buffer.0.raw.as_entire_binding(),
            Self::Texture(texture) | Self::Store(texture) | Self::Depth(texture) => {
                BindingResource::TextureView(&texture.view)
            }
            Self::Sampler(sampler) | Self::Compare(sampler) => BindingResource::Sampler(&sampler.0),
        }
    }
}

impl BindGroup {
    /// What a shader can touch through it.
    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        self.0.bindings.iter().filter_map(|binding| {
            let id = match binding {
                Binding::Uniform(buffer) | Binding::Read(buffer) | Binding::Write(buffer) => buffer.id(),
                Binding::Texture(texture) | Binding::Store(texture) | Binding::Depth(texture) => texture.id(),
                Binding::Sampler(_) | Binding::Compare(_) => return None,
            };
            Some(Access { id, writes: matches!(binding, Binding::Write(_) | Binding::Store(_)) })
        })
    }
}

impl Gpu {
    /// Binds resources for the shaders of `visibility`.
    pub fn bind(&self, visibility: ShaderStages, bindings: Vec<Binding>) -> BindGroup {
        let numbered = || (0..).zip(&bindings);
        let shape = |(binding, bound): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: bound.ty(),
            count: None,
        };
        let entries: Vec<_> = numbered().map(shape).collect();
        let mut layouts = self.layouts.0.borrow_mut();
        let layout = layouts.iter().position(|(known, _)| *known == entries).unwrap_or_else(|| {
            let raw = self
                .device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
            layouts.push((entries, raw));
            layouts.len() - 1
        });
        let entries: Vec<_> =
            numbered().map(|(binding, bound)| wgpu::BindGroupEntry { binding, resource: bound.resource() }).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layouts[layout].1, entries: &entries };
        let raw = self.device.create_bind_group(&descriptor);
        BindGroup(Rc::new(Bound { raw, layout, bindings, _tally: self.census.enter(0) }))
    }

    pub(crate) fn pipeline_layout(&self, groups: &[usize]) -> wgpu::PipelineLayout {
        let layouts = self.layouts.0.borrow();
        let bind_group_layouts: &Vec<_> = &groups.iter().map(|&group| Some(&layouts[group].1)).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }
}
