//! Meshes at run time: what is known of one unloaded, making one from raw floats, and replacing its vertices.

use std::collections::BTreeMap;

use oriel_core::{
    Error, Guid, Map, Result, Value, codes,
    math::{Vec2, Vec3, Vec4},
};
use serde::{Deserialize, Serialize};

use crate::{
    AssetRef, Cooked, Digest, Mesh, MeshPart, Payload,
    cooked::{finite, plain},
};

/// What the simulation needs of a mesh. A catalog has it among a mesh's facts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct MeshOutline {
    /// A box around it.
    pub bounds: Corners,
    /// How many vertices it has, over all its parts.
    pub vertices: usize,
    /// The name of each part's material slot.
    pub slots: Vec<String>,
    /// Under each variant, the material of each part, or none for its own.
    pub variants: BTreeMap<String, Vec<Guid>>,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Corners {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest.
    pub max: Vec3,
}

impl MeshOutline {
    pub(crate) fn from_facts(facts: &Map<String, Value>) -> Option<Self> {
        // Through text, since a game has that reader already.
        serde_json::from_slice(&serde_json::to_vec(facts).ok()?).ok()
    }
}

impl Mesh {
    #[doc(hidden)]
    pub fn outline(&self) -> MeshOutline {
        let (min, max) = self.bounds().unwrap_or_default();
        let under = |name: &String| {
            let materials = self.parts.iter().map(|part| part.variants.get(name).map_or(Guid::NONE, |it| it.guid()));
            (name.clone(), materials.collect())
        };
        MeshOutline {
            bounds: Corners { min, max },
            vertices: self.parts.iter().map(|part| part.positions.len()).sum(),
            slots: self.parts.iter().map(|part| part.slot.clone()).collect(),
            variants: self.parts.iter().flat_map(|part| part.variants.keys()).map(under).collect(),
        }
    }
}

/// One of the things that a vertex has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum VertexAttribute {
    /// Three floats.
    Position,
    /// Three floats.
    Normal,
    /// Four floats.
    Tangent,
    /// Two floats.
    Uv0,
    /// Two floats.
    Uv1,
    /// Four floats.
    Color,
}

impl MeshPart {
    /// Vertices of `stride` floats each, with every attribute at its offset in floats. Add `with_indices`.
    pub fn interleaved(floats: &[f32], stride: usize, layout: &[(VertexAttribute, usize)]) -> Result<Self> {
        let refuse = |field: &str, wanted: String, found: String| {
            Err(Error::from(codes::InvalidValue { field: field.into(), wanted, found }))
        };
        if stride == 0 || !floats.len().is_multiple_of(stride) {
            return refuse("stride", format!("a number that divides {} floats", floats.len()), stride.to_string());
        }
        if !layout.iter().any(|&(attribute, _)| attribute == VertexAttribute::Position) {
            return refuse("layout", "a position".into(), "none".into());
        }
        let mut part = Self::default();
        for (at, &(attribute, offset)) in layout.iter().enumerate() {
            let end = offset.saturating_add([3, 3, 4, 2, 2, 4][attribute as usize]);
            if end > stride {
                let wanted = format!("attributes within the stride of {stride}");
                return refuse("layout", wanted, format!("{attribute:?} ending at {end}"));
            }
            if layout[..at].iter().any(|earlier| earlier.0 == attribute) {
                return refuse("layout", "each attribute once".into(), format!("{attribute:?} twice"));
            }
            let items = floats.chunks(stride).map(|vertex| &vertex[offset..end]);
            match attribute {
                VertexAttribute::Position => part.positions = items.map(Vec3::from_slice).collect(),
                VertexAttribute::Normal => part.normals = items.map(Vec3::from_slice).collect(),
                VertexAttribute::Tangent => part.tangents = items.map(Vec4::from_slice).collect(),
                VertexAttribute::Uv0 => part.uv0 = items.map(Vec2::from_slice).collect(),
                VertexAttribute::Uv1 => part.uv1 = items.map(Vec2::from_slice).collect(),
                VertexAttribute::Color => part.colors = items.map(Vec4::from_slice).collect(),
            }
        }
        part.check().map_or_else(|found| refuse("floats", "valid vertices".into(), found), |()| Ok(part))
    }
}

/// Vertices to draw in place of a mesh's own. A list is empty, or runs through all of its parts in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VertexPatch {
    /// In metres.
    #[serde(with = "plain")]
    pub positions: Vec<Vec3>,
    /// Of unit length.
    #[serde(with = "plain")]
    pub normals: Vec<Vec3>,
    /// The first UV set.
    #[serde(with = "plain")]
    pub uv0: Vec<Vec2>,
    /// Linear RGBA.
    #[serde(with = "plain")]
    pub colors: Vec<Vec4>,
}

impl VertexPatch {
    /// Says what was wanted, if it does not fit a mesh of this many vertices.
    pub fn check(&self, vertices: usize) -> Result<(), String> {
        let lists = [
            ("positions", self.positions.len(), finite(&self.positions)),
            ("normals", self.normals.len(), finite(&self.normals)),
            ("uv0", self.uv0.len(), finite(&self.uv0)),
            ("colors", self.colors.len(), finite(&self.colors)),
        ];
        lists.into_iter().try_for_each(|(name, length, finite)| match length {
            _ if !finite => Err(format!("finite numbers in `{name}`")),
            _ if length == 0 || length == vertices => Ok(()),
            _ => Err(format!("no `{name}`, or one for each of its mesh's {vertices} vertices, not {length}")),
        })
    }

    /// A mesh of its own, called `guid`: `base` with these vertices.
    pub fn over(self, base: AssetRef, guid: Guid) -> AssetRef {
        let both = postcard::to_extend(&(base.digest, &self), Vec::new()).expect("a patch is plain data");
        let (kind, name, dependencies) = (base.kind.clone(), base.name.clone(), base.dependencies.clone());
        AssetRef {
            guid,
            kind,
            name,
            digest: Digest::of(&both),
            dependencies,
            payload: Payload::Patched((base, self).into()),
        }
    }

    pub(crate) fn apply(&self, base: &[u8], name: &str) -> Result<Vec<u8>> {
        fn replace<T: Clone>(own: &mut Vec<T>, all: &[T], range: &std::ops::Range<usize>) {
            all.get(range.clone()).into_iter().for_each(|new| *own = new.into());
        }
        let mut mesh = Mesh::decode(base, name)?;
        // Its coarser levels would show the old shape.
        mesh.lods.clear();
        let mut range = 0..0;
        for part in &mut mesh.parts {
            range = range.end..range.end + part.positions.len();
            replace(&mut part.positions, &self.positions, &range);
            replace(&mut part.normals, &self.normals, &range);
            replace(&mut part.uv0, &self.uv0, &range);
            replace(&mut part.colors, &self.colors, &range);
        }
        Ok(mesh.encode())
    }
}
