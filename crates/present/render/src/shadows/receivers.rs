//! Which part of a map the views can read, and so which casters are worth drawing into it.
//!
//! A cascade is a box round a sphere round a slice of a frustum, so most of it shades nothing that is seen.
//!
//! Invariant: a region holds every point that any view looks up in its map, and all that is between those and the light.
//! So leaving out the casters that are outside it never changes a picture.

use oriel_core::math::{Vec2, Vec3, Vec4, vec2, vec3};
use oriel_frame::channels::Lens;

use super::maps::{Eye, Map};

/// `CASCADE_FADE` and `FADED_AT` in `shadows.wgsl`.
const CASCADE_FADE: f32 = 0.08;
const FADED_AT: f32 = 1.2;
/// How many pixels past a picture's edge something may be lit, when the picture is jittered.
const OVERSCAN: f32 = 3.0;

/// The normals of a region's planes are these, each turned four ways about the light. None faces the light.
const NORMALS: [[f32; 3]; 7] = [
    [1.0, 0.0, 0.0],
    [2.0, 1.0, 0.0],
    [1.0, 1.0, 0.0],
    [1.0, 2.0, 0.0],
    [1.0, 0.0, -1.0],
    [1.0, 1.0, -1.0],
    [1.0, 0.0, -2.0],
];
/// The length of `planes` in `cast.wgsl`.
pub const PLANES: usize = NORMALS.len() * 4;

/// A convex part of a map that is open towards the light: how far it goes along each normal, in [`Map::local`] units.
#[derive(Clone, Copy, PartialEq)]
pub struct Region([f32; PLANES]);

impl Region {
    pub const NONE: Self = Self([f32::MIN; PLANES]);
    pub const ALL: Self = Self([f32::MAX; PLANES]);

    pub fn holds(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(&own, other)| own >= other)
    }

    /// It, with all that is within `margin` of it.
    pub fn widened(&self, margin: f32) -> Self {
        Self(std::array::from_fn(|plane| self.0[plane] + margin * normal(plane).length()))
    }

    /// Each normal, and how far it goes along that.
    pub fn planes(&self) -> [Vec4; PLANES] {
        std::array::from_fn(|plane| normal(plane).extend(self.0[plane]))
    }

    /// Takes in the part of a convex face that is within `half` of the map's axis.
    fn take_in(&mut self, face: [Vec3; 4], half: f32) {
        // Each cut adds a corner at most.
        let (mut corners, mut count) = ([Vec3::ZERO; 12], face.len());
        corners[..count].copy_from_slice(&face);
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            let (uncut, len) = (corners, std::mem::take(&mut count));
            for (from, to) in (0..len).map(|at| (uncut[at], uncut[(at + 1) % len])) {
                let [start, end] = [from, to].map(|corner| corner.dot(side) - half);
                let crossing = ((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end)));
                for corner in (start <= 0.0).then_some(from).into_iter().chain(crossing).take(corners.len() - count) {
                    corners[count] = corner;
                    count += 1;
                }
            }
        }
        for (plane, reach) in self.0.iter_mut().enumerate() {
            *reach = corners[..count].iter().map(|corner| corner.dot(normal(plane))).fold(*reach, f32::max);
        }
    }
}

fn normal(plane: usize) -> Vec3 {
    let [x, y, z] = NORMALS[plane / 4];
    [vec3(x, y, z), vec3(-y, x, z), vec3(-x, -y, z), vec3(y, -x, z)][plane % 4]
}

impl Eye {
    /// Half the width and height of what it lights, at a depth.
    fn half_at(&self, depth: f32) -> Vec2 {
        let lit = self.reach * (1.0 + 2.0 * OVERSCAN / vec2(self.size[0] as f32, self.size[1] as f32));
        lit * if let Lens::Perspective(_) = self.view.lens { depth } else { 1.0 }
    }

    /// Whether it may see what a light of this range shines on.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let local = self.view.rotation.normalize().inverse() * (centre - self.view.position);
        let depth = radius - local.z;
        depth >= self.view.near.min(0.0) && (local.truncate().abs() - radius).cmple(self.half_at(depth)).all()
    }

    /// Adds what it reads to the region of each of a sun's cascades. A point reads the first that it is in, so the
    /// depths that one holds wholly are left out of the rest.
    pub fn read(&self, cascades: &[Map], regions: &mut [Region]) {
        let (view, turn) = (&self.view, self.view.rotation.normalize());
        // Fog starts at the eye, and may go on past the far plane.
        let mut start = view.near.min(0.0);
        for (map, region) in cascades.iter().zip(regions) {
            let end = view.near + map.distance * FADED_AT;
            let [near, far] = [start, end].map(|depth| {
                let signs = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
                signs.map(|sign| map.local(view.position, turn * (sign * self.half_at(depth)).extend(-depth)))
            });
            let sides = [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(a, b)| [near[a], near[b], far[b], far[a]]);
            sides.into_iter().chain([near, far]).for_each(|face| region.take_in(face, 1.0 + map.slack()));

            let (inner, mut held) = (1.0 - CASCADE_FADE - map.slack(), 1.0_f32);
            for (from, to) in near.into_iter().zip(far) {
                for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z] {
                    let [from, to] = [from, to].map(|corner| corner.dot(side) - inner);
                    if from > 0.0 {
                        held = 0.0;
                    } else if to > 0.0 {
                        held = held.min(from / (from - to));
                    }
                }
            }
            if held >= 1.0 {
                return;
            }
            start += (end - start) * held;
        }
    }
}
