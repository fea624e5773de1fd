//! What the importers of models share: keys that survive a new export, and a scene built from nodes.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{Mesh, Scene, SceneComponent, SceneEntity};
use oriel_core::{
    Handle, Result, Value, json,
    math::{Mat3, Mat4, Quat, Vec3},
};

use super::Import;
use crate::geometry::{self, Bounds, numbers};

/// Hands out names, each only once. A name that is asked for again gets a count, so adding or removing something
/// with another name changes no key.
#[derive(Default)]
pub struct Keys {
    counts: BTreeMap<String, u32>,
    taken: BTreeSet<String>,
}

impl Keys {
    /// `/`, `#` and `@` separate the parts of paths and keys. With no name, the count alone is the key.
    pub fn next(&mut self, name: &str) -> String {
        let name: String =
            name.chars().take(200).map(|c| if "/#@".contains(c) || c.is_control() { '_' } else { c }).collect();
        let count = self.counts.entry(name.clone()).or_default();
        loop {
            let key = match (name.as_str(), *count) {
                ("", count) => count.to_string(),
                (name, 0) => name.into(),
                (name, count) => format!("{name}.{count}"),
            };
            *count += 1;
            if self.taken.insert(key.clone()) {
                return key;
            }
        }
    }
}

/// A node's place in its parent.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// An axis that is scaled to nothing has no direction, so it is chosen to fit the others.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        let mirror = Vec3::new(if Mat3::from_mat4(matrix).determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let mut axes = [0, 1, 2].map(|axis| columns[axis].normalize_or_zero() * mirror[axis]);
        for axis in 0..3 {
            let (next, last) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            if axes[axis] == Vec3::ZERO {
                let across = (next + last).try_normalize().map_or(Vec3::X, |other| other.any_orthonormal_vector());
                axes[axis] = next.cross(last).normalize_or(across);
            }
        }
        let rotation = unit(Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).into());
        Self { position: matrix.w_axis.truncate(), rotation, scale: Vec3::from(columns.map(Vec3::length)) * mirror }
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    pub fn to_value(self) -> Value {
        let (position, scale) = (numbers(self.position.to_array()), numbers(self.scale.to_array()));
        json!({ "position": position, "rotation": numbers(self.rotation.to_array()), "scale": scale })
    }
}

/// The rotation nearest to four numbers.
pub fn unit(parts: [f32; 4]) -> Quat {
    oriel_core::math::Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// A mesh that has been added to the import.
#[derive(Clone, Copy)]
pub struct Added {
    pub handle: Handle<Mesh>,
    pub bounds: Bounds,
}

pub fn add_mesh(import: &mut Import, key: &str, mesh: &Mesh) -> Result<Added> {
    let (bounds, vertices) = (Bounds::of_mesh(mesh), mesh.parts.iter().map(|part| part.positions.len()).sum::<usize>());
    let facts = json!({ "triangles": geometry::triangles(mesh), "vertices": vertices, "bounds": bounds.to_value() });
    Ok(Added { handle: import.add(key, mesh, facts)?, bounds })
}

/// A model's scene, built parents first.
#[derive(Default)]
pub struct Tree {
    scene: Scene,
    worlds: Vec<Mat4>,
    siblings: BTreeMap<Option<u32>, Keys>,
    bounds: Bounds,
}

impl Tree {
    /// Adds an entity, with a name that none of its siblings has.
    pub fn node(&mut self, name: &str, parent: Option<u32>, pose: Pose) -> u32 {
        let mut entity = SceneEntity::default();
        entity.name = self.siblings.entry(parent).or_default().next(if name.is_empty() { "node" } else { name });
        entity.parent = parent;
        self.scene.entities.push(entity);
        self.worlds.push(parent.map_or(Mat4::IDENTITY, |parent| self.worlds[parent as usize]) * pose.matrix());
        let index = self.worlds.len() as u32 - 1;
        self.component(index, "Transform", pose.to_value());
        index
    }

    /// Gives an entity a built-in component. `fields` is an object.
    pub fn component(&mut self, entity: u32, name: &str, fields: Value) {
        let mut component = SceneComponent::default();
        component.name = format!("oriel.{name}");
        if let Value::Object(fields) = fields {
            component.fields = fields;
        }
        self.scene.entities[entity as usize].components.push(component);
    }

    pub fn mesh(&mut self, entity: u32, mesh: Added) {
        self.component(entity, "MeshRenderer", json!({ "mesh": mesh.handle }));
        self.scene.dependencies.push(mesh.handle.guid());
        self.bounds.extend(mesh.bounds.corners(self.worlds[entity as usize]));
    }

    /// Adds the scene to the import. `facts` is an object, to which the bounds are added.
    pub fn finish(mut self, import: &mut Import, key: &str, mut facts: Value) -> Result<Handle<Scene>> {
        if !self.worlds.iter().all(Mat4::is_finite) {
            return Err(super::malformed("model", "a node's transform is not finite"));
        }
        self.scene.file.clone_from(&import.source.shown);
        self.scene.dependencies.sort();
        self.scene.dependencies.dedup();
        facts["bounds"] = self.bounds.to_value();
        facts["entities"] = self.worlds.len().into();
        import.add(key, &self.scene, facts)
    }
}
