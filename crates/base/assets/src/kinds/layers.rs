//! What a material has beyond its metal-rough base.

use std::collections::BTreeMap;

use oriel_core::{Asset, Guid};
use serde::{Deserialize, Serialize};

use crate::{Cooked, TextureSlot};

/// The data of a material's glTF extensions. It is an asset of its own, so its textures load only if it is used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaterialLayers {
    /// By the extension's name after `KHR_materials_`, such as `clearcoat`.
    pub layers: BTreeMap<String, MaterialLayer>,
}

/// One extension's members, under its own names. One that is absent has the extension's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaterialLayer {
    /// Factors and colours.
    pub numbers: BTreeMap<String, Vec<f32>>,
    /// Textures.
    pub maps: BTreeMap<String, TextureSlot>,
}

impl Asset for MaterialLayers {
    const KIND: &'static str = "material-layers";
}

impl Cooked for MaterialLayers {
    const FORMAT: u32 = 2;

    fn dependencies(&self) -> Vec<Guid> {
        let maps = self.layers.values().flat_map(|layer| layer.maps.values());
        maps.map(|map| map.texture.guid()).filter(|guid| !guid.is_none()).collect()
    }
}
