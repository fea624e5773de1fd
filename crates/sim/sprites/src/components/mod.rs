//! What a 2D scene is made of.

mod object;
mod sprite;
mod tiles;

pub use self::{object::*, sprite::*, tiles::*};
