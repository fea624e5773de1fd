//! Where joints and morph targets can take a mesh's vertices.
//!
//! Invariant: a skinned vertex is a mean of the places that its joints give it, so it lies within their boxes.

use oriel_core::math::{Affine3A, Vec3};

use crate::{Corners, Mesh, MeshPart};

/// Boxes from which a box around any pose of a mesh follows.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
pub struct Reach {
    /// For each joint, around the vertices that follow it.
    pub joints: Vec<Option<Corners>>,
    /// Around those that follow none.
    pub fixed: Option<Corners>,
    /// For each morph target, around what it adds.
    pub targets: Vec<Corners>,
}

impl Corners {
    /// The box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn moved(self, by: &Affine3A) -> Self {
        let centre = by.transform_point3(self.min.midpoint(self.max));
        let half = by.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: centre - half, max: centre + half }
    }
}

impl MeshPart {
    /// The joints that move one vertex, with their weights.
    #[doc(hidden)]
    pub fn joints_of(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self
            .influences
            .iter()
            .flat_map(move |set| set.joints[vertex].into_iter().map(usize::from).zip(set.weights[vertex].to_array()));
        pairs.filter(|pair| pair.1 > 0.0)
    }

    /// Where its vertices are under these morph weights, and then these joints, as the GPU draws them.
    #[doc(hidden)]
    pub fn posed(&self, weights: &[f32], joints: &[Affine3A]) -> Vec<Vec3> {
        let place = |(vertex, &rest): (usize, &Vec3)| {
            let offsets = self.targets.iter().zip(weights).filter_map(|(it, by)| Some(it.positions.get(vertex)? * by));
            let point = rest + offsets.sum::<Vec3>();
            let pulls =
                self.joints_of(vertex).filter_map(|(at, by)| Some(joints.get(at)?.transform_point3(point) * by));
            pulls.reduce(|a, b| a + b).unwrap_or(point)
        };
        self.positions.iter().enumerate().map(place).collect()
    }
}

impl Reach {
    /// That of a mesh, unless nothing can deform it.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        mesh.parts.iter().find(|part| !part.influences.is_empty() || !part.targets.is_empty())?;
        let around = |point| Corners { min: point, max: point };
        let widen =
            |it: &mut Option<Corners>, point| *it = Some(it.map_or(around(point), |it| it.union(around(point))));
        let mut reach = Self { targets: vec![Corners::default(); mesh.parts[0].targets.len()], ..Self::default() };
        for part in &mesh.parts {
            for (vertex, &point) in part.positions.iter().enumerate() {
                for (joint, _) in part.joints_of(vertex) {
                    reach.joints.resize(reach.joints.len().max(joint + 1), None);
                    widen(&mut reach.joints[joint], point);
                }
                if part.joints_of(vertex).next().is_none() {
                    widen(&mut reach.fixed, point);
                }
            }
            for (all, target) in reach.targets.iter_mut().zip(&part.targets) {
                *all = target.positions.iter().fold(*all, |all, &offset| all.union(around(offset)));
            }
        }
        Some(reach)
    }

    /// It, as one of a mesh's facts.
    pub fn to_value(&self) -> oriel_core::Value {
        let point = |point: Vec3| point.to_array().map(oriel_core::schema::float_value);
        let corners = |it: Corners| oriel_core::json!({ "min": point(it.min), "max": point(it.max) });
        let joints = Vec::from_iter(self.joints.iter().map(|it| it.map(corners)));
        let targets = Vec::from_iter(self.targets.iter().copied().map(corners));
        oriel_core::json!({ "joints": joints, "fixed": self.fixed.map(corners), "targets": targets })
    }

    /// A box around the mesh in one pose. A joint that is not given moves nothing.
    pub fn around(&self, weights: &[f32], joints: &[Affine3A]) -> Corners {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (Corners { min, max }, weight) in self.targets.iter().zip(weights) {
            let (a, b) = (min * weight, max * weight);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        let morphed = |it: Corners| Corners { min: it.min + least, max: it.max + most };
        let moved = self
            .joints
            .iter()
            .enumerate()
            .filter_map(|(at, it)| it.map(morphed).map(|it| joints.get(at).map_or(it, |joint| it.moved(joint))));
        moved.chain(self.fixed.map(morphed)).reduce(Corners::union).unwrap_or_default()
    }
}
