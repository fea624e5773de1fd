//! Rows that the CPU edits and the GPU reads.
//!
//! Invariant: after a flush and its submission the buffer equals the rows, and the flush cost only what changed.

use std::ops::Range;

use bytemuck::Pod;
use oriel_gpu::{Binding, Buffer, BufferUsages, Dispatch, Gpu, LIMITS, Shader};

const SCATTER: Shader = Shader::new("scatter", include_str!("table.wgsl"));
/// No buffer is smaller, so that even an empty one can be bound as an array of any row.
pub const MIN_BYTES: u64 = 256;

pub struct Table<T> {
    rows: Vec<T>,
    /// Rows that were written one after another share a range.
    changed: Vec<Range<u32>>,
    buffer: Buffer,
    /// A count and the words in a row, then the changed rows' indices, and then those rows.
    packed: Vec<u32>,
    staging: Buffer,
    scatter: Option<Dispatch>,
}

impl<T: Pod> Table<T> {
    /// The most rows that one storage binding holds.
    pub const LIMIT: u32 = (LIMITS.max_storage_buffer_binding_size / size_of::<T>() as u64) as u32;

    pub fn new(gpu: &Gpu, name: &'static str) -> Self {
        let [buffer, staging] = [name, "changed rows"].map(|name| gpu.buffer(name, MIN_BYTES, BufferUsages::STORAGE));
        // Made now, so that the first sparse change builds no pipeline.
        let scatter = Some(scatter(gpu, &staging, &buffer));
        Self { rows: Vec::new(), changed: Vec::new(), buffer, packed: Vec::new(), staging, scatter }
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    /// The GPU's copy. A flush may replace it.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// Writes a row. Any gap before it is filled with zeros.
    #[inline]
    pub fn set(&mut self, index: u32, row: T) {
        *self.edit(index) = row;
    }

    /// Likewise, for a loop that writes a row in parts. It is inlined by force, because a download is compiled for size.
    #[inline(always)]
    pub fn edit(&mut self, index: u32) -> &mut T {
        match self.changed.last_mut() {
            Some(last) if last.end == index && (index as usize) < self.rows.len() => last.end += 1,
            _ => self.begin_range(index),
        }
        &mut self.rows.as_mut_slice()[index as usize]
    }

    fn begin_range(&mut self, index: u32) {
        let start = index.min(self.rows.len() as u32);
        self.rows.resize(self.rows.len().max(index as usize + 1), T::zeroed());
        match self.changed.last_mut() {
            Some(last) if last.end == start => last.end = index + 1,
            _ => self.changed.push(start..index + 1),
        }
    }

    /// Writes a row, unless it is the same already.
    pub fn update(&mut self, index: u32, row: T) {
        if self.rows.get(index as usize).is_none_or(|old| bytemuck::bytes_of(old) != bytemuck::bytes_of(&row)) {
            self.set(index, row);
        }
    }

    pub fn truncate(&mut self, len: u32) {
        if (len as usize) < self.rows.len() {
            self.rows.truncate(len as usize);
            self.rows.shrink_to(len as usize * 4);
            self.changed.retain_mut(|range| {
                range.end = range.end.min(len);
                range.start < len
            });
        }
    }

    /// Makes these the only rows. Those that are the same already are not uploaded.
    pub fn replace(&mut self, rows: impl IntoIterator<Item = T>) {
        let mut len = 0;
        for row in rows {
            self.update(len, row);
            len += 1;
        }
        self.truncate(len);
    }

    /// Uploads what changed. What it adds to `scatters` must run before the buffer is read.
    pub fn flush(&mut self, gpu: &Gpu, scatters: &mut Vec<Dispatch>) {
        let is_new = fit(gpu, &mut self.buffer, size_of_val(&*self.rows) as u64);
        if is_new {
            fit(gpu, &mut self.staging, 0);
            (self.packed, self.scatter) = (Vec::new(), None);
        }
        let (mut count, mut first, mut end) = (0, u32::MAX, 0);
        for range in &self.changed {
            (count, first, end) = (count + range.len(), first.min(range.start), end.max(range.end));
        }
        let Some(span) = self.rows.get(first as usize..end as usize) else { return };
        // A row's index is a word too, so a span with few gaps is smaller than its rows scattered.
        if size_of_val(span) <= count * (size_of::<T>() + 4) {
            let write = if is_new { Gpu::load_buffer } else { Gpu::write_buffer };
            write(gpu, &self.buffer, u64::from(first) * size_of::<T>() as u64, bytemuck::cast_slice(span));
        } else {
            scatters.push(self.stage(gpu, count as u32));
        }
        self.changed.clear();
        self.changed.shrink_to(4096 + count * 4);
    }

    fn stage(&mut self, gpu: &Gpu, count: u32) -> Dispatch {
        self.packed.clear();
        self.packed.extend([count, size_of::<T>() as u32 / 4]);
        self.changed.iter().for_each(|range| self.packed.extend(range.clone()));
        for range in &self.changed {
            self.packed.extend_from_slice(bytemuck::cast_slice(&self.rows[range.start as usize..range.end as usize]));
        }
        let bytes = size_of_val(&*self.packed) as u64;
        if bytes > self.staging.size() && fit(gpu, &mut self.staging, bytes) {
            self.scatter = None;
        }
        gpu.write_buffer(&self.staging, 0, bytemuck::cast_slice(&self.packed));
        let scatter = self.scatter.get_or_insert_with(|| scatter(gpu, &self.staging, &self.buffer));
        scatter.workgroups[0] = count.div_ceil(256);
        scatter.clone()
    }
}

fn scatter(gpu: &Gpu, staging: &Buffer, table: &Buffer) -> Dispatch {
    gpu.dispatch(SCATTER.entry("scatter"), vec![Binding::Read(staging.clone()), Binding::Write(table.clone())], [1; 3])
}

/// Replaces `buffer`, keeping its contents, if it cannot hold `bytes` or is far too large. Says whether it did.
pub fn fit(gpu: &Gpu, buffer: &mut Buffer, bytes: u64) -> bool {
    let bytes = bytes.max(MIN_BYTES);
    let unfit = !(bytes..=bytes * 4).contains(&buffer.size());
    if unfit {
        // Room to grow stops at the next limit of the device that `bytes` is within.
        let binding = LIMITS.max_storage_buffer_binding_size;
        let limit = if bytes <= binding { binding } else { LIMITS.max_buffer_size };
        *buffer = gpu.resize_buffer(buffer, (bytes + (bytes - MIN_BYTES) / 4).min(limit));
    }
    unfit
}
