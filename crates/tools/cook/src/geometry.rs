//! What every model importer does to its geometry: poses it and measures it.

use oriel_assets::{Mesh, MeshPart, Topology};
use oriel_core::{
    Value, json,
    math::{Mat4, Vec3, Vec4},
    schema::float_value,
};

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
