//! The thin layer through which every GPU call passes.
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Invariant: no wgpu object leaves this crate. Work is handed over as data, a list of [`Pass`]es that keep alive all
//! that they name, so a frame can be counted, timed or recorded in one place. The device has WebGPU's default
//! [`LIMITS`] everywhere. A failed call never panics: it becomes the device's [`Gpu::fault`].

mod bindings;
mod census;
mod checked;
mod completion;
mod device;
mod draws;
#[cfg(target_arch = "wasm32")]
mod frames;
mod loaded;
mod passes;
mod pending;
mod pipelines;
#[cfg(not(target_arch = "wasm32"))]
mod poller;
mod promises;
mod raster;
mod readback;
mod resources;
mod screen;
mod shaders;
pub mod tape;
mod waiting;

pub use bindings::{Access, BindGroup, Binding};
pub use census::{Census, Counts};
pub use checked::Checked;
pub use completion::{Completion, Submission, TimedFrame};
pub use device::{AdapterInfo, Features, Gpu, probe_adapter};
pub use draws::{Bundle, Call, Draw};
pub use loaded::{LoadedShader, Refusal};
pub use passes::{Attachment, Dispatch, Pass, Target};
pub use pipelines::RenderPipeline;
pub use promises::Start;
pub use raster::{Formats, Raster, StencilUse, VertexLayout};
pub use resources::{Buffer, Sampler, SamplerDesc, Texture, TextureDesc};
pub use screen::Output;
#[cfg(not(target_arch = "wasm32"))]
pub use screen::WindowHandle;
pub use shaders::{Entry, Shader};
pub use waiting::MaybeSend;
pub use wgpu::{
    AddressMode, AstcBlock, AstcChannel, BlendComponent, BlendFactor, BlendOperation, BlendState, BufferUsages,
    CompareFunction, Face, FrontFace, PrimitiveState, PrimitiveTopology, ShaderStages, StencilFaceState,
    StencilOperation, TextureFormat, TextureUsages, TextureViewDimension, VertexAttribute, VertexStepMode,
    vertex_attr_array,
};

/// The limits of every device, whatever its adapter could do.
pub const LIMITS: wgpu::Limits = wgpu::Limits::defaults();
