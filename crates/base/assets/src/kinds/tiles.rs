//! Tile maps and their tilesets. Lengths are in pixels with +Y down, as in Tiled.

use oriel_core::{
    Asset, Color, Guid, Handle, Map, Value,
    math::{IVec2, UVec2, Vec2, Vec4},
};
use serde::{Deserialize, Serialize};

use super::scene::as_text;
use crate::{
    Cooked, Texture,
    cooked::{plain, require},
};

/// What an author attached to a map, a layer, a tile or an object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tags {
    /// Its name.
    pub name: String,
    /// Its class.
    pub class: String,
    /// Its custom properties.
    #[serde(with = "as_text")]
    pub properties: Map<String, Value>,
}

/// Tiles that are cut from one image, or that each have their own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name, class and properties.
    pub tags: Tags,
    /// The image that tiles are cut from, row by row.
    pub image: Handle<Texture>,
    /// The size of a tile.
    pub tile_size: UVec2,
    /// How many tiles there are.
    pub count: u32,
    /// How many are in a row.
    pub columns: u32,
    /// The border around them.
    pub margin: u32,
    /// The gap between them.
    pub spacing: u32,
    /// Moves each tile as it is drawn.
    pub offset: Vec2,
    /// The point of a tile that is at an object's position, from its bottom left, if that is not the map's usual one.
    pub anchor: Option<Vec2>,
    /// Those tiles of which there is more to say.
    pub tiles: Vec<Tile>,
    /// Its terrain sets.
    pub wang_sets: Vec<WangSet>,
}

/// Which tiles fit together, by the terrain at their edges and corners.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WangSet {
    /// Its name, class and properties.
    pub tags: Tags,
    /// Whether terrains are matched at edges, and whether at corners.
    pub matches: [bool; 2],
    /// Each terrain, with how likely it is to be chosen.
    pub terrains: Vec<(Tags, f32)>,
    /// Each tile's number and its terrains, clockwise from the top edge. They count from 1, and 0 is none.
    pub tiles: Vec<(u32, [u8; 8])>,
}

/// What is particular to one tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tile {
    /// Its number in its tileset.
    pub id: u32,
    /// Its class and properties.
    pub tags: Tags,
    /// Its own image.
    pub image: Handle<Texture>,
    /// The x, y, width and height of its part of that. With no width, it is all of it.
    pub region: Vec4,
    /// The tiles shown in its place, each for some seconds.
    pub animation: Vec<(u32, f32)>,
    /// Its collision shapes.
    pub objects: Vec<MapObject>,
}

/// Layers of tiles, objects and images.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tilemap {
    /// Its class and properties.
    pub tags: Tags,
    /// How cells are laid out.
    pub grid: Grid,
    /// Whether cells are drawn from the right, and whether from the bottom.
    pub reversed: [bool; 2],
    /// In cells. An infinite map's chunks may lie anywhere.
    pub size: UVec2,
    /// The size of a cell.
    pub tile_size: UVec2,
    /// What is behind all layers.
    pub background: Color,
    /// The point that a camera is over when parallax moves no layer.
    pub parallax_origin: Vec2,
    /// Each tileset with the cell value of its first tile. Those rise.
    pub tilesets: Vec<(u32, Handle<Tileset>)>,
    /// Back to front. A group comes before what is in it.
    pub layers: Vec<MapLayer>,
}

/// How a map's cells are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Grid {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, in a diamond.
    Isometric,
    /// Hexagons, or diamonds if `side` is 0, with every other row or column shifted.
    Staggered {
        /// Whether columns are shifted, rather than rows.
        columns: bool,
        /// Whether the even ones are.
        even: bool,
        /// The length of a hexagon's straight side.
        side: u32,
    },
}

/// One layer of a [`Tilemap`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapLayer {
    /// Its name, class and properties.
    pub tags: Tags,
    /// The position of the group that holds it. The fields below are relative to that.
    pub group: Option<u32>,
    /// Whether it is shown.
    pub visible: bool,
    /// Multiplies its colours. Its opacity is in the alpha.
    pub tint: Color,
    /// Moves it.
    pub offset: Vec2,
    /// How fast it scrolls with the camera.
    pub parallax: Vec2,
    /// Whether its objects are drawn as they are listed, and not from the top down.
    pub in_listed_order: bool,
    /// What it holds.
    pub content: LayerContent,
}

