//! Tilesets as one atlas.
//!
//! Invariant: a cell's value less one is its frame, so a layer's cells are used as Tiled wrote them.

use std::{collections::BTreeMap, f32::consts::TAU};

use oriel_assets::{Atlas, AtlasClip, MapObject, ObjectShape, Tags, Tile, TileCollision, Tileset};
use oriel_core::{
    Guid, Result, at_most,
    math::{Vec2, Vec4, cos, sin, vec2, vec4},
};

use crate::import::atlas::frame;

/// The width and height of each texture.
pub type Sizes = BTreeMap<Guid, Vec2>;

/// Each tileset comes with the cell value of its first tile, and those rise.
pub fn atlas(sets: &[(u32, Tileset)], sizes: &Sizes, pixels_per_unit: f32) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    (atlas.pixels_per_unit, atlas.pixelated) = (pixels_per_unit, true);
    for (first, set) in sets {
        let (start, span) = (*first as usize - 1, super::span(set));
        at_most("tiles in a map's tilesets", start as u64 + u64::from(span), Atlas::MOST_FRAMES)?;
        atlas.frames.resize(atlas.frames.len().max(start + span as usize), Default::default());
        for (nth, slot) in (0..).zip(&mut atlas.frames[start..start + span as usize]) {
            let (column, row) = (nth % set.columns.max(1), nth / set.columns.max(1));
            let size = set.tile_size.as_vec2();
            let corner = vec2(column as f32, row as f32) * (size + set.spacing as f32) + set.margin as f32;
            let is_there =
                nth < set.count && sizes.get(&set.image.guid()).is_some_and(|it| (corner + size).cmple(*it).all());
            *slot =
                if is_there { frame(set.image, vec4(corner.x, corner.y, size.x, size.y)) } else { Default::default() };
            slot.offset = set.offset;
        }
        for tile in &set.tiles {
            let slot = &mut atlas.frames[start + tile.id as usize];
            if let Some(size) = sizes.get(&tile.image.guid()) {
                let whole = vec4(0.0, 0.0, size.x, size.y);
                (slot.texture, slot.region) = (tile.image, if tile.region.z > 0.0 { tile.region } else { whole });
            }
            (slot.class, slot.properties) = (tile.tags.class.clone(), tile.tags.properties.clone());
            slot.collision = collision(tile, slot.region);
            let mut clip = AtlasClip::default();
            let shown = tile.animation.iter().filter(|it| it.0 < span && it.1 > 0.0);
            clip.frames = shown.map(|&(id, seconds)| (start as u32 + id, seconds)).collect();
            if !clip.frames.is_empty() {
                let number = (start as u32 + tile.id).to_string();
                (clip.name, clip.looping) =
                    (if tile.tags.class.is_empty() { number.clone() } else { tile.tags.class.clone() }, true);
                if atlas.clips.iter().any(|other| other.name == clip.name) {
                    clip.name = number;
                }
                slot.clip = Some(atlas.clips.len() as u32);
                atlas.clips.push(clip);
            }
        }
    }
    Ok(atlas)
}

/// Whether it has this custom property, and that is true.
pub fn says(tags: &Tags, property: &str) -> bool {
    tags.properties.get(property).is_some_and(|value| *value == true)
}

fn collision(tile: &Tile, region: Vec4) -> TileCollision {
    let placed = |object: &MapObject| {
        let turn = Vec2::from_angle(object.rotation_degrees.to_radians());
        Vec::from_iter(outline(object).into_iter().map(|point| object.position + turn.rotate(point)))
    };
    let shapes = Vec::from_iter(tile.objects.iter().map(placed).filter(|points| points.len() >= 3));
    match shapes.as_slice() {
        _ if says(&tile.tags, "oneWay") => TileCollision::OneWay,
        _ if says(&tile.tags, "solid") => TileCollision::Solid,
        [] => TileCollision::None,
        // A tile whose image is missing has no size to place its shapes by.
        _ if region.z == 0.0 => TileCollision::Solid,
        _ => TileCollision::Shapes(shapes),
    }
}

/// An object's points from its own position, before it is turned. A tile's are left to whoever knows its anchor.
pub fn outline(object: &MapObject) -> Vec<Vec2> {
    let size = object.size;
    match &object.shape {
        ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
        ObjectShape::Point | ObjectShape::Tile(_) => Vec::new(),
        _ if size.min_element() <= 0.0 => Vec::new(),
        ObjectShape::Ellipse => {
            let angles = (0..16).map(|nth| nth as f32 * TAU / 16.0);
            angles.map(|angle| (vec2(cos(angle), sin(angle)) + 1.0) * size / 2.0).collect()
        }
        _ => vec![Vec2::ZERO, vec2(size.x, 0.0), size, vec2(0.0, size.y)],
    }
}
