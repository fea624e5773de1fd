//! The kinds of asset, as the running game sees them.

mod material;
mod mesh;
mod scene;
mod texture;

pub use self::{material::*, mesh::*, scene::*, texture::*};
