//! Places a camera for a subject.
//!
//! Invariant: every length is measured from the subject's own vertices, so its size and offset do not matter.

use std::rc::Rc;

use oriel_core::math::{Affine3A, Vec3, tan, vec3};

/// From the subject towards a camera that was not placed: in front, to the right and above. It is nearest to +Z,
/// which models face.
const THREE_QUARTERS: Vec3 = vec3(0.55, 0.52, 1.0);
/// How much of the picture's width or height the subject fills.
const FILL: f32 = 0.88;

/// Every drawn mesh's place in the world, and its vertices.
#[derive(Default)]
pub struct Subject(pub Vec<(Affine3A, Rc<[Vec3]>)>);

/// What was asked of the camera.
#[derive(Clone, Copy)]
pub struct Lens {
    pub eye: Option<Vec3>,
    pub target: Option<Vec3>,
    pub fov_degrees: f32,
    pub aspect: f32,
    /// Whether a camera that was not placed stands on the opposite side.
    pub opposite: bool,
}

/// A placed camera.
#[derive(Clone, Copy)]
pub struct View {
    pub eye: Vec3,
    pub target: Vec3,
    pub near: f32,
    pub far: f32,
    /// A sphere that holds the subject.
    pub middle: Vec3,
    pub radius: f32,
}

impl Subject {
    /// How far it reaches from `origin` along `direction`, in multiples of that direction's inverse length.
    fn reach(&self, origin: Vec3, direction: Vec3) -> f32 {
        let of_mesh = |(place, vertices): &(Affine3A, Rc<[Vec3]>)| {
            let local = place.matrix3.transpose() * direction;
            let farthest = vertices.iter().map(|vertex| vertex.dot(local)).fold(f32::NEG_INFINITY, f32::max);
            farthest + (Vec3::from(place.translation) - origin).dot(direction)
        };
        self.0.iter().map(of_mesh).fold(f32::NEG_INFINITY, f32::max)
    }

    /// A view that shows all of it, as far as `lens` leaves the choice. None if it has no size.
    pub fn view(&self, lens: Lens) -> Option<View> {
        let corner = |sign: f32| Vec3::from(Vec3::AXES.map(|axis| sign * self.reach(Vec3::ZERO, sign * axis)));
        let (least, most) = (corner(-1.0), corner(1.0));
        let (centre, size) = (least.midpoint(most), (most - least).max_element());
        if !(size > 0.0 && size.is_finite()) {
            return None;
        }
        let (eye, target) = match lens.eye {
            Some(eye) => (eye, lens.target.unwrap_or(centre)),
            None => self.fit(lens, centre, size),
        };
        let forward = (target - eye).normalize_or(Vec3::NEG_Z);
        let far = 2.0 * self.reach(eye, forward).max(size);
        let near = (-0.5 * self.reach(eye, -forward)).max(far * 1e-4);
        Some(View { eye, target, near, far, middle: centre, radius: least.distance(most) / 2.0 })
    }

    /// The nearest eye whose frustum holds it all, and what that eye faces.
    fn fit(&self, lens: Lens, centre: Vec3, size: f32) -> (Vec3, Vec3) {
        let back = THREE_QUARTERS.normalize() * if lens.opposite { -1.0 } else { 1.0 };
        let right = Vec3::Y.cross(back).normalize();
        let slope = FILL * tan(lens.fov_degrees.to_radians() / 2.0);
        let origin = lens.target.unwrap_or(centre);
        let (mut target, mut distance) = (origin, self.reach(origin, back) + 0.1 * size);
        for (side, slope) in [(right, slope * lens.aspect), (back.cross(right), slope)] {
            // Slides the frustum's two planes on this axis until each touches the subject.
            let [plus, minus] = [side, -side].map(|side| self.reach(origin, side + back * slope));
            let shift = if lens.target.is_some() { 0.0 } else { (plus - minus) / 2.0 };
            target += side * shift;
            distance = distance.max((plus - shift).max(minus + shift) / slope);
        }
        (target + back * distance, target)
    }
}
