//! Bakes the characters of [`KEPT`] out of Inter.
//!
//! Invariant: the font's version is pinned, so only the forms of table that it has are read.

use std::{collections::BTreeSet, ops::RangeInclusive};

use oriel_assets::{BakedFont, BakedGlyph, Masters, OutlinePoint};
use read_fonts::{
    FontRef, TableProvider,
    model::{
        Font,
        glyph::outline::{DrawMemory, DrawOptions, PathSink},
    },
    tables::{
        gsub::{SingleSubst, SubstitutionSubtables},
        layout::FeatureList,
    },
    types::GlyphId,
};
use unicode_normalization::char::compose;

use super::kerning;

const INTER: &[u8] = damascene_fonts_inter::INTER_VARIABLE;
/// Latin with its common accents, Greek, Cyrillic, punctuation, money, arrows and a few signs.
const KEPT: [RangeInclusive<char>; 12] = [
    ' '..='\u{17f}',
    '\u{218}'..='\u{21b}',
    MARKS,
    '\u{384}'..='\u{3ce}',
    '\u{400}'..='\u{45f}',
    '\u{490}'..='\u{491}',
    '\u{2009}'..='\u{203a}',
    '\u{20ac}'..='\u{20bd}',
    '\u{2122}'..='\u{2122}',
    '\u{2190}'..='\u{2195}',
    '\u{2212}'..='\u{2265}',
    '\u{25a0}'..='\u{2764}',
];
const MARKS: RangeInclusive<char> = '\u{300}'..='\u{30c}';
/// Those that may follow a letter as a character of their own, as in a file name from macOS.
const ALL_MARKS: RangeInclusive<char> = '\u{300}'..='\u{328}';

fn at_weight(weight: u16) -> Option<Font> {
    Some(Font::new(INTER, 0)?.instance_builder().variations([("wght", f32::from(weight))]).build())
}

/// The lookups of a feature. One that is listed twice counts once.
pub(super) fn lookups(list: &FeatureList, feature: &[u8; 4]) -> Option<BTreeSet<usize>> {
    let record = list.feature_records().iter().find(|it| it.feature_tag() == *feature)?;
    Some(record.feature(list.offset_data()).ok()?.lookup_list_indices().iter().map(|it| it.get().into()).collect())
}

/// None if Inter is not as it is known to be.
pub fn bake() -> Option<BakedFont> {
    let (file, masters) = (FontRef::new(INTER).ok()?, [at_weight(100)?, at_weight(400)?, at_weight(900)?]);
    let regular = &masters[1];
    let glyph_of = |character: char| {
        let glyph = regular.charmap().map_unicode(character)?;
        Some((character, if character.is_ascii_digit() { tabular(&file, glyph)? } else { glyph }))
    };
    let (characters, ids): (Vec<_>, Vec<_>) =
        [('\0', GlyphId::NOTDEF)].into_iter().chain(KEPT.into_iter().flatten().filter_map(glyph_of)).unzip();
    let (kerning, places) = kerning::table(&file, &masters, &ids)?;
    let glyph = |((&character, &id), [row, column]): (_, [u16; 2])| {
        let advance = masters.each_ref().map(|font| font.glyph_metrics().h_advance(id).round() as i16);
        Some(BakedGlyph { character, advance, row, column, points: outline(&masters, id)? })
    };
    let blend = |at: usize| {
        let font = at_weight(100 * (at as u16 + 1));
        font.iter().flat_map(Font::normalized_coords).map(|it| it.to_f32()).sum()
    };
    let pairs =
        characters.iter().flat_map(|&base| ALL_MARKS.filter_map(move |mark| Some([base, mark, compose(base, mark)?])));
    let line = regular.metrics().h_line()?;
    Some(BakedFont {
        units_per_em: regular.units_per_em(),
        middle: (line.ascender.to_f64() + line.descender.to_f64()) as f32 / 2.0,
        blends: std::array::from_fn(blend),
        glyphs: characters.iter().zip(&ids).zip(places).map(glyph).collect::<Option<_>>()?,
        kerning,
        composed: pairs.filter(|it| characters.binary_search(&it[2]).is_ok()).collect(),
    })
}

/// A digit's glyph of one width, so that a number which counts keeps its own.
fn tabular(file: &FontRef, digit: GlyphId) -> Option<GlyphId> {
    let table = file.gsub().ok()?;
    let index = lookups(&table.feature_list().ok()?, b"tnum")?.pop_first()?;
    let lookup = table.lookup_list().ok()?.lookups().get(index).ok()?;
    let SubstitutionSubtables::Single(all) = lookup.subtables().ok()? else { return None };
    let SingleSubst::Format2(single) = all.get(0).ok()? else { return None };
    Some(single.substitute_glyph_ids().get(single.coverage().ok()?.get(digit)? as usize)?.get().into())
}

/// The masters of a variable font have the same points.
fn outline(masters: &[Font; 3], glyph: GlyphId) -> Option<Vec<(OutlinePoint, [Masters; 2])>> {
    let mut pens = <[Pen; 3]>::default();
    for (font, pen) in masters.iter().zip(&mut pens) {
        font.outline_glyphs().get(glyph)?.draw(&DrawOptions::new(), DrawMemory::Scratch, pen).ok()?;
    }
    let drawn = pens.map(|pen| pen.points);
    let step = |at: usize, axis: usize| drawn.each_ref().map(|points| points[at].1[axis]);
    let points = drawn[1].iter().enumerate().map(|(at, point)| (point.0, [step(at, 0), step(at, 1)]));
    drawn.iter().all(|it| it.len() == drawn[1].len()).then(|| points.collect())
}

#[derive(Default)]
struct Pen {
    at: [i16; 2],
    points: Vec<(OutlinePoint, [i16; 2])>,
}

impl Pen {
    fn add(&mut self, point: OutlinePoint, to: [f32; 2]) {
        let [x, y] = std::mem::replace(&mut self.at, to.map(|it| it.round() as i16));
        self.points.push((point, [self.at[0] - x, self.at[1] - y]));
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add(OutlinePoint::Start, [x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(OutlinePoint::End, [x, y]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.add(OutlinePoint::Control, [cx, cy]);
        self.line_to(x, y);
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("Inter's curves are quadratic");
    }

    fn close(&mut self) {}
}
