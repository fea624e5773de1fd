//! Upright rectangles. Y points down.

use oriel_core::math::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Larger than any UI, and small enough to compute with.
    pub const ALL: Self = Self { min: Vec2::splat(-1e5), max: Vec2::splat(1e5) };

    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size / 2.0, size)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The point at these shares of its width and height.
    pub fn at(self, share: Vec2) -> Vec2 {
        self.min + self.size() * share
    }

    pub fn centre(self) -> Vec2 {
        self.at(Vec2::splat(0.5))
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn meet(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    /// Whether all of another is inside it, but for rounding.
    pub fn holds(self, other: Self) -> bool {
        self.grown(0.5).meet(other) == other
    }

    pub fn corners(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }
}
