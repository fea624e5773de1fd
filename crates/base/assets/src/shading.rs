//! Fills in the normals and tangents that a model or a pack leaves out.

use std::collections::HashMap;

use oriel_core::math::{Vec2, Vec3, Vec4};

use crate::{MeshPart, Topology};

/// Gives triangles flat normals and MikkTSpace tangents where they have none. `uv_set` is the normal map's.
pub fn complete(part: &mut MeshPart, uv_set: u32) {
    if part.topology != Topology::Triangles {
        return;
    }
    if part.normals.is_empty() {
        part.tangents.clear();
        let faces = part.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| part.positions[index as usize]));
        let normals: Vec<_> =
            faces.flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Y).extend(0.0); 3]).collect();
        part.normals = split(part, &normals).into_iter().map(Vec4::truncate).collect();
    }
    let uvs = if uv_set == 1 && !part.uv1.is_empty() { &part.uv1 } else { &part.uv0 };
    if part.tangents.is_empty() && !uvs.is_empty() {
        let mut corners = Corners { part, uvs, tangents: vec![Vec4::ZERO; part.indices.len()] };
        bevy_mikktspace::generate_tangents(&mut corners).expect("its error has no variants");
        let tangents = corners.tangents;
        part.tangents = split(part, &tangents);
    }
}

/// Makes each vertex's weights add up to 1.
pub fn normalise_weights(sets: &mut [crate::Influences]) {
    for vertex in 0..sets.iter().map(|set| set.weights.len()).min().unwrap_or(0) {
        let total: f32 = sets.iter().map(|set| set.weights[vertex].max(Vec4::ZERO).element_sum()).sum();
        for set in sets.iter_mut().filter(|_| total > 0.0) {
            set.weights[vertex] = set.weights[vertex].max(Vec4::ZERO) / total;
        }
    }
}

/// Repeats each vertex whose corners differ in `values`. Returns those values by vertex.
fn split(part: &mut MeshPart, values: &[Vec4]) -> Vec<Vec4> {
    let mut seen = HashMap::with_capacity(part.positions.len());
    let (mut originals, mut by_vertex) = (Vec::new(), Vec::new());
    for (index, &value) in part.indices.iter_mut().zip(values) {
        // Adding zero makes -0 and 0 the same.
        *index = *seen.entry((*index, (value + 0.0).to_array().map(f32::to_bits))).or_insert_with(|| {
            originals.push(*index);
            by_vertex.push(value);
            originals.len() as u32 - 1
        });
    }
    keep_vertices(part, &originals);
    by_vertex
}

/// Replaces the vertices with those at `originals`, leaving the indices as they are.
pub fn keep_vertices(part: &mut MeshPart, originals: &[u32]) {
    fn pick<T: Copy>(list: &mut Vec<T>, originals: &[u32]) {
        if !list.is_empty() {
            *list = originals.iter().map(|&index| list[index as usize]).collect();
        }
    }
    pick(&mut part.positions, originals);
    pick(&mut part.normals, originals);
    pick(&mut part.tangents, originals);
    pick(&mut part.uv0, originals);
    pick(&mut part.uv1, originals);
    pick(&mut part.colors, originals);
    for set in &mut part.influences {
        pick(&mut set.joints, originals);
        pick(&mut set.weights, originals);
    }
    for target in &mut part.targets {
        pick(&mut target.positions, originals);
        pick(&mut target.normals, originals);
        pick(&mut target.tangents, originals);
    }
}

struct Corners<'a> {
    part: &'a MeshPart,
    uvs: &'a [Vec2],
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.part.indices[face * 3 + corner] as usize
    }
}

/// The platform's `acos` could differ in its last bit, and with it the cooked bytes.
struct Portable;

impl bevy_mikktspace::Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        oriel_core::math::acos(x)
    }
}

impl bevy_mikktspace::Geometry<Portable> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.part.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.part.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.part.normals[self.vertex(face, corner)].into()
    }

    /// MikkTSpace counts V upwards.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let tangent =
            space.map(|space| Vec4::from(space.tangent_encoded())).filter(|tangent| tangent.truncate().is_normalized());
        let any = || self.part.normals[self.vertex(face, corner)].any_orthonormal_vector().extend(1.0);
        self.tangents[face * 3 + corner] = tangent.unwrap_or_else(any);
    }
}
