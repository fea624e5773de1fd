//! Draws lettering, wide lines and points over a view's finished colour, where no surface is before them.
//!
//! Invariant: nothing is sorted. A first pass keeps the depth of their solid parts, so that they hide each other, and a
//! second blends them. The buffer of pieces is drawn whole, and its spare rows are zeros, which draw nothing.

use std::ops::Range;

use bytemuck::Zeroable;
use oriel_core::Result;
use oriel_frame::{
    Frame,
    marks::{
        CURVES, CURVES_AT, HAS_MARKS, MARKS, MOST_CURVES, MOST_MARKS, MOST_PIECES, Mark, PIECES, Piece, SHAPES,
        SURVEYED,
    },
    sight::{Layer, Survey},
};
use oriel_gpu::{
    Binding, BlendState, Buffer, BufferUsages, Call, CompareFunction, Draw, Formats, Gpu, Raster, Shader, ShaderStages,
    Target, TextureDesc, TextureFormat,
};
use range_alloc::RangeAllocator;

use super::{Inputs, TARGET};
use crate::{canvas::Canvas, graph::Graph, scene::invalid_frame};

const SHADER: Shader = shader!(
    "marks": "../shaders/view.wgsl", "../shaders/screen.wgsl", "../shaders/srgb.wgsl", "marks.wgsl", "glyphs.wgsl",
    "strokes.wgsl"
);
const FEWEST: u32 = 256;

/// There is nothing, and no pass, until a mark has come since the last baseline.
#[derive(Default)]
pub struct Marks(Option<Held>);

struct Held {
    rows: Vec<Mark>,
    /// For each slot, its pieces.
    ranges: Vec<Range<u32>>,
    room: RangeAllocator<u32>,
    marks: Buffer,
    pieces: Buffer,
    curves: Buffer,
}

impl Marks {
    pub fn apply(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        self.0.take_if(|_| frame.header.baseline);
        let (marks, shapes) = (frame.rows(MARKS)?, frame.rows(SHAPES)?);
        let (pieces, curves, curves_at) = (frame.rows(PIECES)?, frame.rows(CURVES)?, frame.value(CURVES_AT)?);
        if marks.is_empty() && shapes.is_empty() && curves.is_empty() {
            return Ok(());
        }
        let mut slots = marks.iter().map(|mark| mark.slot).chain(shapes.iter().map(|shape| shape[0]));
        let fits = slots.all(|slot| (slot as usize) < MOST_MARKS)
            && shapes.iter().map(|shape| u64::from(shape[1])).sum::<u64>() == pieces.len() as u64
            && u64::from(curves_at.unwrap_or(0)) + curves.len() as u64 <= MOST_CURVES as u64;
        if !fits {
            return Err(out_of_bounds());
        }
        let held = self.0.get_or_insert_with(|| Held::new(gpu));
        write(gpu, &mut held.curves, curves_at.unwrap_or(0), &curves);
        held.put_marks(gpu, &marks);
        let mut rest = &pieces[..];
        for &[slot, count] in shapes.iter() {
            held.put_shape(gpu, slot as usize, rest.split_off(..count as usize).unwrap_or_default())?;
        }
        Ok(())
    }

    /// What the shape of its passes depends on.
    pub fn signature(&self) -> [u64; 3] {
        self.0.as_ref().map_or([0; 3], |held| [&held.marks, &held.pieces, &held.curves].map(Buffer::id))
    }
}

#[cold]
fn out_of_bounds() -> oriel_core::Error {
    invalid_frame("its marks are out of bounds".into())
}

fn buffer<T>(gpu: &Gpu, name: &'static str) -> Buffer {
    gpu.buffer(name, u64::from(FEWEST) * size_of::<T>() as u64, BufferUsages::STORAGE)
}

/// Writes rows, for which the buffer grows to a power of two of them.
fn write<T: bytemuck::Pod>(gpu: &Gpu, buffer: &mut Buffer, first: u32, rows: &[T]) {
    let (row, end) = (size_of::<T>() as u64, u64::from(first) + rows.len() as u64);
    if end * row > buffer.size() {
        *buffer = gpu.resize_buffer(buffer, end.next_power_of_two() * row);
    }
    gpu.write_buffer(buffer, u64::from(first) * row, bytemuck::cast_slice(rows));
}

impl Held {
    fn new(gpu: &Gpu) -> Self {
        Self {
            rows: Vec::new(),
            ranges: Vec::new(),
            // Twice what is ever used, for the gaps.
            room: RangeAllocator::new(0..MOST_PIECES as u32 * 2),
            marks: buffer::<Mark>(gpu, "marks"),
            pieces: buffer::<Piece>(gpu, "mark pieces"),
            curves: buffer::<[f32; 6]>(gpu, "glyph curves"),
        }
    }

