//! The eye.

use oriel_core::{Color, math::exp2};
use oriel_ecs::{Component, Label};

use crate::Transform;

/// Looks along its `Transform`'s -Z. Active cameras are drawn by rising priority, and each hides those that it covers.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Camera {
    /// Its lens.
    pub projection: Projection,
    /// The full vertical angle of a perspective lens.
    #[field(unit = "deg", min = 0.001, max = 179)]
    pub fov_degrees: f32,
    /// The full height that an orthographic lens sees.
    #[field(unit = "m", min = 1e-9)]
    pub height: f32,
    /// Nothing nearer is drawn.
    #[field(unit = "m", min = 0)]
    pub near: f32,
    /// Nothing farther is drawn.
    #[field(unit = "m", min = 0)]
    pub far: f32,
    /// Exposure at ISO 100; one more halves the light. 15 suits full sun, 10 a dull day, 5 a room.
    #[field(unit = "EV", min = -30, max = 30)]
    pub ev100: f32,
    /// The curve from exposed light to the display.
    pub tonemap: Tonemap,
    /// What shows where there is no object and no `Sky`.
    #[field(min = 0)]
    pub background: Color,
    /// Whether it may be shown.
    pub active: bool,
    /// Ranks it among active cameras.
    pub priority: i32,
}

/// Makes a camera orthographic, with no tone mapping, and shows each texel of pixel art as a whole number of pixels: the
/// most that still shows `Camera.height`, and at least one. Its picture moves in whole pixels.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct PixelCamera {
    /// The art's texels in a metre.
    #[field(min = 0.001)]
    pub pixels_per_unit: f32,
}

impl Default for PixelCamera {
    fn default() -> Self {
        Self { pixels_per_unit: 16.0 }
    }
}

/// A camera's lens.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    #[default]
    Perspective,
    /// Size does not depend on distance.
    Orthographic,
}

/// A curve from exposed light to the display.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tonemap {
    /// Khronos PBR Neutral, which keeps colours true and compresses only highlights.
    #[default]
    Neutral,
    /// A filmic curve, as three.js applies it.
    Aces,
    /// None: what is too bright is clipped.
    Linear,
    /// AgX, in which bright colours pale towards white without changing hue.
    Agx,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            fov_degrees: 45.0,
            height: 10.0,
            near: 0.1,
            far: 1000.0,
            ev100: 10.0,
            tonemap: Tonemap::Neutral,
            background: Color::rgb(0.01, 0.012, 0.016),
            active: true,
            priority: 0,
        }
    }
}

impl Camera {
    /// What luminance is multiplied by before tone mapping.
    pub fn exposure(&self) -> f32 {
        1.0 / (1.2 * exp2(self.ev100))
    }
}
