//! Turns a glyph's outline into coverage.
//!
//! Invariant: outlines are not hinted, so a text has one shape at every size and on every host.

use ab_glyph_rasterizer::{Rasterizer, point};
use oriel_core::math::{UVec2, Vec2, vec2};

use super::{Face, typeface::PathSink};

/// The longest side of a glyph, in pixels.
const LARGEST: f32 = 2048.0;

/// How a glyph is drawn. Lengths are in pixels.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ink {
    /// Of the em square.
    pub size: f32,
    /// How far the pen is to the right of a whole pixel.
    pub phase: f32,
    /// How far it spreads past its outline.
    pub spread: f32,
    /// The width over which it then fades.
    pub blur: f32,
}

/// How much of each pixel a glyph covers, top row first.
pub struct Coverage {
    /// From the pen to its top left, in whole pixels.
    pub corner: Vec2,
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

/// An outline as straight edges, in pixels.
#[derive(Default)]
struct Edges {
    scale: Vec2,
    phase: Vec2,
    start: Vec2,
    pen: Vec2,
    edges: Vec<[Vec2; 2]>,
}

impl Coverage {
    /// None for a glyph with no outline.
    pub fn of(face: &Face, glyph: u32, ink: Ink) -> Option<Self> {
        let scale = vec2(1.0, -1.0) * ink.size * face.unit();
        let mut outline = Edges { scale, phase: vec2(ink.phase, 0.0), ..Edges::default() };
        face.font.draw(glyph, &mut outline)?;
        outline.close();

        let reach = ink.spread + ink.blur / 2.0 + 1.0;
        let points = || outline.edges.iter().flatten().copied();
        let corner = (points().reduce(Vec2::min)? - reach).floor();
        let size = (points().reduce(Vec2::max)? + reach).ceil() - corner;
        let size = size.cmple(Vec2::splat(LARGEST)).all().then(|| size.as_uvec2())?;
        let edges = || outline.edges.iter().map(|edge| edge.map(|end| end - corner));

        let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
        edges().for_each(|[from, to]| rasterizer.draw_line(point(from.x, from.y), point(to.x, to.y)));
        let mut cover = vec![0.0; size.element_product() as usize];
        rasterizer.for_each_pixel(|at, covered| cover[at] = covered.min(1.0));
        if ink.spread > 0.0 {
            let fade = |distance: f32| {
                let near = ((ink.spread - distance) / ink.blur.max(1.0) + 0.5).clamp(0.0, 1.0);
                if ink.blur > 1.0 { near * near * (3.0 - 2.0 * near) } else { near }
            };
            cover.iter_mut().for_each(|covered| *covered *= fade(0.0));
            edges().for_each(|edge| stroke(&mut cover, size, edge, reach, fade));
        }
        Some(Self { corner, size, bytes: cover.iter().map(|covered| (covered * 255.0 + 0.5) as u8).collect() })
    }
}

/// Covers the pixels within `reach` of an edge, by their distance from it.
fn stroke(cover: &mut [f32], size: UVec2, [from, to]: [Vec2; 2], reach: f32, fade: impl Fn(f32) -> f32) {
    let (first, end) = ((from.min(to) - reach).as_uvec2(), (from.max(to) + reach).ceil().as_uvec2().min(size));
    let along = to - from;
    for y in first.y..end.y {
        for x in first.x..end.x {
            let pixel = vec2(x as f32, y as f32) + 0.5 - from;
            let nearest = along * (pixel.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let covered = &mut cover[(y * size.x + x) as usize];
            *covered = covered.max(fade(pixel.distance(nearest)));
        }
    }
}

impl Edges {
    fn at(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, y) * self.scale + self.phase
    }

    fn go(&mut self, to: Vec2) {
        if to != self.pen {
            self.edges.push([std::mem::replace(&mut self.pen, to), to]);
        }
    }

    /// Follows a cubic curve to within about a twentieth of a pixel.
    fn bend(&mut self, [b, c, d]: [Vec2; 3]) {
        let a = self.pen;
        let bent = (a - b * 2.0 + c).length().max((b - c * 2.0 + d).length());
        let steps = (bent * 15.0).sqrt().ceil().clamp(1.0, 64.0) as u32;
        for step in 1..steps {
            let t = step as f32 / steps as f32;
            let middle = b.lerp(c, t);
            self.go(a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t));
        }
        self.go(d);
    }
}

impl PathSink for Edges {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = self.at(x, y);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.go(self.at(x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let (control, end) = (self.at(cx, cy), self.at(x, y));
        self.bend([self.pen.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end]);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.bend([self.at(cx0, cy0), self.at(cx1, cy1), self.at(x, y)]);
    }

    fn close(&mut self) {
        self.go(self.start);
    }
}
