//! How a texture is filtered and wrapped.

use oriel_core::Asset;
use serde::{Deserialize, Serialize};

use crate::{Cooked, cooked::require};

/// Filtering and wrapping. The default is smooth, mipmapped and repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sampler {
    /// Wrapping along U and V.
    pub wrap: [Wrap; 2],
    /// Wrapping through a volume.
    pub wrap_depth: Wrap,
    /// Whether magnified texels stay square.
    pub nearest: bool,
    /// Whether smaller levels are read from afar. Without them, `nearest` holds at any distance.
    pub mipmaps: bool,
    /// The most samples for a slanted surface, from 1 to 16. It does nothing with `nearest`.
    pub anisotropy: u8,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], wrap_depth: Wrap::Repeat, nearest: false, mipmaps: true, anisotropy: 8 }
    }
}

impl Sampler {
    super::material::builders! {
        with_wrap wrap: [Wrap; 2],
        with_wrap_depth wrap_depth: Wrap,
        with_nearest nearest: bool,
        with_mipmaps mipmaps: bool,
        with_anisotropy anisotropy: u8,
    }
}

impl Asset for Sampler {
    const KIND: &'static str = "sampler";
}

impl Cooked for Sampler {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        require((1..=16).contains(&self.anisotropy), "an anisotropy that is not from 1 to 16")
    }
}
