//! Pictures for materials and for the sky.

use oriel_core::Asset;
use serde::{Deserialize, Serialize};

use crate::{Cooked, cooked::plain};

/// An image with its mip chain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Texture {
    /// The width of the largest level, in texels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// How texels are stored.
    pub format: TexelFormat,
    /// How many mip levels there are. Each is half the last, rounded down and at least 1.
    pub levels: u32,
    /// Every level, largest first, top row first, with no padding.
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

/// How a texture's texels are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TexelFormat {
    /// Four bytes: sRGB colour and straight, linear alpha.
    #[default]
    Rgba8Srgb,
    /// Four bytes of linear data.
    Rgba8,
}

/// Radiance from every direction. A unit direction `d` is at `u = 0.5 + atan2(d.z, d.x) / 2π`, `v = acos(d.y) / π`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equirect {
    /// Its width, in texels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Linear RGBA as half-float bits, top row first.
    #[serde(with = "plain")]
    pub texels: Vec<[u16; 4]>,
}

impl Asset for Texture {
    const KIND: &'static str = "texture";
}

impl Cooked for Texture {
    const FORMAT: u32 = 1;
}

impl Asset for Equirect {
    const KIND: &'static str = "equirect";
}

impl Cooked for Equirect {
    const FORMAT: u32 = 1;
}
