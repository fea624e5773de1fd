//! The coverage of every glyph that the renderer has been given.
//!
//! Invariant: it is one run of bytes that only grows, until it is emptied as a whole. A glyph is read by its start and
//! its width, so nothing has to be packed.

use oriel_core::{SortedMap, math::Vec2};
use oriel_frame::ui::MOST_GLYPH_BYTES;

use crate::text::{Coverage, Face, Ink};

#[derive(Clone, Copy)]
pub struct Stamp {
    pub start: usize,
    /// From the pen to its top left.
    pub corner: Vec2,
    pub size: Vec2,
}

#[derive(Default)]
pub struct Atlas {
    /// The place of the World whose faces are being drawn.
    pub world: usize,
    /// Whether a glyph has found no room.
    pub refused: bool,
    stamps: SortedMap<[u32; 7], Option<Stamp>>,
    /// The bytes that the renderer has, and those that it has yet to get.
    sent: usize,
    new: Vec<u8>,
    taken: Vec<u8>,
    /// Its length after the first frame since it was emptied: what the screen needed then.
    needed: Option<usize>,
}

impl Atlas {
    pub fn stamp(&mut self, face: &Face, glyph: u32, ink: Ink) -> Option<Stamp> {
        let [size, phase, spread, blur] = [ink.size, ink.phase, ink.spread, ink.blur].map(f32::to_bits);
        *self.stamps.entry([glyph, size, phase, spread, blur, face.id, self.world as u32]).or_insert_with(|| {
            let start = self.sent + self.new.len();
            let Coverage { corner, size, bytes } = (!self.refused).then(|| Coverage::of(face, glyph, ink))??;
            self.refused = start + bytes.len() > MOST_GLYPH_BYTES;
            self.new.extend(bytes.iter().filter(|_| !self.refused));
            (!self.refused).then_some(Stamp { start, corner, size: size.as_vec2() })
        })
    }

    /// Whether it may be mostly glyphs that are no longer shown.
    pub fn is_cluttered(&self) -> bool {
        self.sent > MOST_GLYPH_BYTES / 2 && self.needed.is_some_and(|needed| self.sent > needed)
    }

    /// The bytes that are new since the last call, in whole words, and where they start.
    pub fn take_new(&mut self) -> (u32, &[u8]) {
        self.new.resize(self.new.len().next_multiple_of(4), 0);
        self.taken = std::mem::take(&mut self.new);
        let start = self.sent;
        self.sent += self.taken.len();
        self.needed.get_or_insert(self.sent);
        (start as u32, &self.taken)
    }
}
