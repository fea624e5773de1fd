//! Runs a game on a desktop or a server: in a window, or headless.
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Three threads, joined only by channels: the window's events, the simulation, and the one that owns the GPU.

mod child;
mod files;
mod job;
mod link;
mod offscreen;
mod window;

pub use child::{Request, main};
pub use files::{Folder, write_png};
pub use job::{Job, run};
pub use link::{Address, read_packet, write_packet};
pub use offscreen::{Offscreen, cooked_content};
