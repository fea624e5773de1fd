//! Lights, in physical units. Their defaults suit the camera's default exposure.

use oriel_assets::{Equirect, IesProfile, Texture};
use oriel_core::{Color, Handle, math::Vec3};
use oriel_ecs::Component;

use crate::Transform;

/// Light from so far away that its rays are parallel, such as the sun's.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// Points from the light into the scene, and turns with its `Transform`. Its length does not matter.
    pub direction: Vec3,
    /// Its colour.
    #[field(min = 0)]
    pub color: Color,
    /// The light on a surface that faces it. Full sun is about 100,000.
    #[field(unit = "lx", min = 0)]
    pub illuminance: f32,
}

/// Light from one point, the same in every direction.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct PointLight {
    /// Its colour.
    #[field(min = 0)]
    pub color: Color,
    /// Its lux at one metre. A household bulb is about 100, a floodlight 10,000.
    #[field(unit = "cd", min = 0)]
    pub intensity: f32,
    /// Its light fades to nothing here. A shorter range is cheaper.
    #[field(unit = "m", min = 0)]
    pub range: f32,
}

/// A cone of light, or a real lamp's measured beam.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SpotLight {
    /// Its colour.
    #[field(min = 0)]
    pub color: Color,
    /// Its lux at one metre, along its axis.
    #[field(unit = "cd", min = 0)]
    pub intensity: f32,
    /// Its light fades to nothing here.
    #[field(unit = "m", min = 0)]
    pub range: f32,
    /// Its axis, from the light into the scene. It turns with the `Transform`.
    pub direction: Vec3,
    /// The angle from the axis at which it starts to fade.
    #[field(unit = "rad", min = 0, max = 1.58)]
    pub inner_angle: f32,
    /// The angle from the axis at which it ends.
    #[field(unit = "rad", min = 0, max = 1.58)]
    pub outer_angle: f32,
    /// An `.ies` file. Its candelas, times `color`, take the place of `intensity` and the cone.
    pub profile: Handle<IesProfile>,
    /// A picture that it projects, over the square that holds its cone.
    pub cookie: Handle<Texture>,
    /// Turns its profile and cookie about its axis, anticlockwise as it sees them.
    #[field(unit = "rad")]
    pub roll: f32,
}

/// A glowing rectangle, which lights what is in front of it. It is not drawn itself.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct AreaLight {
    /// Its colour.
    #[field(min = 0)]
    pub color: Color,
    /// How bright it looks. A ceiling panel is about 3,000, a screen 200.
    #[field(unit = "cd/m2", min = 0)]
    pub luminance: f32,
    /// Its level side. The `Transform`'s scale does not change it.
    #[field(unit = "m", min = 0)]
    pub width: f32,
    /// Its other side.
    #[field(unit = "m", min = 0)]
    pub height: f32,
    /// Its light fades to nothing this far from its middle.
    #[field(unit = "m", min = 0)]
    pub range: f32,
    /// The way that it faces. It turns with the `Transform`.
    pub direction: Vec3,
}

impl Default for AreaLight {
    fn default() -> Self {
        let PointLight { color, intensity, range } = PointLight::default();
        Self { color, luminance: intensity, width: 1.0, height: 1.0, range, direction: Vec3::NEG_Z }
    }
}

impl Default for SpotLight {
    fn default() -> Self {
        let PointLight { color, intensity, range } = PointLight::default();
        let outer_angle = std::f32::consts::FRAC_PI_4;
        let (profile, cookie) = (Handle::NONE, Handle::NONE);
        Self {
            color,
            intensity,
            range,
            direction: Vec3::NEG_Z,
            inner_angle: 0.0,
            outer_angle,
            profile,
            cookie,
            roll: 0.0,
        }
    }
}

/// Light from every direction: an HDR picture, or else a gradient. A World uses one.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct EnvironmentLight {
    /// An equirectangular `.hdr` file. With one, the three colours are not used.
    pub map: Handle<Equirect>,
    /// The colour straight up.
    #[field(min = 0)]
    pub zenith: Color,
    /// The colour at the horizon.
    #[field(min = 0)]
    pub horizon: Color,
    /// The colour straight down.
    #[field(min = 0)]
    pub ground: Color,
    /// How bright a value of 1 is.
    #[field(unit = "cd/m2", min = 0)]
    pub luminance: f32,
    /// Turns it about +Y.
    #[field(unit = "rad")]
    pub rotation: f32,
}

/// Draws this entity's `EnvironmentLight` as the background.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(EnvironmentLight))]
#[non_exhaustive]
pub struct Sky {}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self { direction: Vec3::NEG_Z, color: Color::WHITE, illuminance: 4000.0 }
    }
}

impl Default for PointLight {
    fn default() -> Self {
        Self { color: Color::WHITE, intensity: 10_000.0, range: 20.0 }
    }
}

impl Default for EnvironmentLight {
    fn default() -> Self {
        Self {
            map: Handle::NONE,
            zenith: Color::rgb(0.3, 0.5, 1.0),
            horizon: Color::rgb(0.9, 0.95, 1.0),
            ground: Color::rgb(0.25, 0.23, 0.2),
            luminance: 600.0,
            rotation: 0.0,
        }
    }
}
