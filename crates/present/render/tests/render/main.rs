//! The renderer, fed frames that are built by hand.

mod air;
mod assets;
mod culling;
mod effects;
mod frames;
mod indirect;
mod lamps;
mod layers;
mod lean;
mod levels;
mod light;
mod materials;
mod passes;
mod probes;
mod programs;
mod rig;
mod shadows;
mod slots;
mod surfaces;
mod temporal;
mod tools;
mod views;
mod work;
