//! A font file, shaped by HarfRust.
//!
//! Invariant: only [`open`] leads here, so a game with no font of its own links none of that library.

use std::sync::Arc;

use harfrust::{
    Buffer, Direction, GlyphId, ShapeOptions, ShaperFont,
    font::glyph::outline::{DrawMemory, DrawOptions},
};
use oriel_assets::Font;
use oriel_core::math::vec2;

use super::typeface::{PathSink, Run, Script, Shaped, Typeface};

struct File(Arc<Font>);

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        &self.0.data
    }
}

pub fn open(font: Arc<Font>) -> Option<Arc<dyn Typeface>> {
    let file: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(File(font));
    Some(Arc::new(OpenType(harfrust::Font::new(file, 0)?)))
}

struct OpenType(harfrust::Font);

impl Typeface for OpenType {
    fn at_weight(&self, weight: u16) -> Arc<dyn Typeface> {
        Arc::new(Self(self.0.instance_builder().variations([("wght", f32::from(weight))]).build()))
    }

    fn units_per_em(&self) -> u16 {
        self.0.units_per_em()
    }

    fn middle(&self) -> Option<f32> {
        self.0.metrics().h_line().map(|line| ((line.ascender.to_f64() + line.descender.to_f64()) / 2.0) as f32)
    }

    fn has(&self, character: char) -> bool {
        self.0.charmap().map_unicode(character).is_some_and(|glyph| glyph.to_u32() != 0)
    }

    fn script(&self, character: char) -> Option<Script> {
        let script = Some(harfrust::unicode::script(character.into()));
        script.filter(|script| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script))
    }

    fn shape(&self, text: &str, run: &Run) -> Vec<Shaped> {
        let mut buffer = Buffer::new();
        for (at, character) in run.characters(text) {
            buffer.push(character.into(), at as u32);
        }
        buffer.set_pre_context(&text[..run.bytes.start]);
        buffer.set_post_context(&text[run.bytes.end..]);
        buffer.set_script(run.script);
        buffer.set_direction(if run.level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        if harfrust::shape(&ShaperFont::new(&self.0), &mut buffer, ShapeOptions::new()).is_err() {
            return Vec::new();
        }
        if run.level.is_rtl() {
            buffer.reverse();
        }
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| Shaped {
            glyph: info.glyph_id,
            cluster: info.cluster as usize,
            advance: place.x_advance as f32,
            offset: vec2(place.x_offset as f32, place.y_offset as f32),
        });
        shaped.collect()
    }

    fn draw(&self, glyph: u32, sink: &mut dyn PathSink) -> Option<()> {
        let glyph = self.0.outline_glyphs().get(GlyphId::new(glyph))?;
        glyph.draw(&DrawOptions::new(), DrawMemory::Scratch, sink).ok().map(drop)
    }
}
