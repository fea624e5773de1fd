//! Where a tape's contents wait to be read: in buffers on the GPU, so that the CPU never holds more than a chunk.
//!
//! Invariant: the used parts of the reels, one after another, are the contents. A copy into them is submitted at once,
//! so it sees all that was done before it and nothing after.

use oriel_core::Result;
use wgpu::BufferUsages;

use super::{CHUNK_BYTES, Span, format};
use crate::Gpu;

/// A texture is copied in strips of about this many bytes, since a buffer cannot hold every texture.
const STRIP_BYTES: u32 = 32 << 20;
/// The largest block of any format, at a multiple of which a copy from a texture must start.
const ALIGNMENT: u64 = 16;

#[derive(Default)]
pub struct Reels(Vec<Reel>);

struct Reel {
    raw: wgpu::Buffer,
    start: u64,
    used: u64,
}

impl Reels {
    pub fn length(&self) -> u64 {
        self.0.last().map_or(0, |reel| reel.start + reel.used)
    }

    /// Room for the next `bytes`: a buffer, and the offset in it.
    fn reserve(&mut self, gpu: &Gpu, bytes: u64) -> (&wgpu::Buffer, u64) {
        let bytes = bytes.next_multiple_of(ALIGNMENT);
        if self.0.last().is_none_or(|reel| reel.used + bytes > reel.raw.size()) {
            let (size, usage) = (bytes.max(CHUNK_BYTES), BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
            let descriptor = wgpu::BufferDescriptor { label: Some("tape"), size, usage, mapped_at_creation: false };
            self.0.push(Reel { raw: gpu.device.create_buffer(&descriptor), start: self.length(), used: 0 });
        }
        let reel = self.0.last_mut().expect("there is one by now");
        reel.used += bytes;
        (&reel.raw, reel.used - bytes)
    }

    pub fn keep_bytes(&mut self, gpu: &Gpu, bytes: &[u8]) -> Span {
        let span = Span { at: self.length(), bytes: bytes.len() as u64 };
        let (reel, offset) = self.reserve(gpu, span.bytes);
        gpu.queue.write_buffer(reel, offset, bytes);
        span
    }

    pub fn keep_buffer(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer) -> Span {
        let span = Span { at: self.length(), bytes: buffer.size() };
        let (reel, offset) = self.reserve(gpu, span.bytes);
        gpu.run_now(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, reel, offset, span.bytes));
        span
    }

    pub fn keep_texture(&mut self, gpu: &Gpu, texture: &crate::Texture, shape: &format::Texture) -> Span {
        let span = Span { at: self.length(), bytes: shape.bytes() };
        gpu.run_now(|encoder| {
            for (level, layer) in shape.levels().flat_map(|level| (0..level.layers).map(move |layer| (level, layer))) {
                // A depth can only be copied whole.
                let most = if shape.format.0.has_depth_aspect() { level.rows } else { STRIP_BYTES / level.stride };
                let block = level.size[1] / level.rows;
                for top in (0..level.rows).step_by(most as usize) {
                    let rows = most.min(level.rows - top);
                    let (buffer, offset) = self.reserve(gpu, u64::from(rows) * u64::from(level.stride));
                    let layout =
                        wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(level.stride), rows_per_image: None };
                    encoder.copy_texture_to_buffer(
                        texture.at(level.number, top * block, layer),
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        wgpu::Extent3d { width: level.size[0], height: rows * block, depth_or_array_layers: 1 },
                    );
                }
            }
        });
        span
    }

    /// One chunk. Past the last, there are no bytes.
    pub async fn read(&self, gpu: &Gpu, chunk: u64) -> Result<Vec<u8>> {
        let start = chunk.saturating_mul(CHUNK_BYTES);
        let end = start.saturating_add(CHUNK_BYTES).min(self.length());
        if start >= end {
            return Ok(Vec::new());
        }
        let gather = |encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer| {
            for reel in &self.0 {
                let (from, until) = (reel.start.max(start), (reel.start + reel.used).min(end));
                if from < until {
                    encoder.copy_buffer_to_buffer(&reel.raw, from - reel.start, to, from - start, until - from);
                }
            }
        };
        gpu.read(end - start, gather).await
    }
}

impl Drop for Reel {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}
