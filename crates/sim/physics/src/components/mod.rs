//! What games see of physics.
//!
//! Invariant: a type and its `2d` twin come from one macro, so they have the same fields and one engine serves both.

mod body;
mod character;
mod collider;
mod contact;
mod joint;

use oriel_core::math::{Vec3, vec3};
use oriel_ecs::Component;

pub use self::{body::*, character::*, collider::*, contact::*, joint::*};

/// How this World's physics runs, in 3D and in 2D. Without one, it has the defaults.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(limit = 1, builders)]
#[non_exhaustive]
pub struct PhysicsSettings {
    /// How fast things fall. 2D uses its X and Y.
    #[field(unit = "m/s²")]
    pub gravity: Vec3,
    /// Parts of each fixed step. More make stacks and joints stiffer, and cost more.
    #[field(min = 1, max = 64)]
    pub substeps: u32,
    /// Whether to draw the outline of every collider, as physics has it.
    pub show_colliders: bool,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self { gravity: vec3(0.0, -9.81, 0.0), substeps: 4, show_colliders: false }
    }
}
