//! The edges of a layer's solid tiles.
//!
//! Invariant: edges that two tiles share cancel, and what is left of each straight line is one segment. So there is no
//! join to catch on, between tiles or between chunks. It works in whole sixteenths of a texel, so that this is exact.

use oriel_assets::{Atlas, AtlasFrame, TileCollision};
use oriel_core::math::{IVec2, Vec2, ivec2, vec2};
use oriel_frame::sprites::SIDE;

use crate::{SolidTiles, Tile, TileGrid, TileLayer};

const GRAIN: f64 = 16.0;

/// In metres, on the layer's entity.
#[derive(Default)]
pub struct Outline {
    /// The ends of each solid edge.
    pub solid: Vec<Vec2>,
    /// The ends of the top of each run of one-way tiles.
    pub platforms: Vec<Vec2>,
}

type Point = [i64; 2];

/// Where an edge starts or ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct End {
    /// The direction of its line in lowest terms, and which of the lines that go that way it is.
    line: (Point, i64),
    point: Point,
    /// What it adds to the count of edges along the line, in which those that go backwards are negative.
    turn: i32,
}

#[derive(Default)]
struct Edges(Vec<End>);

impl SolidTiles {
    /// What a tile stops, in a layer that has this rule.
    #[doc(hidden)]
    pub fn collision(self, atlas: &Atlas, tile: Tile) -> &TileCollision {
        match self {
            Self::All => &TileCollision::Solid,
            Self::OneWay => &TileCollision::OneWay,
            Self::Atlas => atlas.frames.get(tile.frame as usize).map_or(&TileCollision::None, |it| &it.collision),
        }
    }
}

/// `layer` has no fault.
pub fn outline(layer: &TileLayer, atlas: &Atlas, rule: SolidTiles) -> Outline {
    let (lattice, whole) = (layer.lattice(atlas.pixels_per_unit), layer.cell_outline(atlas.pixels_per_unit));
    let (mut solid, mut platforms) = (Edges::default(), Edges::default());
    for (chunk, page) in layer.pages() {
        let tile_at = |within: IVec2| {
            let is_inside = within.min_element() >= 0 && within.max_element() < SIDE;
            is_inside.then(|| Tile::of(page[(within.y * SIDE + within.x) as usize])).flatten()
        };
        for within in (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE)) {
            let Some(tile) = tile_at(within) else { continue };
            let corner = lattice.corner(chunk * SIDE + within);
            match rule.collision(atlas, tile) {
                TileCollision::Solid => {
                    // Most of what would cancel is left out at once.
                    let beyond = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];
                    let is_solid = |it: Tile| *rule.collision(atlas, it) == TileCollision::Solid;
                    let is_shared = |side: usize| {
                        layer.grid == TileGrid::Orthogonal && tile_at(within + beyond[side]).is_some_and(is_solid)
                    };
                    for side in (0..whole.len()).filter(|&side| !is_shared(side)) {
                        solid.add(corner, whole[side], whole[(side + 1) % whole.len()]);
                    }
                }
                TileCollision::OneWay => platforms.add(corner, Vec2::ZERO, vec2(lattice.size.x, 0.0)),
                TileCollision::Shapes(shapes) => {
                    let frame = &atlas.frames[tile.frame as usize];
                    for shape in shapes {
                        let placed = shape.iter().map(|&point| in_cell(point, frame, tile, lattice.size.y));
                        solid.add_ring(corner, &Vec::from_iter(placed));
                    }
                }
                _ => {}
            }
        }
    }
    Outline { solid: solid.merged(atlas.pixels_per_unit), platforms: platforms.merged(atlas.pixels_per_unit) }
}

/// Where a point of a frame is drawn, from the top left of a cell of this height.
fn in_cell(mut point: Vec2, frame: &AtlasFrame, tile: Tile, height: f32) -> Vec2 {
    let mut size = vec2(frame.region.z, frame.region.w);
    if tile.flip_diagonal {
        (point, size) = (vec2(point.y, point.x), vec2(size.y, size.x));
    }
    let (x, y) =
        (if tile.flip_x { size.x - point.x } else { point.x }, if tile.flip_y { size.y - point.y } else { point.y });
    vec2(x, y + height - size.y) + frame.offset
}

impl Edges {
    /// Adds a closed outline, clockwise whichever way it was drawn.
    fn add_ring(&mut self, corner: Vec2, points: &[Vec2]) {
        let sides = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
        let is_clockwise = sides().map(|(from, to)| from.perp_dot(to)).sum::<f32>() >= 0.0;
        sides()
            .for_each(|(from, to)| if is_clockwise { self.add(corner, from, to) } else { self.add(corner, to, from) });
    }

    fn add(&mut self, corner: Vec2, from: Vec2, to: Vec2) {
        let [from, to] = [from, to].map(|point| {
            [0, 1].map(|axis| ((f64::from(corner[axis]) + f64::from(point[axis])) * GRAIN).round() as i64)
        });
        let (first, last, turn) = if from < to { (from, to, 1) } else { (to, from, -1) };
        let way = [last[0].wrapping_sub(first[0]), last[1].wrapping_sub(first[1])];
        let (mut divisor, mut rest) = (way[0].saturating_abs(), way[1].saturating_abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        if divisor != 0 {
            let way = way.map(|part| part / divisor);
            let line = (way, way[0].wrapping_mul(first[1]).wrapping_sub(way[1].wrapping_mul(first[0])));
            self.0.extend([End { line, point: first, turn }, End { line, point: last, turn: -turn }]);
        }
    }

    /// The ends of the stretches over which edges do not cancel.
    fn merged(mut self, pixels_per_unit: f32) -> Vec<Vec2> {
        self.0.sort_unstable();
        let (mut points, mut count) = (Vec::new(), 0);
        for ends in self.0.chunk_by(|a, b| (a.line, a.point) == (b.line, b.point)) {
            let before = count;
            count += ends.iter().map(|end| end.turn).sum::<i32>();
            if (before == 0) != (count == 0) {
                let [x, y] = ends[0].point.map(|part| (part as f64 / GRAIN / f64::from(pixels_per_unit)) as f32);
                points.push(vec2(x, 0.0 - y));
            }
        }
        points
    }
}
