//! Meshes: each primitive becomes a part, and strips, fans and loops become lists.

use oriel_assets::{Cooked, Influences, Mesh, MeshPart, MorphTarget, Topology};
use oriel_core::{
    Result, Value,
    math::{Mat4, Vec3, Vec4},
};
use rayon::prelude::*;

use super::{Document, accessor::width, fault, material, position};
use crate::{
    Node, geometry,
    import::{
        Import,
        model::{Added, add_mesh},
    },
};

/// A mesh that has been added to the import.
pub struct Imported<'a> {
    pub key: String,
    pub node: &'a Node,
    pub added: Added,
    pub triangles: usize,
    /// The mesh before normals and tangents were filled in, if it can be deformed.
    deformable: Option<Draft>,
}

/// A mesh as the file has it, and the UV set that each part's tangents follow.
#[derive(Clone, Default)]
struct Draft {
    mesh: Mesh,
    uv_sets: Vec<u32>,
}

impl Draft {
    fn complete(mut self) -> Mesh {
        self.mesh.parts.par_iter_mut().zip(self.uv_sets).for_each(|(part, set)| geometry::complete(part, set));
        self.mesh
    }
}

impl Imported<'_> {
    /// Adds a copy that is blended by `weights` and moved by `joints`, unless that would change nothing.
    pub fn posed(&self, import: &mut Import, node_key: &str, weights: &[f32], joints: &[Mat4]) -> Result<Added> {
        let moves = !joints.is_empty() || weights.iter().any(|&weight| weight != 0.0);
        let Some(mut draft) = self.deformable.as_ref().filter(|_| moves).cloned() else { return Ok(self.added) };
        for part in &mut draft.mesh.parts {
            import.spend((part.positions.len() * 64 + part.indices.len() * 4) as u64)?;
            geometry::deform(part, weights, joints).map_err(|reason| fault(self.node, reason))?;
        }
        add_mesh(import, &format!("mesh/{}@{node_key}", self.key), &draft.complete())
    }
}

pub fn import_all<'a>(
    import: &mut Import,
    document: &Document<'a>,
    materials: &[material::Imported],
) -> Result<Vec<Imported<'a>>> {
    let keyed = document.keyed("meshes")?;
    let drafts = keyed.iter().map(|(_, node)| draft(import, document, materials, node)).collect::<Result<Vec<_>>>()?;
    let complete = |draft: Draft| {
        let deforms = draft.mesh.parts.iter().any(|part| !part.targets.is_empty() || !part.influences.is_empty());
        (deforms.then(|| draft.clone()), draft.complete())
    };
    let meshes: Vec<_> = drafts.into_par_iter().map(complete).collect();
    let imported = keyed.into_iter().zip(meshes).map(|((key, node), (deformable, mesh))| {
        let added = add_mesh(import, &format!("mesh/{key}"), &mesh)?;
        Ok(Imported { key, node, added, triangles: geometry::triangles(&mesh), deformable })
    });
    imported.collect()
}

fn draft(import: &mut Import, document: &Document, materials: &[material::Imported], node: &Node) -> Result<Draft> {
    const FALLBACK: &str = "material/@default";
    let mut draft = Draft::default();
    for primitive in node.need("primitives")?.items()? {
        let attributes = primitive.need("attributes")?;
        attributes.members()?;
        // The format says to skip a primitive that has no positions.
        if attributes.get("POSITION").is_none() {
            continue;
        }
        let mut part = part(import, document, primitive, attributes)?;
        let material = primitive.get("material").map(|index| position(materials, index)).transpose()?;
        if material.is_none() && !import.has(FALLBACK) {
            import.add(FALLBACK, &material::fallback(), Value::Null)?;
        }
        part.material = material.map_or(import.handle(FALLBACK), |index| materials[index].handle);
        draft.uv_sets.push(material.map_or(0, |index| materials[index].normal_uv_set));
        draft.mesh.parts.push(part);
    }
    let most = draft.mesh.parts.iter().map(|part| part.targets.len()).max().unwrap_or(0);
    import.spend((most * draft.mesh.parts.len() * size_of::<MorphTarget>()) as u64)?;
    let names = node.get("extras").and_then(|extras| extras.get("targetNames")?.read::<Vec<&str>>().ok());
    for part in &mut draft.mesh.parts {
        part.targets.resize(most, MorphTarget::default());
        part.targets.iter_mut().zip(names.iter().flatten()).for_each(|(target, &name)| target.name = name.into());
    }
    draft.mesh.check().map_err(|reason| fault(node, format!("a mesh has {reason}")))?;
    Ok(draft)
}

