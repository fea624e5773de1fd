//! What joints and morph targets do to each vertex of a mesh, as `pose.wgsl` reads it.
//!
//! After a head of two rows, each vertex has a record: two rows for each set of four joints, then, if the mesh has targets, a
//! row that says where its offsets are. Only offsets that are not zero are kept, since most targets move few vertices.
//!
//! Invariant: whole numbers are stored as floats, whose bits no GPU may change. All are far below 2²⁴.

use std::rc::Rc;

use oriel_assets::{Corners, Mesh, MeshPart, MorphTarget, Reach};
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
        let mut rows = vec![[0.0; 4]; 2 + vertices * stride];
        rows[0] = [first_vertex as usize, stride, sets, width].map(|it| it as f32);
        rows[1][0] = vertices as f32;
        let all = parts.flat_map(|part| (0..part.positions.len()).map(move |vertex| (part, vertex)));
        for (record, (part, vertex)) in (2..).step_by(stride.max(1)).zip(all) {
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

    /// The shapes of a mesh's levels of detail as one, in which each head says how far on the next is.
    pub fn joined(levels: &[Rc<Self>]) -> Self {
        let (mut rows, mut reach, mut last) = (Vec::<[f32; 4]>::new(), levels[0].reach.clone(), 0);
        let both = |a: Option<Corners>, b: Option<Corners>| a.into_iter().chain(b).reduce(Corners::union);
        for Self { rows: own, reach: Reach { joints, fixed, targets, .. }, .. } in levels.iter().map(Rc::as_ref) {
            let start = rows.len();
            rows.extend(own);
            rows[last + 1][1] = (start - last) as f32;
            last = start;
            reach.fixed = both(reach.fixed, *fixed);
            reach.joints.resize(reach.joints.len().max(joints.len()), None);
            reach.joints.iter_mut().zip(joints).for_each(|(all, own)| *all = both(*all, *own));
            reach.targets.iter_mut().zip(targets).for_each(|(all, own)| *all = all.union(*own));
            reach.targets.extend(targets.iter().skip(reach.targets.len()));
        }
        Self { rows, reach, envelope: levels.iter().map(|level| level.envelope).fold(0.0, f32::max) }
    }
}
