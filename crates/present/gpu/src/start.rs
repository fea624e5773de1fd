//! What a render pass finds in its target. This is the crate's only unsafe code.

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
    #[allow(unsafe_code)]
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
