//! A model's scenes, in their rest pose. Nothing here recurses, so any depth of nodes is safe.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{Scene, SceneComponent, SceneEntity};
use oriel_core::{
    Guid, Result, Value, json,
    math::{Affine3A, Mat4},
};

use super::{
    Model, ModelNode, Pose,
    mesh::{Added, Modelled},
};
use crate::{
    geometry::{Bounds, numbers},
    import::{Import, malformed},
};

pub struct Builder<'a> {
    model: &'a Model,
    skins: &'a [Guid],
    meshes: Vec<Modelled>,
    /// By node.
    keys: Vec<String>,
    worlds: Vec<Mat4>,
    /// By node, so that scenes share them.
    posed: BTreeMap<usize, Added>,
}

/// A scene, built parents first.
#[derive(Default)]
struct Tree {
    scene: Scene,
    worlds: Vec<Mat4>,
    bounds: Bounds,
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model, order: &[usize], keys: Vec<String>, meshes: Vec<Modelled>, skins: &'a [Guid]) -> Self {
        let mut worlds = vec![Mat4::IDENTITY; model.nodes.len()];
        for &index in order {
            let node = &model.nodes[index];
            worlds[index] = node.parent.map_or(Mat4::IDENTITY, |parent| worlds[parent]) * node.pose.matrix();
        }
        Self { model, skins, meshes, keys, worlds, posed: BTreeMap::new() }
    }

    /// `facts` is an object, to which the bounds are added.
    pub fn add_scene(&mut self, import: &mut Import, key: &str, roots: &[usize], mut facts: Value) -> Result<()> {
        let (nodes, mut tree, mut seen) = (&self.model.nodes, Tree::default(), BTreeSet::new());
        // Some exporters list every node as a root, children too.
        let listed = BTreeSet::from_iter(roots);
        let roots = roots.iter().filter(|&&index| nodes[index].parent.is_none_or(|parent| !listed.contains(&parent)));
        let mut waiting: Vec<_> = roots.rev().map(|&index| (index, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let node = &nodes[index];
            if !seen.insert(index) {
                continue;
            }
            import.spend(2048 + node.instances.len() as u64 * 1024)?;
            let entity = tree.node(node.name.clone(), parent, node.pose);
            self.mesh(import, &mut tree, entity, index)?;
            node.components.iter().for_each(|(name, fields)| tree.component(entity, name, fields.clone()));
            waiting.extend(node.children.iter().rev().map(|&child| (child, Some(entity))));
        }
        if !tree.worlds.iter().all(Mat4::is_finite) || !tree.bounds.is_finite() {
            return Err(malformed("model", "a node's transform is not finite"));
        }
        tree.scene.file.clone_from(&import.source.shown);
        tree.scene.dependencies.sort();
        tree.scene.dependencies.dedup();
        (facts["bounds"], facts["entities"]) = (tree.bounds.to_value(), tree.worlds.len().into());
        import.add(key, &tree.scene, facts).map(drop)
    }

    fn mesh(&mut self, import: &mut Import, tree: &mut Tree, mut entity: u32, index: usize) -> Result<()> {
        let (ModelNode { mesh, skin, weights, instances, .. }, key) = (&self.model.nodes[index], &self.keys[index]);
        let Some(mesh) = *mesh else { return Ok(()) };
        let mut joints = Vec::new();
        if let Some(skin) = *skin {
            // Joints place a skinned mesh, so its node's transform is undone. If that cannot be, it stands apart.
            let undo = self.worlds[index].try_inverse().filter(Mat4::is_finite).unwrap_or_else(|| {
                entity = tree.node(format!("{key}@skinned"), None, Pose::IDENTITY);
                Mat4::IDENTITY
            });
            import.spend(self.model.skins[skin].1.len() as u64 * 64)?;
            joints.extend(self.model.skins[skin].1.iter().map(|&(joint, bind)| undo * self.worlds[joint] * bind));
        }
        if !self.posed.contains_key(&index) {
            let joints = Vec::from_iter(joints.into_iter().map(Affine3A::from_mat4));
            self.posed.insert(index, self.meshes[mesh].posed(import, key, weights, &joints)?);
        }
        if let Some(skin) = skin.map(|skin| self.skins[skin]) {
            tree.component(entity, "SkinnedMesh", json!({ "skin": skin }));
            tree.scene.dependencies.push(skin);
        }
        if self.meshes[mesh].targets() > 0 {
            let mut weights = weights.clone();
            weights.resize(self.meshes[mesh].targets(), 0.0);
            tree.component(entity, "MorphWeights", json!({ "weights": numbers(weights) }));
        }
        let (Added { handle, bounds }, world) = (self.posed[&index], tree.worlds[entity as usize]);
        tree.component(entity, "MeshRenderer", json!({ "mesh": handle }));
        tree.scene.dependencies.push(handle.guid());
        if instances.is_empty() {
            tree.bounds.extend(bounds.corners(world));
            return Ok(());
        }
        tree.bounds.extend(instances.iter().flat_map(|pose| bounds.corners(world * pose.matrix())));
        let list = |field: fn(&Pose) -> Value| Value::from_iter(instances.iter().map(field));
        let fields = json!({
            "positions": list(|pose| numbers(pose.position.to_array())),
            "rotations": list(|pose| numbers(pose.rotation.to_array())),
            "scales": list(|pose| numbers(pose.scale.to_array())),
        });
        tree.component(entity, "Instances", fields);
        Ok(())
    }
}

impl Tree {
    fn node(&mut self, name: String, parent: Option<u32>, pose: Pose) -> u32 {
        let mut entity = SceneEntity::default();
        (entity.name, entity.parent) = (name, parent);
        self.scene.entities.push(entity);
        self.worlds.push(parent.map_or(Mat4::IDENTITY, |parent| self.worlds[parent as usize]) * pose.matrix());
        let index = self.worlds.len() as u32 - 1;
        self.component(index, "Transform", pose.to_value());
        index
    }

    /// Gives an entity a built-in component. `fields` is an object.
    fn component(&mut self, entity: u32, name: &str, fields: Value) {
        let mut component = SceneComponent::default();
        component.name = format!("oriel.{name}");
        if let Value::Object(fields) = fields {
            component.fields = fields;
        }
        self.scene.entities[entity as usize].components.push(component);
    }
}
