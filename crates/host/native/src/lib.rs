//! Runs a game on a desktop or a server: in a window, or headless.
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Three threads, joined only by channels: the window's events, the simulation, and the one that owns the GPU.

mod child;
mod files;
mod offscreen;
mod session;
mod window;

pub use child::{Request, main};
pub use files::{Folder, write_png};
pub use offscreen::{Offscreen, cooked_content};
pub use session::{Session, run};
