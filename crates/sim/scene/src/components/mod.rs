//! The built-in components of a 3D scene.

mod camera;
mod light;
mod mesh;
mod node;
mod overrides;
mod transform;

pub use self::{camera::*, light::*, mesh::*, node::*, overrides::*, transform::*};
