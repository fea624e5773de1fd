//! `tilemap print`: a map and what stands on it, as text.
//!
//! Invariant: it reads only the World, so it needs no GPU and shows every edit.

use oriel_assets::TileCollision;
use oriel_core::{
    Error, Result, Value, codes, json,
    math::{IVec2, UVec2, Vec2, Vec3},
};
use oriel_ecs::{Disabled, Entity, World};
use oriel_physics::{CharacterController2d, RigidBody2d};
use oriel_scene::{Camera, GlobalTransform, Hierarchy, Name, lineage};
use oriel_sprites::{Atlases, MapObject, MapShape, Parallax, Sprite, Tile, TileCollider, TileLayer};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

/// From the least to the most telling: empty, a tile that stops nothing, a sensor, one-way, shaped and solid.
const SYMBOLS: [char; 6] = ['.', ':', '!', '=', '/', '#'];
const MOST_THINGS: usize = 40;

arguments!(Print {
    /// A tile layer, or an entity with some under it. With none, all that are shown.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
    /// The entity to have in the middle, if the map is larger than `size`. By default, the camera.
    around: Option<String> = Parameter::option("NAME", Kind::Text),
    /// The most columns and rows: 120x32 by default.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(1024)),
    /// Gives each cell's frame, in place of a character.
    frames: bool = Parameter::flag(),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![GuestOperation::new("tilemap print", "Shows a tile map, and what stands on it, as text.", print).offered(
        "In `rows`, `#` is solid, `/` has shapes of its own, `=` is one-way, `!` is a sensor, `:` stops nothing and `.` \
         is empty. A letter is the first of an entity's name, and `things` gives each one's `name` and `cell`. Cells \
         are those of `layer`: `origin` is the first one shown, and `bounds` are the first and the last with a tile.",
        "oriel tilemap print --around player",
    )]
}

async fn print(guest: &mut Guest, Print { name, around, size, frames }: Print) -> Result<Value> {
    guest.frames.app.settle().await?;
    let [root, around] = [name, around].map(|name| name.map(|name| guest.names()?.find(&name)).transpose());
    let (root, around) = (root?, around?);
    oriel_scene::propagate(guest.world()?)?;
    let names = guest.names()?;
    let world = &*names.world;
    let is_shown =
        |entity| !world.has::<Disabled>(entity) && !world.has::<Parallax>(entity) && world.is_visible(entity);
    let mut layers = Vec::from_iter(world.entities().filter(|&entity| {
        world.has::<TileLayer>(entity)
            && root.is_none_or(|root| lineage(world, entity).any(|it| it == root))
            && (root == Some(entity) || world.has::<TileCollider>(entity) || is_shown(entity))
    }));
    layers.sort_by_key(|&entity| (!world.has::<TileCollider>(entity), entity.index()));
    let Some(&main) = layers.first() else {
        let (field, wanted, found) = ("NAME".into(), "an entity at or above a `TileLayer`".into(), "none".into());
        return Err(
            Error::from(codes::InvalidValue { field, wanted, found }).with_hint("`oriel query TileLayer` lists them")
        );
    };
    let (grid, place) = (world.get::<TileLayer>(main)?, world.get::<GlobalTransform>(main)?);
    // One that stands on a cell's edge is in the cell above.
    let cell_of = |entity| {
        let own = world.try_get::<GlobalTransform>(entity)?;
        let (point, lift) = match world.try_get(entity).and_then(middle_of) {
            Some(middle) => (own.matrix().transform_point3(middle.extend(0.0)), 0.001),
            None => (own.position(), 0.1),
        };
        Some(grid.cell_at(place, point + Vec3::Y * grid.cell_size.y * lift))
    };

    let mut tiles = Vec::new();
    for &entity in &layers {
        let (layer, own) = (world.get::<TileLayer>(entity)?, world.get::<GlobalTransform>(entity)?);
        let cells = layer.tiles().map(|(cell, tile)| (grid.cell_at(place, layer.center_of(own, cell)), tile));
        tiles.extend(cells.map(|(cell, tile)| (cell, rank(world, entity, layer, tile), tile.frame)));
    }
    let is_thing = |&entity: &Entity| {
        let is_body = world.has::<CharacterController2d>(entity) || world.has::<RigidBody2d>(entity);
        let has_no_look = is_body || world.has::<MapObject>(entity);
        has_no_look && !world.has::<Disabled>(entity) || world.has::<Sprite>(entity) && is_shown(entity)
    };
    let is_whole = |entity: &Entity| is_thing(entity) && !lineage(world, *entity).skip(1).any(|it| is_thing(&it));
    let mut things = Vec::from_iter(world.entities().filter(is_whole).filter_map(|it| Some((it, cell_of(it)?))));

    let cells = || tiles.iter().map(|tile| tile.0);
    let bounds = [cells().reduce(IVec2::min), cells().reduce(IVec2::max)].map(Option::unwrap_or_default);
    let (first, last) = things.iter().fold((bounds[0], bounds[1]), |all, it| (all.0.min(it.1), all.1.max(it.1)));
    let size = UVec2::from(size.unwrap_or(if frames { [40, 24] } else { [120, 32] })).as_ivec2().min(last - first + 1);
    let middle =
        around.or_else(|| world.entities().find(|&it| world.has::<Camera>(it))).and_then(cell_of).unwrap_or(first);
    let mut origin = middle - size / 2;
    if around.is_none() {
        // The camera, and things beside it, may be far from every tile.
        let ends = [bounds[0], bounds[1] - size + 1];
        origin = origin.clamp(ends[0].min(ends[1]), ends[0].max(ends[1]));
    }
    let origin = origin.clamp(first, last - size + 1);
    let index = |cell: IVec2| {
        let at = cell - origin;
        (at.min_element() >= 0 && at.cmplt(size).all()).then(|| (at.y * size.x + at.x) as usize)
    };
    let mut shown = vec![(0, None); size.element_product() as usize];
    for &(cell, rank, frame) in &tiles {
        index(cell)
            .into_iter()
            .for_each(|at| shown[at] = if rank > shown[at].0 { (rank, Some(frame)) } else { shown[at] });
    }
    let text = |(rank, frame): (usize, Option<u32>)| match frames {
        true => format!("{:>4}", frame.map_or(".".into(), |frame| frame.to_string())),
        false => SYMBOLS[rank].into(),
    };
    let mut shown = Vec::from_iter(shown.into_iter().map(text));
    things.retain(|it| index(it.1).is_some());
    // The nearest are listed, and are on top.
    things.sort_by_key(|&(entity, cell)| {
        (Some(entity) != around, cell.as_vec2().distance_squared(middle.as_vec2()) as u64, entity)
    });
    for &(entity, cell) in things.iter().rev().filter(|_| !frames) {
        let letter = world.try_get::<Name>(entity).and_then(|name| name.0.chars().find(|it| it.is_alphanumeric()));
        index(cell).into_iter().for_each(|at| shown[at] = letter.unwrap_or('?').into());
    }
    let listed = things.iter().take(MOST_THINGS).map(|&(it, cell)| json!({ "name": names.name(it), "cell": cell }));
    Ok(json!({
        "layer": names.name(main), "origin": origin, "bounds": bounds,
        "rows": Vec::from_iter(shown.chunks(size.x as usize).map(<[String]>::concat)),
        "things": Vec::from_iter(listed), "moreThings": things.len().saturating_sub(MOST_THINGS),
    }))
}

/// The middle of a shape, whose entity is at a corner and stands on nothing.
fn middle_of(object: &MapObject) -> Option<Vec2> {
    let points = || object.points.iter().copied().filter(|_| object.shape != MapShape::Tile);
    Some(points().reduce(Vec2::min)?.midpoint(points().reduce(Vec2::max)?))
}

/// A tile's place in [`SYMBOLS`].
fn rank(world: &World, entity: Entity, layer: &TileLayer, tile: Tile) -> usize {
    let atlas = world.resource::<Atlases>().ok().and_then(|atlases| atlases.get(layer.atlas));
    let Some((rule, atlas)) = world.try_get::<TileCollider>(entity).zip(atlas) else { return 1 };
    match rule.tiles.collision(atlas, tile) {
        TileCollision::None => 1,
        _ if rule.sensor => 2,
        TileCollision::OneWay => 3,
        TileCollision::Shapes(_) => 4,
        _ => 5,
    }
}
