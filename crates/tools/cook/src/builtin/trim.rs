//! Cuts Inter down to the characters of [`KEPT`].
//!
//! Invariant: glyphs keep their numbers, so the tables that place and vary them hold as they are, and the rest only
//! lose their outlines. The font's version is pinned, so its bytes are trusted.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use ttf_parser::Face;

const INTER: &[u8] = damascene_fonts_inter::INTER_VARIABLE;
/// Latin with its common accents, Greek, Cyrillic, punctuation, money, arrows and a few signs.
const KEPT: [RangeInclusive<char>; 12] = [
    ' '..='\u{17f}',
    '\u{218}'..='\u{21b}',
    '\u{300}'..='\u{30c}',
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

fn number(bytes: &[u8], at: usize, length: usize) -> usize {
    bytes[at..at + length].iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn words(numbers: impl IntoIterator<Item = usize>) -> impl Iterator<Item = u8> {
    numbers.into_iter().flat_map(|number| (number as u32).to_be_bytes())
}

/// Each glyph's part of `data`, by a list of offsets that are either `long` or halved.
fn parts<'a>(offsets: &[u8], long: bool, data: &'a [u8], count: usize) -> Vec<&'a [u8]> {
    let offset = |glyph: usize| if long { number(offsets, glyph * 4, 4) } else { number(offsets, glyph * 2, 2) * 2 };
    (0..count).map(|glyph| &data[offset(glyph)..offset(glyph + 1)]).collect()
}

/// Long offsets and data, in which the glyphs that are not kept are empty.
fn thinned(parts: &[&[u8]], kept: &BTreeSet<usize>) -> (Vec<u8>, Vec<u8>) {
    let (mut offsets, mut data) = (vec![0], Vec::new());
    for (glyph, part) in parts.iter().enumerate() {
        data.extend_from_slice(if kept.contains(&glyph) { part } else { &[] });
        offsets.push(data.len());
    }
    (words(offsets).collect(), data)
}

/// The glyphs that a composite one is made of.
fn components(outline: &[u8]) -> Vec<usize> {
    let (mut glyphs, mut at, mut more) = (Vec::new(), 10, outline.first().is_some_and(|&byte| byte >= 0x80));
    while more {
        let flags = number(outline, at, 2);
        glyphs.push(number(outline, at + 2, 2));
        let extras = [(0x01, 2), (0x08, 2), (0x40, 4), (0x80, 8)].into_iter().filter(|(flag, _)| flags & flag != 0);
        (at, more) = (at + 6 + extras.map(|(_, bytes)| bytes).sum::<usize>(), flags & 0x20 != 0);
    }
    glyphs
}

/// The glyph of the feature `tnum` for a digit, so that a number which counts keeps its width.
fn tabular(face: &Face, digit: ttf_parser::GlyphId) -> Option<usize> {
    let gsub = face.raw_face().table(ttf_parser::Tag::from_bytes(b"GSUB"))?;
    let follow = |base: usize, field: usize| base + number(gsub, base + field, 2);
    let list = |at: usize, stride: usize| (0..number(gsub, at, 2)).map(move |item| at + 2 + item * stride);
    let (features, lookups, digit) = (follow(0, 6), follow(0, 8), usize::from(digit.0));
    let feature = follow(features, list(features, 6).find(|&at| gsub[at..].starts_with(b"tnum"))? + 4 - features);
    let single = follow(follow(lookups, 2 + 2 * number(gsub, feature + 4, 2)), 6);
    let coverage = follow(single, 2);
    let place = match number(gsub, coverage, 2) {
        1 => list(coverage + 2, 2).position(|at| number(gsub, at, 2) == digit)?,
        _ => list(coverage + 2, 6).find_map(|at| {
            let [first, last, place] = [0, 2, 4].map(|field| number(gsub, at + field, 2));
            (first..=last).contains(&digit).then(|| place + digit - first)
        })?,
    };
    (number(gsub, single, 2) == 2).then(|| number(gsub, single + 6 + 2 * place, 2))
}

pub fn trimmed() -> Vec<u8> {
    let face = Face::parse(INTER, 0).expect("Inter is a font");
    let records = face.raw_face().table_records.into_iter();
    let mut tables: BTreeMap<_, _> =
        records.map(|it| (it.tag.to_bytes(), INTER[it.offset as usize..][..it.length as usize].to_vec())).collect();
    let glyph_of = |character: char| {
        let glyph = face.glyph_index(character)?;
        let digit = character.is_ascii_digit().then(|| tabular(&face, glyph)).flatten();
        Some((character as usize, digit.unwrap_or(glyph.0.into())))
    };
    let characters: Vec<_> = KEPT.into_iter().flatten().filter_map(glyph_of).collect();

    let count = usize::from(face.number_of_glyphs());
    let outlines = parts(&tables[b"loca"], tables[b"head"][51] == 1, &tables[b"glyf"], count);
    let (mut kept, mut waiting) = (BTreeSet::new(), Vec::from_iter(characters.iter().map(|it| it.1).chain([0])));
    while let Some(glyph) = waiting.pop() {
        waiting.extend(kept.insert(glyph).then(|| components(outlines[glyph])).into_iter().flatten());
    }
    let (loca, glyf) = thinned(&outlines, &kept);

    let old = &tables[b"gvar"];
    let (offsets, deltas) = thinned(&parts(&old[20..], old[15] & 1 == 1, &old[number(old, 16, 4)..], count), &kept);
    let tuples = &old[number(old, 8, 4)..][..number(old, 4, 2) * number(old, 6, 2) * 2];
    let starts = [20 + offsets.len(), count << 16 | 1, 20 + offsets.len() + tuples.len()];
    let gvar = [&old[..8], &Vec::from_iter(words(starts)), &offsets, tuples, &deltas].concat();

    // One table of format 12, for all of Unicode, with a group for each character.
    let opening = [1, 3 << 16 | 10, 12, 12 << 16, 16 + 12 * characters.len(), 0, characters.len()];
    let cmap = words(opening).chain(characters.iter().flat_map(|&(code, glyph)| words([code, code, glyph]))).collect();
    let post = words([3 << 16]).chain(tables[b"post"][4..32].iter().copied()).collect();
    let mut head = tables[b"head"].clone();
    head[51] = 1;
    tables.extend([
        (*b"loca", loca),
        (*b"glyf", glyf),
        (*b"gvar", gvar),
        (*b"cmap", cmap),
        (*b"post", post),
        (*b"head", head),
    ]);
    // Its substitutions lead to glyphs that are gone.
    tables.remove(b"GSUB");

    let (mut file, mut bodies) = (Vec::from_iter(words([1 << 16, tables.len() << 16, 0])), Vec::new());
    for (tag, body) in &tables {
        file.extend(tag.iter().copied().chain(words([0, 12 + 16 * tables.len() + bodies.len(), body.len()])));
        bodies.extend_from_slice(body);
        bodies.resize(bodies.len().next_multiple_of(4), 0);
    }
    [file, bodies].concat()
}
