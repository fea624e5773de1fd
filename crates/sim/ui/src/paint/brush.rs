//! Makes quads from shapes that are given in units.
//!
//! Invariant: the edges of boxes land on whole pixels, and a quad that cannot be seen is left out.

use oriel_core::{Color, Guid, math::pow};
use oriel_frame::ui::Quad;

use crate::rect::Rect;

#[derive(Default, PartialEq)]
pub struct Drawing {
    pub quads: Vec<Quad>,
    /// The places of the quads that show a texture.
    pub images: Vec<(usize, Guid)>,
}

pub struct Brush {
    pub drawing: Drawing,
    /// Pixels in a unit.
    pub scale: f32,
    /// What clips the next shapes, and its corners.
    pub clip: (Rect, f32),
    pub opacity: f32,
}

/// A rounded box.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rect: Rect,
    pub radius: f32,
    /// At its top and its bottom.
    pub fill: [Color; 2],
    pub border: (f32, Color),
    /// The width over which its edge fades.
    pub blur: f32,
}

impl Shape {
    /// Any radius from this on makes a disc or a capsule.
    pub const ROUND: f32 = 1e5;

    pub fn new(rect: Rect, radius: f32, color: Color) -> Self {
        Self { rect, radius, fill: [color; 2], border: (0.0, Color::TRANSPARENT), blur: 0.0 }
    }

    pub fn with_border(self, width: f32, color: Color) -> Self {
        Self { border: (width, color), ..self }
    }
}

impl Brush {
    pub fn new(scale: f32) -> Self {
        Self { drawing: Drawing::default(), scale, clip: (Rect::ALL, 0.0), opacity: 1.0 }
    }

    pub fn pixels(&self, rect: Rect) -> Rect {
        Rect { min: (rect.min * self.scale).round(), max: (rect.max * self.scale).round() }
    }

    /// In sRGB, faded by the brush's opacity.
    pub fn bytes(&self, Color { r, g, b, a }: Color) -> [u8; 4] {
        let encode =
            |linear: f32| if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * pow(linear, 1.0 / 2.4) - 0.055 };
        [encode(r), encode(g), encode(b), a.min(1.0) * self.opacity].map(|value| (value * 255.0 + 0.5) as u8)
    }

    /// Adds a quad that has all but its place and its clip. Says whether any of it can be seen.
    pub fn add(&mut self, pixels: Rect, quad: Quad) -> bool {
        let clip = self.pixels(self.clip.0);
        let has_color = quad.colors.iter().any(|color| color[3] > 0);
        let is_seen = has_color && !pixels.is_empty() && !pixels.grown(quad.blur).meet(clip).is_empty();
        let quad = Quad { rect: pixels.corners(), clip: clip.corners(), clip_radius: self.clip.1 * self.scale, ..quad };
        self.drawing.quads.extend(is_seen.then_some(quad));
        is_seen
    }

    pub fn shape(&mut self, Shape { rect, radius, fill: [top, bottom], border: (width, rim), blur }: Shape) {
        let mut pixels = self.pixels(rect);
        // A hairline stays visible in a small picture.
        if !rect.is_empty() {
            pixels.max = pixels.max.max(pixels.min + 1.0);
        }
        let border = if width > 0.0 { (width * self.scale).round().max(1.0) } else { 0.0 };
        let colors = [top, bottom, if width > 0.0 { rim } else { Color::TRANSPARENT }].map(|color| self.bytes(color));
        self.add(
            pixels,
            Quad { colors, radius: radius * self.scale, border, blur: blur * self.scale, ..Quad::default() },
        );
    }

    pub fn shadow(&mut self, rect: Rect, radius: f32, spread: f32, strength: f32) {
        let below = rect.moved(oriel_core::math::vec2(0.0, spread / 3.0));
        self.shape(Shape { blur: spread, ..Shape::new(below, radius, Color::BLACK.with_alpha(strength)) });
    }
}

/// Towards white above 0, and towards black below it.
pub fn lit(color: Color, by: f32) -> Color {
    let [r, g, b] = color.scaled_rgb(1.0 + by).map(|value| value + by.max(0.0) * 0.04);
    Color { r, g, b, a: color.a }
}
