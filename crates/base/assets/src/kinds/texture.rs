//! Pictures for materials and for the sky.

use oriel_core::Asset;
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{plain, require},
    mipmaps,
};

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
    /// How many images it has, and how they are arranged.
    pub shape: TextureShape,
    /// Image after image, each with every level: largest first, top row first, with no padding. A volume is one
    /// image, whose levels each hold all their slices.
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

/// How a texture's images are arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureShape {
    /// One image.
    #[default]
    Flat,
    /// This many layers.
    Array(u32),
    /// Six square faces: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    /// This many slices, which are filtered together and halve with each level.
    Volume(u32),
}

impl TextureShape {
    /// How many images there are, and how many slices each has.
    pub fn counts(self) -> (u32, u32) {
        match self {
            Self::Flat => (1, 1),
            Self::Array(layers) => (layers, 1),
            Self::Cube => (6, 1),
            Self::Volume(depth) => (1, depth),
        }
    }
}

impl Texture {
    /// The most texels along a side.
    pub const LONGEST_SIDE: u32 = 16384;

    /// One sRGB image, from four bytes a texel, top row first.
    pub fn new(width: u32, height: u32, rgba: impl Into<Vec<u8>>) -> Self {
        Self { width, height, levels: 1, data: rgba.into(), ..Self::default() }
    }

    /// Says how its bytes are read. Do so before making mipmaps.
    pub fn with_format(self, format: TexelFormat) -> Self {
        Self { format, ..self }
    }

    /// Says that its bytes hold several images or slices. Do so before making mipmaps.
    pub fn with_shape(self, shape: TextureShape) -> Self {
        Self { shape, ..self }
    }

    /// Makes every smaller level from the largest, if that is the only one.
    pub fn with_mipmaps(self) -> Self {
        if self.levels == 1 && self.check().is_ok() { mipmaps::complete(self) } else { self }
    }

    /// How many levels a whole chain has.
    pub fn most_levels(&self) -> u32 {
        self.width.max(self.height).max(self.shape.counts().1).max(1).ilog2() + 1
    }

    /// The width, height and depth of a level.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        [self.width, self.height, self.shape.counts().1].map(|side| side.unbounded_shr(level).max(1))
    }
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

    fn check(&self) -> Result<(), String> {
        let (images, depth) = self.shape.counts();
        let sides = [self.width, self.height, depth, images];
        require(
            sides.iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side)),
            "a size that is not from 1 to 16384",
        )?;
        require(self.shape != TextureShape::Cube || self.width == self.height, "a cube whose faces are not square")?;
        require((1..=self.most_levels()).contains(&self.levels), "more levels than its size has, or none")?;
        let texels: u64 =
            (0..self.levels).map(|level| self.level_size(level).map(u64::from).iter().product::<u64>()).sum();
        let (found, wanted) = (self.data.len() as u64, texels * u64::from(images) * 4);
        if found == wanted { Ok(()) } else { Err(format!("{found} bytes, where its size takes {wanted}")) }
    }
}

impl Asset for Equirect {
    const KIND: &'static str = "equirect";
}

impl Cooked for Equirect {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        let count = u64::from(self.width) * u64::from(self.height);
        require(count > 0 && count == self.texels.len() as u64, "not as many texels as its size takes")?;
        const EXPONENT: u16 = 0x7c00;
        require(
            self.texels.as_flattened().iter().all(|bits| bits & EXPONENT != EXPONENT),
            "a number that is not finite",
        )
    }
}
