//! The renderer, fed frames that are built by hand.

mod assets;
mod culling;
mod frames;
mod light;
mod rig;
mod surfaces;
mod work;
