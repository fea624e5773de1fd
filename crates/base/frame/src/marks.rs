//! The channels of marks: lettering, wide lines and points in the world. `marks.wgsl` has the same shapes.
//!
//! Invariant: a mark's pieces are in its own space, so one that moves is sent as a single row.

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Color,
    lean::may_meet,
    math::{Vec2, Vec3},
};

use crate::{Channel, Rows};

/// Whether this build may meet lettering.
pub const HAS_LETTERING: bool = may_meet(&["Lettering"]);
/// Whether this build may meet any mark.
pub const HAS_MARKS: bool = HAS_LETTERING || may_meet(&["Polyline", "PointCloud"]);

/// The most marks in a picture.
pub const MOST_MARKS: usize = 1 << 16;
/// The most pieces of all marks.
pub const MOST_PIECES: usize = 1 << 20;
/// The most curves of all glyphs.
pub const MOST_CURVES: usize = 1 << 20;

/// What a survey adds to a mark's slot.
pub const SURVEYED: u32 = 12 << 20;

/// Marks that came or changed.
pub const MARKS: Rows<Mark> = Rows::new("marks");
/// Slots whose pieces are replaced, each with how many it now has. They apply in order.
pub const SHAPES: Rows<[u32; 2]> = Rows::new("mark-shapes");
/// Those pieces, one shape after another.
pub const PIECES: Rows<Piece> = Rows::new("mark-pieces");
/// The place of this frame's first curve.
pub const CURVES_AT: Channel<u32> = Channel::new("mark-curves-at");
/// Quadratic curves of glyphs, in ems with Y up. None turns back along either axis.
pub const CURVES: Rows<[Vec2; 3]> = Rows::new("mark-curves");

/// What the pieces of one component share.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Mark {
    /// World from mark, as columns.
    pub columns: [Vec3; 4],
    /// The height of an em, the width of a line or that of a point.
    pub size: f32,
    /// The width of a glyph's rim, in ems.
    pub rim: f32,
    /// The constants below.
    pub style: u32,
    /// The layers that it is in. A hidden one is in none.
    pub layers: u32,
    /// A factor on its pieces' colours.
    pub color: Color,
    /// The rim's colour.
    pub rim_color: Color,
    /// Its slot. Slots are dense, and a freed one is used again.
    pub slot: u32,
    /// Zeros.
    pub spare: [u32; 3],
}

impl Mark {
    /// Its size is in pixels, and not in metres.
    pub const PIXELS: u32 = 1;
    /// Nothing hides it.
    pub const THROUGH: u32 = 2;
    /// It lies in the plane of the picture.
    pub const FACES: u32 = 4;
    /// It turns only about the world's Y axis to do so.
    pub const UPRIGHT: u32 = 8;
    /// Its ends are round.
    pub const ROUND_CAP: u32 = 16;
    /// They are square, and reach as far.
    pub const SQUARE_CAP: u32 = 32;
    /// Its corners are round.
    pub const ROUND_JOIN: u32 = 64;
    /// They are pointed. With neither, they are cut off.
    pub const MITER_JOIN: u32 = 128;
}

/// A glyph, a point, or a segment to the next piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// A position. For a glyph, the left, bottom, right and top of its curves.
    pub place: [f32; 4],
    /// A colour. For a glyph, where its pen is, in ems.
    pub value: [f32; 4],
    /// One of the constants below, or 0 for one that only its neighbours read.
    pub kind: u32,
    /// Its mark.
    pub slot: u32,
    /// A glyph's first curve, and how many it has. For a segment, 1 at each end where the line goes on.
    pub span: [u32; 2],
}

impl Piece {
    /// A glyph.
    pub const GLYPH: u32 = 1;
    /// A glyph with its rim.
    pub const RIM: u32 = 2;
    /// A segment.
    pub const SEGMENT: u32 = 3;
    /// A point.
    pub const POINT: u32 = 4;
}
