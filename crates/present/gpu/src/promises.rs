//! Two things that the engine promises wgpu, so that it may do less. This is the crate's only unsafe code.
#![allow(unsafe_code)]

use wgpu::{LoadOp, LoadOpDontCare};

/// A target's contents when a pass starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// What was there.
    Kept,
    /// This colour. A depth is its first number.
    Cleared([f32; 4]),
    /// Anything, since the pass writes every pixel without blending. That saves the clear, on a GPU where it costs.
    Covered,
}

impl Start {
    pub(crate) fn load<T>(self, value: impl FnOnce([f32; 4]) -> T) -> LoadOp<T> {
        match self {
            Self::Kept => LoadOp::Load,
            Self::Cleared(color) => LoadOp::Clear(value(color)),
            // SAFETY: wgpu asks that every pixel is written before it is read or stored, which is what `Covered`
            // says. Only the engine's own passes say it, each of which draws a triangle over its whole target.
            Self::Covered => LoadOp::DontCare(unsafe { LoadOpDontCare::enabled() }),
        }
    }
}

/// Compiles one of the engine's own shaders, with every check but the counter that wgpu adds to each loop.
pub(crate) fn compile_own(device: &wgpu::Device, name: &str, source: &'static str) -> wgpu::ShaderModule {
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some(name), source: wgpu::ShaderSource::Wgsl(source.into()) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
    // SAFETY: wgpu asks that no loop is endless. The source is part of the engine, where each loop halves a range,
    // or counts up to a bound that is a size, or a count of rows that the engine wrote.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}
