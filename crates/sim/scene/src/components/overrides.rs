//! Components that change how a mesh or a material is drawn. Removing one brings back what it covered.

use oriel_assets::{Material, Texture, VertexPatch};
use oriel_core::{
    Handle,
    math::{Vec2, Vec3, Vec4},
};
use oriel_ecs::Component;

use crate::MeshRenderer;

/// Materials for named slots of this entity's mesh. They come before its `MeshRenderer`'s material and the mesh's own.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(MeshRenderer))]
#[non_exhaustive]
pub struct MaterialSlots {
    /// The slots' names, each once.
    pub slots: Vec<String>,
    /// One material for each.
    pub materials: Vec<Handle<Material>>,
}

impl MaterialSlots {
    /// Adds a slot's material.
    #[must_use]
    pub fn with(mut self, slot: impl Into<String>, material: Handle<Material>) -> Self {
        self.slots.push(slot.into());
        self.materials.push(material);
        self
    }
}

/// Chooses one of a glTF model's material variants, for this entity's mesh and its descendants'.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct MaterialVariant {
    /// The variant's name. Empty for the model's own materials.
    pub name: String,
}

/// This entity's own values for numeric parameters of its materials. They cost no extra draw.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(MeshRenderer))]
#[non_exhaustive]
pub struct MaterialValues {
    /// The parameters' names, each once.
    pub parameters: Vec<String>,
    /// For each parameter, one to four numbers.
    pub values: Vec<Vec<f32>>,
    /// Whether each parameter has numbers for every row of this entity's `Instances`, one row after another.
    pub per_row: bool,
}

impl MaterialValues {
    /// Sets a parameter's numbers.
    pub fn set(&mut self, parameter: &str, numbers: impl Into<Vec<f32>>) {
        match self.parameters.iter().zip(&mut self.values).find(|(name, _)| *name == parameter) {
            Some((_, value)) => *value = numbers.into(),
            None => {
                self.parameters.push(parameter.into());
                self.values.push(numbers.into());
            }
        }
    }

    /// Like [`Self::set`].
    #[must_use]
    pub fn with(mut self, parameter: &str, numbers: impl Into<Vec<f32>>) -> Self {
        self.set(parameter, numbers);
        self
    }

    /// Sets `per_row`.
    #[must_use]
    pub fn with_per_row(self, per_row: bool) -> Self {
        Self { per_row, ..self }
    }
}

/// Replaces one parameter of a material, for everything that is drawn with it. It may be on any entity.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MaterialOverride {
    /// The material.
    pub material: Handle<Material>,
    /// The parameter's name, such as `baseColor`.
    pub parameter: String,
    /// One to four numbers, or none for a texture.
    pub value: Vec<f32>,
    /// For a texture parameter, the texture.
    pub texture: Handle<Texture>,
}

impl MaterialOverride {
    /// Replaces a number, a vector or a colour.
    pub fn new(material: Handle<Material>, parameter: impl Into<String>, value: impl Into<Vec<f32>>) -> Self {
        Self { material, parameter: parameter.into(), value: value.into(), texture: Handle::NONE }
    }

    /// Replaces a texture.
    pub fn texture(material: Handle<Material>, parameter: impl Into<String>, texture: Handle<Texture>) -> Self {
        Self { texture, ..Self::new(material, parameter, []) }
    }
}

/// Draws this entity's mesh with other vertices. A list is empty, or has an item for every vertex, part after part.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(MeshRenderer), builders)]
#[non_exhaustive]
pub struct VertexOverride {
    /// Where each vertex is. The bounds follow them.
    #[field(unit = "m")]
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them the mesh's own are kept.
    pub normals: Vec<Vec3>,
    /// The first UV set.
    pub uv0: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
}

impl VertexOverride {
    pub(crate) fn patch(&self) -> VertexPatch {
        let Self { positions, normals, uv0, colors } = self.clone();
        VertexPatch { positions, normals, uv0, colors }
    }
}
