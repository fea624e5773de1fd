//! A texture's shape, as a sidecar or a pack gives it.

use oriel_core::Result;

use super::Node;
use crate::{Texture, TextureShape};

impl TextureShape {
    /// What an object's `shape` and `layers` say, if it has a `shape`.
    #[doc(hidden)]
    pub fn read(owner: &Node) -> Result<Option<Self>> {
        let Some(shape) = owner.get("shape") else { return Ok(None) };
        let layers = |most| owner.need("layers")?.within(1..=most);
        let shapes =
            [("flat", Self::Flat), ("array", Self::Array(0)), ("cube", Self::Cube), ("volume", Self::Volume(0))];
        Ok(Some(match shape.choice(&shapes)? {
            Self::Array(_) => Self::Array(layers(Texture::MOST_LAYERS)?),
            Self::Volume(_) => Self::Volume(layers(2048)?),
            shape => shape,
        }))
    }
}
