//! Turns a glyph's outline into curves that a shader can fill at any size.
//!
//! Invariant: every curve is quadratic and never turns back along either axis, so a ray along one meets it once at most.

use oriel_core::math::{Vec2, vec2};

use super::{Face, typeface::PathSink};

/// How many quadratic curves stand for a cubic one.
const QUARTERS: u32 = 4;

#[derive(Default)]
struct Curves {
    unit: f32,
    start: Vec2,
    pen: Vec2,
    all: Vec<[Vec2; 3]>,
}

impl Face {
    /// A glyph's outline, in ems with Y up.
    pub fn curves(&self, glyph: u32) -> Vec<[Vec2; 3]> {
        let mut curves = Curves { unit: self.unit(), ..Curves::default() };
        if self.font.draw(glyph, &mut curves).is_some() {
            curves.close();
            return curves.all;
        }
        Vec::new()
    }
}

impl Curves {
    fn at(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, y) * self.unit
    }

    fn bend(&mut self, mut control: Vec2, end: Vec2) {
        for _ in 0..2 {
            let turns = ((self.pen - control) / (self.pen - control * 2.0 + end)).to_array().into_iter();
            let Some(turn) = turns.filter(|turn| (0.001..0.999).contains(turn)).reduce(f32::min) else { break };
            let (before, after) = (self.pen.lerp(control, turn), control.lerp(end, turn));
            self.add(before, before.lerp(after, turn));
            control = after;
        }
        self.add(control, end);
    }

    fn add(&mut self, control: Vec2, end: Vec2) {
        let start = std::mem::replace(&mut self.pen, end);
        if start != end {
            self.all.push([start, control.clamp(start.min(end), start.max(end)), end]);
        }
    }
}

impl PathSink for Curves {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = self.at(x, y);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(self.pen.midpoint(self.at(x, y)), self.at(x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.bend(self.at(cx, cy), self.at(x, y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let [a, b, c, d] = [self.pen, self.at(cx0, cy0), self.at(cx1, cy1), self.at(x, y)];
        let point = |halves: u32| {
            let t = halves as f32 / (QUARTERS * 2) as f32;
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        };
        for part in 1..=QUARTERS {
            // The curve that goes through its part's ends and middle.
            let end = if part == QUARTERS { d } else { point(part * 2) };
            self.bend(point(part * 2 - 1) * 2.0 - self.pen.midpoint(end), end);
        }
    }

    fn close(&mut self) {
        self.add(self.pen.midpoint(self.start), self.start);
    }
}