    fn call(&self) -> Call {
        Call::Vertices((self.pieces.size() / size_of::<Piece>() as u64) as u32 * 6)
    }

    /// One upload covers all that changed.
    fn put_marks(&mut self, gpu: &Gpu, marks: &[Mark]) {
        let slots = || marks.iter().map(|mark| mark.slot as usize);
        let (Some(first), Some(last)) = (slots().min(), slots().max()) else { return };
        self.rows.resize(self.rows.len().max(last + 1), Mark::zeroed());
        marks.iter().for_each(|mark| self.rows[mark.slot as usize] = *mark);
        write(gpu, &mut self.marks, first as u32, &self.rows[first..=last]);
    }

    fn put_shape(&mut self, gpu: &Gpu, slot: usize, pieces: &[Piece]) -> Result<()> {
        self.ranges.resize(self.ranges.len().max(slot + 1), 0..0);
        if self.ranges[slot].len() != pieces.len() {
            let old = std::mem::take(&mut self.ranges[slot]);
            if !old.is_empty() {
                write(gpu, &mut self.pieces, old.start, &vec![Piece::default(); old.len()]);
                self.room.free_range(old);
            }
            if !pieces.is_empty() {
                self.ranges[slot] = self.room.allocate_range(pieces.len() as u32).map_err(|_| out_of_bounds())?;
            } else if self.room.is_empty() && self.pieces.size() > u64::from(FEWEST) * 16 * size_of::<Piece>() as u64 {
                self.pieces = buffer::<Piece>(gpu, "mark pieces");
            }
        }
        write(gpu, &mut self.pieces, self.ranges[slot].start, pieces);
        Ok(())
    }
}

/// `to` holds encoded colour or, for a mirror, light.
pub fn marks(graph: &mut Graph, canvas: &mut Canvas, to: &Target, is_encoded: bool) {
    let scene = canvas.inputs.scene;
    let Some(Marks(Some(held))) = scene.marks.first().filter(|_| HAS_MARKS) else { return };
    let own = graph.texture(TextureDesc::new("mark depth", canvas.inputs.size, TextureFormat::Depth32Float, TARGET));
    let bindings = vec![
        Binding::Uniform(canvas.inputs.view.clone()),
        Binding::Read(held.marks.clone()),
        Binding::Read(held.pieces.clone()),
        Binding::Read(held.curves.clone()),
        Binding::Texture(canvas.depth(graph)),
    ];
    let groups = vec![graph.gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings)];
    let blended = if is_encoded { "paint" } else { "shine" };
    for (name, entry, color) in [("mark depth", "solid", None), ("marks", blended, Some(to))] {
        let raster = Raster {
            blend: color.map(|_| BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth_test: CompareFunction::GreaterEqual,
            depth_write: color.is_none(),
            ..Raster::new(SHADER.entry("corner"), Some(SHADER.entry(entry)), graph.formats(color, Some(&own)))
        };
        let pipeline = graph.gpu.render_pipeline(raster, &groups);
        let draw = Draw { pipeline, groups: groups.clone(), vertices: Vec::new(), call: held.call() };
        graph.render(name, color, Some(&own), vec![draw]);
    }
}

/// The draw that adds marks to a layer of a survey.
pub fn surveyed(gpu: &Gpu, inputs: &Inputs, (asked, layer): (&Survey, Layer), to: Formats) -> Option<Draw> {
    let held = inputs.scene.marks.first()?.0.as_ref().filter(|_| layer != Layer::Wires)?;
    let is_wanted = |mark: &Mark| layer != Layer::Alone || asked.subject.binary_search(&(SURVEYED + mark.slot)).is_ok();
    let rows = Vec::from_iter(held.rows.iter().map(|mark| if is_wanted(mark) { *mark } else { Mark::zeroed() }));
    let mut marks = buffer::<Mark>(gpu, "surveyed marks");
    write(gpu, &mut marks, 0, &rows);
    let tables = [marks, held.pieces.clone(), held.curves.clone()].map(Binding::Read);
    let bindings = [Binding::Uniform(inputs.view.clone())].into_iter().chain(tables).collect();
    let groups = vec![gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings)];
    let fragment = SHADER.entry(if layer == Layer::Alone { "alone" } else { "sight" });
    let raster = Raster::new(SHADER.entry("corner"), Some(fragment), to);
    let raster = Raster { depth_test: CompareFunction::GreaterEqual, depth_write: to.depth.is_some(), ..raster };
    Some(Draw { pipeline: gpu.render_pipeline(raster, &groups), groups, vertices: Vec::new(), call: held.call() })
}
