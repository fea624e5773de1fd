//! What deforms a mesh. Importers add both.

use oriel_assets::Skin;
use oriel_core::Handle;
use oriel_ecs::Component;
use oriel_scene::Transform;

/// Has this entity's mesh follow the joints of its model, wherever the entity itself is.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SkinnedMesh {
    /// Names the joints by their paths, and says how the mesh is bound to them.
    pub skin: Handle<Skin>,
}

/// Blends the morph targets of this entity's mesh.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct MorphWeights {
    /// One for each target, usually from 0 to 1. Those past the end are 0.
    pub weights: Vec<f32>,
}
