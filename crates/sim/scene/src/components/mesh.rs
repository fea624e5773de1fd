//! What is drawn.

use oriel_assets::{Material, Mesh};
use oriel_core::{
    Handle, Result, codes,
    math::{Quat, Vec3},
};
use oriel_ecs::{Component, TrackedList};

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
    pub(crate) positions: TrackedList<Vec3>,
    /// How each is turned. Rows past the end are not.
    pub(crate) rotations: TrackedList<Quat>,
    /// The size of each. Rows past the end have 1.
    pub(crate) scales: TrackedList<Vec3>,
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

    /// Moves one row. Only that row is sent to the GPU again.
    pub fn set(&mut self, row: usize, transform: Transform) -> Result<()> {
        if row >= self.len() {
            let wanted = format!("a row below {}", self.len());
            return Err(codes::InvalidValue { field: "Instances".into(), wanted, found: row.to_string() }.into());
        }
        self.fill();
        self.positions.write(row, [transform.position])?;
        self.rotations.write(row, [transform.rotation])?;
        self.scales.write(row, [transform.scale])
    }

    /// Adds a row at the end.
    pub fn push(&mut self, transform: Transform) {
        self.fill();
        self.positions.push(transform.position);
        self.rotations.push(transform.rotation);
        self.scales.push(transform.scale);
    }

    /// Removes one row, if there is such, and puts the last in its place.
    pub fn swap_remove(&mut self, row: usize) -> Option<Transform> {
        self.fill();
        let (position, rotation) = (self.positions.swap_remove(row)?, self.rotations.swap_remove(row)?);
        Some(Transform { position, rotation, scale: self.scales.swap_remove(row)? })
    }

    /// Makes the lists as long as each other, which those from a file need not be.
    fn fill(&mut self) {
        let rows = self.len();
        (self.rotations.len()..rows).for_each(|_| self.rotations.push(Quat::IDENTITY));
        (self.scales.len()..rows).for_each(|_| self.scales.push(Vec3::ONE));
        self.rotations.truncate(rows);
        self.scales.truncate(rows);
    }
}

impl FromIterator<Transform> for Instances {
    fn from_iter<I: IntoIterator<Item = Transform>>(rows: I) -> Self {
        let mut instances = Self::default();
        rows.into_iter().for_each(|row| instances.push(row));
        instances
    }
}
