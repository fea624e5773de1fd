//! Geometry.

use bytemuck::Pod;
use oriel_core::{
    Asset, Guid, Handle,
    math::{Vec2, Vec3, Vec4},
};
use serde::{Deserialize, Serialize};

use crate::{Cooked, Material, cooked::plain};

/// Geometry in parts, each drawn with one material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mesh {
    /// Its parts.
    pub parts: Vec<MeshPart>,
}

/// Vertices and indices that share a material. A vertex list is empty, or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MeshPart {
    /// What the indices describe.
    pub topology: Topology,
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
    pub influences: Vec<Influences>,
    /// Shapes that can be blended in. Every part of a mesh has as many.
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
        self.parts.iter().map(|part| part.material.guid()).filter(|guid| !guid.is_none()).collect()
    }

    fn check(&self) -> Result<(), String> {
        if self.parts.windows(2).any(|pair| pair[0].targets.len() != pair[1].targets.len()) {
            return Err("parts with different numbers of morph targets".into());
        }
        self.parts.iter().try_for_each(MeshPart::check)
    }
}

impl MeshPart {
    fn check(&self) -> Result<(), String> {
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
    (name, list.len(), bytemuck::cast_slice::<T, f32>(list).iter().all(|number| number.is_finite()))
}

impl Topology {
    /// How many indices make one shape.
    pub fn corners(self) -> usize {
        [3, 2, 1][self as usize]
    }
}
