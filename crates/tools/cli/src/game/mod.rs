//! A project's Rust game: built by cargo, and run as a child process.

mod build;
mod child;

pub use build::{Build, cargo, cargo_version};
pub use child::ask;
