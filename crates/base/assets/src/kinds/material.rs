//! How a surface looks.

use oriel_core::{Asset, Color, Guid, Handle, math::Vec2};
use serde::{Deserialize, Serialize};

use crate::{Cooked, Texture};

/// A metal-rough surface, as glTF defines it. Each map multiplies its factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// The diffuse colour of a dielectric, or the reflectance of a metal.
    pub base_color: Color,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: f32,
    /// Light given off, relative to the display: 1 is white at any exposure.
    pub emissive: Color,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Under [`AlphaMode::Mask`], less alpha than this is not drawn.
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no lighting.
    pub unlit: bool,
    /// Colour and alpha.
    pub base_color_map: TextureSlot,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_map: TextureSlot,
    /// Tangent-space normals.
    pub normal_map: TextureSlot,
    /// Ambient occlusion in red.
    pub occlusion_map: TextureSlot,
    /// Emitted colour.
    pub emissive_map: TextureSlot,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// A cut-out.
    Mask,
    /// Coverage, blended over what is behind.
    Blend,
}

/// A texture and how it is read. The default has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureSlot {
    /// The texture.
    pub texture: Handle<Texture>,
    /// Filtering and wrapping.
    pub sampler: Sampler,
    /// Which UV set: 0 or 1.
    pub uv_set: u32,
    /// The scale of a normal map, or the strength of an occlusion map.
    pub strength: f32,
    /// Added to UVs last.
    pub offset: Vec2,
    /// Turns UVs, in radians, as `KHR_texture_transform` does.
    pub rotation: f32,
    /// Multiplies UVs first.
    pub scale: Vec2,
}

/// Filtering and wrapping. The default is smooth, mipmapped and repeating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sampler {
    /// Wrapping along U and V.
    pub wrap: [Wrap; 2],
    /// Whether magnified texels stay square.
    pub nearest: bool,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_color: Color::rgb(0.8, 0.8, 0.8),
            metallic: 0.0,
            roughness: 0.5,
            emissive: Color::BLACK,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            base_color_map: TextureSlot::default(),
            metallic_roughness_map: TextureSlot::default(),
            normal_map: TextureSlot::default(),
            occlusion_map: TextureSlot::default(),
            emissive_map: TextureSlot::default(),
        }
    }
}

impl Default for TextureSlot {
    fn default() -> Self {
        let (texture, sampler) = Default::default();
        Self { texture, sampler, uv_set: 0, strength: 1.0, offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}

impl Material {
    /// Sets the base colour.
    pub fn with_base_color(self, base_color: Color) -> Self {
        Self { base_color, ..self }
    }

    /// Sets the metalness.
    pub fn with_metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets the roughness.
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets the light given off.
    pub fn with_emissive(self, emissive: Color) -> Self {
        Self { emissive, ..self }
    }

    /// Its texture slots, in the order declared.
    pub fn maps(&self) -> [&TextureSlot; 5] {
        [&self.base_color_map, &self.metallic_roughness_map, &self.normal_map, &self.occlusion_map, &self.emissive_map]
    }
}

impl Asset for Material {
    const KIND: &'static str = "material";
}

impl Cooked for Material {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        self.maps().iter().map(|map| map.texture.guid()).filter(|guid| !guid.is_none()).collect()
    }
}
