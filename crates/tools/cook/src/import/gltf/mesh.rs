//! Meshes: each primitive becomes a part, and strips, fans and loops become lists.

use bytemuck::Pod;
use oriel_assets::{Cooked, Influences, MeshPart, MorphTarget, Topology};
use oriel_core::{
    Result,
    math::{Vec3, Vec4},
};

use super::{Document, accessor::width, draco::Draco, extension_list, fault, material, position};
use crate::{
    Node,
    import::{
        Import,
        material::of_standard,
        model::{Draft, normalise_weights},
    },
};

const VARIANTS: &str = "KHR_materials_variants";

pub fn read_all(import: &mut Import, document: &Document, materials: &[material::Imported]) -> Result<Vec<Draft>> {
    document.root.list("meshes")?.iter().map(|node| draft(import, document, materials, node)).collect()
}

fn draft(import: &mut Import, document: &Document, materials: &[material::Imported], node: &Node) -> Result<Draft> {
    const FALLBACK: &str = "material/@default";
    let mut draft = Draft { name: node.or("name", "")?.into(), ..Draft::default() };
    for primitive in node.need("primitives")?.items()? {
        let attributes = primitive.need("attributes")?;
        attributes.members()?;
        // The format says to skip a primitive that has no positions.
        if attributes.get("POSITION").is_none() {
            continue;
        }
        let draco = Draco::of(import, document, primitive)?;
        let mut part = Primitive { import, document, node: primitive, attributes, draco }.part()?;
        let mut uv_set = 0;
        if let Some(index) = primitive.get("material") {
            let material = &materials[position(materials, index)?];
            (part.slot, part.material, uv_set) = (material.key.clone(), material.handle, material.normal_uv_set);
        } else if import.has(FALLBACK) {
            part.material = import.handle(FALLBACK);
        } else {
            let fallback = material::fallback();
            part.material = import.add(FALLBACK, &fallback, of_standard(&fallback, &[])?)?;
        }
        let variants = extension_list(document.root, VARIANTS, "variants")?;
        for mapping in extension_list(primitive, VARIANTS, "mappings")? {
            let material = materials[position(materials, mapping.need("material")?)?].handle;
            for index in mapping.list("variants")? {
                let name: &str = variants[position(variants, index)?].need("name")?.read()?;
                import.spend(name.len() as u64)?;
                part.variants.insert(name.into(), material);
            }
        }
        draft.uv_sets.push(uv_set);
        draft.mesh.parts.push(part);
    }
    let most = draft.mesh.parts.iter().map(|part| part.targets.len()).max().unwrap_or(0);
    import.spend((most * draft.mesh.parts.len() * 1024) as u64)?;
    let names = node.get("extras").and_then(|extras| extras.get("targetNames")?.read::<Vec<&str>>().ok());
    for part in &mut draft.mesh.parts {
        part.targets.resize(most, MorphTarget::default());
        for (target, name) in part.targets.iter_mut().zip(names.iter().flatten()) {
            target.name = name.chars().take(200).collect();
        }
    }
    draft.mesh.check().map_err(|reason| fault(node, format!("a mesh has {reason}")))?;
    Ok(draft)
}

struct Primitive<'a, 'b> {
    import: &'a mut Import<'b>,
    document: &'a Document<'a>,
    node: &'a Node,
    attributes: &'a Node,
    draco: Option<Draco<'a>>,
}

impl Primitive<'_, '_> {
    /// Empty if it is absent.
    fn attribute<T: Pod>(&mut self, name: &str) -> Result<Vec<T>> {
        let Some(index) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let (accessor, width) = (self.document.follow("accessors", index)?, size_of::<T>() / 4);
        match self
            .draco
            .as_ref()
            .map(|draco| draco.attribute(self.import, name, accessor, width))
            .transpose()?
            .flatten()
        {
            Some(numbers) => Ok(bytemuck::pod_collect_to_vec(&numbers)),
            None => self.document.floats(self.import, index),
        }
    }

    fn part(mut self) -> Result<MeshPart> {
        let mut part = MeshPart::default();
        part.positions = self.attribute("POSITION")?;
        part.normals = self.attribute("NORMAL")?;
        part.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        part.tangents = self.attribute("TANGENT")?;
        for tangent in &mut part.tangents {
            *tangent = tangent.truncate().normalize_or(Vec3::X).extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
        }
        part.uv0 = self.attribute("TEXCOORD_0")?;
        part.uv1 = self.attribute("TEXCOORD_1")?;
        if let Some(index) = self.attributes.get("COLOR_0") {
            part.colors = match width(self.document.follow("accessors", index)?)? {
                3 => self.attribute::<Vec3>("COLOR_0")?.into_iter().map(|color| color.extend(1.0)).collect(),
                _ => self.attribute("COLOR_0")?,
            };
        }
        let attributes = self.attributes;
        for number in (0..).take_while(|number| attributes.get(&format!("JOINTS_{number}")).is_some()) {
            let mut set = Influences::default();
            let joints = self.attribute::<Vec4>(&format!("JOINTS_{number}"))?;
            set.joints = joints.iter().map(|four| four.as_u16vec4().into()).collect();
            set.weights = self.attribute(&format!("WEIGHTS_{number}"))?;
            part.influences.push(set);
        }
        normalise_weights(&mut part.influences);
        for node in self.node.list("targets")? {
            let mut list =
                |name| node.get(name).map_or(Ok(Vec::new()), |index| self.document.floats(self.import, index));
            let mut target = MorphTarget::default();
            (target.positions, target.normals, target.tangents) =
                (list("POSITION")?, list("NORMAL")?, list("TANGENT")?);
            part.targets.push(target);
        }
        (part.topology, part.indices) = match (self.draco, self.node.get("indices")) {
            (Some(draco), _) => (Topology::Triangles, draco.indices()),
            (_, Some(index)) => as_list(self.node, self.document.indices(self.import, index)?)?,
            _ => as_list(self.node, (0..part.positions.len() as u32).collect())?,
        };
        Ok(part)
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
