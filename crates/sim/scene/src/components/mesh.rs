//! What is drawn.

use oriel_assets::{Material, Mesh};
use oriel_core::{
    Handle,
    math::{Quat, Vec3},
};
use oriel_ecs::Component;

use crate::Transform;

/// Draws a mesh at this entity's place.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct MeshRenderer {
    /// The mesh.
    pub mesh: Handle<Mesh>,
    /// The material for all of it. With none, each part has the mesh's own, or else a plain light grey.
    pub material: Handle<Material>,
}

impl MeshRenderer {
    /// Draws this mesh with its own materials.
    pub fn new(mesh: impl Into<Handle<Mesh>>) -> Self {
        Self { mesh: mesh.into(), material: Handle::NONE }
    }
}

/// Draws this entity's mesh once for each row, in place of once at the entity. Rows are relative to the entity.
#[derive(Component, Clone, Debug, Default)]
#[component(requires(MeshRenderer))]
pub struct Instances {
    /// Where each row is. There are as many rows as positions.
    #[field(unit = "m")]
    pub(crate) positions: Vec<Vec3>,
    /// How each is turned. Rows past the end are not.
    pub(crate) rotations: Vec<Quat>,
    /// The size of each. Rows past the end have 1.
    pub(crate) scales: Vec<Vec3>,
}

impl Instances {
    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// One row, if there is such.
    pub fn get(&self, row: usize) -> Option<Transform> {
        let rotation = self.rotations.get(row).copied().unwrap_or_default();
        let scale = self.scales.get(row).copied().unwrap_or(Vec3::ONE);
        Some(Transform { position: *self.positions.get(row)?, rotation, scale })
    }
}
