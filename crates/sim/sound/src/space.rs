//! How a sound at a point reaches the ears. It is worked out here, so that every host agrees.

use oriel_core::math::Vec3;
use oriel_scene::GlobalTransform;

/// Even a sound right beside the head reaches the other ear.
const WIDEST: f32 = 0.85;
/// In metres. A sound within the head slides from ear to ear, instead of jumping.
const HEAD: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Ears {
    position: Vec3,
    right: Vec3,
}

impl Ears {
    /// None if the pose is not finite.
    pub fn at(pose: &GlobalTransform) -> Option<Self> {
        pose.matrix().is_finite().then(|| Self { position: pose.position(), right: pose.rotation() * Vec3::X })
    }

    /// The gain and the pan. Both are rounded, so that a drift which nobody could hear sends nothing.
    pub fn hear(self, position: Vec3, near: f32, far: f32) -> [f32; 2] {
        let offset = position - self.position;
        let distance = offset.length();
        if distance >= far {
            return [0.0; 2];
        }
        let out = (distance - near).max(0.0) / (far - near);
        let gain = near / distance.max(near) * (1.0 - out * out);
        let pan = WIDEST * offset.dot(self.right) / distance.max(HEAD);
        [(gain * 1024.0).round() / 1024.0, (pan * 128.0).round() / 128.0]
    }
}

impl Default for Ears {
    fn default() -> Self {
        Self { position: Vec3::ZERO, right: Vec3::X }
    }
}
