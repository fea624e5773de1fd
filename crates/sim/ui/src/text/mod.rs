//! From characters to coverage: fonts, shaping, lines and outlines.
//!
//! Invariant: lengths are in ems until a glyph is drawn, so a text is shaped once for every size and every picture.
//! Nothing here knows of elements or layout.

mod baked;
mod curves;
mod fonts;
mod lines;
mod opentype;
mod raster;
mod shape;
mod typeface;

pub use self::{
    fonts::{Face, Fonts},
    lines::Line,
    raster::{Coverage, Ink},
    shape::Paragraph,
};
