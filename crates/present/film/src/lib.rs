//! Decodes video: natively with the user's `ffmpeg`, and in a browser with WebCodecs.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of the World or the GPU.
//!
//! Invariant: both decoders are fed the same packets, from a key to the end and then round again for ever. So neither is
//! ever flushed, a loop has no pause, and a [`Reel`] finds the same picture in each by counting.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod ffmpeg;
mod reel;

#[cfg(target_arch = "wasm32")]
use self::browser::Decoder;
#[cfg(target_arch = "wasm32")]
pub use self::browser::Picture;
#[cfg(not(target_arch = "wasm32"))]
use self::ffmpeg::Decoder;
#[cfg(not(target_arch = "wasm32"))]
pub use self::ffmpeg::{Picture, Soundtrack, ffmpeg_program};
pub use self::reel::Reel;
