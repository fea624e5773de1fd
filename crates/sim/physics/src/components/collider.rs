//! The shapes that touch.

use oriel_assets::Mesh;
use oriel_core::{
    Handle,
    math::{Quat, Vec2, Vec3},
};
use oriel_ecs::{Component, Label};
use oriel_scene::Transform;

/// A collider's form. The first five are centred and, by default, one unit across, as the built-in meshes are.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColliderShape {
    /// A box of `size`; in 2D, a rectangle.
    #[default]
    Cuboid,
    /// A sphere of `radius`; in 2D, a circle.
    Ball,
    /// Of `radius`, and `height` from tip to tip along Y.
    Capsule,
    /// Of `radius`, and `height` along Y. Only in 3D.
    Cylinder,
    /// Of `radius`, and `height` along Y, with its tip up. Only in 3D.
    Cone,
    /// The box around `points`, or else around its meshes.
    Bounds,
    /// The convex shape around `points`, or else around its meshes.
    Hull,
    /// The triangles of its meshes, which are hollow; in 2D, `points` as one open line. A dynamic body gets their hull.
    Mesh,
    /// Ground of `heights`, spread evenly over `size` and centred. Each height is multiplied by the Y of `size`.
    HeightField,
    /// Separate lines, each between a pair of `points`. Only in 2D. A dynamic body gets their hull.
    Segments,
}

macro_rules! collider {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $turn:ty) => {
        $(#[$doc])*
        #[derive(Component, Clone, Debug, PartialEq)]
        #[component(requires(Transform), builders)]
        #[non_exhaustive]
        pub struct $name {
            /// Its form, which says what other fields count. Lengths are scaled by the entity's `Transform`.
            pub shape: ColliderShape,
            /// Its whole size along each axis.
            #[field(unit = "m")]
            pub size: $vector,
            /// Half of its width.
            #[field(unit = "m", min = 0)]
            pub radius: f32,
            /// Its whole length along Y.
            #[field(unit = "m", min = 0)]
            pub height: f32,
            /// Its mesh. With none, it has those that this entity and its descendants draw, as placed when it is made.
            pub mesh: Handle<Mesh>,
            /// Corners, in place of a mesh.
            #[field(unit = "m")]
            pub points: Vec<$vector>,
            /// From -X to +X; in 3D, row after row from -Z to +Z.
            pub heights: Vec<f32>,
            /// In 3D, how many `heights` make a row. With 0, the grid is square.
            pub columns: u32,
            /// Where it is on its entity.
            #[field(unit = "m")]
            pub offset: $vector,
            /// How it is turned on its entity; in 2D, anticlockwise in radians.
            pub rotation: $turn,
            /// Whether things pass through it. It still sends contact events.
            pub sensor: bool,
            /// Whether it stops only what comes from above, as a platform that can be jumped through does.
            pub one_way: bool,
            /// The layers that it is on, a bit for each of 32.
            pub layers: u32,
            /// The layers that it meets. Two colliders touch only if each has a layer in the other's mask.
            pub mask: u32,
            /// 0 is ice, and 1 is rubber. Two that touch use their mean.
            #[field(min = 0)]
            pub friction: f32,
            /// The share of speed that a bounce keeps. Two that touch use the greater.
            #[field(min = 0, max = 1)]
            pub restitution: f32,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    shape: ColliderShape::Cuboid,
                    size: <$vector>::ONE,
                    radius: 0.5,
                    height: 1.0,
                    mesh: Handle::NONE,
                    points: Vec::new(),
                    heights: Vec::new(),
                    columns: 0,
                    offset: <$vector>::ZERO,
                    rotation: Default::default(),
                    sensor: false,
                    one_way: false,
                    layers: 1,
                    mask: u32::MAX,
                    friction: 0.5,
                    restitution: 0.0,
                }
            }
        }

        impl $name {
            /// One of this form, with the defaults.
            pub fn new(shape: ColliderShape) -> Self {
                Self::default().with_shape(shape)
            }

            /// A box of this whole size.
            pub fn cuboid(size: $vector) -> Self {
                Self::default().with_size(size)
            }

            /// A ball.
            pub fn ball(radius: f32) -> Self {
                Self::new(ColliderShape::Ball).with_radius(radius)
            }

            /// An upright capsule, `height` from tip to tip.
            pub fn capsule(radius: f32, height: f32) -> Self {
                Self::new(ColliderShape::Capsule).with_radius(radius).with_height(height)
            }
        }
    };
}

collider! {
    /// A solid shape or a sensor. It belongs to the nearest `RigidBody` at or above it, and with none it is fixed.
    Collider, Vec3, Quat
}

collider! {
    /// A solid shape or a sensor in the XY plane. It belongs to the nearest `RigidBody2d` at or above it, and with none
    /// it is fixed.
    Collider2d, Vec2, f32
}
