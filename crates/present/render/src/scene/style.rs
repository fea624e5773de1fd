//! Splits a material into what needs its own draw, and what is only values.
//!
//! Invariant: two surfaces with equal [`Style`]s differ in nothing but their [`MaterialRow`]s.

use bytemuck::{Pod, Zeroable};
use oriel_assets::{AlphaMode, Material, Sampler, Topology};
use oriel_core::{
    Color, Guid,
    math::{cos, sin},
};
use oriel_gpu::{Face, FrontFace, PrimitiveState, PrimitiveTopology};

use crate::assets::{Assets, geometry::Part};

/// How many maps a material has. Each has a binding, of the eight that are set aside for materials.
pub const MAPS: usize = 5;
const NORMAL_MAP: usize = 2;

/// A pipeline and its textures. The order of fields is the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub alpha: AlphaMode,
    pub topology: Topology,
    double_sided: bool,
    mirrored: bool,
    unlit: bool,
    colors: bool,
    normals: bool,
    tangents: bool,
    /// Each map's pool and sampler.
    pub maps: [Option<(usize, Sampler)>; MAPS],
}

/// `Material` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialRow {
    base_color: Color,
    emissive: [f32; 3],
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    maps: [MapRow; MAPS],
}

/// `Map` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MapRow {
    u: [f32; 3],
    layer: u32,
    v: [f32; 3],
    uv_set: u32,
}

impl Style {
    /// The style of a part under a material, or the texture that is missing.
    pub fn new(part: &Part, material: &Material, mirrored: bool, assets: &Assets) -> Result<Self, Guid> {
        let triangles = part.topology == Topology::Triangles;
        let unlit = material.unlit || !(triangles || part.has_normals);
        let mut maps = [None; MAPS];
        for (map, slot) in maps.iter_mut().zip(material.maps()).filter(|(_, slot)| !slot.texture.is_none()) {
            let guid = slot.texture.guid();
            *map = Some((assets.texture(guid).ok_or(guid)?.pool, slot.sampler));
        }
        if unlit {
            maps[1..].fill(None);
        }
        Ok(Self {
            alpha: material.alpha_mode,
            topology: part.topology,
            double_sided: material.double_sided && triangles,
            mirrored,
            unlit,
            colors: part.has_colors,
            normals: part.has_normals,
            tangents: part.has_tangents && maps[NORMAL_MAP].is_some(),
            maps,
        })
    }

    /// `VARIANT` in `mesh.wgsl`, which names these bits.
    pub fn variant(&self) -> u32 {
        let (mask, blend) = (self.alpha == AlphaMode::Mask, self.alpha == AlphaMode::Blend);
        let flags =
            [mask, blend, self.double_sided, self.mirrored, self.unlit, self.colors, self.normals, self.tangents];
        let bits = self.maps.iter().map(Option::is_some).chain(flags);
        bits.enumerate().map(|(bit, set)| u32::from(set) << bit).sum()
    }

    /// Whether it reads more of a vertex than its position and normal.
    pub fn is_detailed(&self) -> bool {
        self.colors || self.maps.iter().any(Option::is_some)
    }

    /// Whether it hides all that is behind it.
    pub fn occludes(&self) -> bool {
        self.alpha == AlphaMode::Opaque && self.topology == Topology::Triangles
    }

    pub fn primitive(&self) -> PrimitiveState {
        PrimitiveState {
            topology: match self.topology {
                Topology::Triangles => PrimitiveTopology::TriangleList,
                Topology::Lines => PrimitiveTopology::LineList,
                Topology::Points => PrimitiveTopology::PointList,
            },
            front_face: if self.mirrored { FrontFace::Cw } else { FrontFace::Ccw },
            cull_mode: (!self.double_sided).then_some(Face::Back),
            ..Default::default()
        }
    }
}

impl MaterialRow {
    pub fn new(material: &Material, assets: &Assets) -> Self {
        let maps = material.maps().map(|slot| {
            let (sin, cos, scale) = (sin(slot.rotation), cos(slot.rotation), slot.scale);
            MapRow {
                u: [cos * scale.x, sin * scale.y, slot.offset.x],
                layer: assets.texture(slot.texture.guid()).map_or(0, |layer| layer.index),
                v: [-sin * scale.x, cos * scale.y, slot.offset.y],
                uv_set: slot.uv_set,
            }
        });
        Self {
            base_color: material.base_color,
            emissive: material.emissive.scaled_rgb(1.0),
            alpha_cutoff: material.alpha_cutoff,
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness.clamp(0.0, 1.0),
            normal_scale: material.normal_map.strength,
            occlusion_strength: material.occlusion_map.strength,
            maps,
        }
    }
}
