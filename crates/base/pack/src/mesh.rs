//! A pack's meshes.

use oriel_assets::{Influences, Material, Mesh, MeshPart, MorphTarget, Topology, shading, written::Node};
use oriel_core::{Asset, Handle, Result};

use crate::{checked, contents::Reader};

const HYSTERESIS: f32 = 0.1;
const FIELDS: &[&str] = &[
    "positions",
    "indices",
    "normals",
    "tangents",
    "uv0",
    "uv1",
    "colors",
    "topology",
    "material",
    "slot",
    "joints",
    "weights",
    "targets",
];

impl Reader<'_> {
    /// One part, or `parts` with any `lods`. Normals and tangents are filled in as a model's are.
    pub fn mesh(&mut self, node: &Node) -> Result<Mesh> {
        let parts = match node.get("parts") {
            Some(parts) => node.only("mesh", &["parts", "lods", "hysteresis"]).and_then(|()| parts.items())?,
            None => std::slice::from_ref(node),
        };
        let mut mesh = Mesh::default();
        mesh.parts = parts.iter().map(|part| self.part(part)).collect::<Result<_>>()?;
        for lod in node.get("lods").map_or(Ok(&[][..]), Node::items)? {
            lod.only("level of detail", &["mesh", "coverage"])?;
            let name = lod.need("mesh")?;
            let coarser = Handle::new(self.find(name.read()?, Mesh::KIND, &name.place())?);
            mesh = mesh.with_lod(coarser, lod.need("coverage")?.read()?);
        }
        mesh.hysteresis = node.or("hysteresis", if mesh.lods.is_empty() { 0.0 } else { HYSTERESIS })?;
        let mut mesh = checked(node, mesh)?;
        mesh.parts.iter_mut().for_each(|part| shading::complete(part, 0));
        Ok(mesh)
    }

    fn part(&mut self, node: &Node) -> Result<MeshPart> {
        node.only("mesh", FIELDS)?;
        node.need("positions")?;
        let (mut part, arrays) = (MeshPart::default(), &mut self.arrays);
        (part.positions, part.normals) = (arrays.floats(node, "positions")?, arrays.floats(node, "normals")?);
        (part.tangents, part.colors) = (arrays.floats(node, "tangents")?, arrays.floats(node, "colors")?);
        (part.uv0, part.uv1) = (arrays.floats(node, "uv0")?, arrays.floats(node, "uv1")?);
        part.indices = match node.get("indices") {
            Some(indices) => arrays.wholes(indices, u32::MAX)?,
            None => (0..part.positions.len() as u32).collect(),
        };
        if node.get("joints").or(node.get("weights")).is_some() {
            let (mut set, joints) = (Influences::default(), arrays.wholes(node.need("joints")?, u16::MAX.into())?);
            set.joints = joints.as_chunks::<4>().0.iter().map(|four| four.map(|joint| joint as u16)).collect();
            set.weights = node.need("weights").and_then(|_| arrays.floats(node, "weights"))?;
            part.influences.push(set);
            shading::normalise_weights(&mut part.influences);
        }
        for written in node.list("targets")? {
            written.only("morph target", &["name", "positions", "normals"])?;
            let mut target = MorphTarget::default();
            target.name = written.or("name", "")?.into();
            (target.positions, target.normals) =
                (arrays.floats(written, "positions")?, arrays.floats(written, "normals")?);
            part.targets.push(target);
        }
        if let Some(topology) = node.get("topology") {
            let choices =
                [("triangles", Topology::Triangles), ("lines", Topology::Lines), ("points", Topology::Points)];
            part.topology = topology.choice(&choices)?;
        }
        if let Some(name) = node.get("material") {
            part.material = Handle::new(self.find(name.read()?, Material::KIND, &name.place())?);
        }
        let material = node.or("material", "")?.rsplit('/').next().unwrap_or_default();
        part.slot = node.or("slot", material.trim_end_matches(".material.json"))?.into();
        Ok(part)
    }
}
