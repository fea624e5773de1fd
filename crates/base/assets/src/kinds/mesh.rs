//! Geometry.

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
        for part in &self.parts {
            let count = part.positions.len();
            let lists = [part.normals.len(), part.tangents.len(), part.uv0.len(), part.uv1.len(), part.colors.len()];
            if lists.iter().any(|&length| length != 0 && length != count) {
                return Err("a vertex list is not as long as the positions".into());
            }
            if part.indices.iter().any(|&index| index as usize >= count) {
                return Err("an index is past the last vertex".into());
            }
        }
        Ok(())
    }
}
