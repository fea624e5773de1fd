//! Turns a text into glyphs.
//!
//! Invariant: glyphs are kept in the order of the text, whichever way they run, so a line is a range of them. A
//! grapheme is never split between fonts.

use std::ops::Range;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use oriel_core::math::{Vec2, vec2};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use super::Face;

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

/// What is shaped in one go.
struct Run {
    bytes: Range<usize>,
    face: usize,
    level: Level,
    script: Option<Script>,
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
            let script = Some(harfrust::unicode::script(base.into()));
            let script = script.filter(|script| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script));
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

    fn add_run(&mut self, text: &str, &Run { ref bytes, face, level, script }: &Run) {
        let mut buffer = Buffer::new();
        for (at, character) in text[bytes.clone()].char_indices() {
            buffer.push(printable(character).into(), (bytes.start + at) as u32);
        }
        buffer.set_pre_context(&text[..bytes.start]);
        buffer.set_post_context(&text[bytes.end..]);
        buffer.set_script(script);
        buffer.set_direction(if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        if harfrust::shape(&ShaperFont::new(&self.faces[face].font), &mut buffer, ShapeOptions::new()).is_err() {
            return;
        }
        if level.is_rtl() {
            buffer.reverse();
        }
        let unit = self.faces[face].unit();
        for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let cluster = info.cluster as usize;
            let character = text.get(cluster..).and_then(|rest| rest.chars().next()).map_or(' ', printable);
            self.missing = self.missing.or((info.glyph_id == 0).then_some(character));
            self.glyphs.push(Glyph {
                id: info.glyph_id,
                face,
                cluster,
                advance: place.x_advance as f32 * unit,
                offset: vec2(place.x_offset as f32, -(place.y_offset as f32)) * unit,
                level,
                is_space: character.is_whitespace(),
                may_start_line: false,
            });
        }
    }
}

/// A tab, and any other control character, is a space.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}
