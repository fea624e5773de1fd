//! The renderer, fed frames that are built by hand.

mod assets;
mod culling;
mod frames;
mod light;
mod materials;
mod passes;
mod programs;
mod rig;
mod slots;
mod surfaces;
mod work;
