//! The pieces of lettering.
//!
//! Invariant: a glyph's curves are sent once, whatever its size and however many use it.

use oriel_assets::Font;
use oriel_core::{
    Error, Handle, Result, SortedMap, codes,
    math::{Vec2, vec2},
};
use oriel_ecs::World;
use oriel_frame::{
    FrameWriter,
    marks::{CURVES, CURVES_AT, MOST_CURVES, Mark, Piece},
};
use oriel_scene::{Hierarchy, enabled};
use oriel_ui::{
    TextAlign, UiTheme,
    text::{Face, Fonts, Paragraph},
};

use crate::{
    Facing, Lettering,
    kinds::{Kind, Shaping, invalid, is_finite, is_length, mark},
};

/// The most bytes in one text.
const LONGEST: usize = 1 << 16;

/// The glyphs that the renderer has.
#[derive(Default)]
pub struct Glyphs {
    /// By World, face and number.
    known: SortedMap<(usize, u32, u32), Piece>,
    sent: usize,
    unsent: Vec<[Vec2; 3]>,
}

impl Glyphs {
    fn get(&mut self, world: usize, face: &Face, glyph: u32) -> Piece {
        *self.known.entry((world, face.id, glyph)).or_insert_with(|| {
            let (first, mut curves) = (self.sent + self.unsent.len(), face.curves(glyph));
            if first + curves.len() > MOST_CURVES {
                curves.clear();
            }
            let corner =
                |pick: fn(Vec2, Vec2) -> Vec2| curves.iter().flatten().copied().reduce(pick).unwrap_or_default();
            let (least, most) = (corner(Vec2::min), corner(Vec2::max));
            self.unsent.extend(&curves);
            let span = [first as u32, curves.len() as u32];
            Piece { place: [least.x, least.y, most.x, most.y], kind: Piece::GLYPH, span, ..Piece::default() }
        })
    }

    /// Writes the new curves. If it then says so, it has forgotten them all, and every text must be shaped again.
    pub fn write(&mut self, frame: &mut FrameWriter) -> bool {
        if !self.unsent.is_empty() {
            frame.value(CURVES_AT, &(self.sent as u32));
            frame.rows(CURVES, &self.unsent);
            self.sent += std::mem::take(&mut self.unsent).len();
        }
        // Only a weight that keeps changing gets this far.
        let is_full = self.sent > MOST_CURVES / 2;
        if is_full {
            *self = Self::default();
        }
        is_full
    }
}

/// The fonts of a World's theme.
pub fn theme_fonts(world: &World) -> &[Handle<Font>] {
    enabled::<UiTheme>(world).next().map_or(&[], |(_, theme)| &theme.fonts)
}

impl Kind for Lettering {
    const CALLED: &'static str = "Lettering";

    fn look(&self) -> Result<Mark, &'static str> {
        let style = [
            (self.through, Mark::THROUGH),
            (self.facing == Facing::Camera, Mark::FACES),
            (self.facing == Facing::Upright, Mark::UPRIGHT),
        ];
        let rules = [
            (self.value.len() <= LONGEST, "a `value` of at most 65536 bytes"),
            (is_length(self.size) && is_length(self.width), "a finite `size` and `width`, 0 or more"),
            ((1..=1000).contains(&self.weight), "a `weight` from 1 to 1000"),
            (self.pivot.is_finite(), "a finite `pivot`"),
            ((0.1..=10.0).contains(&self.line_height), "a `lineHeight` from 0.1 to 10"),
            ((0.0..=0.25).contains(&self.outline), "an `outline` from 0 to 0.25"),
            (is_finite(self.outline_color), "a finite `outlineColor`"),
        ];
        let mark = mark((self.size, self.unit), self.color, &style, &rules)?;
        Ok(Mark { rim: self.outline, rim_color: self.outline_color, ..mark })
    }

    fn shape(shaping: &mut Shaping) -> Result<()> {
        let text = shaping.world.get::<Self>(shaping.entity)?.clone();
        let paragraph = paragraph(shaping, &text)?;
        let Some(drop) = paragraph.faces.first().map(Face::drop).filter(|_| text.size > 0.0) else { return Ok(()) };
        let lines = paragraph.lines(if text.width > 0.0 { text.width / text.size } else { f32::INFINITY }, true);
        let width = lines.iter().map(|line| line.width).fold(text.width / text.size, f32::max);
        let size = vec2(width, lines.len() as f32 * text.line_height);
        let share = match text.align {
            TextAlign::Left => 0.0,
            TextAlign::Right => 1.0,
            _ => 0.5,
        };
        let mut letters = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let baseline = size.y - (row as f32 + 0.5) * text.line_height - drop;
            let start = vec2((width - line.width) * share, baseline) - size * text.pivot;
            for (pen, glyph) in paragraph.placed(line) {
                let piece = shaping.glyphs.get(shaping.index, &paragraph.faces[glyph.face], glyph.id);
                let pen = start + vec2(pen + glyph.offset.x, -glyph.offset.y);
                letters.extend((piece.span[1] > 0).then_some(Piece { value: [pen.x, pen.y, 0.0, 0.0], ..piece }));
            }
        }
        // No rim is over a neighbour.
        let rims = letters.iter().filter(|_| text.outline > 0.0);
        shaping.pieces.extend(rims.map(|&letter| Piece { kind: Piece::RIM, ..letter }));
        shaping.pieces.extend(letters);
        Ok(())
    }
}

/// Shapes a text with its own font, then the theme's, then the built-in one, as far as those have come.
fn paragraph(Shaping { world, entity, fault, .. }: &mut Shaping, text: &Lettering) -> Result<Paragraph> {
    let (mut faces, mut is_waiting) = (Vec::new(), false);
    let fonts = [&[text.font], theme_fonts(world), &[Font::builtin()]].concat();
    for font in fonts.into_iter().filter(|font| !font.is_none()) {
        if Fonts::want(world, font)? {
            let face = world.resource_mut::<Fonts>()?.face(font, text.weight);
            is_waiting |= face.is_none();
            faces.extend(face);
        } else if font == text.font {
            *fault = Some(invalid::<Lettering>(world, *entity, "a `font` that exists, or none"));
        }
    }
    let paragraph = Paragraph::new(&text.value, faces);
    if is_waiting || fault.is_some() {
        return Ok(paragraph);
    } else if paragraph.faces.is_empty() {
        *fault = Some(Error::from(codes::AssetNotFound { asset: Font::BUILTIN.into() }).with_hint(format!(
            "give `{}` a font, or use `Lettering` in one of the project's own scenes or source files, so that the \
             built-in one is cooked",
            world.path(*entity)
        )));
    } else if let Some(character) = paragraph.missing {
        let character = format!("`{character}` (U+{:04X})", u32::from(character));
        *fault = Some(codes::GlyphMissing { entity: world.path(*entity), character }.into());
    }
    Ok(paragraph)
}
