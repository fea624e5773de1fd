//! What a parameter can hold.

use oriel_core::{
    Color, Handle,
    math::{Vec2, Vec3, Vec4},
};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked, Sampler, Texture,
    cooked::{finite, require},
};

/// The value of a material's parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MaterialValue {
    /// A number, a vector or a linear colour. True is 1 and false is 0.
    Numbers(Vec<f32>),
    /// A texture and how it is read.
    Texture(TextureSlot),
}

/// A texture and how it is read. The default has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The texture.
    pub texture: Handle<Texture>,
    /// Filtering and wrapping.
    pub sampler: Sampler,
    /// An asset that takes the place of `sampler`.
    pub sampler_asset: Handle<Sampler>,
    /// Which UV set: 0 or 1.
    pub uv_set: u32,
    /// How much a standard map counts: the scale of a normal map, or how far any other goes from white.
    pub strength: f32,
    /// Added to UVs last.
    pub offset: Vec2,
    /// Turns UVs, in radians, as `KHR_texture_transform` does.
    pub rotation: f32,
    /// Multiplies UVs before they are turned.
    pub scale: Vec2,
    /// The metres of surface that the texture covers, whatever the size of the mesh and of its instance.
    pub physical_size: Option<Vec2>,
    /// The one channel to read, as an opaque grey.
    pub channel: Option<TexelChannel>,
}

/// One number of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TexelChannel {
    /// The first.
    Red,
    /// The second.
    Green,
    /// The third.
    Blue,
    /// The fourth.
    Alpha,
}

impl MaterialValue {
    /// Its numbers. A texture has none.
    pub fn numbers(&self) -> &[f32] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// Its slot, if it is a texture.
    pub fn slot(&self) -> Option<&TextureSlot> {
        if let Self::Texture(slot) = self { Some(slot) } else { None }
    }

    /// What can be known to be wrong without its parameter.
    pub(super) fn check(&self) -> Result<(), String> {
        let Self::Texture(slot) = self else {
            require((1..=4).contains(&self.numbers().len()), "no number, or more than four")?;
            return require(finite(self.numbers()), "a number that is not finite");
        };
        let size = slot.physical_size.unwrap_or(Vec2::ONE);
        let numbers = [slot.offset, slot.scale, size, size.recip(), Vec2::new(slot.strength, slot.rotation)];
        require(size.min_element() > 0.0, "a physical size that is not above 0")?;
        require(finite(&numbers), "a number that is not finite")?;
        require(slot.uv_set < 2, "a UV set that is not 0 or 1")?;
        slot.sampler.check()
    }
}

macro_rules! conversions {
    ($($value:ident: $ty:ty => $made:expr,)*) => {$(
        impl From<$ty> for MaterialValue {
            fn from($value: $ty) -> Self {
                $made
            }
        }
    )*};
}

conversions! {
    number: f32 => Self::Numbers(vec![number]),
    number: i32 => Self::Numbers(vec![number as f32]),
    flag: bool => Self::Numbers(vec![flag.into()]),
    vector: Vec2 => Self::Numbers(vector.to_array().into()),
    vector: Vec3 => Self::Numbers(vector.to_array().into()),
    vector: Vec4 => Self::Numbers(vector.to_array().into()),
    color: Color => Self::Numbers(<[f32; 4]>::from(color).into()),
    slot: TextureSlot => Self::Texture(slot),
    texture: Handle<Texture> => Self::Texture(TextureSlot::new(texture)),
}

impl Default for TextureSlot {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl TextureSlot {
    /// A texture, read in the default way.
    pub fn new(texture: Handle<Texture>) -> Self {
        let (sampler, sampler_asset, uv_set, offset, rotation, physical_size, channel) = Default::default();
        let (strength, scale) = (1.0, Vec2::ONE);
        Self { texture, sampler, sampler_asset, uv_set, strength, offset, rotation, scale, physical_size, channel }
    }

    super::builders! {
        with_sampler sampler: Sampler,
        with_sampler_asset sampler_asset: Handle<Sampler>,
        with_uv_set uv_set: u32,
        with_strength strength: f32,
        with_offset offset: Vec2,
        with_rotation rotation: f32,
        with_scale scale: Vec2,
        with_physical_size physical_size: Option<Vec2>,
        with_channel channel: Option<TexelChannel>,
    }
}
