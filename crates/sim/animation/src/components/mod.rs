//! What games and scene files say about animation.

mod animator;
mod mesh;
mod player;

pub use self::{animator::*, mesh::*, player::*};
