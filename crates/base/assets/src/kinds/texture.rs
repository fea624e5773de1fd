//! Pictures for materials and for the sky.

use oriel_core::Asset;
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{plain, require},
    texels,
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
    /// Image after image, each with every level: largest first, top row of texels or blocks first, with no padding.
    /// A volume is one image, whose levels each hold all their slices.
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
    #[doc(hidden)]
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
    /// The most layers of an array.
    pub const MOST_LAYERS: u32 = 256;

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

    /// Makes every smaller level from the largest, if that is the only one and is not compressed.
    pub fn with_mipmaps(self) -> Self {
        let plain = self.levels == 1 && !self.format.is_compressed();
        if plain && self.check().is_ok() { texels::with_mipmaps(self) } else { self }
    }

    /// How many levels a whole chain has.
    #[doc(hidden)]
    pub fn most_levels(&self) -> u32 {
        self.width.max(self.height).max(self.shape.counts().1).max(1).ilog2() + 1
    }

    /// The width, height and depth of a level.
    #[doc(hidden)]
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        [self.width, self.height, self.shape.counts().1].map(|side| side.unbounded_shr(level).max(1))
    }

    /// How many bytes one image has at a level.
    #[doc(hidden)]
    pub fn level_bytes(&self, level: u32) -> u64 {
        let ([width, height, depth], (side, bytes)) = (self.level_size(level), self.format.block());
        [width.div_ceil(side), height.div_ceil(side), depth, bytes].map(u64::from).iter().product()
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
    /// Four linear half floats, each with its low byte first.
    Rgba16Float,
    /// [`Self::Rgba8Srgb`], in BC7 blocks.
    Bc7Srgb,
    /// [`Self::Rgba8`], in BC7 blocks.
    Bc7,
    /// Opaque half floats that are not negative, in BC6H blocks.
    Bc6h,
    /// What [`Self::Bc7Srgb`] becomes for a device that has only ASTC. No asset is of this format.
    #[doc(hidden)]
    Astc4x4Srgb,
    /// Likewise for [`Self::Bc7`].
    #[doc(hidden)]
    Astc4x4,
}

impl TexelFormat {
    /// How many texels a block has along a side, and how many bytes.
    #[doc(hidden)]
    pub fn block(self) -> (u32, u32) {
        match self {
            Self::Rgba8Srgb | Self::Rgba8 => (1, 4),
            Self::Rgba16Float => (1, 8),
            Self::Bc7Srgb | Self::Bc7 | Self::Bc6h | Self::Astc4x4Srgb | Self::Astc4x4 => (4, 16),
        }
    }

    /// Whether its blocks hold several texels.
    pub fn is_compressed(self) -> bool {
        self.block().0 > 1
    }

    /// Whether its colour is sRGB.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Rgba8Srgb | Self::Bc7Srgb | Self::Astc4x4Srgb)
    }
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
    #[doc(hidden)]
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
        require(images <= Self::MOST_LAYERS, "more than 256 layers")?;
        if self.format.is_compressed() {
            let stored = [TexelFormat::Bc7Srgb, TexelFormat::Bc7, TexelFormat::Bc6h].contains(&self.format);
            require(stored, "blocks that not every device can be given")?;
            require((self.width | self.height).is_multiple_of(4), "blocks, but a side that is no multiple of 4")?;
            require(!matches!(self.shape, TextureShape::Volume(_)), "a volume in blocks")?;
        }
        let image: u64 = (0..self.levels).map(|level| self.level_bytes(level)).sum();
        let (found, wanted) = (self.data.len() as u64, image * u64::from(images));
        require(found == wanted, &format!("{found} bytes, where its size takes {wanted}"))?;
        let halves = if self.format == TexelFormat::Rgba16Float { self.data.as_chunks().0 } else { &[] };
        finite_halves(halves.iter().copied().map(u16::from_le_bytes))
    }
}

fn finite_halves(mut halves: impl Iterator<Item = u16>) -> Result<(), String> {
    const EXPONENT: u16 = 0x7c00;
    require(halves.all(|bits| bits & EXPONENT != EXPONENT), "a number that is not finite")
}

impl Asset for Equirect {
    const KIND: &'static str = "equirect";
}

impl Cooked for Equirect {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        let count = u64::from(self.width) * u64::from(self.height);
        require(count > 0 && count == self.texels.len() as u64, "not as many texels as its size takes")?;
        finite_halves(self.texels.as_flattened().iter().copied())
    }
}
