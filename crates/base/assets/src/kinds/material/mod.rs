//! How a surface looks.
//!
//! Invariant: a material holds only what it says itself. A root declares parameters and passes, and a child replaces
//! some of its parent's; [`Resolved`] lays one over the other, alike when cooking and when drawing.

mod layers;
mod parameters;
mod passes;
mod resolved;
mod values;

use std::{collections::BTreeMap, sync::Arc};

use oriel_core::{Asset, Color, Guid, Handle};
use serde::{Deserialize, Serialize};

pub use self::{layers::*, parameters::*, passes::*, resolved::*, values::*};
use crate::{Cooked, cooked::require};

macro_rules! builders {
    ($($method:ident $field:ident: $ty:ty,)*) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $method(self, $field: $ty) -> Self {
            Self { $field, ..self }
        }
    )*};
}
pub(super) use builders;

/// How a surface looks. The default is a child of the standard material, glTF's metal-rough model, that replaces
/// nothing: a plain light grey.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Material {
    parent: Handle<Material>,
    /// A root's parameters. A root has no parent.
    declaration: Option<Arc<Declaration>>,
    values: BTreeMap<String, MaterialValue>,
    passes: Vec<Pass>,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// A cut-out.
    Mask,
    /// Coverage, blended over what is behind.
    Blend,
    /// How much of its colour is added to what is behind.
    Add,
    /// How much its colour multiplies what is behind.
    Multiply,
}

macro_rules! standard {
    ($($(#[$doc:meta])* $method:ident $name:literal: $ty:ty,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $method(self, value: $ty) -> Self {
            self.with_value($name, value)
        }
    )*};
}

impl Material {
    /// A material that is drawn as `parent` is, and follows it when that changes. With none, the standard material.
    pub fn child_of(parent: Handle<Material>) -> Self {
        Self { parent, ..Self::default() }
    }

    /// Replaces the value of a parameter that its root declares.
    #[must_use]
    pub fn with_value(mut self, parameter: &str, value: impl Into<MaterialValue>) -> Self {
        self.values.insert(parameter.into(), value.into());
        self
    }

    standard! {
        /// Sets the diffuse colour of a dielectric, or the reflectance of a metal.
        with_base_color "baseColor": Color,
        /// Sets how metallic it is: 0 for a dielectric, 1 for a metal.
        with_metallic "metallic": f32,
        /// Sets how rough it is: 0 for a mirror, 1 for chalk.
        with_roughness "roughness": f32,
        /// Sets the light given off, relative to the display: 1 is white at any exposure.
        with_emissive "emissive": Color,
        /// Sets the least alpha that is drawn under [`AlphaMode::Mask`].
        with_alpha_cutoff "alphaCutoff": f32,
        /// Sets the map that multiplies the base colour and its alpha.
        with_base_color_map "baseColorMap": TextureSlot,
        /// Sets the map whose green multiplies roughness, and whose blue multiplies metalness.
        with_metallic_roughness_map "metallicRoughnessMap": TextureSlot,
        /// Sets the map of tangent-space normals.
        with_normal_map "normalMap": TextureSlot,
        /// Sets the map whose red is ambient occlusion.
        with_occlusion_map "occlusionMap": TextureSlot,
        /// Sets the map that multiplies the light given off.
        with_emissive_map "emissiveMap": TextureSlot,
        /// Sets its index of refraction, from 1. Without this it is 1.5.
        with_ior "ior": f32,
        /// Sets how much of a dielectric's own reflection it has, from 0 to 1.
        with_specular "specular": f32,
        /// Gives it a clear coat, from 0 to 1.
        with_clearcoat "clearcoat": f32,
        /// Gives it the sheen of cloth.
        with_sheen_color "sheenColor": Color,
        /// Sets how much of the light that enters it passes through, from 0 to 1.
        with_transmission "transmission": f32,
        /// Makes what transmits a solid of this thickness, in its mesh's units.
        with_thickness "thickness": f32,
        /// Gives it a thin film, from 0 to 1.
        with_iridescence "iridescence": f32,
        /// Makes it rougher along its tangent, from 0 to 1.
        with_anisotropy "anisotropy": f32,
    }

    /// Sets what alpha means in its first pass.
    #[must_use]
    pub fn with_alpha_mode(self, mode: AlphaMode) -> Self {
        self.with_pass(Pass { blend: Some(mode), ..Pass::default() })
    }

    /// Says whether its first pass draws back faces too.
    #[must_use]
    pub fn with_double_sided(self, double_sided: bool) -> Self {
        self.with_pass(Pass { cull: Some(if double_sided { Cull::None } else { Cull::Back }), ..Pass::default() })
    }

    /// Says whether its first pass shows the base colour as it is, with no lighting.
    #[must_use]
    pub fn with_unlit(self, unlit: bool) -> Self {
        self.with_pass(Pass { unlit: Some(unlit), ..Pass::default() })
    }

    /// Says whether it casts shadows.
    #[must_use]
    pub fn with_shadow(self, shadow: bool) -> Self {
        self.with_pass(Pass { shadow: Some(shadow), ..Pass::default() })
    }

    /// Its parent. None for a root, and for a child of the standard material.
    pub fn parent(&self) -> Handle<Material> {
        self.parent
    }

    /// The numbers that it gives a parameter itself. Empty if it leaves them to its parent.
    pub fn numbers(&self, parameter: &str) -> &[f32] {
        self.values.get(parameter).map_or(&[], MaterialValue::numbers)
    }

    /// The slot that it gives a texture parameter itself. Empty if it leaves that to its parent.
    pub fn texture(&self, parameter: &str) -> TextureSlot {
        self.values.get(parameter).and_then(MaterialValue::slot).copied().unwrap_or_default()
    }

    /// A root. Its passes come from cooking, which compiles their shaders.
    #[doc(hidden)]
    pub fn root(declaration: Declaration) -> Self {
        Self { declaration: Some(declaration.into()), ..Self::default() }
    }

    /// Whether it declares its own parameters.
    #[doc(hidden)]
    pub fn is_root(&self) -> bool {
        self.declaration.is_some()
    }

    /// Adds a pass to a root, or has a child replace part of one.
    #[doc(hidden)]
    #[must_use]
    pub fn with_pass(mut self, pass: Pass) -> Self {
        match self.passes.iter_mut().find(|known| known.name == pass.name) {
            Some(known) => known.replace(&pass),
            None => self.passes.push(pass),
        }
        self
    }
}

impl Asset for Material {
    const KIND: &'static str = "material";
}

impl Cooked for Material {
    const FORMAT: u32 = 3;

    fn dependencies(&self) -> Vec<Guid> {
        let slots = self.values.values().filter_map(MaterialValue::slot);
        let named = slots.flat_map(|slot| [slot.texture.guid(), slot.sampler_asset.guid()]);
        named.chain([self.parent.guid()]).filter(|guid| !guid.is_none()).collect()
    }

    /// A child of another asset can be held against its root only where both are loaded.
    fn check(&self) -> Result<(), String> {
        self.values.iter().try_for_each(|(name, value)| value.check().map_err(|fault| format!("`{name}`: {fault}")))?;
        self.passes.iter().try_for_each(Pass::check)?;
        if let Some(declaration) = &self.declaration {
            require(self.parent.is_none(), "a root that has a parent")?;
            declaration.check()?;
        }
        if self.parent.is_none() {
            let fault = |error: oriel_core::Error| format!("one that needs {} ({})", error.expected, error.hint);
            Resolved::standard().strict_child(self).map_err(fault)?;
        }
        Ok(())
    }
}
