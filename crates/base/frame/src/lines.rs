//! The channels of debug lines.

use bytemuck::{Pod, Zeroable};
use oriel_core::math::Vec3;

use crate::{Channel, Rows};

/// The most lines in one picture.
pub const MOST_LINES: usize = 1 << 18;

/// Says that `LINES`, which a frame lacks if there are none, replaces all lines.
pub const LINES_CHANGED: Channel<()> = Channel::new("lines-changed");
/// All lines.
pub const LINES: Rows<Line> = Rows::new("lines");

/// A straight line in the world.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Linear red, green, blue and alpha, each from 0 to 1.
    pub color: [f32; 4],
}
