//! Nodes and scenes, in their rest pose.
//!
//! Invariant: the nodes are checked to be a forest before anything follows them, and nothing recurses over them.

use std::collections::BTreeMap;

use oriel_core::{
    Result, Value, json,
    math::{Mat4, Vec3},
    schema::float_value,
};

use super::{Document, FORMAT, extension, fault, mesh, position};
use crate::{
    Node,
    geometry::numbers,
    import::{
        Import,
        model::{Added, Pose, Tree, unit},
        unsupported,
    },
};

/// One node, with what follows from its place in the forest.
pub struct Placed<'a> {
    pub key: String,
    pub node: &'a Node,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub pose: Pose,
    pub world: Mat4,
}

pub fn forest<'a>(document: &Document<'a>) -> Result<Vec<Placed<'a>>> {
    let mut nodes = Vec::new();
    for (key, node) in document.keyed("nodes")? {
        let pose = match node.optional::<[f32; 16]>("matrix")? {
            Some(matrix) => Pose::from_matrix(Mat4::from_cols_array(&matrix)),
            None => Pose {
                position: node.or("translation", [0.0; 3])?.into(),
                rotation: unit(node.or("rotation", [0.0, 0.0, 0.0, 1.0])?),
                scale: node.or("scale", [1.0; 3])?.into(),
            },
        };
        nodes.push(Placed { key, node, parent: None, children: Vec::new(), pose, world: Mat4::IDENTITY });
    }
    for parent in 0..nodes.len() {
        for index in nodes[parent].node.list("children")? {
            let child = position(&nodes, index)?;
            if nodes[child].parent.replace(parent).is_some() {
                return Err(fault(index, format!("node {child} has two parents")));
            }
            nodes[parent].children.push(child);
        }
    }
    let mut waiting: Vec<_> = (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect();
    let mut reached = vec![false; nodes.len()];
    while let Some(index) = waiting.pop() {
        let above = nodes[index].parent.map_or(Mat4::IDENTITY, |parent| nodes[parent].world);
        (nodes[index].world, reached[index]) = (above * nodes[index].pose.matrix(), true);
        waiting.extend(&nodes[index].children);
    }
    match reached.iter().position(|reached| !reached) {
        Some(index) => Err(fault(nodes[index].node, format!("the parents of node {index} form a ring"))),
        None => Ok(nodes),
    }
}

/// Adds every scene. The default one is the main asset, and gets `facts`.
pub fn import_scenes(import: &mut Import, document: &Document, meshes: &[mesh::Imported], facts: Value) -> Result<()> {
    let nodes = forest(document)?;
    let mut builder = Builder { import, document, meshes, nodes: &nodes, posed: BTreeMap::new() };
    let scenes = document.keyed("scenes")?;
    let roots = |scene: &Node| scene.list("nodes")?.iter().map(|index| position(&nodes, index)).collect::<Result<_>>();
    for (key, scene) in scenes.iter().filter(|_| scenes.len() > 1) {
        builder.tree(roots(scene)?)?.finish(builder.import, &format!("scene/{key}"), json!({}))?;
    }
    let chosen = document.root.get("scene").filter(|_| !scenes.is_empty()).map(|index| position(&scenes, index));
    let mut tree = match scenes.get(chosen.transpose()?.unwrap_or(0)) {
        Some((_, scene)) => builder.tree(roots(scene)?)?,
        None => builder.tree((0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect())?,
    };
    for mesh in meshes.iter().filter(|_| nodes.is_empty()) {
        let entity = tree.node(&mesh.key, None, Pose::IDENTITY);
        tree.mesh(entity, mesh.added);
    }
    tree.finish(import, "", facts).map(drop)
}

struct Builder<'a, 'b> {
    import: &'a mut Import<'b>,
    document: &'a Document<'a>,
    meshes: &'a [mesh::Imported<'a>],
    nodes: &'a [Placed<'a>],
    /// By node, so that scenes share them.
    posed: BTreeMap<usize, Added>,
}

