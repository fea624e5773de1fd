//! The vertex and index buffers that all meshes share.
//!
//! Invariant: a vertex has the same index in every stream, so one `base_vertex` serves them all, and a pass binds
//! only the streams that it reads.

use std::{ops::Range, rc::Rc};

use bytemuck::{Pod, Zeroable};
use half::f16;
use oriel_assets::{Mesh, MeshPart, Topology};
use oriel_core::{
    Guid, Result, codes,
    math::{Vec2, Vec3, Vec4},
};
use oriel_gpu::{Buffer, BufferUsages, Gpu, LIMITS, VertexLayout, VertexStepMode, vertex_attr_array};
use range_alloc::RangeAllocator;

use super::{
    shape::Shape,
    welded::{Welded, weld},
};
use crate::{
    scene::poses::DEFORMS,
    shadows,
    table::{MIN_BYTES, fit},
};

/// The vertex buffers of a mesh draw: the list of instances, then positions, normals and details.
pub const LAYOUTS: &[VertexLayout] = &[
    VertexLayout { stride: 8, step: VertexStepMode::Instance, attributes: &vertex_attr_array![0 => Uint32x2] },
    VertexLayout { stride: 12, step: VertexStepMode::Vertex, attributes: &vertex_attr_array![1 => Float32x3] },
    VertexLayout { stride: 8, step: VertexStepMode::Vertex, attributes: &vertex_attr_array![2 => Snorm16x4] },
    VertexLayout {
        stride: size_of::<Details>() as u64,
        step: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![3 => Snorm16x4, 4 => Float32x4, 5 => Float16x4],
    },
];

/// What only textured or coloured meshes read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Details {
    tangent: [i16; 4],
    uvs: [Vec2; 2],
    color: [f16; 4],
}

/// A mesh part on the GPU.
pub struct Part {
    pub vertices: Range<u32>,
    pub indices: Range<u32>,
    /// Its [`Welded`] indices, if it has any.
    pub welded: Range<u32>,
    pub is_closed: bool,
    pub topology: Topology,
    pub slot: String,
    pub material: Guid,
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// The middle of its bounding box.
    pub centre: Vec3,
    /// Half that box's size, with its mesh's envelope.
    pub extents: Vec3,
    /// For each UV set, the mean length that one unit of U and of V covers.
    pub density: [Vec2; 2],
    /// That of its whole mesh, if it can be posed.
    pub shape: Option<Rc<Shape>>,
}

pub struct Geometry {
    pub streams: [Buffer; 3],
    pub indices: Buffer,
    vertex_space: Space,
    index_space: Space,
}

/// Hands out ranges of a shared buffer's elements.
pub struct Space {
    what: &'static str,
    ranges: RangeAllocator<u32>,
}

impl Space {
    pub fn new(what: &'static str, limit: u32) -> Self {
        Self { what, ranges: RangeAllocator::new(0..limit) }
    }

    pub fn take(&mut self, len: usize) -> Result<Range<u32>> {
        let range = if len == 0 { Ok(0..0) } else { self.ranges.allocate_range(len.try_into().unwrap_or(u32::MAX)) };
        range.map_err(|_| {
            let (found, limit) = (u64::from(self.end()) + len as u64, self.ranges.initial_range().end.into());
            codes::LimitExceeded { what: self.what.into(), found, limit }.into()
        })
    }

    pub fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.ranges.free_range(range);
        }
    }

    /// Where the last range in use ends.
    pub fn end(&self) -> u32 {
        self.ranges.allocated_ranges().last().map_or(0, |range| range.end)
    }
}

impl Geometry {
    pub fn new(gpu: &Gpu) -> Self {
        let most = |bytes: usize| (LIMITS.max_buffer_size / bytes as u64) as u32;
        Self {
            streams: ["positions", "normals", "details"].map(|name| gpu.buffer(name, MIN_BYTES, BufferUsages::VERTEX)),
            indices: gpu.buffer("indices", MIN_BYTES, BufferUsages::INDEX),
            vertex_space: Space::new("vertices in all meshes", most(size_of::<Details>())),
            index_space: Space::new("indices in all meshes", most(4)),
        }
    }

