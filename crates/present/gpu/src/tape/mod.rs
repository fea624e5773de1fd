//! Records a frame as plain data, and replays it on another device.
//!
//! Invariant: the types of `format` are a stored format. They say in WebGPU's words what the device was told, so a tape
//! means the same however the renderer changes. A field may be added only with a default.

#[cfg(not(target_arch = "wasm32"))]
mod check;
mod format;
mod names;
mod record;
mod reels;
#[cfg(not(target_arch = "wasm32"))]
mod replay;
mod state;

pub(crate) use self::record::Recorder;
#[cfg(not(target_arch = "wasm32"))]
pub use self::replay::{Replay, Texels};
pub use self::{format::*, names::Name, record::Capture, state::*};

/// The bytes in each chunk of a tape's contents, but for the last.
pub const CHUNK_BYTES: u64 = 4 << 20;
/// The contents of a buffer or a texture are left out if they would take a tape past this many bytes.
pub const MOST_BYTES: u64 = 1 << 30;
