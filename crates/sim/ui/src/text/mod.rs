//! From characters to coverage: fonts, shaping, lines and outlines.
//!
//! Invariant: lengths are in ems until a glyph is drawn, so a text is shaped once for every size and every picture.
//! Nothing here knows of elements or layout.

mod curves;
mod fonts;
mod lines;
mod raster;
mod shape;

pub use self::{
    fonts::{Face, Fonts},
    lines::Line,
    raster::{Coverage, Ink},
    shape::Paragraph,
};
