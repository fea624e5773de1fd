//! What the renderer has been told of one tile layer.
//!
//! Invariant: an edit sends only the chunks that it touched.

use oriel_assets::Atlas;
use oriel_ecs::ListVersion;
use oriel_frame::sprites::{MOST_PAGES, PageRow, Tiles};

use super::{Out, library::Source, looks::Fault};
use crate::{TileLayer, components::PAGE};

#[derive(Default)]
pub struct Layer {
    sent: Option<Tiles>,
    /// One for each of its chunks.
    pages: Vec<u32>,
    seen: ListVersion,
}

impl Layer {
    /// `layer` has no fault.
    pub fn describe(
        &mut self,
        (slot, layer): (u32, &TileLayer),
        (source, atlas): (&Source, &Atlas),
        out: &mut Out,
    ) -> Result<(), Fault> {
        let count = layer.cells.len() / PAGE;
        self.pages.drain(count.min(self.pages.len())..).for_each(|page| out.page_slots.give_back(page));
        let mut due = Vec::from_iter((0..count).map(|chunk| chunk >= self.pages.len()));
        self.pages.resize_with(count, || out.page_slots.take());
        if self.pages.iter().any(|&page| page >= MOST_PAGES) {
            return Err(("TileLayer", "fewer tiles, since all layers together have at most 65,536 chunks".into()));
        }
        match layer.cells.changed_since(&self.seen) {
            Some(ranges) => ranges.for_each(|range| due[range.start / PAGE..range.end.div_ceil(PAGE)].fill(true)),
            None => due.fill(true),
        }
        self.seen = layer.cells.version();
        let chunks = || layer.pages().zip(&self.pages);
        out.pages.extend(chunks().zip(due).filter(|it| it.1).map(|(((_, cells), &page), _)| PageRow(page, *cells)));

        let tiles = Tiles {
            lattice: layer.lattice(atlas.pixels_per_unit),
            frames: [source.frames[0], atlas.frames.len() as u32],
            reach: source.reach,
            reversed: layer.reversed,
            chunks: chunks().map(|((chunk, _), &page)| (chunk, page)).collect(),
        };
        if self.sent.as_ref() != Some(&tiles) {
            out.layers.push((slot, self.sent.insert(tiles).clone()));
        }
        Ok(())
    }

    pub fn remove(self, out: &mut Out) {
        self.pages.into_iter().for_each(|page| out.page_slots.give_back(page));
    }
}
