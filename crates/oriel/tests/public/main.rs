//! The public crate, and the shape of the workspace behind it.

mod layers;
mod lines;
mod pictures;
mod soak;
