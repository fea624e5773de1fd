//! What joints and morph targets do to each vertex of a mesh, as `pose.wgsl` reads it.
//!
//! After a head, each vertex has a record: two rows for each set of four joints, then, if the mesh has targets, a
//! row that says where its offsets are. Only offsets that are not zero are kept, since most targets move few vertices.
//!
//! Invariant: whole numbers are stored as floats, whose bits no GPU may change. All are far below 2²⁴.

use oriel_assets::{Mesh, MeshPart, MorphTarget, Reach};
use oriel_core::math::Vec3;

/// A mesh that can be posed.
pub struct Shape {
    pub rows: Vec<[f32; 4]>,
    pub reach: Reach,
    pub envelope: f32,
}

impl Shape {
    /// None if nothing can deform it. `parts` are those that are drawn, whose vertices run on from `first_vertex`.
    pub fn new<'a>(mesh: &Mesh, parts: impl Iterator<Item = &'a MeshPart> + Clone, first_vertex: u32) -> Option<Self> {
        let reach = Reach::of(mesh)?;
        let sets = parts.clone().map(|part| part.influences.len()).max()?;
        let stride = sets * 2 + usize::from(!reach.targets.is_empty());
        let has = |list: fn(&MorphTarget) -> &Vec<Vec3>| {
            parts.clone().flat_map(|it| &it.targets).any(|it| !list(it).is_empty())
        };
        let width = if has(|it| &it.tangents) { 3 } else { 1 + usize::from(has(|it| &it.normals)) };

        let vertices: usize = parts.clone().map(|part| part.positions.len()).sum();
        let mut rows = vec![[0.0; 4]; 1 + vertices * stride];
        rows[0] = [first_vertex as usize, stride, sets, width].map(|it| it as f32);
        let all = parts.flat_map(|part| (0..part.positions.len()).map(move |vertex| (part, vertex)));
        for (record, (part, vertex)) in (1..).step_by(stride.max(1)).zip(all) {
            for (at, set) in (record..).step_by(2).zip(&part.influences) {
                (rows[at], rows[at + 1]) = (set.joints[vertex].map(f32::from), set.weights[vertex].into());
            }
            let first = rows.len();
            for (number, MorphTarget { positions, normals, tangents, .. }) in part.targets.iter().enumerate() {
                let offsets = [positions, normals, tangents].map(|list| list.get(vertex).copied().unwrap_or_default());
                if offsets != [Vec3::ZERO; 3] {
                    rows.extend(offsets[..width].iter().map(|offset| offset.extend(number as f32).to_array()));
                }
            }
            if stride > sets * 2 {
                rows[record + sets * 2] = [first as f32, rows.len() as f32, 0.0, 0.0];
            }
        }
        Some(Self { rows, reach, envelope: mesh.envelope })
    }
}
