//! Draws the frame stream.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of the World, and reaches the GPU only through
//! `oriel-gpu`.
//!
//! A frame's changes go into the retained `scene`. The `recipe` strings the `passes` into a `graph`, which is built
//! only when its shape changes. A steady frame therefore uploads each view's uniform and submits what it has.

mod assets;
mod canvas;
mod effects;
mod features;
mod films;
mod finish;
mod graph;
mod history;
mod passes;
mod picture;
mod readback;
mod recipe;
mod renderer;
mod scene;
mod shadows;
mod table;
mod targets;
mod tools;
mod view;
mod views;

#[cfg(not(target_arch = "wasm32"))]
pub use oriel_gpu::WindowHandle;
pub use oriel_gpu::{AdapterInfo, Census, Counts, Features, MaybeSend, Output, probe_adapter};
pub use picture::{HdrPicture, Picture};
pub use renderer::{RenderOptions, Renderer};
