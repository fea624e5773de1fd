//! Runs a game on a desktop or a server: in a window, or headless.
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Threads are joined only by channels: the window's events, the simulation, the GPU's owner, and storage.

#[cfg(feature = "session")]
mod child;
mod drawer;
mod files;
mod host;
mod job;
#[cfg(feature = "session")]
mod link;
mod offscreen;
mod pads;
mod rooms;
pub mod shipped;
mod sound;
mod store;
mod window;

pub use files::{Folder, write_png};
pub use job::{Job, run};
pub use offscreen::{Offscreen, cooked_content};
#[cfg(not(feature = "session"))]
pub use shipped::main;
pub use sound::write_wav;
#[cfg(feature = "session")]
pub use {
    child::{Request, main},
    link::{Address, read_packet, write_packet},
};
