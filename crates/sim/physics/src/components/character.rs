//! Things that walk.

use oriel_core::math::{Vec2, Vec3};
use oriel_ecs::{Component, Entity};
use oriel_scene::Transform;

macro_rules! character {
    ($(#[$doc:meta])* $name:ident, $vector:ty) => {
        $(#[$doc])*
        ///
        /// It slides along walls, climbs slopes and steps, rides moving bodies and pushes dynamic ones. Up is +Y. The
        /// game turns it through its `Transform`, and writing the position there teleports it.
        #[derive(Component, Clone, Copy, Debug, PartialEq)]
        #[component(requires(Transform), builders)]
        #[non_exhaustive]
        pub struct $name {
            /// Set all but Y to walk, and Y to jump. Gravity changes Y, and a floor or a ceiling sets it to zero.
            #[field(unit = "m/s")]
            pub velocity: $vector,
            /// A further move, such as an animation's. The next step makes it, and sets it to zero.
            #[field(unit = "m")]
            pub displacement: $vector,
            /// Of its capsule, which stands on the entity's position. A collider on this entity replaces the capsule.
            #[field(unit = "m", min = 0)]
            pub radius: f32,
            /// Of its capsule, from tip to tip.
            #[field(unit = "m", min = 0)]
            pub height: f32,
            /// The steepest ground that it can stand on and walk up.
            #[field(unit = "°", min = 0, max = 89)]
            pub max_slope_degrees: f32,
            /// The highest step that it walks up, and the deepest that it walks down without falling.
            #[field(unit = "m", min = 0)]
            pub step_height: f32,
            /// How much of gravity it feels.
            pub gravity_scale: f32,
            /// How hard it can push a dynamic body.
            #[field(unit = "N", min = 0)]
            pub push_force: f32,
            /// Whether it falls through colliders that are `oneWay`.
            pub drops: bool,
            /// Kept by the engine: whether it stands on something.
            pub grounded: bool,
            /// Kept by the engine: the collider that it stands on.
            pub ground: Option<Entity>,
            /// Kept by the engine: how fast it really moved in the last step, apart from being carried.
            #[field(unit = "m/s")]
            pub actual_velocity: $vector,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    velocity: <$vector>::ZERO,
                    displacement: <$vector>::ZERO,
                    radius: 0.35,
                    height: 1.8,
                    max_slope_degrees: 50.0,
                    step_height: 0.35,
                    gravity_scale: 1.0,
                    push_force: 300.0,
                    drops: false,
                    grounded: false,
                    ground: None,
                    actual_velocity: <$vector>::ZERO,
                }
            }
        }
    };
}

character! {
    /// Makes an entity a character, which needs no `RigidBody` or `Collider`.
    CharacterController, Vec3
}

character! {
    /// Makes an entity a character in the XY plane, which needs no `RigidBody2d` or `Collider2d`.
    CharacterController2d, Vec2
}
