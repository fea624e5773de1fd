//! The channels that give lights a shape and shadows, and the budget that both ends hold shadows to.

use oriel_core::{Guid, math::Vec3};
use serde::{Deserialize, Serialize};

use crate::Channel;

/// For slots of this frame's `POINT_LIGHTS` that are not points, what they are.
pub const LIGHT_SHAPES: Channel<Vec<(u32, LightShape)>> = Channel::new("light-shapes");
/// All lights that have shadows. Together they fit the budget.
pub const SHADOWS: Channel<Vec<Shadowed>> = Channel::new("shadows");

/// Which way a light faces, and how its light is spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightShape {
    /// The unit direction in which it shines.
    pub axis: Vec3,
    /// The unit direction to its right.
    pub across: Vec3,
    /// Its spread.
    pub form: Form,
}

/// How a light is spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A cone. With a profile, its row's intensity multiplies the profile's candelas.
    Spot {
        /// Where it starts to fade, in radians from its axis.
        inner: f32,
        /// Where it ends.
        outer: f32,
        /// An IES profile that takes the cone's place, or none.
        profile: Guid,
        /// A texture that it projects, or none.
        cookie: Guid,
    },
    /// A rectangle of this width and height. Its row's intensity is a luminance.
    Area([f32; 2]),
}

/// One light's shadows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadowed {
    /// The light.
    pub light: Source,
    /// How many maps it has: cascades, 1 or 6 faces, or [`Budget::SKY_MAPS`].
    pub maps: u32,
    /// The side of each, in texels: a power of two from [`Budget::LEAST_SIDE`] to [`Budget::PAGE`].
    pub side: u32,
    /// How far a sun's reach from the eye, or the environment's from their middle.
    pub distance: f32,
    /// The filter's radius, in texels.
    pub softness: f32,
    /// Multiplies how far a surface is lifted off itself.
    pub bias: f32,
    /// How far contact shadows reach, or 0.
    pub contact: f32,
}

/// A light that has shadows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// By its place in `SUNS`.
    Sun(u32),
    /// By its slot.
    Local(u32),
    /// The environment, around this point.
    Sky(Vec3),
}

/// The room that shadow maps have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// How many more maps.
    pub maps: u32,
    /// How many more texels in all.
    pub texels: u64,
}

impl Budget {
    /// The side of a page of the atlas, and so of the largest map.
    pub const PAGE: u32 = 2048;
    /// The side of the smallest map.
    pub const LEAST_SIDE: u32 = 64;
    /// The maps of the environment.
    pub const SKY_MAPS: u32 = 64;
    /// All the room that there is. Sides are powers of two, so whatever has the area fits.
    pub const WHOLE: Self = Self { maps: 192, texels: 8 * (Self::PAGE as u64).pow(2) };

    /// Takes room for some maps. Otherwise it says what is short, how much of that is needed, and how much is free.
    pub fn take(&mut self, maps: u32, side: u32) -> Result<(), (&'static str, u64, u64)> {
        let texels = u64::from(maps).saturating_mul(u64::from(side).pow(2));
        if maps > self.maps {
            return Err(("maps", maps.into(), self.maps.into()));
        }
        if texels > self.texels {
            return Err(("texels", texels, self.texels));
        }
        *self = Self { maps: self.maps - maps, texels: self.texels - texels };
        Ok(())
    }
}
