//! The rows of tiles that one view may see.
//!
//! Invariant: only chunks in the frustum are drawn, and their rows are interleaved so that tiles overlap across chunks
//! as they do within one. The list is made again only when other chunks are seen.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    SortedMap,
    math::{IVec2, Mat3, Vec2, Vec3, ivec2, vec2},
};
use oriel_frame::{
    channels::View,
    sprites::{Look, SIDE, Tiles},
};
use oriel_gpu::{Buffer, BufferUsages, Gpu};

use super::Sprites;
use crate::{
    table::{MIN_BYTES, fit},
    view::Frustum,
};

/// One row of one chunk. `Strip` in `sprites.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Strip {
    /// In texels: the bottom left of its first cell, the way to the next, and how much lower its odd cells are.
    corner: Vec2,
    across: Vec2,
    dip: f32,
    slot: u32,
    /// The place of its first cell among all pages' cells.
    cells: u32,
    /// 1 if it is drawn from the right. With 2 its even cells are left out, and with 4 its odd ones.
    flags: u32,
    frames: [u32; 2],
}

pub struct Strips {
    pub buffer: Buffer,
    /// By slot, those of each layer that is seen.
    pub ranges: SortedMap<u32, Range<u32>>,
    /// Each chunk that is seen, by its layer's slot and its place there.
    seen: Vec<(u32, usize)>,
    revision: u64,
}

impl Strips {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = gpu.buffer("tile strips", MIN_BYTES, BufferUsages::VERTEX);
        Self { buffer, ranges: SortedMap::new(), seen: Vec::new(), revision: 0 }
    }

    /// Says whether they changed.
    pub fn update(&mut self, gpu: &Gpu, sprites: &Sprites, view: &View, frustum: &Frustum) -> bool {
        let mut seen = Vec::new();
        for (&slot, tiles) in sprites.layers.iter() {
            let at = slot as usize;
            let (look, [x, y]) = (&sprites.looks.rows()[at], sprites.axes.rows()[at]);
            let place = drifted(look, [x, y], sprites.positions.rows()[at] - view.position);
            let axes = Mat3::from_cols(x / look.density, -y / look.density, Vec3::ZERO);
            let lattice = &tiles.lattice;
            let span = (lattice.across.abs() + lattice.down.abs()) * (SIDE / 2) as f32;
            let extents = (span + lattice.size * 2.0 + tiles.reach).extend(0.0);
            let is_seen = |&nth: &usize| {
                let middle = lattice.corner(first_of(tiles.chunks[nth].0) + SIDE / 2).extend(0.0);
                look.mask & view.layers != 0 && frustum.meets(place + axes * middle, axes, extents)
            };
            seen.extend((0..tiles.chunks.len()).filter(is_seen).map(|nth| (slot, nth)));
        }
        if (&seen, sprites.revision) == (&self.seen, self.revision) {
            return false;
        }
        self.list(gpu, sprites, seen);
        true
    }

    /// Has those of these chunks.
    pub fn list(&mut self, gpu: &Gpu, sprites: &Sprites, seen: Vec<(u32, usize)>) {
        let mut strips = Vec::new();
        self.ranges.clear();
        for own in seen.chunk_by(|a, b| a.0 == b.0) {
            let (slot, first) = (own[0].0, strips.len() as u32);
            let Some(tiles) = sprites.layers.get(&slot) else { continue };
            add_layer(slot, tiles, own.iter().map(|it| tiles.chunks[it.1]).collect(), &mut strips);
            self.ranges.insert(slot, first..strips.len() as u32);
        }
        fit(gpu, &mut self.buffer, size_of_val(&*strips) as u64);
        gpu.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&strips));
        (self.seen, self.revision) = (seen, sprites.revision);
    }
}

/// A place in eye space, once parallax has moved it. `drifted` in `sprites.wgsl`.
fn drifted(look: &Look, [x, y]: [Vec3; 2], place: Vec3) -> Vec3 {
    place - (place + x * look.origin.x + y * look.origin.y) * look.drift.extend(0.0)
}

fn first_of(chunk: IVec2) -> IVec2 {
    chunk.clamp(IVec2::splat(-1 << 20), IVec2::splat(1 << 20)) * SIDE
}

fn add_layer(slot: u32, tiles: &Tiles, mut chunks: Vec<(IVec2, u32)>, strips: &mut Vec<Strip>) {
    let Tiles { lattice, frames, reversed: [from_right, from_bottom], .. } = *tiles;
    let facing = |number: i32, is_reversed: bool| if is_reversed { !number } else { number };
    chunks.sort_unstable_by_key(|(chunk, _)| (facing(chunk.y, from_bottom), facing(chunk.x, from_right)));
    // Of staggered columns, the higher go first.
    let halves: &[u32] = match lattice.stagger.y {
        0.0 => &[0],
        dip if dip > 0.0 => &[4, 2],
        _ => &[2, 4],
    };
    for band in chunks.chunk_by(|a, b| a.0.y == b.0.y) {
        for row in (0..SIDE).map(|row| facing(row, from_bottom) & (SIDE - 1)) {
            for half in halves {
                strips.extend(band.iter().map(|&(chunk, page)| Strip {
                    corner: lattice.corner(first_of(chunk) + ivec2(0, row)) + vec2(0.0, lattice.size.y),
                    across: lattice.across,
                    dip: lattice.stagger.y,
                    slot,
                    cells: page.wrapping_mul((SIDE * SIDE) as u32).wrapping_add((row * SIDE) as u32),
                    flags: u32::from(from_right) | half,
                    frames,
                }));
            }
        }
    }
}
