//! The renderer, fed frames that are built by hand.

mod assets;
mod culling;
mod effects;
mod frames;
mod lamps;
mod layers;
mod lean;
mod light;
mod materials;
mod passes;
mod programs;
mod rig;
mod shadows;
mod slots;
mod surfaces;
mod temporal;
mod views;
mod work;
