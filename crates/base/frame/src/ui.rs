//! The channels that describe what is drawn over the whole picture. Lengths are in pixels from its top left.
//!
//! Invariant: a frame that has [`QUADS`] or [`GLYPHS`] also has the [`OVERLAY`] that says where they go.

use bytemuck::{Pod, Zeroable};
use oriel_core::Guid;
use serde::{Deserialize, Serialize};

use crate::{Channel, Rows};

/// What there is now, if anything changed.
pub const OVERLAY: Channel<Overlay> = Channel::new("ui");
/// The quads from `Overlay::quads_at` on that changed.
pub const QUADS: Rows<Quad> = Rows::new("ui-quads");
/// The coverage of glyphs from `Overlay::glyphs_at` on, a byte for each pixel, in whole words.
pub const GLYPHS: Rows<u8> = Rows::new("ui-glyphs");

/// The public types through which a game can have an overlay.
pub const NAMES: &[&str] = &[
    "TouchStick",
    "TouchButton",
    "Ui",
    "UiFollow",
    "UiTheme",
    "UiEvent",
    "Text",
    "Panel",
    "Image",
    "Bar",
    "Control",
    "Button",
    "Slider",
    "TextField",
    "Scroll",
];

/// The most quads in a picture.
pub const MOST_QUADS: usize = 1 << 18;
/// The most bytes of coverage. An `f32` holds each place among them exactly.
pub const MOST_GLYPH_BYTES: usize = 1 << 24;

/// All quads, from back to front.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    /// How many there are.
    pub count: u32,
    /// Each lasts until the next.
    pub runs: Vec<Run>,
    /// The place of this frame's first quad.
    pub quads_at: u32,
    /// The place of this frame's first byte of coverage.
    pub glyphs_at: u32,
}

/// Quads that need one texture at most, and so are one draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The place of the first.
    pub first: u32,
    /// The texture, or none.
    pub texture: Guid,
}

/// A rounded box, a glyph or a piece of an image. `Quad` in `ui.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Left, top, right and bottom.
    pub rect: [f32; 4],
    /// Likewise, outside which nothing is drawn.
    pub clip: [f32; 4],
    /// For an image, likewise, as shares of its texture. For a glyph, its width, height and first byte.
    pub source: [f32; 4],
    /// At the top, at the bottom and of the border: sRGB with straight alpha.
    pub colors: [[u8; 4]; 3],
    /// 0 for a box, or one of the constants below.
    pub kind: u32,
    /// Of its corners.
    pub radius: f32,
    /// The width of its border.
    pub border: f32,
    /// How far its edge fades to each side.
    pub blur: f32,
    /// Of the corners of `clip`.
    pub clip_radius: f32,
}

impl Quad {
    /// The kind of a glyph.
    pub const GLYPH: u32 = 1;
    /// The kind of a smooth image.
    pub const IMAGE: u32 = 2;
    /// The kind of an image whose texels stay square.
    pub const TEXELS: u32 = 3;
}
