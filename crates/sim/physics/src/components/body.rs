//! Things that physics moves, or that move through it.

use oriel_core::math::{Vec2, Vec3};
use oriel_ecs::{Component, Label};
use oriel_scene::Transform;

/// What moves a body.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, forces, contacts and joints. Writing its `Transform` teleports it.
    #[default]
    Dynamic,
    /// The game, through its `Transform` or its velocities. It pushes and carries others, and nothing stops it.
    Kinematic,
    /// Nothing.
    Fixed,
}

macro_rules! body {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $spin:ty, $axes:ty, $turns:ty) => {
        $(#[$doc])*
        #[derive(Component, Clone, Copy, Debug, PartialEq)]
        #[component(requires(Transform), builders)]
        #[non_exhaustive]
        pub struct $name {
            /// What moves it.
            pub kind: BodyKind,
            /// Shared among its colliders by their size.
            #[field(unit = "kg", min = 0)]
            pub mass: f32,
            /// In world space. Physics keeps that of a dynamic body up to date.
            #[field(unit = "m/s")]
            pub velocity: $vector,
            /// Likewise, how fast it turns, anticlockwise.
            #[field(unit = "rad/s")]
            pub angular_velocity: $spin,
            /// Pushes its centre of mass in every step, until it is set to zero.
            #[field(unit = "N")]
            pub force: $vector,
            /// Turns it in every step, until it is set to zero.
            #[field(unit = "N·m")]
            pub torque: $spin,
            /// Pushes its centre of mass once. The next step sets it to zero.
            #[field(unit = "N·s")]
            pub impulse: $vector,
            /// Turns it once. The next step sets it to zero.
            #[field(unit = "N·m·s")]
            pub angular_impulse: $spin,
            /// How much of gravity it feels.
            pub gravity_scale: f32,
            /// How fast it loses velocity, as to air.
            #[field(unit = "1/s", min = 0)]
            pub damping: f32,
            /// How fast it loses angular velocity.
            #[field(unit = "1/s", min = 0)]
            pub angular_damping: f32,
            /// For each of the world's axes, whether forces cannot move it along that.
            pub lock_position: $axes,
            /// Whether forces cannot turn it: in 3D, about each of the world's axes.
            pub lock_rotation: $turns,
            /// Whether it is swept against moving bodies, as a bullet needs. Any fast body is swept against fixed ones.
            pub continuous: bool,
            /// Kept by the engine: whether it has come to rest, and so costs nothing.
            pub sleeping: bool,
        }

        impl Default for $name {
            fn default() -> Self {
                let (along, about) = Default::default();
                Self {
                    kind: BodyKind::Dynamic,
                    mass: 1.0,
                    velocity: along,
                    angular_velocity: about,
                    force: along,
                    torque: about,
                    impulse: along,
                    angular_impulse: about,
                    gravity_scale: 1.0,
                    damping: 0.0,
                    angular_damping: 0.05,
                    lock_position: Default::default(),
                    lock_rotation: Default::default(),
                    continuous: false,
                    sleeping: false,
                }
            }
        }

        impl $name {
            /// One that physics moves.
            pub fn dynamic() -> Self {
                Self::default()
            }

            /// One that the game moves.
            pub fn kinematic() -> Self {
                Self::default().with_kind(BodyKind::Kinematic)
            }

            /// One that stays.
            pub fn fixed() -> Self {
                Self::default().with_kind(BodyKind::Fixed)
            }
        }
    };
}

body! {
    /// Makes an entity one rigid thing. Its shape is its own `Collider` and those of its descendants.
    RigidBody, Vec3, Vec3, [bool; 3], [bool; 3]
}

body! {
    /// Makes an entity one rigid thing in the XY plane. Its shape is its own `Collider2d` and those of its descendants.
    RigidBody2d, Vec2, f32, [bool; 2], bool
}
