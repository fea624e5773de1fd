//! Simple shapes as lines, centred on the origin with their axis along Y.

use std::f32::consts::TAU;

use oriel_core::math::{Vec3, cos, sin, vec3};

const SIDES: u32 = 32;

/// The lines of an ellipse with these half axes, from `start` to `end` of a whole turn.
fn arc(centre: Vec3, [u, v]: [Vec3; 2], [start, end]: [f32; 2], edge: &mut dyn FnMut(Vec3, Vec3)) {
    let at = |side: u32| {
        let angle = side as f32 / SIDES as f32 * TAU;
        centre + u * cos(angle) + v * sin(angle)
    };
    let [start, end] = [start, end].map(|share| (share * SIDES as f32) as u32);
    (start..end).for_each(|side| edge(at(side), at(side + 1)));
}

pub(crate) fn circle(centre: Vec3, axes: [Vec3; 2], edge: &mut dyn FnMut(Vec3, Vec3)) {
    arc(centre, axes, [0.0, 1.0], edge);
}

/// A box, or a rectangle if it has no depth.
pub(crate) fn cuboid(half: Vec3, edge: &mut dyn FnMut(Vec3, Vec3)) {
    let corner = |bits: u32| half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    let corners = if half.z == 0.0 { 4 } else { 8 };
    for (from, bit) in (0..corners).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))) {
        if from & bit == 0 && bit < corners {
            edge(corner(from), corner(from | bit));
        }
    }
}

/// A ball whose halves are `2 * half` apart. It is flat if it has no depth.
pub(crate) fn capsule(radii: Vec3, half: f32, edge: &mut dyn FnMut(Vec3, Vec3)) {
    let ([x, y, z], top) = (Vec3::AXES.map(|axis| axis * radii), Vec3::Y * half);
    for out in [x, z].into_iter().filter(|&out| out != Vec3::ZERO) {
        arc(top, [out, y], [0.0, 0.5], edge);
        arc(-top, [out, y], [0.5, 1.0], edge);
        if half > 0.0 {
            [out, -out].into_iter().for_each(|side| edge(side + top, side - top));
        }
    }
    if radii.z > 0.0 {
        [top, -top].into_iter().take(if half > 0.0 { 2 } else { 1 }).for_each(|end| circle(end, [x, z], edge));
    }
}

/// A cylinder or a cone.
pub(crate) fn lathe(bottom: f32, top: f32, half: f32, edge: &mut dyn FnMut(Vec3, Vec3)) {
    for (radius, y) in [(bottom, -half), (top, half)].into_iter().filter(|end| end.0 > 0.0) {
        circle(vec3(0.0, y, 0.0), [Vec3::X * radius, Vec3::Z * radius], edge);
    }
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        edge(out * bottom - Vec3::Y * half, out * top + Vec3::Y * half);
    }
}

/// What a collider is to physics, which gives its outline a colour.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Fixed,
    Kinematic,
    Dynamic,
    Sleeping,
    Sensor,
}
