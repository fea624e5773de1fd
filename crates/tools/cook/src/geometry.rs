//! What every model importer does to its geometry: fills in normals and tangents, and measures it.

use std::collections::HashMap;

use oriel_assets::{Mesh, MeshPart, Topology};
use oriel_core::{
    Value, json,
    math::{Mat4, Vec2, Vec3, Vec4},
    schema::float_value,
};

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

/// Blends morph targets into a part, then moves it by its joints' matrices if there are any. Nothing that could
/// deform it is left.
pub fn deform(part: &mut MeshPart, weights: &[f32], joints: &[Mat4]) -> Result<(), String> {
    for (target, &weight) in std::mem::take(&mut part.targets).iter().zip(weights) {
        part.positions.iter_mut().zip(&target.positions).for_each(|(to, by)| *to += by * weight);
        part.normals.iter_mut().zip(&target.normals).for_each(|(to, by)| *to += by * weight);
        part.tangents.iter_mut().zip(&target.tangents).for_each(|(to, by)| *to += by.extend(0.0) * weight);
    }
    let influences = std::mem::take(&mut part.influences);
    for vertex in 0..part.positions.len() {
        let mut blend = None;
        let sets = influences.iter().filter(|_| !joints.is_empty());
        for (joint, weight) in sets.flat_map(|set| set.joints[vertex].into_iter().zip(set.weights[vertex].to_array())) {
            if weight > 0.0 {
                let matrix = joints.get(usize::from(joint));
                let matrix = matrix.ok_or_else(|| format!("a vertex follows joint {joint}, of {}", joints.len()))?;
                *blend.get_or_insert(Mat4::ZERO) += *matrix * weight;
            }
        }
        move_vertex(part, vertex, blend.unwrap_or(Mat4::IDENTITY));
    }
    Ok(())
}

fn move_vertex(part: &mut MeshPart, vertex: usize, matrix: Mat4) {
    part.positions[vertex] = matrix.transform_point3(part.positions[vertex]);
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec4::truncate);
    let side = x.cross(y).dot(z).signum();
    if let Some(normal) = part.normals.get_mut(vertex) {
        // Cofactors are the inverse transpose up to a factor, and exist even when a joint is scaled flat.
        let moved = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
        *normal = (moved * side).normalize_or(Vec3::Y);
    }
    if let Some(tangent) = part.tangents.get_mut(vertex) {
        *tangent = matrix.transform_vector3(tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w * side);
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

pub fn triangles(mesh: &Mesh) -> usize {
    mesh.parts.iter().filter(|part| part.topology == Topology::Triangles).map(|part| part.indices.len() / 3).sum()
}

/// JSON for some numbers, each in its shortest form.
pub fn numbers(numbers: impl AsRef<[f32]>) -> Value {
    numbers.as_ref().iter().copied().map(float_value).collect()
}

/// A box around points. The default holds none.
#[derive(Clone, Copy, Default)]
pub struct Bounds(Option<(Vec3, Vec3)>);

impl Bounds {
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let mut bounds = Self::default();
        bounds.extend(mesh.parts.iter().flat_map(|part| part.positions.iter().copied()));
        bounds
    }

    pub fn extend(&mut self, points: impl IntoIterator<Item = Vec3>) {
        // `min` and `max` would drop a NaN.
        for point in points.into_iter().map(|point| if point.is_finite() { point } else { Vec3::INFINITY }) {
            self.0 = Some(self.0.map_or((point, point), |(min, max)| (min.min(point), max.max(point))));
        }
    }

    pub fn is_finite(self) -> bool {
        self.0.is_none_or(|(_, max)| max.is_finite())
    }

    /// Its corners after a transform.
    pub fn corners(self, transform: Mat4) -> impl Iterator<Item = Vec3> {
        let corner = move |(min, max): (Vec3, Vec3), bits: usize| {
            transform.transform_point3(Vec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis])))
        };
        self.0.into_iter().flat_map(move |ends| (0..8).map(move |bits| corner(ends, bits)))
    }

    pub fn to_value(self) -> Value {
        let (min, max) = self.0.unwrap_or_default();
        json!({ "min": numbers(min.to_array()), "max": numbers(max.to_array()) })
    }
}
