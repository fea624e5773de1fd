//! The channels of sprites and tile layers. Each has a slot, which is dense and stable.
//!
//! Invariant: a slot that came is in [`LOOKS`], [`POSITIONS`] and [`AXES`]. Of a slot that only moved, a frame has only
//! what differs. The first frame with any of these has [`IMAGES`].

use bytemuck::{Pod, Zeroable};
use oriel_core::{
    Guid,
    math::{IVec2, Vec2, Vec3, Vec4, vec2},
};
use serde::{Deserialize, Serialize};

use crate::{Channel, Rows};

/// All textures. An image's number is its place here plus one, and 0 is plain white.
pub const IMAGES: Channel<Vec<Guid>> = Channel::new("sprite-images");
/// Slots that came, went or look different.
pub const LOOKS: Rows<LookRow> = Rows::new("sprite-looks");
/// Slots that moved.
pub const POSITIONS: Rows<PositionRow> = Rows::new("sprite-positions");
/// Slots that were turned or scaled.
pub const AXES: Rows<AxesRow> = Rows::new("sprite-axes");
/// Frames of atlases that came, or that an animation changed.
pub const FRAMES: Rows<FrameRow> = Rows::new("tile-frames");
/// Chunks whose cells changed.
pub const PAGES: Rows<PageRow> = Rows::new("tile-pages");
/// By slot, tile layers that came or were laid out anew. One goes with its look.
pub const LAYERS: Channel<Vec<(u32, Tiles)>> = Channel::new("tile-layers");
/// All slots that a tool has highlighted, when that changes. They get the last of the outlines.
pub const HIGHLIGHTED: Channel<Vec<u32>> = Channel::new("sprite-highlights");

/// The public types through which a game can have any of these.
pub const NAMES: &[&str] = &["Sprite", "SpriteAnimation", "Parallax", "TileLayer", "TileCollider", "MapObject"];

/// The most slots, and the most frames of all atlases together.
pub const MOST_SLOTS: u32 = 1 << 20;
/// The most chunks of all layers together.
pub const MOST_PAGES: u32 = 1 << 16;
/// The cells along a chunk's side.
pub const SIDE: i32 = 16;
/// In a survey, a sprite's slot has this added, which no instance's reaches.
pub const SURVEYED: u32 = 1 << 23;

/// A chunk's cells, row by row. 0 is empty, and any other is a frame plus one under three bits of flips.
pub type Page = [u32; (SIDE * SIDE) as usize];

/// How a slot looks. `Look` in `sprites.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// Linear, with straight alpha.
    pub color: [f32; 4],
    /// X, y, width and height in texels. With no width, it is all of the image.
    pub region: Vec4,
    /// The left, top, right and bottom edges that are not stretched, in texels.
    pub slice: Vec4,
    /// In metres. Where it is 0, it follows from the region.
    pub size: Vec2,
    /// Its point that is at its position, with Y up.
    pub anchor: Vec2,
    /// How much of the eye's motion it follows.
    pub drift: Vec2,
    /// Its point that the eye must be over for it not to have drifted.
    pub origin: Vec2,
    /// Texels in a metre.
    pub density: f32,
    /// Its image's number.
    pub image: u32,
    /// The constants below. With none, the slot is empty.
    pub flags: u32,
    /// The camera layers that it is in.
    pub mask: u32,
}

#[allow(missing_docs)]
impl Look {
    pub const SPRITE: u32 = 1;
    pub const TILES: u32 = 2;
    pub const Y_SORT: u32 = 4;
    pub const PIXELATED: u32 = 8;
    pub const FLIP_X: u32 = 16;
    pub const FLIP_Y: u32 = 32;
    pub const REPEAT_X: u32 = 64;
    pub const REPEAT_Y: u32 = 128;
    pub const FLIP_DIAGONAL: u32 = 256;
}

/// What is in a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LookRow {
    /// The slot.
    pub slot: u32,
    /// Lower ones are drawn first.
    pub layer: i32,
    /// Orders those that nothing else does. Unlike a slot, it does not depend on earlier frames.
    pub tie: u32,
    /// How it looks.
    pub look: Look,
}

/// A slot, and where it is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PositionRow(pub u32, pub Vec3);

/// A slot, and its X and Y axes in the world.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct AxesRow(pub u32, pub [Vec3; 2]);

/// A tile's picture. `Frame` in `sprites.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TileFrame {
    /// X, y, width and height in texels. With no width, nothing is drawn.
    pub region: Vec4,
    /// Moves it right and down, in texels.
    pub offset: Vec2,
    /// Its image's number.
    pub image: u32,
    /// Fills it out to a size that WGSL agrees on.
    pub unused: u32,
}

/// A place among all frames, and what is there.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FrameRow(pub u32, pub TileFrame);

/// A place among all pages, and what is there.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PageRow(pub u32, pub Page);

/// How one layer's tiles are laid out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tiles {
    /// In texels.
    pub lattice: Lattice,
    /// The place of its atlas's first frame, and how many that has.
    pub frames: [u32; 2],
    /// The most texels that a tile reaches beyond its cell.
    pub reach: f32,
    /// Whether cells are drawn from the right, and whether from the bottom.
    pub reversed: [bool; 2],
    /// Each chunk's column and row, with its page.
    pub chunks: Vec<(IVec2, u32)>,
}

/// Where cells are, with +Y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lattice {
    /// Of the box around a cell.
    pub size: Vec2,
    /// The top left of the first cell's box.
    pub start: Vec2,
    /// From a column to the next.
    pub across: Vec2,
    /// From a row to the next.
    pub down: Vec2,
    /// How far right odd rows are shifted, and how far down odd columns are.
    pub stagger: Vec2,
}

impl Lattice {
    /// The top left of a cell's box.
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        let is_odd = vec2((cell.y & 1) as f32, (cell.x & 1) as f32);
        self.start + self.across * cell.x as f32 + self.down * cell.y as f32 + self.stagger * is_odd
    }
}
