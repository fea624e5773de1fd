//! The built-in components of a 3D scene.

mod camera;
mod effects;
mod light;
mod mesh;
mod node;
mod overrides;
mod transform;
mod views;

pub use self::{camera::*, effects::*, light::*, mesh::*, node::*, overrides::*, transform::*, views::*};
