//! The built-in font, whose scripts need only kerning and composed accents.
//!
//! Invariant: every build sets it with this code, so a text has one layout whether or not a shaper is linked.

use std::{ops::RangeInclusive, sync::Arc};

use oriel_assets::{BakedFont, Font, Masters, OutlinePoint};
use oriel_core::math::{Vec2, vec2};

use super::typeface::{PathSink, Run, Script, Shaped, Typeface};

/// Pairs that change places in text that runs from the right.
const MIRRORED: [char; 14] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»', '‹', '›', '≤', '≥'];

/// The accents that it has. One that makes no character with its letter is set over that.
const MARKS: RangeInclusive<char> = '\u{300}'..='\u{30c}';

pub struct Baked {
    font: Arc<Font>,
    /// From -1 at the lightest master to 1 at the heaviest.
    blend: f32,
}

/// Soft hyphens, joiners, marks of direction and selectors of variants.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

impl Baked {
    pub fn new(font: Arc<Font>) -> Self {
        Self { font, blend: 0.0 }
    }

    fn tables(&self) -> &BakedFont {
        &self.font.baked
    }

    fn length(&self, masters: Masters) -> f32 {
        let [regular, other] = [1, if self.blend < 0.0 { 0 } else { 2 }].map(|at| f32::from(masters[at]));
        regular + (other - regular) * self.blend.abs()
    }

    fn glyph_of(&self, character: char) -> usize {
        self.tables().glyphs.binary_search_by_key(&character, |glyph| glyph.character).unwrap_or(0)
    }

    /// The middle of the top of a glyph's box.
    fn crown(&self, glyph: usize) -> Vec2 {
        let (mut pen, mut left, mut most) = (Vec2::ZERO, f32::MAX, Vec2::MIN);
        for &(_, [x, y]) in &self.tables().glyphs[glyph].points {
            pen += vec2(self.length(x), self.length(y));
            (left, most) = (left.min(pen.x), most.max(pen));
        }
        vec2((left + most.x) / 2.0, most.y.max(0.0))
    }

    /// A run's visible characters, with each accent made one with its letter where the font has that.
    fn composed(&self, text: &str, run: &Run) -> Vec<(usize, char)> {
        let (composed, mut all) = (&self.tables().composed, Vec::<(usize, char)>::new());
        for (at, character) in run.characters(text).filter(|it| !is_invisible(it.1)) {
            let found = |base| composed.binary_search_by_key(&[base, character], |it| [it[0], it[1]]).ok();
            match all.last_mut().and_then(|last| Some((found(last.1)?, last))) {
                Some((found, last)) => last.1 = composed[found][2],
                None => {
                    let mirrored = MIRRORED.iter().position(|&it| run.level.is_rtl() && it == character);
                    all.push((at, mirrored.map_or(character, |at| MIRRORED[at ^ 1])));
                }
            }
        }
        all
    }
}

impl Typeface for Baked {
    fn at_weight(&self, weight: u16) -> Arc<dyn Typeface> {
        let (weight, blends) = (weight.clamp(100, 900), &self.tables().blends);
        let [below, above] = [weight / 100, weight.div_ceil(100)].map(|at| blends[usize::from(at) - 1]);
        Arc::new(Self { font: self.font.clone(), blend: below + (above - below) * f32::from(weight % 100) / 100.0 })
    }

    fn units_per_em(&self) -> u16 {
        self.tables().units_per_em
    }

    fn middle(&self) -> Option<f32> {
        Some(self.tables().middle)
    }

    fn has(&self, character: char) -> bool {
        self.glyph_of(character) != 0
    }

    fn script(&self, _: char) -> Option<Script> {
        None
    }

    fn shape(&self, text: &str, run: &Run) -> Vec<Shaped> {
        let (BakedFont { glyphs, kerning, .. }, mut shaped) = (self.tables(), Vec::<Shaped>::new());
        for (cluster, character) in self.composed(text, run) {
            let glyph = self.glyph_of(character);
            let mut next = Shaped {
                glyph: glyph as u32,
                cluster,
                advance: self.length(glyphs[glyph].advance),
                offset: Vec2::ZERO,
            };
            match shaped.last_mut().filter(|_| run.level.is_ltr()) {
                Some(base) if MARKS.contains(&character) => {
                    let [under, small, own] = [base.glyph as usize, self.glyph_of('x'), glyph].map(|it| self.crown(it));
                    let offset = vec2(under.x - own.x - base.advance, (under.y - small.y).max(0.0));
                    (next.cluster, next.advance, next.offset) = (base.cluster, 0.0, offset + base.offset);
                }
                Some(last) => {
                    let row = kerning.get(usize::from(glyphs[last.glyph as usize].row));
                    let pair = row.and_then(|row| row.get(usize::from(glyphs[glyph].column)));
                    last.advance += pair.map_or(0.0, |&pair| self.length(pair));
                }
                None => {}
            }
            shaped.push(next);
        }
        shaped
    }

    fn draw(&self, glyph: u32, sink: &mut dyn PathSink) -> Option<()> {
        let (mut pen, mut control) = (Vec2::ZERO, None);
        for &(point, [x, y]) in &self.tables().glyphs.get(glyph as usize)?.points {
            pen += vec2(self.length(x), self.length(y));
            match (point, control.take()) {
                (OutlinePoint::Start, _) => sink.move_to(pen.x, pen.y),
                (OutlinePoint::Control, _) => control = Some(pen),
                (OutlinePoint::End, Some(Vec2 { x, y })) => sink.quad_to(x, y, pen.x, pen.y),
                (OutlinePoint::End, None) => sink.line_to(pen.x, pen.y),
            }
        }
        Some(())
    }
}
