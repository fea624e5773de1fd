//! `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use oriel_core::Result;

use super::{Document, accessor::to_float, extension, fault};
use crate::{Node, import::Import};

const MOST_POINTS: u64 = 1 << 25;

/// One primitive's decoded geometry.
pub struct Draco<'a> {
    mesh: Mesh,
    /// Draco's number for each attribute that it holds.
    ids: &'a Node,
}

impl<'a> Draco<'a> {
    pub fn of(import: &mut Import, document: &Document, primitive: &'a Node) -> Result<Option<Self>> {
        let Some(packed) = extension(primitive, "KHR_draco_mesh_compression") else { return Ok(None) };
        let mut limits = DecodeLimits::default();
        (limits.max_points, limits.max_faces) = (MOST_POINTS, MOST_POINTS * 2);
        let mut buffer = DecoderBuffer::new(document.view(packed.need("bufferView")?)?.0).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|error| fault(packed, format!("bad Draco data: {error}")))?;
        import.spend(mesh.num_faces() as u64 * 12)?;
        Ok(Some(Self { mesh, ids: packed.need("attributes")? }))
    }

    /// None if that attribute is stored plainly.
    pub fn attribute(
        &self,
        import: &mut Import,
        name: &str,
        accessor: &Node,
        width: usize,
    ) -> Result<Option<Vec<f32>>> {
        let Some(id) = self.ids.get(name) else { return Ok(None) };
        let found =
            self.mesh.attribute_by_unique_id(id.read()?).filter(|found| usize::from(found.num_components()) == width);
        let found = found.ok_or_else(|| fault(id, format!("the Draco data has no such `{name}`")))?;
        import.spend((self.mesh.num_points() * width * 4) as u64)?;
        let convert = to_float(accessor)?;
        Ok(Some(
            found.read_f32s(self.mesh.num_points(), width).into_iter().map(|number| convert(number.into())).collect(),
        ))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }
}
