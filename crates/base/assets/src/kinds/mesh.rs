//! Geometry.

use std::collections::BTreeMap;

use bytemuck::Pod;
use oriel_core::{
    Asset, Guid, Handle,
    math::{Vec2, Vec3, Vec4},
};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked, Material,
    cooked::{finite, plain, require},
};

/// Geometry in parts, each drawn with one material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mesh {
    /// Its parts.
    pub parts: Vec<MeshPart>,
    /// Coarser meshes to draw in its place, finest first. Their coverages fall strictly.
    #[doc(hidden)]
    pub lods: Vec<Lod>,
    /// How far past a level's coverage the mesh must go before it changes, as a share of that coverage.
    pub hysteresis: f32,
    /// How far, in metres, skinning or a shader may move a vertex past the others.
    pub envelope: f32,
}

/// A coarser mesh, and when to draw it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lod {
    /// The mesh.
    pub mesh: Handle<Mesh>,
    /// It is drawn when the bounds take less than this share of the screen's height.
    pub coverage: f32,
}

/// Vertices and indices that share a material. A vertex list is empty, or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MeshPart {
    /// What the indices describe.
    pub topology: Topology,
    /// The name of its material slot, which is the material's name in the authoring tool.
    pub slot: String,
    /// Its material under each named variant of its model. These are not loaded with it.
    #[doc(hidden)]
    pub variants: BTreeMap<String, Handle<Material>>,
    /// The material used unless the renderer overrides it. None means the engine's default.
    pub material: Handle<Material>,
    /// In metres.
    #[serde(with = "plain")]
    pub positions: Vec<Vec3>,
    /// Unit normals. Points and lines without them are unlit.
    #[serde(with = "plain")]
    pub normals: Vec<Vec3>,
    /// Unit tangents, with the bitangent's sign in `w`. A normal map needs them.
    #[serde(with = "plain")]
    pub tangents: Vec<Vec4>,
    /// The first UV set, from the top left.
    #[serde(with = "plain")]
    pub uv0: Vec<Vec2>,
    /// The second UV set.
    #[serde(with = "plain")]
    pub uv1: Vec<Vec2>,
    /// Linear RGBA, multiplied into the base colour.
    #[serde(with = "plain")]
    pub colors: Vec<Vec4>,
    /// Triangles wind counter-clockwise.
    #[serde(with = "plain")]
    pub indices: Vec<u32>,
    /// The joints that move each vertex, in sets of four. A vertex's weights add up to 1 over all sets.
    #[doc(hidden)]
    pub influences: Vec<Influences>,
    /// Shapes that can be blended in. Every part of a mesh has as many.
    #[doc(hidden)]
    pub targets: Vec<MorphTarget>,
}

/// Four of the joints that move each vertex.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Influences {
    /// Positions in a skin's list of joints.
    #[serde(with = "plain")]
    pub joints: Vec<[u16; 4]>,
    /// How much each counts.
    #[serde(with = "plain")]
    pub weights: Vec<Vec4>,
}

/// What a weight of 1 adds to each vertex. A list is empty if it adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Its name, if it was given one.
    pub name: String,
    /// Added to positions.
    #[serde(with = "plain")]
    pub positions: Vec<Vec3>,
    /// Added to normals.
    #[serde(with = "plain")]
    pub normals: Vec<Vec3>,
    /// Added to tangents.
    #[serde(with = "plain")]
    pub tangents: Vec<Vec3>,
}

/// What indices describe. Strips, fans and loops become lists when they are cooked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices each.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Asset for Mesh {
    const KIND: &'static str = "mesh";
}

impl Cooked for Mesh {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        let materials = self.parts.iter().map(|part| part.material.guid());
        materials.chain(self.lods.iter().map(|lod| lod.mesh.guid())).filter(|guid| !guid.is_none()).collect()
    }

    fn check(&self) -> Result<(), String> {
        if self.parts.windows(2).any(|pair| pair[0].targets.len() != pair[1].targets.len()) {
            return Err("parts with different numbers of morph targets".into());
        }
        let coverages = || self.lods.iter().map(|lod| lod.coverage);
        let falling = [f32::INFINITY].into_iter().chain(coverages()).zip(coverages().chain([0.0])).all(|(a, b)| a > b);
        require(falling, "levels of detail whose coverages do not fall strictly towards 0")?;
        require(self.lods.iter().all(|lod| !lod.mesh.is_none()), "a level of detail with no mesh")?;
        require((0.0..1.0).contains(&self.hysteresis), "a hysteresis that is not from 0 up to 1")?;
        require((0.0..f32::INFINITY).contains(&self.envelope), "an envelope that is negative or not finite")?;
        self.parts.iter().try_for_each(MeshPart::check)
    }
}

