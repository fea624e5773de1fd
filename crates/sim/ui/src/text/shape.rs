//! Turns a text into glyphs.
//!
//! Invariant: glyphs are kept in the order of the text, whichever way they run, so a line is a range of them. A
//! grapheme is never split between fonts.

use std::ops::Range;

use oriel_core::math::{Vec2, vec2};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    Face,
    typeface::{Run, Shaped, printable},
};

/// A shaped text, not yet broken into lines.
#[derive(Default)]
pub struct Paragraph {
    pub text: String,
    pub faces: Vec<Face>,
    pub glyphs: Vec<Glyph>,
    /// The glyphs of each line as written, and whether it runs from the right.
    pub(super) blocks: Vec<(Range<usize>, bool)>,
    /// The first character that no face has.
    pub missing: Option<char>,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u32,
    /// Its place in the paragraph's `faces`.
    pub face: usize,
    /// The first byte of the text that it stands for.
    pub cluster: usize,
    pub advance: f32,
    /// From the pen. Y points down.
    pub offset: Vec2,
    pub(super) level: Level,
    pub(super) is_space: bool,
    pub(super) may_start_line: bool,
}

impl Paragraph {
    /// Each grapheme comes from the first of `faces` that has it. With no face there are no glyphs.
    pub fn new(text: &str, faces: Vec<Face>) -> Self {
        let (mut this, mut start) = (Self { text: text.into(), faces, ..Self::default() }, 0);
        for block in text.split('\n') {
            this.add_block(block.strip_suffix('\r').unwrap_or(block), start);
            start += block.len() + 1;
        }
        this
    }

    fn add_block(&mut self, text: &str, start: usize) {
        let (bidi, first) = (ParagraphBidiInfo::new(text, None), self.glyphs.len());
        if !self.faces.is_empty() {
            self.runs(text, &bidi.levels).iter().for_each(|run| self.add_run(text, run));
        }
        let mut breaks = unicode_linebreak::linebreaks(text).map(|(at, _)| at).peekable();
        for glyph in &mut self.glyphs[first..] {
            while let Some(at) = breaks.next_if(|&at| at <= glyph.cluster) {
                glyph.may_start_line = at == glyph.cluster;
            }
            glyph.cluster += start;
        }
        self.blocks.push((first..self.glyphs.len(), bidi.paragraph_level.is_rtl()));
    }

    fn runs(&self, text: &str, levels: &[Level]) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (at, grapheme) in text.grapheme_indices(true) {
            let base = printable(grapheme.chars().next().unwrap_or(' '));
            let whole = |face: &Face| grapheme.chars().all(|character| face.has(printable(character)));
            let face = self.faces.iter().position(whole).or_else(|| self.faces.iter().position(|face| face.has(base)));
            let (bytes, face, level) = (at..at + grapheme.len(), face.unwrap_or(0), levels[at]);
            let script = self.faces[face].font.script(base);
            match runs.last_mut() {
                Some(run)
                    if (run.face, run.level) == (face, level) && run.script.or(script) == script.or(run.script) =>
                {
                    (run.bytes.end, run.script) = (bytes.end, run.script.or(script));
                }
                _ => runs.push(Run { bytes, face, level, script }),
            }
        }
        runs
    }

    fn add_run(&mut self, text: &str, run: &Run) {
        let (&Run { face, level, .. }, unit) = (run, self.faces[run.face].unit());
        for Shaped { glyph, cluster, advance, offset } in self.faces[face].font.shape(text, run) {
            let character = text.get(cluster..).and_then(|rest| rest.chars().next()).map_or(' ', printable);
            self.missing = self.missing.or((glyph == 0).then_some(character));
            self.glyphs.push(Glyph {
                id: glyph,
                face,
                cluster,
                advance: advance * unit,
                offset: vec2(offset.x, -offset.y) * unit,
                level,
                is_space: character.is_whitespace(),
                may_start_line: false,
            });
        }
    }
}
