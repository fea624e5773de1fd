//! Grids of tiles.
//!
//! Invariant: only chunks that have held a tile are stored, so a layer may reach anywhere. None is ever moved, so an
//! edit is one write.

use oriel_assets::Atlas;
use oriel_core::{
    Color, Handle, Result, codes,
    math::{IVec2, Vec2, Vec3, ivec2, vec2},
};
use oriel_ecs::{Component, Label, TrackedList};
use oriel_frame::sprites::{Lattice, Page, SIDE};
use oriel_scene::{GlobalTransform, Transform};

pub(crate) const PAGE: usize = (SIDE * SIDE) as usize;
/// Further out, texels would no longer be whole numbers in an `f32`.
const FARTHEST: i32 = 1 << 16;
const MOST_CHUNKS: usize = 1 << 14;

/// A grid of tiles in this entity's XY plane. Columns count rightwards from the entity, and rows downwards.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct TileLayer {
    /// Its tile set.
    pub atlas: Handle<Atlas>,
    /// Of the box around a cell. A tile has the size of its texels, and stands in that box's bottom left corner.
    #[field(unit = "m", min = 0)]
    pub cell_size: Vec2,
    /// How cells are laid out.
    pub grid: TileGrid,
    /// In a staggered grid, the length of a hexagon's straight side. With 0, cells are diamonds.
    #[field(unit = "m", min = 0)]
    pub side: f32,
    /// In a staggered grid, whether the even rows or columns are shifted, rather than the odd.
    pub even: bool,
    /// Whether cells are drawn from the right, and whether from the bottom.
    pub reversed: [bool; 2],
    /// Multiplies its tiles.
    #[field(min = 0)]
    pub color: Color,
    /// Sprites and tile layers are drawn by rising layer, and then by rising Z.
    pub layer: i32,
    /// The column and the row of each chunk of 16 by 16 cells, in pairs.
    pub(crate) chunks: Vec<i32>,
    /// Each chunk's cells, row by row: 0 for none, or else a frame plus one, with Tiled's three bits of flips.
    pub(crate) cells: TrackedList<u32>,
}

/// How a layer's cells are laid out.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileGrid {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, the first of which has its top at the entity. Columns go down to the right, and rows to the left.
    Isometric,
    /// Hexagons or diamonds, with every other row shifted right.
    StaggeredRows,
    /// Hexagons or diamonds, with every other column shifted down.
    StaggeredColumns,
}

/// Keeps a `Collider2d` on this entity that is the outline of its solid tiles, and a child for each one-way platform.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(TileLayer), builders)]
#[non_exhaustive]
pub struct TileCollider {
    /// Which tiles stop things.
    pub tiles: SolidTiles,
    /// Whether things pass through the outline. It still sends contact events.
    pub sensor: bool,
    /// The physics layers that it is on, a bit for each of 32.
    pub layers: u32,
    /// The layers that it meets.
    pub mask: u32,
    /// 0 is ice, and 1 is rubber.
    #[field(min = 0)]
    pub friction: f32,
}

/// Which tiles of a layer stop things.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolidTiles {
    /// Each does as its atlas says.
    #[default]
    Atlas,
    /// All are solid.
    All,
    /// All are one-way platforms.
    OneWay,
}

/// Kept by the engine: marks a child that is a run of a layer's one-way tiles.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TilePlatform;

/// What is in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Which of the atlas's frames, from 0.
    pub frame: u32,
    /// Mirrors it from left to right.
    pub flip_x: bool,
    /// Mirrors it from top to bottom.
    pub flip_y: bool,
    /// Swaps its X and Y, before the other flips. With one of those, that is a quarter turn.
    pub flip_diagonal: bool,
}

impl Tile {
    /// This frame, unflipped.
    pub fn new(frame: u32) -> Self {
        Self { frame, ..Self::default() }
    }

    /// The same, with these flips.
    #[must_use]
    pub fn with_flips(self, flip_x: bool, flip_y: bool, flip_diagonal: bool) -> Self {
        Self { flip_x, flip_y, flip_diagonal, ..self }
    }

    pub(crate) fn of(cell: u32) -> Option<Self> {
        let [x, y, diagonal] = [31, 30, 29].map(|bit| cell >> bit & 1 == 1);
        Some(Self::new((cell & 0x0fff_ffff).checked_sub(1)?).with_flips(x, y, diagonal))
    }

