//! The built-in components of a 3D scene.

mod camera;
mod effects;
mod light;
mod mesh;
mod node;
mod overrides;
pub(crate) mod shadows;
mod transform;
mod views;

pub use self::shadows::{ShadowBudget, ShadowUse, Shadows};
pub use self::{camera::*, effects::*, light::*, mesh::*, node::*, overrides::*, transform::*, views::*};
