//! What the engine needs to know of the XY plane. `three.rs` has the same items, and describes them.

#[path = "engine/mod.rs"]
pub(crate) mod engine;

use oriel_core::math::{Quat, Vec3, atan2, cos, sin, vec3};
use rapier::{JointAxesMask, JointAxis, LockedAxes, Rotation, SharedShape};
use rapier2d::{
    parry,
    prelude::{self as rapier, Vector},
};

use crate::{
    CastHit2d as CastHit, CharacterController2d as CharacterController, Collider2d as Collider, ColliderShape,
    Contact2d as Contact, Joint2d as Joint, RigidBody2d as RigidBody, two as dim,
};

type Turn = f32;
type ForeignBody = crate::RigidBody;

const NAME: &str = "physics2d";
const SUFFIX: &str = "2d";
const BALL_JOINT: JointAxesMask = JointAxesMask::LOCKED_REVOLUTE_AXES;
const SWING_AXES: &[JointAxis] = &[];

fn flat(vector: Vec3) -> Vector {
    vector.truncate()
}

fn lift(vector: Vector, rest: Vec3) -> Vec3 {
    vector.extend(rest.z)
}

/// By where its top points, so that a picture which is flipped about Y counts as upright.
fn rotation_of(quat: Quat) -> Rotation {
    let up = flat(quat * Vec3::Y).normalize_or(Vector::Y);
    Rotation::from_cos_sin_unchecked(up.y, -up.x)
}

fn quat_of(rotation: Rotation) -> Quat {
    Quat::from_rotation_z(turn_of(rotation))
}

fn turned(turn: Turn) -> Rotation {
    Rotation::from_cos_sin_unchecked(cos(turn), sin(turn))
}

fn turn_of(rotation: Rotation) -> Turn {
    atan2(rotation.im, rotation.re)
}

fn spin_of(spin: Vec3) -> f32 {
    spin.z
}

fn turns(body: &RigidBody) -> bool {
    !body.lock_rotation || body.angular_velocity != 0.0
}

fn locks(body: &RigidBody) -> LockedAxes {
    let mut locks = LockedAxes::empty();
    locks.set(LockedAxes::TRANSLATION_LOCKED_X, body.lock_position[0]);
    locks.set(LockedAxes::TRANSLATION_LOCKED_Y, body.lock_position[1]);
    locks.set(LockedAxes::ROTATION_LOCKED_Z, body.lock_rotation);
    locks
}

fn cuboid(half: Vector) -> SharedShape {
    SharedShape::cuboid(half.x, half.y)
}

fn lathed(_: ColliderShape, _radius: f32, _height: f32) -> Result<SharedShape, &'static str> {
    Err("a `shape` that exists in 2D, unlike a cylinder or a cone")
}

fn surface(mut corners: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Result<SharedShape, &'static str> {
    if triangles.is_empty() {
        corners.dedup();
        return if corners.len() < 2 {
            Err("at least 2 different `points`")
        } else {
            Ok(SharedShape::polyline(corners, None))
        };
    }
    let has_area = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|index| corners[index as usize]);
        (b - a).perp_dot(c - a).abs() > 1e-10
    };
    let triangles = triangles.into_iter().filter(has_area).collect();
    SharedShape::trimesh(corners, triangles).map_err(|_| "a mesh with a triangle that has area in the XY plane")
}

fn segments(ends: Vec<Vector>) -> Result<SharedShape, &'static str> {
    if !ends.len().is_multiple_of(2) || ends.as_chunks::<2>().0.iter().any(|[from, to]| from == to) {
        return Err("`points` in pairs of different ones");
    }
    let pairs = (0..ends.len() as u32 / 2).map(|nth| [2 * nth, 2 * nth + 1]).collect();
    Ok(SharedShape::polyline(ends, Some(pairs)))
}

fn height_field(collider: &Collider, size: Vector) -> Result<SharedShape, &'static str> {
    if collider.heights.len() < 2 {
        return Err("at least 2 `heights`");
    }
    Ok(SharedShape::heightfield(collider.heights.clone(), size))
}

fn edges(shape: &dyn parry::shape::Shape, edge: &mut dyn FnMut(Vec3, Vec3)) {
    use parry::shape::TypedShape;
    let mut side = |a: Vector, b: Vector| edge(a.extend(0.0), b.extend(0.0));
    let mut ring =
        |corners: &[Vector]| corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&a, &b)| side(a, b));
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => mesh.triangles().for_each(|it| ring(&[it.a, it.b, it.c])),
        TypedShape::ConvexPolygon(hull) => ring(hull.points()),
        TypedShape::HeightField(field) => field.segments().for_each(|it| side(it.a, it.b)),
        TypedShape::Polyline(line) => line.segments().for_each(|it| side(it.a, it.b)),
        TypedShape::Cuboid(it) => crate::wires::cuboid(it.half_extents.extend(0.0), edge),
        TypedShape::Ball(it) => crate::wires::capsule(vec3(it.radius, it.radius, 0.0), 0.0, edge),
        TypedShape::Capsule(it) => crate::wires::capsule(vec3(it.radius, it.radius, 0.0), it.half_height(), edge),
        _ => {}
    }
}
