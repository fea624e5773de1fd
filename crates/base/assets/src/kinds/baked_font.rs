//! The built-in font, in a form that needs neither a parser of font files nor a shaper.
//!
//! Invariant: each length is in font units, and is given at three masters: the lightest, the regular and the heaviest.

use serde::{Deserialize, Serialize};

/// One length, at each master.
pub type Masters = [i16; 3];

/// A variable font with one glyph for each character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BakedFont {
    /// The side of its em square.
    pub units_per_em: u16,
    /// How far the middle of a line is above the baseline.
    pub middle: f32,
    /// For the weights 100, 200 and so on to 900: from -1 at the first master to 1 at the last.
    pub blends: [f32; 9],
    /// In the order of their characters. The first stands for those that it lacks.
    pub glyphs: Vec<BakedGlyph>,
    /// What a pair adds to its first advance, by the first glyph's `row` and the second's `column`.
    pub kerning: Vec<Vec<Masters>>,
    /// A character, a mark that follows it, and the character that the two make. In order.
    pub composed: Vec<[char; 3]>,
}

/// One glyph of a [`BakedFont`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BakedGlyph {
    /// What it shows.
    pub character: char,
    /// How far it moves the pen.
    pub advance: Masters,
    /// Its row of the kerning.
    pub row: u16,
    /// Its column.
    pub column: u16,
    /// Its outline: what each point is, and its X and Y less those of the point before, which compresses well.
    pub points: Vec<(OutlinePoint, [Masters; 2])>,
}

/// A point's part in an outline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OutlinePoint {
    /// It begins a contour.
    Start,
    /// It is the control point of a quadratic curve to the next.
    Control,
    /// It ends a line or such a curve.
    End,
}