impl Mesh {
    /// Adds a part.
    pub fn with_part(mut self, part: MeshPart) -> Self {
        self.parts.push(part);
        self
    }

    /// Adds a coarser mesh, for when the bounds take less than `coverage` of the screen's height.
    pub fn with_lod(mut self, mesh: Handle<Mesh>, coverage: f32) -> Self {
        self.lods.push(Lod { mesh, coverage });
        self
    }

    /// Sets the band around each level's coverage.
    pub fn with_hysteresis(self, hysteresis: f32) -> Self {
        Self { hysteresis, ..self }
    }

    /// Sets how far vertices may be moved past the others.
    pub fn with_envelope(self, envelope: f32) -> Self {
        Self { envelope, ..self }
    }

    /// The least and greatest corners of a box around its vertices, at any morph weights from 0 to 1, widened by its
    /// envelope. None if it has no vertices.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let reaches = self.parts.iter().flat_map(|part| {
            part.positions.iter().enumerate().map(|(vertex, &position)| {
                let offsets = part.targets.iter().filter_map(move |target| target.positions.get(vertex));
                offsets
                    .fold((position, position), |(min, max), by| (min + by.min(Vec3::ZERO), max + by.max(Vec3::ZERO)))
            })
        });
        let (min, max) = reaches.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some((min - self.envelope, max + self.envelope))
    }
}

impl From<MeshPart> for Mesh {
    fn from(part: MeshPart) -> Self {
        Self::default().with_part(part)
    }
}

/// Declares builders that each set one field.
macro_rules! setters {
    ($($name:ident, $field:ident: $ty:ty;)*) => {$(
        #[doc = concat!("Sets [`Self::", stringify!($field), "`].")]
        pub fn $name(self, $field: impl Into<$ty>) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl MeshPart {
    /// Triangles with these corners. Each gets the normal of the faces around it, so a hard edge needs its own
    /// vertices; `with_normals` gives others.
    pub fn triangles(positions: impl Into<Vec<Vec3>>, indices: impl Into<Vec<u32>>) -> Self {
        let part = Self::default().with_positions(positions).with_indices(indices);
        let mut normals = vec![Vec3::ZERO; part.positions.len()];
        for face in part.indices.as_chunks::<3>().0 {
            // A stray index is refused when the mesh is added.
            if let [Some(a), Some(b), Some(c)] = face.map(|index| part.positions.get(index as usize)) {
                face.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a));
            }
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        part.with_normals(normals)
    }

    setters! {
        with_topology, topology: Topology;
        with_slot, slot: String;
        with_material, material: Handle<Material>;
        with_positions, positions: Vec<Vec3>;
        with_normals, normals: Vec<Vec3>;
        with_tangents, tangents: Vec<Vec4>;
        with_uv0, uv0: Vec<Vec2>;
        with_uv1, uv1: Vec<Vec2>;
        with_colors, colors: Vec<Vec4>;
        with_indices, indices: Vec<u32>;
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let count = self.positions.len();
        let mut lists = vec![
            floats("positions", &self.positions),
            floats("normals", &self.normals),
            floats("tangents", &self.tangents),
            floats("uv0", &self.uv0),
            floats("uv1", &self.uv1),
            floats("colors", &self.colors),
        ];
        for target in &self.targets {
            lists.extend([&target.positions, &target.normals, &target.tangents].map(|list| floats("a target", list)));
        }
        for set in &self.influences {
            if set.joints.len() != count || set.weights.len() != count {
                return Err(format!("joints or weights that are not one for each of {count} positions"));
            }
            lists.push(floats("weights", &set.weights));
        }
        for (name, length, finite) in lists {
            if length != 0 && length != count {
                return Err(format!("{length} items in {name} for {count} positions"));
            }
            if !finite {
                return Err(format!("a number in {name} that is not finite"));
            }
        }
        if !self.indices.len().is_multiple_of(self.topology.corners()) {
            return Err(format!("{} indices, where each shape takes {}", self.indices.len(), self.topology.corners()));
        }
        let stray = self.indices.iter().find(|&&index| index as usize >= count);
        stray.map_or(Ok(()), |index| Err(format!("the index {index}, with only {count} vertices")))
    }
}

/// A list's name, its length, and whether all of its numbers are finite.
fn floats<T: Pod>(name: &'static str, list: &[T]) -> (&'static str, usize, bool) {
    (name, list.len(), finite(list))
}

impl Topology {
    /// How many indices make one shape.
    #[doc(hidden)]
    pub fn corners(self) -> usize {
        [3, 2, 1][self as usize]
    }
}
