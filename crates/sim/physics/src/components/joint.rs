//! What holds two bodies together.

use oriel_core::math::{Quat, Vec2, Vec3};
use oriel_ecs::{Component, Entity, Label};
use oriel_scene::Transform;

/// What a joint leaves free.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing.
    #[default]
    Fixed,
    /// Turning about `axis`; in 2D, about Z.
    Hinge,
    /// All turning. `min` and `max` limit its twist about `axis`, and `swing` the rest. In 2D it is a hinge.
    Ball,
    /// Moving along `axis`.
    Slider,
    /// Everything, while the anchors are at most `length` apart.
    Rope,
    /// Everything, but it draws the anchors to `length` apart, with `stiffness` and `damping`.
    Spring,
}

macro_rules! joint {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $turn:ty) => {
        $(#[$doc])*
        #[derive(Component, Clone, Copy, Debug, PartialEq)]
        #[component(requires(Transform), builders)]
        #[non_exhaustive]
        pub struct $name {
            /// What it leaves free.
            pub kind: JointKind,
            /// The body at its other end. With none, that end is fixed to the world.
            pub other: Option<Entity>,
            /// Where it is, in this entity's space.
            #[field(unit = "m")]
            pub anchor: $vector,
            /// What it turns about or slides along, in this entity's space.
            pub axis: $vector,
            /// Where its other end is, in the space of `other`, or of the world. Give it for a rope or a spring.
            #[field(unit = "m")]
            pub other_anchor: $vector,
            /// How this entity is turned relative to `other` when the joint's angles are zero.
            pub rest_rotation: $turn,
            /// While false, the next step takes `restRotation` and, but for a rope or a spring, `otherAnchor` from
            /// where the two bodies are, and sets this.
            pub attached: bool,
            /// Whether `min`, `max` and `swing` count.
            pub limited: bool,
            /// Its least angle in radians or, for a slider, distance in metres.
            pub min: f32,
            /// Its greatest.
            pub max: f32,
            /// How far a ball's axis may lean each way.
            #[field(unit = "rad", min = 0, max = 3.15)]
            pub swing: f32,
            /// A rope's or a spring's.
            #[field(unit = "m", min = 0)]
            pub length: f32,
            /// The angle or distance that `stiffness` draws a hinge or a slider to, and the twist of a ball.
            pub target: f32,
            /// Force for each metre, or torque for each radian, from its target or length.
            #[field(min = 0)]
            pub stiffness: f32,
            /// Force or torque for each unit of speed.
            #[field(min = 0)]
            pub damping: f32,
            /// How fast a motor drives a hinge or a slider, in radians or metres a second.
            pub motor_speed: f32,
            /// The motor's greatest torque or force. With 0 there is no motor; with one, `stiffness` does not count.
            #[field(min = 0)]
            pub motor_force: f32,
            /// Whether the two bodies also collide.
            pub collide: bool,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    kind: JointKind::Fixed,
                    other: None,
                    anchor: <$vector>::ZERO,
                    axis: <$vector>::Y,
                    other_anchor: <$vector>::ZERO,
                    rest_rotation: Default::default(),
                    attached: false,
                    limited: false,
                    min: 0.0,
                    max: 0.0,
                    swing: 0.0,
                    length: 1.0,
                    target: 0.0,
                    stiffness: 0.0,
                    damping: 0.0,
                    motor_speed: 0.0,
                    motor_force: 0.0,
                    collide: false,
                }
            }
        }

        impl $name {
            /// A joint to a body, or to the world.
            pub fn new(kind: JointKind, other: impl Into<Option<Entity>>) -> Self {
                Self::default().with_kind(kind).with_other(other.into())
            }

            /// Sets `min` and `max`, and makes them count.
            #[must_use]
            pub fn with_limits(self, min: f32, max: f32) -> Self {
                Self { limited: true, min, max, ..self }
            }
        }
    };
}

joint! {
    /// Joins the nearest `RigidBody` at or above this entity to another. For several joints, give a body children.
    Joint, Vec3, Quat
}

joint! {
    /// Joins the nearest `RigidBody2d` at or above this entity to another. For several joints, give a body children.
    Joint2d, Vec2, f32
}
