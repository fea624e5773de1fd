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

macro_rules! builders {
    ($($method:ident $field:ident: $ty:ty,)*) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $method(self, $field: $ty) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl TextureSlot {
    /// A texture, read in the default way.
    pub fn new(texture: Handle<Texture>) -> Self {
        Self { texture, ..Self::default() }
    }

    builders! {
        with_sampler sampler: Sampler,
        with_uv_set uv_set: u32,
        with_strength strength: f32,
        with_offset offset: Vec2,
        with_rotation rotation: f32,
        with_scale scale: Vec2,
    }
}

impl Sampler {
    builders! {
        with_wrap wrap: [Wrap; 2],
        with_nearest nearest: bool,
    }
}

impl Material {
    builders! {
        with_base_color base_color: Color,
        with_metallic metallic: f32,
        with_roughness roughness: f32,
        with_emissive emissive: Color,
        with_alpha_mode alpha_mode: AlphaMode,
        with_alpha_cutoff alpha_cutoff: f32,
        with_double_sided double_sided: bool,
        with_unlit unlit: bool,
        with_base_color_map base_color_map: TextureSlot,
        with_metallic_roughness_map metallic_roughness_map: TextureSlot,
        with_normal_map normal_map: TextureSlot,
        with_occlusion_map occlusion_map: TextureSlot,
        with_emissive_map emissive_map: TextureSlot,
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
