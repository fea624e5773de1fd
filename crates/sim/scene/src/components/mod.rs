//! The built-in components of a 3D scene.

mod air;
mod camera;
mod effects;
mod indirect;
mod light;
mod mesh;
mod node;
mod overrides;
pub(crate) mod shadows;
mod transform;
mod views;

pub use self::shadows::{ShadowBudget, ShadowUse, Shadows};
pub use self::{
    air::*, camera::*, effects::*, indirect::*, light::*, mesh::*, node::*, overrides::*, transform::*, views::*,
};