    /// Uploads every part that draws something, or none.
    pub fn add(&mut self, gpu: &Gpu, mesh: &Mesh) -> Result<Vec<Part>> {
        let sources = || mesh.parts.iter().filter(|part| !part.indices.is_empty());
        // A mesh's vertices lie together, so that one offset takes any of them to its record in the shape.
        let mut left = self.vertex_space.take(sources().map(|part| part.positions.len()).sum())?;
        let shape = if DEFORMS { Shape::new(mesh, sources(), left.start).map(Rc::new) } else { None };
        let mut parts = Vec::new();
        for source in sources() {
            let vertices = left.start..left.start + source.positions.len() as u32;
            let part = self.place(source, vertices, mesh.envelope).inspect_err(|_| {
                self.vertex_space.free(left.clone());
                self.remove(gpu, &parts);
            })?;
            left.start = part.vertices.end;
            parts.push(Part { shape: shape.clone(), ..part });
        }
        let welds = Vec::from_iter(sources().filter(|_| shadows::MET).map(weld));
        for (part, Welded { indices, is_closed }) in parts.iter_mut().zip(&welds) {
            // With no room for them, it is only slower.
            (part.welded, part.is_closed) = (self.index_space.take(indices.len()).unwrap_or_default(), *is_closed);
        }
        self.fit(gpu);
        sources().zip(&parts).for_each(|(source, part)| self.write(gpu, source, part));
        for (Part { welded, .. }, weld) in parts.iter().zip(&welds) {
            let indices = bytemuck::cast_slice(&weld.indices[..welded.len()]);
            gpu.write_buffer(&self.indices, u64::from(welded.start) * 4, indices);
        }
        Ok(parts)
    }

    pub fn remove(&mut self, gpu: &Gpu, parts: &[Part]) {
        for part in parts {
            self.vertex_space.free(part.vertices.clone());
            self.index_space.free(part.indices.clone());
            self.index_space.free(part.welded.clone());
        }
        self.fit(gpu);
    }

    fn place(&mut self, source: &MeshPart, vertices: Range<u32>, envelope: f32) -> Result<Part> {
        let indices = self.index_space.take(source.indices.len())?;
        let widen = |(min, max): (Vec3, Vec3), &position| (min.min(position), max.max(position));
        let (min, max) = source.positions.iter().fold((Vec3::MAX, Vec3::MIN), widen);
        Ok(Part {
            vertices,
            indices,
            welded: 0..0,
            is_closed: false,
            topology: source.topology,
            slot: source.slot.clone(),
            material: source.material.guid(),
            has_normals: !source.normals.is_empty(),
            has_tangents: !source.tangents.is_empty(),
            has_colors: !source.colors.is_empty(),
            centre: (min + max) / 2.0,
            extents: (max - min) / 2.0 + envelope,
            density: [&source.uv0, &source.uv1].map(|uvs| density(source, uvs)),
            shape: None,
        })
    }

    fn fit(&mut self, gpu: &Gpu) {
        let vertices = u64::from(self.vertex_space.end());
        for (stream, layout) in self.streams.iter_mut().zip(&LAYOUTS[1..]) {
            fit(gpu, stream, vertices * layout.stride);
        }
        fit(gpu, &mut self.indices, u64::from(self.index_space.end()) * 4);
    }

    fn write(&self, gpu: &Gpu, source: &MeshPart, part: &Part) {
        let snorm = |vector: Vec4| vector.to_array().map(|value| (value * 32767.0).round() as i16);
        let normals: Vec<_> = source.normals.iter().map(|normal| snorm(normal.extend(0.0))).collect();
        let details = (0..source.positions.len()).map(|vertex| Details {
            tangent: snorm(source.tangents.get(vertex).copied().unwrap_or_default()),
            uvs: [&source.uv0, &source.uv1].map(|set| set.get(vertex).copied().unwrap_or_default()),
            color: source.colors.get(vertex).map_or([f16::ONE; 4], |color| color.to_array().map(f16::from_f32)),
        });
        let details: Vec<_> = details.collect();
        let streams: [&[u8]; 3] =
            [bytemuck::cast_slice(&source.positions), bytemuck::cast_slice(&normals), bytemuck::cast_slice(&details)];
        for ((stream, layout), bytes) in self.streams.iter().zip(&LAYOUTS[1..]).zip(streams) {
            gpu.write_buffer(stream, u64::from(part.vertices.start) * layout.stride, bytes);
        }
        gpu.write_buffer(&self.indices, u64::from(part.indices.start) * 4, bytemuck::cast_slice(&source.indices));
    }
}

/// The length that a unit of U and of V covers, by area over an even sample of a part's triangles. 1 if none has any.
fn density(part: &MeshPart, uvs: &[Vec2]) -> Vec2 {
    let triangles = part.indices.as_chunks::<3>().0;
    let is_mapped = part.topology == Topology::Triangles && !uvs.is_empty();
    let (mut lengths, mut area) = (Vec2::ZERO, 0.0);
    for corners in triangles.iter().step_by(triangles.len() / 512 + 1).filter(|_| is_mapped) {
        let [(p, s), (q, t), (r, u)] = corners.map(|index| (part.positions[index as usize], uvs[index as usize]));
        let (first, second, t, u) = (q - p, r - p, t - s, u - s);
        // Each is a derivative times the triangle's area in UVs, so the sums are weighted by that.
        lengths += Vec2::new((first * u.y - second * t.y).length(), (second * t.x - first * u.x).length());
        area += t.perp_dot(u).abs();
    }
    Some(lengths / area).filter(|density| density.is_finite()).unwrap_or(Vec2::ONE)
}
