//! The stream from simulation to renderer: one baseline, then only what changed, as plain bytes.
//!
//! Internal to Oriel: games use the `oriel` crate. Both ends are one build, so this is no stored format.

pub mod air;
pub mod channels;
pub mod features;
pub mod lights;
pub mod lines;
pub mod marks;
pub mod poses;
mod receipt;
pub mod sight;
pub mod sound;
pub mod sprites;
mod stream;
pub mod tools;
pub mod ui;
pub mod video;
mod views;

pub use receipt::{EffectReport, FrameReceipt, FrameStats, PassTime, Readback, Stage};
pub use stream::{Channel, Frame, FrameWriter, Header, OpenRows, Rows};