fn part(import: &mut Import, document: &Document, primitive: &Node, attributes: &Node) -> Result<MeshPart> {
    fn list<T: bytemuck::Pod>(import: &mut Import, document: &Document, index: Option<&Node>) -> Result<Vec<T>> {
        index.map_or(Ok(Vec::new()), |index| document.floats(import, index))
    }
    let mut part = MeshPart::default();
    part.positions = list(import, document, attributes.get("POSITION"))?;
    part.normals = list(import, document, attributes.get("NORMAL"))?;
    part.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    part.tangents = list(import, document, attributes.get("TANGENT"))?;
    for tangent in &mut part.tangents {
        *tangent = tangent.truncate().normalize_or(Vec3::X).extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    part.uv0 = list(import, document, attributes.get("TEXCOORD_0"))?;
    part.uv1 = list(import, document, attributes.get("TEXCOORD_1"))?;
    if let Some(index) = attributes.get("COLOR_0") {
        part.colors = match width(document.follow("accessors", index)?)? {
            3 => document.floats::<Vec3>(import, index)?.into_iter().map(|color| color.extend(1.0)).collect(),
            _ => document.floats(import, index)?,
        };
    }
    while let Some(joints) = attributes.get(&format!("JOINTS_{}", part.influences.len())) {
        let mut set = Influences::default();
        let joints = document.wholes(import, joints, 4)?;
        set.joints = joints.as_chunks().0.iter().map(|four| four.map(|joint| joint.min(0xffff) as u16)).collect();
        set.weights = document.floats(import, attributes.need(&format!("WEIGHTS_{}", part.influences.len()))?)?;
        part.influences.push(set);
    }
    normalise_weights(&mut part.influences);
    for node in primitive.list("targets")? {
        let mut target = MorphTarget::default();
        target.positions = list(import, document, node.get("POSITION"))?;
        target.normals = list(import, document, node.get("NORMAL"))?;
        target.tangents = list(import, document, node.get("TANGENT"))?;
        part.targets.push(target);
    }
    let indices = match primitive.get("indices") {
        Some(index) => document.wholes(import, index, 1)?,
        None => (0..part.positions.len() as u32).collect(),
    };
    (part.topology, part.indices) = as_list(primitive, indices)?;
    Ok(part)
}

fn normalise_weights(sets: &mut [Influences]) {
    for vertex in 0..sets.iter().map(|set| set.weights.len()).min().unwrap_or(0) {
        let total: f32 = sets.iter().map(|set| set.weights[vertex].max(Vec4::ZERO).element_sum()).sum();
        for set in sets.iter_mut().filter(|_| total > 0.0) {
            set.weights[vertex] = set.weights[vertex].max(Vec4::ZERO) / total;
        }
    }
}

fn as_list(primitive: &Node, indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let segments = || indices.windows(2).flatten().copied();
    let (topology, mut list) = match primitive.or("mode", 4u32)? {
        0 => (Topology::Points, indices),
        1 => (Topology::Lines, indices),
        2 => (Topology::Lines, segments().chain(indices.last().copied()).chain(indices.first().copied()).collect()),
        3 => (Topology::Lines, segments().collect()),
        4 => (Topology::Triangles, indices),
        5 => {
            let triangle = |(at, three): (usize, &[u32])| [three[0], three[1 + at % 2], three[2 - at % 2]];
            (Topology::Triangles, indices.windows(3).enumerate().flat_map(triangle).collect())
        }
        6 => (Topology::Triangles, indices.windows(2).skip(1).flat_map(|two| [two[0], two[1], indices[0]]).collect()),
        _ => return Err(primitive.need("mode")?.invalid("a mode from 0 to 6")),
    };
    list.truncate(list.len() - list.len() % topology.corners());
    Ok((topology, list))
}