    fn cell(self) -> u32 {
        let [x, y, diagonal] = [self.flip_x, self.flip_y, self.flip_diagonal].map(u32::from);
        (self.frame + 1) | x << 31 | y << 30 | diagonal << 29
    }
}

impl Default for TileLayer {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl Default for TileCollider {
    fn default() -> Self {
        Self { tiles: SolidTiles::Atlas, sensor: false, layers: 1, mask: u32::MAX, friction: 0.5 }
    }
}

impl TileLayer {
    /// An empty layer of square cells, a metre across.
    pub fn new(atlas: Handle<Atlas>) -> Self {
        let (grid, side, even, reversed, layer, chunks, cells) = Default::default();
        Self { atlas, cell_size: Vec2::ONE, grid, side, even, reversed, color: Color::WHITE, layer, chunks, cells }
    }

    /// What is in a cell.
    pub fn tile(&self, cell: IVec2) -> Option<Tile> {
        Tile::of(*self.cells.get(self.place_of(cell)?)?)
    }

    /// Fills a cell, or with none empties it. Its collider follows at the start of the next fixed step.
    pub fn set_tile(&mut self, cell: IVec2, tile: Option<Tile>) -> Result<()> {
        let refuse = |field: &str, wanted: &str, found: String| {
            Err(codes::InvalidValue { field: field.into(), wanted: wanted.into(), found }.into())
        };
        if !is_near(cell, FARTHEST) {
            return refuse("cell", "a column and a row from -65,536 to 65,535", cell.to_string());
        } else if let Some(tile) = tile.filter(|tile| tile.frame >= Atlas::MOST_FRAMES) {
            return refuse("frame", "one of an atlas's", tile.frame.to_string());
        }
        if self.place_of(cell).is_none() && tile.is_some() {
            if self.chunks.len() / 2 >= MOST_CHUNKS {
                let (what, limit) = ("chunks in a tile layer".into(), MOST_CHUNKS as u64);
                return Err(codes::LimitExceeded { what, found: limit + 1, limit }.into());
            }
            self.cells.write(self.chunks.len() / 2 * PAGE, [0; PAGE])?;
            self.chunks.extend(cell.div_euclid(IVec2::splat(SIDE)).to_array());
        }
        self.place_of(cell).map_or(Ok(()), |place| self.cells.write(place, [tile.map_or(0, Tile::cell)]))
    }

