//! Paints a text, with a text field's selection and caret.
//!
//! Invariant: a glyph is drawn at the size of the picture's pixels, on a baseline of whole pixels, and at the nearest
//! quarter of a pixel along it.

use std::ops::Range;

use oriel_core::{
    Color,
    math::{Vec2, vec2},
};
use oriel_frame::ui::Quad;

use super::{
    atlas::Atlas,
    brush::{Brush, Shape},
};
use crate::{
    UiTheme,
    rect::Rect,
    text::{Ink, Line, Paragraph},
    tree::Node,
};

/// Larger glyphs are drawn at this size, in pixels, and enlarged.
const LARGEST: f32 = 512.0;

pub fn paint(brush: &mut Brush, node: &Node, is_backed: bool, theme: &UiTheme, atlas: &mut Atlas) {
    let (Some(paragraph), Some(text)) = (&node.paragraph, &node.element.text) else { return };
    let mut lines = node.lines();
    if let Some((field, (line, rect))) = node.element.field.as_ref().zip(lines.first()) {
        let area = node.text_box();
        let inside =
            Rect { min: vec2(area.min.x - 2.0, node.rect.min.y), max: vec2(area.max.x + 2.0, node.rect.max.y) };
        brush.clip = (inside.meet(node.clip), 0.0);
        if node.element.control.is_some_and(|control| control.active) {
            let ([caret, mark], draft) = (field.ends(&text.value), field.draft.len());
            let mut cover = |bytes: Range<usize>, top: f32, color: Color| {
                for (_, ends) in paragraph.graphemes(line).into_iter().filter(|(own, _)| bytes.contains(&own.start)) {
                    let [from, to] = ends.map(|end| rect.min.x + end * text.size);
                    let strip = Rect { min: vec2(from.min(to), top), max: vec2(from.max(to), rect.max.y) };
                    brush.shape(Shape::new(strip, 0.0, color));
                }
            };
            match draft {
                0 => cover(caret.min(mark)..caret.max(mark), rect.min.y, theme.accent.with_alpha(0.6)),
                _ => cover(caret..caret + draft, rect.max.y - 2.0, text.color),
            }
            let x = rect.min.x + paragraph.caret(line, caret + draft) * text.size;
            brush.shape(Shape::new(
                Rect::around(vec2(x, rect.centre().y), vec2(2.0, text.size * 1.1)),
                0.0,
                text.color,
            ));
        }
    }
    lines.retain(|(_, rect)| !rect.grown(text.size * 2.0).meet(brush.clip.0).is_empty());

    let mut pass = |color: Color, spread: f32, blur: f32, drop: f32| {
        let layer = Layer { size: text.size, color, spread, blur, drop };
        lines.iter().for_each(|(line, rect)| layer.paint(brush, paragraph, line, *rect, atlas));
    };
    let outline = (text.outline / text.size).min(0.25);
    if text.shadow && !is_backed {
        pass(Color::BLACK.with_alpha(0.5 * text.color.a), outline + 0.02, 0.2, 0.05);
    }
    if outline > 0.0 {
        pass(text.outline_color, outline, 0.0, 0.0);
    }
    let dimming = if node.element.shows_placeholder() { 0.4 } else { 1.0 };
    pass(text.color.with_alpha(text.color.a * dimming), 0.0, 0.0, 0.0);
}

/// A text's shadow, its outline or its letters. Lengths but `size` are in ems.
struct Layer {
    size: f32,
    color: Color,
    spread: f32,
    blur: f32,
    drop: f32,
}

impl Layer {
    fn paint(&self, brush: &mut Brush, paragraph: &Paragraph, line: &Line, rect: Rect, atlas: &mut Atlas) {
        let Some(first) = paragraph.faces.first() else { return };
        let (em, color, clip) = (self.size * brush.scale, brush.bytes(self.color), brush.pixels(brush.clip.0));
        // In steps, so that a text which grows smoothly meets its glyphs again.
        let size = ((em * 8.0).round() / 8.0).min(LARGEST);
        let enlarged = (em / LARGEST).max(1.0);
        let baseline = (rect.centre().y * brush.scale + first.drop() * em).round() + self.drop * em;
        let phases = if em < 64.0 && self.blur == 0.0 { 4.0 } else { 1.0 };
        for (pen, glyph) in paragraph.placed(line) {
            let pen = vec2(rect.min.x * brush.scale + pen * em, baseline) + glyph.offset * em;
            if !clip.grown(em * 3.0).contains(pen) {
                continue;
            }
            let x = (pen.x * phases).round() / phases;
            let ink = Ink { size, phase: x - x.floor(), spread: self.spread * size, blur: self.blur * size };
            let Some(stamp) = atlas.stamp(&paragraph.faces[glyph.face], glyph.id, ink) else { continue };
            let corner = Vec2::new(x.floor(), pen.y.round()) + stamp.corner * enlarged;
            let source = [stamp.size.x, stamp.size.y, stamp.start as f32, 0.0];
            let quad = Quad { source, colors: [color, color, [0; 4]], kind: Quad::GLYPH, ..Quad::default() };
            brush.add(Rect::new(corner, stamp.size * enlarged), quad);
        }
    }
}
