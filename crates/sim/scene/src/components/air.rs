//! The sky, and the air between the eye and the scene.

use oriel_assets::Texture;
use oriel_core::{Color, Handle, math::Vec3};
use oriel_ecs::Component;

use crate::{Effect, Quality, Setting, Sky};

/// Makes this entity's `EnvironmentLight` a clear sky, lit by the brightest `DirectionalLight`. The same air dims and
/// reddens every directional light, so a day and a night are one light that turns.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Sky), builders)]
#[non_exhaustive]
pub struct PhysicalSky {
    /// How much dust and mist there is: 0 on a mountain, 1 on a clear day, 10 over a city.
    #[field(min = 0, max = 50)]
    pub haze: f32,
    /// The colour of the ground, below the horizon.
    #[field(min = 0, max = 1)]
    pub ground: Color,
    /// The sky's own light, which is all that is left at night.
    #[field(unit = "cd/m2", min = 0)]
    pub night: Color,
    /// Multiplies the sky's light, but not the sun's. The Earth's has 1.
    #[field(min = 0, max = 1000)]
    pub brightness: f32,
}

/// Fog that thickens with distance and thins with height. It is lit by the environment and the suns, without shadows.
/// On a camera it is that camera's; on any other entity, every camera's.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Fog {
    /// At `height`, a length `d` of it lets `exp(-density * d)` through.
    #[field(unit = "1/m", min = 0, max = 1000)]
    pub density: f32,
    /// Its density falls by `exp(-falloff)` with each metre of height. With 0 it is the same everywhere.
    #[field(unit = "1/m", min = 0, max = 100)]
    pub falloff: f32,
    /// Where it has its `density`.
    #[field(unit = "m")]
    pub height: f32,
    /// There is none nearer to the eye.
    #[field(unit = "m", min = 0)]
    pub start: f32,
    /// The share of the light that it scatters. The rest is absorbed.
    #[field(min = 0)]
    pub color: Color,
    /// Its own light, where it is thick. With a black `color`, this is just what it looks like.
    #[field(unit = "cd/m2", min = 0)]
    pub glow: Color,
    /// Above 0 it is brighter towards a light, and below 0 away from one.
    #[field(min = -0.95, max = 0.95)]
    pub anisotropy: f32,
    /// How much of it shows in front of the background, which is as distant as the camera's `far`.
    #[field(min = 0, max = 1)]
    pub sky: f32,
}

/// Fog that every light shines through, with its shadows. On a camera it is that camera's; on any other entity, every
/// camera's.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct VolumetricFog {
    /// Up to `height`, a length `d` of it lets `exp(-density * d)` through.
    #[field(unit = "1/m", min = 0, max = 1000)]
    pub density: f32,
    /// Its density falls by `exp(-falloff)` with each metre above `height`.
    #[field(unit = "1/m", min = 0, max = 100)]
    pub falloff: f32,
    /// Where it starts to thin.
    #[field(unit = "m")]
    pub height: f32,
    /// The share of the light that it scatters. The rest is absorbed.
    #[field(min = 0)]
    pub color: Color,
    /// Above 0 it is brighter towards a light, and below 0 away from one.
    #[field(min = -0.95, max = 0.95)]
    pub anisotropy: f32,
    /// How much of the environment's light reaches it. Less makes beams stand out, as they do indoors.
    #[field(min = 0, max = 1)]
    pub ambient: f32,
    /// There is none farther ahead of the eye. A shorter range is sharper.
    #[field(unit = "m", min = 0.01, max = 100000)]
    pub range: f32,
    /// A volume texture, whose red channel multiplies the density.
    pub texture: Handle<Texture>,
    /// The middle of the box that the texture fills, in the world.
    #[field(unit = "m")]
    pub center: Vec3,
    /// That box's sides.
    #[field(unit = "m", min = 0.001)]
    pub size: Vec3,
    /// Whether the fog ends at the box. Otherwise the texture repeats.
    pub bounded: bool,
    /// How fast the texture drifts.
    #[field(unit = "m/s")]
    pub wind: Vec3,
    /// How fine its grid is.
    pub quality: Quality,
}

impl Default for PhysicalSky {
    fn default() -> Self {
        Self { haze: 1.0, ground: Color::rgb(0.25, 0.23, 0.2), night: Color::rgb(1.0, 1.5, 3.0), brightness: 1.0 }
    }
}

impl Default for Fog {
    fn default() -> Self {
        let (color, glow) = (Color::WHITE, Color::BLACK);
        Self { density: 0.01, falloff: 0.05, height: 0.0, start: 0.0, color, glow, anisotropy: 0.3, sky: 1.0 }
    }
}

impl Default for VolumetricFog {
    fn default() -> Self {
        Self {
            density: 0.02,
            falloff: 0.0,
            height: 0.0,
            color: Color::WHITE,
            anisotropy: 0.5,
            ambient: 1.0,
            range: 50.0,
            texture: Handle::NONE,
            center: Vec3::ZERO,
            size: Vec3::splat(20.0),
            bounded: false,
            wind: Vec3::ZERO,
            quality: Quality::default(),
        }
    }
}

impl Effect for Fog {
    const OF_WORLD: bool = true;

    fn setting(&self) -> Setting {
        let Self { density, falloff, height, start, color, glow, anisotropy, sky } = *self;
        let rows =
            [[color.r, color.g, color.b, density], [glow.r, glow.g, glow.b, falloff], [height, start, anisotropy, sky]];
        Setting { numbers: rows.concat(), ..Setting::default() }
    }
}

impl Effect for VolumetricFog {
    const OF_WORLD: bool = true;

    fn setting(&self) -> Setting {
        let Self { density, falloff, height, color, anisotropy, ambient, range, center, size, bounded, wind, .. } =
            *self;
        let rows = [
            [range, density, falloff, height],
            [color.r, color.g, color.b, anisotropy],
            center.extend(ambient).to_array(),
            size.extend(bounded.into()).to_array(),
            wind.extend(0.0).to_array(),
        ];
        Setting { variant: self.quality as u32, numbers: rows.concat(), asset: self.texture.guid() }
    }
}