    /// Every cell that has a tile, chunk by chunk.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.pages().flat_map(|(chunk, page)| {
            let first = chunk.saturating_mul(IVec2::splat(SIDE));
            let cell = move |at: i32| first.saturating_add(ivec2(at % SIDE, at / SIDE));
            (0..).zip(page).filter_map(move |(at, &value)| Some((cell(at), Tile::of(value)?)))
        })
    }

    /// The cell that a point of the world is over, if the layer's entity is at `place`.
    pub fn cell_at(&self, place: &GlobalTransform, point: Vec3) -> IVec2 {
        let local = place.matrix().inverse().transform_point3(point);
        let (point, lattice) = (vec2(local.x, -local.y), self.lattice(1.0));
        let Lattice { size, start, across, down, .. } = lattice;
        let from = point - start - size / 2.0;
        let guess = (vec2(from.perp_dot(down), across.perp_dot(from)) / across.perp_dot(down) + 0.5).floor();
        let guess = guess.clamp(Vec2::splat(-1e9), Vec2::splat(1e9)).as_ivec2();
        if matches!(self.grid, TileGrid::Orthogonal | TileGrid::Isometric) {
            return guess;
        }
        let outline = self.cell_outline(1.0);
        let holds = |cell: &IVec2| {
            let (point, next) = (point - lattice.corner(*cell), outline.iter().cycle().skip(1));
            outline.iter().zip(next).all(|(&from, &to)| (to - from).perp_dot(point - from) >= 0.0)
        };
        (0..9).map(|at| guess + ivec2(at % 3 - 1, at / 3 - 1)).find(holds).unwrap_or(guess)
    }

    /// The middle of a cell in the world, if the layer's entity is at `place`.
    pub fn center_of(&self, place: &GlobalTransform, cell: IVec2) -> Vec3 {
        let middle = self.lattice(1.0).corner(cell) + self.cell_size / 2.0;
        place.matrix().transform_point3(vec2(middle.x, -middle.y).extend(0.0))
    }

    /// Each chunk's column and row, with its cells.
    pub(crate) fn pages(&self) -> impl Iterator<Item = (IVec2, &Page)> {
        self.chunks.as_chunks::<2>().0.iter().map(|&chunk| IVec2::from(chunk)).zip(self.cells.as_chunks::<PAGE>().0)
    }

    /// What its fields should be, if they are not.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let rules = [
            (!self.atlas.is_none(), "an `atlas`"),
            (self.cell_size.to_array().iter().all(|it| (1e-3..=1e3).contains(it)), "a `cellSize` from 0.001 to 1,000"),
            ((0.0..=self.cell_size.max_element()).contains(&self.side), "a `side` from 0 to its `cellSize`"),
            (self.cells.len() * 2 == self.chunks.len() * PAGE, "256 `cells` for each pair of `chunks`"),
            (self.chunks.len() / 2 <= MOST_CHUNKS, "at most 16,384 `chunks`"),
            (self.pages().all(|(chunk, _)| is_near(chunk, FARTHEST / SIDE)), "`chunks` from -4,096 to 4,095"),
        ];
        rules.into_iter().find(|rule| !rule.0).map(|rule| rule.1)
    }

    /// Where its cells are, with this many units to a metre.
    pub(crate) fn lattice(&self, scale: f32) -> Lattice {
        let (size @ Vec2 { x, y }, side) = self.scaled(scale);
        let (across, down, start, stagger) = match self.grid {
            TileGrid::Orthogonal => (vec2(x, 0.0), vec2(0.0, y), Vec2::ZERO, Vec2::ZERO),
            TileGrid::Isometric => (size / 2.0, vec2(-x, y) / 2.0, vec2(-x / 2.0, 0.0), Vec2::ZERO),
            TileGrid::StaggeredRows => (vec2(x, 0.0), vec2(0.0, (y + side) / 2.0), Vec2::ZERO, vec2(x / 2.0, 0.0)),
            TileGrid::StaggeredColumns => (vec2((x + side) / 2.0, 0.0), vec2(0.0, y), Vec2::ZERO, vec2(0.0, y / 2.0)),
        };
        let (start, stagger) = if self.even { (start + stagger, -stagger) } else { (start, stagger) };
        Lattice { size, start, across, down, stagger }
    }

    /// A cell's corners, clockwise, from the top left of its box.
    pub(crate) fn cell_outline(&self, scale: f32) -> Vec<Vec2> {
        let (Vec2 { x, y }, side) = self.scaled(scale);
        let hexagon = |x: f32, y: f32, side: f32| {
            let (high, low) = ((y - side) / 2.0, (y + side) / 2.0);
            vec![vec2(x / 2.0, 0.0), vec2(x, high), vec2(x, low), vec2(x / 2.0, y), vec2(0.0, low), vec2(0.0, high)]
        };
        match self.grid {
            TileGrid::Orthogonal => vec![Vec2::ZERO, vec2(x, 0.0), vec2(x, y), vec2(0.0, y)],
            TileGrid::Isometric => hexagon(x, y, 0.0),
            TileGrid::StaggeredRows => hexagon(x, y, side),
            TileGrid::StaggeredColumns => hexagon(y, x, side).into_iter().rev().map(|it| vec2(it.y, it.x)).collect(),
        }
    }

    /// Its `cell_size` and `side`. What was a whole number of texels is one again, so that tiles meet exactly.
    fn scaled(&self, scale: f32) -> (Vec2, f32) {
        let mend = |length: f32| {
            let scaled = length * scale;
            if (scaled - scaled.round()).abs() <= 1e-5 * scaled { scaled.round() } else { scaled }
        };
        (self.cell_size.map(mend), mend(self.side))
    }

    fn place_of(&self, cell: IVec2) -> Option<usize> {
        let (chunk, within) = (cell.div_euclid(IVec2::splat(SIDE)), cell.rem_euclid(IVec2::splat(SIDE)));
        let nth = self.chunks.as_chunks::<2>().0.iter().rposition(|it| *it == chunk.to_array())?;
        Some(nth * PAGE + (within.y * SIDE + within.x) as usize)
    }
}

fn is_near(point: IVec2, farthest: i32) -> bool {
    point.to_array().iter().all(|it| (-farthest..farthest).contains(it))
}
