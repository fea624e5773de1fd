//! What every model importer does to its geometry: measures it.

use oriel_assets::{Mesh, Topology};
use oriel_core::{
    Value, json,
    math::{Mat4, Vec3},
    schema::float_value,
};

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