/// What a [`MapLayer`] holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LayerContent {
    /// Other layers.
    #[default]
    Group,
    /// Cells.
    Tiles(Vec<Chunk>),
    /// Objects.
    Objects(Vec<MapObject>),
    /// An image, and whether it repeats along each axis.
    Image(Handle<Texture>, [bool; 2]),
}

/// A rectangle of cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// Its first cell.
    pub origin: IVec2,
    /// In cells.
    pub size: UVec2,
    /// Row by row. 0 is empty. From the top, four bits flip along X, Y and the diagonal, and turn a hexagon.
    #[serde(with = "plain")]
    pub cells: Vec<u32>,
}

/// A shape, a tile or some text, placed freely.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapObject {
    /// The number by which properties name it.
    pub id: u32,
    /// Its name, class and properties.
    pub tags: Tags,
    /// Where it is.
    pub position: Vec2,
    /// How large.
    pub size: Vec2,
    /// Clockwise.
    pub rotation_degrees: f32,
    /// Whether it is shown.
    pub visible: bool,
    /// What it is.
    pub shape: ObjectShape,
}

/// What a [`MapObject`] is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObjectShape {
    /// A rectangle.
    #[default]
    Rectangle,
    /// An ellipse.
    Ellipse,
    /// A point.
    Point,
    /// A closed outline, relative to the object.
    Polygon(Vec<Vec2>),
    /// An open one.
    Polyline(Vec<Vec2>),
    /// A tile, given as a cell's value.
    Tile(u32),
    /// `text` and its style, under Tiled's names.
    Text(#[serde(with = "as_text")] Map<String, Value>),
}

impl Tilemap {
    /// The bits of a cell that flip or turn its tile.
    pub const FLIPS: u32 = 0xf000_0000;

    /// The tileset of a cell's value, and the tile's number in it. None if the cell is empty.
    pub fn tile(&self, cell: u32) -> Option<(Handle<Tileset>, u32)> {
        let value = cell & !Self::FLIPS;
        self.tilesets.iter().rfind(|set| set.0 <= value).map(|&(first, tileset)| (tileset, value - first))
    }
}

fn guids(images: impl Iterator<Item = Handle<Texture>>) -> impl Iterator<Item = Guid> {
    images.filter(|image| !image.is_none()).map(Handle::guid)
}

impl Asset for Tileset {
    const KIND: &'static str = "tileset";
}

impl Cooked for Tileset {
    const FORMAT: u32 = 3;

    fn check(&self) -> Result<(), String> {
        let known =
            |set: &WangSet| set.tiles.iter().flat_map(|tile| tile.1).all(|at| at as usize <= set.terrains.len());
        require(self.wang_sets.iter().all(known), "a tile with a terrain that its Wang set lacks")
    }

    fn dependencies(&self) -> Vec<Guid> {
        guids(self.tiles.iter().map(|tile| tile.image).chain([self.image])).collect()
    }
}

impl Asset for Tilemap {
    const KIND: &'static str = "tilemap";
}

impl Cooked for Tilemap {
    const FORMAT: u32 = 2;

    fn dependencies(&self) -> Vec<Guid> {
        let image =
            |layer: &MapLayer| if let LayerContent::Image(image, _) = layer.content { Some(image) } else { None };
        guids(self.layers.iter().filter_map(image)).chain(self.tilesets.iter().map(|set| set.1.guid())).collect()
    }

    fn check(&self) -> Result<(), String> {
        let firsts = [0].into_iter().chain(self.tilesets.iter().map(|set| set.0));
        require(firsts.is_sorted_by(|a, b| a < b), "tilesets whose first values do not rise from 1")?;
        (0..).zip(&self.layers).try_for_each(|(at, layer)| {
            require(layer.group.is_none_or(|group| group < at), "a layer that comes before its group")?;
            let LayerContent::Tiles(chunks) = &layer.content else { return Ok(()) };
            let whole = |chunk: &Chunk| chunk.size.as_u64vec2().element_product() == chunk.cells.len() as u64;
            require(chunks.iter().all(whole), "a chunk with not as many cells as its size takes")
        })
    }
}
