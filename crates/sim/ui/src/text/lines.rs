//! Breaks a paragraph into lines, and finds places on them.
//!
//! Invariant: breaking again at the width of the widest line gives the same lines, so a box that was measured for a
//! text holds it.

use std::ops::Range;

use unicode_bidi::BidiInfo;
use unicode_segmentation::UnicodeSegmentation;

use super::{Paragraph, shape::Glyph};

/// What layout's sums may lose, in ems.
const SLACK: f32 = 0.01;

pub struct Line {
    pub glyphs: Range<usize>,
    pub width: f32,
    pub from_right: bool,
}

impl Paragraph {
    /// Its lines at this width. A word that is wider is cut if `cut`, and otherwise sticks out.
    pub fn lines(&self, width: f32, cut: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        for &(Range { mut start, end }, from_right) in &self.blocks {
            loop {
                let glyphs = &self.glyphs[start..end];
                let taken = fitting(glyphs, width + SLACK, cut);
                let is_last = taken == glyphs.len();
                // The spaces at a break belong to neither line.
                let spaces = glyphs[..taken].iter().rev().take_while(|glyph| glyph.is_space && !is_last).count();
                let width = glyphs[..taken - spaces].iter().map(|glyph| glyph.advance).sum();
                lines.push(Line { glyphs: start..start + taken - spaces, width, from_right });
                start += taken;
                if is_last {
                    break;
                }
            }
        }
        lines
    }

    /// A line's glyphs from left to right, each with its pen's distance from the line's left end.
    pub fn placed(&self, line: &Line) -> impl Iterator<Item = (f32, &Glyph)> {
        let glyphs = &self.glyphs[line.glyphs.clone()];
        let levels: Vec<_> = glyphs.iter().map(|glyph| glyph.level).collect();
        BidiInfo::reorder_visual(&levels)
            .into_iter()
            .scan(0.0, move |pen, at| Some((std::mem::replace(pen, *pen + glyphs[at].advance), &glyphs[at])))
    }

    /// For a text of one line: each grapheme's bytes, with the distances of its start and its end from the left.
    pub fn graphemes(&self, line: &Line) -> Vec<(Range<usize>, [f32; 2])> {
        let mut clusters: Vec<(usize, bool, [f32; 2])> = Vec::new();
        for (pen, glyph) in self.placed(line) {
            match clusters.last_mut().filter(|last| last.0 == glyph.cluster) {
                Some((.., [_, right])) => *right = pen + glyph.advance,
                None => clusters.push((glyph.cluster, glyph.level.is_rtl(), [pen, pen + glyph.advance])),
            }
        }
        clusters.sort_unstable_by_key(|cluster| cluster.0);
        let mut graphemes = Vec::new();
        for (index, &(start, from_right, [left, right])) in clusters.iter().enumerate() {
            // The letters of a ligature share its width.
            let text = &self.text[start..clusters.get(index + 1).map_or(self.text.len(), |next| next.0)];
            let (from, to) = if from_right { (right, left) } else { (left, right) };
            let each = (to - from) / text.graphemes(true).count() as f32;
            graphemes.extend(text.grapheme_indices(true).enumerate().map(|(nth, (at, grapheme))| {
                (start + at..start + at + grapheme.len(), [nth, nth + 1].map(|nth| from + each * nth as f32))
            }));
        }
        graphemes
    }

    /// For a text of one line: how far from the left a caret is, after this many bytes.
    pub fn caret(&self, line: &Line, byte: usize) -> f32 {
        let graphemes = self.graphemes(line);
        let after = graphemes.iter().rfind(|(bytes, _)| bytes.end <= byte).map(|(_, [_, end])| *end);
        after.or(graphemes.first().map(|(_, [start, _])| *start)).unwrap_or(0.0)
    }
}

/// How many of these glyphs go on one line. At least one, if there are any.
fn fitting(glyphs: &[Glyph], width: f32, cut: bool) -> usize {
    let (mut pen, mut word) = (0.0, 0);
    for (at, glyph) in glyphs.iter().enumerate() {
        word = if glyph.may_start_line { at } else { word };
        pen += glyph.advance;
        if pen > width && !glyph.is_space && at > 0 {
            if word > 0 {
                return word;
            }
            if cut && glyph.cluster != glyphs[at - 1].cluster {
                return at;
            }
        }
    }
    glyphs.len()
}
