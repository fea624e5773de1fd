//! Sprites and tile layers: retained rows, drawn in one order after the meshes.
//!
//! Invariant: the graph knows only whether there have been any since the last baseline. A change is an upload, and at
//! most records draws again.

mod banks;
mod draw;
mod order;
mod strips;

use oriel_core::{
    Result, SortedMap,
    lean::{TOOLED, may_meet},
    math::Vec3,
};
use oriel_frame::{
    Frame,
    sprites::{self, AxesRow, FrameRow, Look, MOST_PAGES, MOST_SLOTS, Page, PageRow, PositionRow, TileFrame, Tiles},
};
use oriel_gpu::{Buffer, BufferUsages, Dispatch, Gpu};

pub use self::draw::{SpritePass, highlighted, sprites, surveyed};
use self::{banks::Banks, order::Order};
use crate::{
    assets::Assets,
    scene::invalid_frame,
    table::{MIN_BYTES, Table, fit},
};

/// Whether this build may meet any.
pub const MAY_MEET: bool = may_meet(sprites::NAMES);

/// What the frame stream has said of them.
pub struct Sprites {
    looks: Table<Look>,
    positions: Table<Vec3>,
    axes: Table<[Vec3; 2]>,
    frames: Table<TileFrame>,
    pages: Table<Page>,
    layers: SortedMap<u32, Tiles>,
    banks: Banks,
    order: Order,
    /// The slots of `order`.
    list: Buffer,
    /// The indices of a strip of quads.
    quads: Buffer,
    runs: Vec<Run>,
    /// Whether a slot has changed its image or its kind since the runs were found.
    is_regrouped: bool,
    /// Counts the changes to `layers`.
    revision: u64,
    /// The slots that a tool has had outlined.
    pub highlighted: Vec<u32>,
}

/// Neighbours in the order that share a draw.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    Sprites { first: u32, end: u32, bank: u32 },
    Tiles { slot: u32 },
}

impl Sprites {
    fn new(gpu: &Gpu) -> Self {
        let indices = (0..sprites::SIDE as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner));
        let quads = gpu.buffer("quads", sprites::SIDE as u64 * 24, BufferUsages::INDEX);
        gpu.write_buffer(&quads, 0, bytemuck::cast_slice(&Vec::from_iter(indices)));
        Self {
            looks: Table::new(gpu, "sprite looks"),
            positions: Table::new(gpu, "sprite positions"),
            axes: Table::new(gpu, "sprite axes"),
            frames: Table::new(gpu, "tile frames"),
            pages: Table::new(gpu, "tile pages"),
            layers: SortedMap::new(),
            banks: Banks::new(gpu),
            order: Order::default(),
            list: gpu.buffer("sprite order", MIN_BYTES, BufferUsages::VERTEX),
            quads,
            runs: Vec::new(),
            is_regrouped: false,
            revision: 0,
            highlighted: Vec::new(),
        }
    }

    pub fn apply(this: &mut Option<Box<Self>>, gpu: &Gpu, frame: &Frame) -> Result<()> {
        this.take_if(|_| frame.header.baseline);
        if let Some(images) = frame.value(sprites::IMAGES)? {
            this.get_or_insert_with(|| Box::new(Self::new(gpu))).banks.name(images);
        }
        this.as_mut().map_or(Ok(()), |this| this.take_rows(frame))
    }

    fn take_rows(&mut self, frame: &Frame) -> Result<()> {
        let below = |number: u32, limit: u32| {
            if number < limit { Ok(number) } else { Err(invalid_frame("its sprites are out of bounds".into())) }
        };
        for row in frame.rows(sprites::LOOKS)?.iter() {
            let slot = below(row.slot, MOST_SLOTS)?;
            if slot as usize >= self.looks.rows().len() {
                self.positions.set(slot, Vec3::ZERO);
                self.axes.set(slot, [Vec3::ZERO; 2]);
            }
            let group = |look: &Look| (look.flags & Look::TILES, self.banks.of(look.image));
            self.is_regrouped |= self.looks.rows().get(slot as usize).map(group) != Some(group(&row.look));
            self.looks.update(slot, row.look);
            self.order.rank(row, self.positions.rows()[slot as usize]);
            if row.look.flags & Look::TILES == 0 && self.layers.remove(&slot).is_some() {
                self.revision += 1;
            }
        }
        let count = self.looks.rows().len() as u32;
        for &PositionRow(slot, position) in frame.rows(sprites::POSITIONS)?.iter() {
            self.positions.set(below(slot, count)?, position);
            self.order.place(slot, position);
        }
        for &AxesRow(slot, axes) in frame.rows(sprites::AXES)?.iter() {
            self.axes.set(below(slot, count)?, axes);
        }
        for &FrameRow(place, row) in frame.rows(sprites::FRAMES)?.iter() {
            self.frames.set(below(place, MOST_SLOTS)?, row);
        }
        for PageRow(place, page) in frame.rows(sprites::PAGES)?.iter() {
            self.pages.set(below(*place, MOST_PAGES)?, *page);
        }
        for (slot, tiles) in frame.value(sprites::LAYERS)?.unwrap_or_default() {
            self.layers.insert(below(slot, count)?, tiles);
            self.revision += 1;
        }
        if TOOLED && let Some(slots) = frame.value(sprites::HIGHLIGHTED)? {
            self.highlighted = slots.into_iter().map(|slot| below(slot, count)).collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// Uploads what has changed, and sorts if the order may have.
    pub fn flush(&mut self, gpu: &Gpu, assets: &Assets, scatters: &mut Vec<Dispatch>) {
        self.is_regrouped |= self.banks.flush(gpu, assets, scatters);
        self.looks.flush(gpu, scatters);
        self.positions.flush(gpu, scatters);
        self.axes.flush(gpu, scatters);
        self.frames.flush(gpu, scatters);
        self.pages.flush(gpu, scatters);
        let is_reordered = self.order.sort();
        if is_reordered {
            fit(gpu, &mut self.list, size_of_val(self.order.slots()) as u64);
            gpu.write_buffer(&self.list, 0, bytemuck::cast_slice(self.order.slots()));
        }
        if std::mem::take(&mut self.is_regrouped) || is_reordered {
            self.runs = self.runs_of(self.order.slots());
        }
    }

    /// What the graph depends on. Each baseline has its own.
    pub fn id(&self) -> u64 {
        self.quads.id()
    }

    fn runs_of(&self, slots: &[u32]) -> Vec<Run> {
        if self.layers.is_empty() && self.banks.all().len() == 1 {
            return vec![Run::Sprites { first: 0, end: slots.len() as u32, bank: 0 }];
        }
        let mut runs = Vec::new();
        for (at, &slot) in (0..).zip(slots) {
            let look = &self.looks.rows()[slot as usize];
            match runs.last_mut() {
                _ if look.flags & Look::TILES != 0 => runs.push(Run::Tiles { slot }),
                Some(Run::Sprites { end, bank, .. }) if *bank == self.banks.of(look.image) => *end += 1,
                _ => runs.push(Run::Sprites { first: at, end: at + 1, bank: self.banks.of(look.image) }),
            }
        }
        runs
    }
}
