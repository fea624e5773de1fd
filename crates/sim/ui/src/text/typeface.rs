//! What text needs of a font, whether that is a file or the built-in one.
//!
//! Invariant: lengths here are in the font's own units, with Y up.

use std::{ops::Range, sync::Arc};

pub use harfrust::{Script, font::glyph::outline::PathSink};
use oriel_core::math::Vec2;
use unicode_bidi::Level;

pub trait Typeface: Send + Sync {
    fn at_weight(&self, weight: u16) -> Arc<dyn Typeface>;

    fn units_per_em(&self) -> u16;

    /// How far the middle of a line is above the baseline.
    fn middle(&self) -> Option<f32>;

    fn has(&self, character: char) -> bool;

    /// A character's script, if that matters to how it is shaped.
    fn script(&self, character: char) -> Option<Script>;

    /// The glyphs of a run of `text`, in the order of the text.
    fn shape(&self, text: &str, run: &Run) -> Vec<Shaped>;

    /// None if it has no such outline. The last contour may be left open.
    fn draw(&self, glyph: u32, sink: &mut dyn PathSink) -> Option<()>;
}

/// What is shaped in one go.
pub struct Run {
    pub bytes: Range<usize>,
    /// Its place in the paragraph's faces.
    pub face: usize,
    pub level: Level,
    pub script: Option<Script>,
}

pub struct Shaped {
    /// 0 for a character that the font lacks.
    pub glyph: u32,
    /// The first byte of the text that it stands for.
    pub cluster: usize,
    pub advance: f32,
    pub offset: Vec2,
}

impl Run {
    /// Its characters, each with its place in the text.
    pub fn characters(&self, text: &str) -> impl Iterator<Item = (usize, char)> {
        text[self.bytes.clone()].char_indices().map(|(at, character)| (self.bytes.start + at, printable(character)))
    }
}

/// A tab, and any other control character, is a space.
pub fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}