impl Builder<'_, '_> {
    fn tree(&mut self, roots: Vec<usize>) -> Result<Tree> {
        let mut tree = Tree::default();
        // Some exporters list every node as a root, children too.
        let listed = std::collections::BTreeSet::from_iter(roots.iter().copied());
        let is_root = |&index: &usize| self.nodes[index].parent.is_none_or(|parent| !listed.contains(&parent));
        let mut waiting: Vec<_> = roots.into_iter().filter(is_root).rev().map(|index| (index, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            self.import.spend(1024)?;
            let Placed { node, pose, children, .. } = &self.nodes[index];
            let entity = tree.node(node.or("name", "")?, parent, *pose);
            self.mesh(&mut tree, entity, index)?;
            if let Some(camera) = node.get("camera") {
                tree.component(entity, "Camera", camera_fields(self.document.follow("cameras", camera)?)?);
            }
            if let Some(light) = extension(node, "KHR_lights_punctual") {
                self.light(&mut tree, entity, light.need("light")?)?;
            }
            waiting.extend(children.iter().rev().map(|&child| (child, Some(entity))));
        }
        Ok(tree)
    }

    fn mesh(&mut self, tree: &mut Tree, mut entity: u32, index: usize) -> Result<()> {
        let Placed { key, node, world, .. } = &self.nodes[index];
        let Some(mesh) = node.get("mesh") else { return Ok(()) };
        let mesh = &self.meshes[position(self.meshes, mesh)?];
        let mut joints = Vec::new();
        if let Some(skin) = node.get("skin") {
            // Joints place a skinned mesh, so its node's transform is undone. If that cannot be, it stands apart.
            let undo = world.try_inverse().filter(Mat4::is_finite).unwrap_or_else(|| {
                entity = tree.node(key, None, Pose::IDENTITY);
                Mat4::IDENTITY
            });
            let skin = self.document.follow("skins", skin)?;
            for (joint, bind) in skin_joints(self.import, self.document, self.nodes, skin)? {
                joints.push(undo * self.nodes[joint].world * bind);
            }
        }
        if !self.posed.contains_key(&index) {
            let weights = node.or("weights", mesh.node.or("weights", Vec::new())?)?;
            self.posed.insert(index, mesh.posed(self.import, key, &weights, &joints)?);
        }
        tree.mesh(entity, self.posed[&index]);
        Ok(())
    }

    fn light(&mut self, tree: &mut Tree, entity: u32, index: &Node) -> Result<()> {
        let lights =
            extension(self.document.root, "KHR_lights_punctual").map_or(Ok(&[][..]), |all| all.list("lights"))?;
        let light = &lights[position(lights, index)?];
        let color = numbers(Vec3::from(light.or("color", [1.0; 3])?).extend(1.0).to_array());
        let intensity = light.or("intensity", 1.0f32)?.max(0.0);
        match light.need("type")?.read()? {
            "directional" => {
                let fields =
                    json!({ "direction": [0.0, 0.0, -1.0], "color": color, "illuminance": float_value(intensity) });
                tree.component(entity, "DirectionalLight", fields);
            }
            "point" => {
                // With no range, it reaches as far as it gives a hundredth of a lux.
                let range = float_value(light.or("range", intensity.sqrt() * 10.0)?.max(0.01));
                tree.component(
                    entity,
                    "PointLight",
                    json!({ "color": color, "intensity": float_value(intensity), "range": range }),
                );
            }
            other => self.import.warn(light.blame(unsupported(FORMAT, format!("a {other} light, which is left out")))),
        }
        Ok(())
    }
}

/// Each joint of a skin: its node, and its inverse bind matrix.
pub fn skin_joints(
    import: &mut Import,
    document: &Document,
    nodes: &[Placed],
    skin: &Node,
) -> Result<Vec<(usize, Mat4)>> {
    let joints = skin.need("joints")?.items()?;
    let binds = match skin.get("inverseBindMatrices") {
        Some(index) => document.floats(import, index)?,
        None => vec![Mat4::IDENTITY; joints.len()],
    };
    if binds.len() < joints.len() {
        return Err(fault(skin, format!("a skin has {} joints, but {} matrices", joints.len(), binds.len())));
    }
    joints.iter().zip(binds).map(|(joint, bind)| Ok((position(nodes, joint)?, bind))).collect()
}

fn camera_fields(camera: &Node) -> Result<Value> {
    let projection =
        camera.need("type")?.choice(&[("perspective", "perspective"), ("orthographic", "orthographic")])?;
    let lens = camera.need(projection)?;
    let near = lens.need("znear")?.read::<f32>()?.max(1e-4);
    let far = lens.or("zfar", 1e6f32)?.max(near * 2.0);
    let mut fields =
        json!({ "projection": projection, "near": float_value(near), "far": float_value(far), "active": false });
    if projection == "perspective" {
        fields["fovDegrees"] = float_value(lens.need("yfov")?.read::<f32>()?.to_degrees().clamp(1.0, 179.0));
    } else {
        fields["height"] = float_value((lens.need("ymag")?.read::<f32>()?.abs() * 2.0).clamp(1e-3, f32::MAX));
    }
    Ok(fields)
}
