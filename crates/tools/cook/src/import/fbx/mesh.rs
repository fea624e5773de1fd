//! Polygons become triangles, a part for each material and topology.

use std::collections::{BTreeMap, HashMap};

use oriel_assets::{Influences, MeshPart, MorphTarget, Topology};
use oriel_core::{
    Color, Result, at_most,
    math::{Vec2, Vec3, Vec4, vec2},
};
use ufbx::{BlendChannel, Mesh, Node};

use super::{material::Imported, vector};
use crate::import::{
    Import, malformed,
    model::{Draft, normalise_weights},
};

/// A vertex's heaviest joints are kept, up to this many.
const MOST_WEIGHTS: usize = 16;

/// The mesh's morph targets.
pub fn blend_channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

pub fn draft(import: &mut Import, node: &Node, mesh: &Mesh, materials: &[Imported]) -> Result<Draft> {
    import.spend(mesh.num_indices as u64 * 96)?;
    let name = if mesh.element.name.is_empty() { &node.element.name } else { &mesh.element.name };
    let stray = |index: &u32| *index as usize >= mesh.num_vertices;
    if let Some(corner) = mesh.vertex_indices.iter().position(stray) {
        let face = mesh.faces.partition_point(|face| face.index_begin as usize <= corner);
        return Err(malformed("model", format!("face {face} of the mesh `{name}` has a vertex that is not there")));
    }
    let mut groups = BTreeMap::<_, Vec<u32>>::new();
    let mut triangles = vec![0; mesh.max_face_triangles * 3];
    for (at, &face) in mesh.faces.iter().enumerate() {
        let (slot, first) = (mesh.face_material.get(at).copied().unwrap_or(0), face.index_begin);
        match face.num_indices {
            0 => {}
            1 => groups.entry((slot, Topology::Points)).or_default().push(first),
            2 => groups.entry((slot, Topology::Lines)).or_default().extend([first, first + 1]),
            _ => {
                let count = mesh.triangulate_face(&mut triangles, face) as usize;
                groups.entry((slot, Topology::Triangles)).or_default().extend(&triangles[..count * 3]);
            }
        }
    }
    let mut draft = Draft { name: name.to_string(), ..Draft::default() };
    for ((slot, topology), corners) in groups {
        let (mut part, vertices) = weld(mesh, topology, &corners);
        import.spend((vertices.len() * (blend_channels(mesh).count() * 12 + MOST_WEIGHTS * 6)) as u64)?;
        add_deformers(&mut part, mesh, &vertices)?;
        if let Some(material) = node.materials.get(slot as usize) {
            (part.slot, part.material) = materials[material.element.typed_id as usize].clone();
        }
        draft.mesh.parts.push(part);
        draft.uv_sets.push(0);
    }
    Ok(draft)
}

/// An attribute at one corner, or zero if that corner has none.
fn value<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
    indices.get(corner).and_then(|&index| values.get(index as usize)).copied().unwrap_or_default()
}

/// Joins corners that agree in everything. Also returns the file's number for each vertex.
fn weld(mesh: &Mesh, topology: Topology, corners: &[u32]) -> (MeshPart, Vec<usize>) {
    let (mut part, mut vertices, mut seen) = (MeshPart::default().with_topology(topology), Vec::new(), HashMap::new());
    let position = |corner: u32| vector(mesh.vertex_position[corner as usize]);
    for (at, corner) in corners.iter().map(|&corner| corner as usize).enumerate() {
        let flat = || {
            let [a, b, c] = corners.as_chunks().0[at / 3].map(position);
            (b - a).cross(c - a).normalize_or(Vec3::Y)
        };
        let lit = topology == Topology::Triangles && mesh.vertex_normal.exists;
        let normal = lit.then(|| {
            vector(value(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner))
                .try_normalize()
                .unwrap_or_else(flat)
        });
        let uv = |set: usize| {
            mesh.uv_sets
                .get(set)
                .map(|set| value(&set.vertex_uv.values, &set.vertex_uv.indices, corner))
                .map(|uv| vec2(uv.x as f32, 1.0 - uv.y as f32))
        };
        // Authoring tools store the colours that their pickers show.
        let color =
            mesh.vertex_color.exists.then(|| value(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner));
        let color = color
            .map(|c| Vec4::from_array(Color::srgb(c.x as f32, c.y as f32, c.z as f32).with_alpha(c.w as f32).into()));
        let (vertex, uvs) = (mesh.vertex_indices[corner] as usize, [uv(0), uv(1)]);
        let bits: ([u32; 3], [u32; 4], [u32; 4]) = (
            bytemuck::cast(normal.unwrap_or_default()),
            bytemuck::cast(uvs.map(Option::<Vec2>::unwrap_or_default)),
            bytemuck::cast(color.unwrap_or_default()),
        );
        let index = *seen.entry((vertex, bits)).or_insert_with(|| {
            part.positions.push(position(corner as u32));
            part.normals.extend(normal);
            part.uv0.extend(uvs[0]);
            part.uv1.extend(uvs[1]);
            part.colors.extend(color);
            vertices.push(vertex);
            vertices.len() as u32 - 1
        });
        part.indices.push(index);
    }
    (part, vertices)
}

fn add_deformers(part: &mut MeshPart, mesh: &Mesh, vertices: &[usize]) -> Result<()> {
    for channel in blend_channels(mesh) {
        let mut target = MorphTarget::default();
        target.name = channel.element.name.to_string();
        if let Some(shape) = &channel.target_shape {
            let offset = |&vertex: &usize| {
                let at = ufbx::get_blend_shape_offset_index(shape, vertex) as usize;
                // Blender writes the vertex group of a shape as a weight for each offset.
                let weight = shape.offset_weights.get(at).map_or(1.0, |&weight| weight as f32);
                shape.position_offsets.get(at).map_or(Vec3::ZERO, |&offset| vector(offset) * weight)
            };
            target.positions = vertices.iter().map(offset).collect();
        }
        part.targets.push(target);
    }
    let Some(skin) = mesh.skin_deformers.first() else { return Ok(()) };
    at_most("joints in a skin", skin.clusters.len(), 1 << 16)?;
    for first in (0..skin.max_weights_per_vertex.min(MOST_WEIGHTS) as u32).step_by(4) {
        let mut set = Influences::default();
        for &vertex in vertices {
            let four = [0, 1, 2, 3].map(|at| {
                let range = skin.vertices.get(vertex).filter(|range| first + at < range.num_weights)?;
                skin.weights.get((range.weight_begin + first + at) as usize)
            });
            set.joints.push(four.map(|weight| weight.map_or(0, |weight| weight.cluster_index as u16)));
            set.weights.push(four.map(|weight| weight.map_or(0.0, |weight| weight.weight as f32)).into());
        }
        part.influences.push(set);
    }
    normalise_weights(&mut part.influences);
    Ok(())
}
