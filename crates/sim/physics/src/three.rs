//! What the engine needs to know of three dimensions. `two.rs` has the same items.

#[path = "engine/mod.rs"]
pub(crate) mod engine;

use oriel_core::math::{Quat, Vec3};
use rapier::{JointAxesMask, JointAxis, LockedAxes, Rotation, SharedShape};
use rapier3d::{
    parry,
    prelude::{self as rapier, Vector},
};

use crate::{CastHit, CharacterController, Collider, ColliderShape, Contact, Joint, RigidBody, three as dim};

/// How components say that something is turned.
type Turn = Quat;
/// The other dimension's body.
type ForeignBody = crate::RigidBody2d;

const NAME: &str = "physics";
/// What ends the names of its components.
const SUFFIX: &str = "";
const BALL_JOINT: JointAxesMask = JointAxesMask::LOCKED_SPHERICAL_AXES;
const SWING_AXES: &[JointAxis] = &[JointAxis::AngY, JointAxis::AngZ];

fn flat(vector: Vec3) -> Vector {
    vector
}

/// `vector`, with what it lacks taken from `rest`.
fn lift(vector: Vector, _rest: Vec3) -> Vec3 {
    vector
}

fn rotation_of(quat: Quat) -> Rotation {
    quat
}

fn quat_of(rotation: Rotation) -> Quat {
    rotation
}

fn turned(turn: Turn) -> Rotation {
    turn.normalize()
}

fn turn_of(rotation: Rotation) -> Turn {
    rotation
}

fn spin_of(spin: Vec3) -> Vec3 {
    spin
}

/// Whether physics decides how a body's entity is turned.
fn turns(_: &RigidBody) -> bool {
    true
}

fn locks(body: &RigidBody) -> LockedAxes {
    let locked = body.lock_position.into_iter().chain(body.lock_rotation);
    LockedAxes::from_bits_truncate(locked.rev().fold(0, |bits, locked| bits << 1 | u8::from(locked)))
}

fn cuboid(half: Vector) -> SharedShape {
    SharedShape::cuboid(half.x, half.y, half.z)
}

fn lathed(shape: ColliderShape, radius: f32, height: f32) -> Result<SharedShape, &'static str> {
    let make = if shape == ColliderShape::Cone { SharedShape::cone } else { SharedShape::cylinder };
    Ok(make(height / 2.0, radius))
}

fn surface(corners: Vec<Vector>, mut triangles: Vec<[u32; 3]>) -> Result<SharedShape, &'static str> {
    triangles.retain(|face| {
        let [a, b, c] = face.map(|index| corners[index as usize]);
        (b - a).cross(c - a).length_squared() > 1e-20
    });
    // Without this flag, things catch on the edges between triangles of a flat floor.
    SharedShape::trimesh_with_flags(corners, triangles, parry::shape::TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        .map_err(|_| "a mesh with a triangle that has area")
}

fn segments(_ends: Vec<Vector>) -> Result<SharedShape, &'static str> {
    Err("a `shape` that exists in 3D, unlike segments")
}

fn height_field(collider: &Collider, size: Vector) -> Result<SharedShape, &'static str> {
    let heights = &collider.heights;
    let columns = if collider.columns == 0 { heights.len().isqrt() } else { collider.columns as usize };
    let rows = heights.len() / columns.max(1);
    if rows < 2 || columns < 2 || rows * columns != heights.len() {
        return Err("`heights` that fill at least 2 rows of at least 2 `columns`");
    }
    let by_column = (0..heights.len()).map(|at| heights[at % rows * columns + at / rows]).collect();
    let grid = rapier::Array2::new(rows, columns, by_column);
    Ok(SharedShape::heightfield_with_flags(grid, size, parry::shape::HeightFieldFlags::FIX_INTERNAL_EDGES))
}

/// Calls `edge` with each line of a shape.
fn edges(shape: &dyn parry::shape::Shape, edge: &mut dyn FnMut(Vec3, Vec3)) {
    use parry::shape::TypedShape;
    let mut face = |it: rapier::Triangle| [(it.a, it.b), (it.b, it.c), (it.c, it.a)].map(|(a, b)| edge(a, b));
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => mesh.triangles().for_each(|it| _ = face(it)),
        TypedShape::HeightField(field) => field.triangles().for_each(|it| _ = face(it)),
        TypedShape::ConvexPolyhedron(hull) => {
            for side in hull.edges_adj_to_face() {
                let [a, b] = hull.edges()[*side as usize].vertices.map(|index| hull.points()[index as usize]);
                edge(a, b);
            }
        }
        TypedShape::Cylinder(it) => crate::wires::lathe(it.radius, it.radius, it.half_height, edge),
        TypedShape::Cone(it) => crate::wires::lathe(it.radius, 0.0, it.half_height, edge),
        TypedShape::Cuboid(it) => crate::wires::cuboid(it.half_extents, edge),
        TypedShape::Ball(it) => crate::wires::capsule(Vec3::splat(it.radius), 0.0, edge),
        TypedShape::Capsule(it) => crate::wires::capsule(Vec3::splat(it.radius), it.half_height(), edge),
        _ => {}
    }
}
