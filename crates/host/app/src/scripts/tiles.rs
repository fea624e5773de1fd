//! How a script reads and edits a `TileLayer`.

use oriel_core::{
    Result, Value, json,
    math::{IVec2, Vec2, Vec3},
};
use oriel_ecs::{Entity, World};
use oriel_scene::{Assets, GlobalTransform};
use oriel_script::{Json, functions};
use oriel_sprites::{Atlases, Tile, TileLayer};
use serde::Deserialize;

use crate::invalid;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Flips {
    flip_x: bool,
    flip_y: bool,
    flip_diagonal: bool,
}

fn whole(cell: Vec2) -> Result<IVec2> {
    if cell.floor() == cell { Ok(cell.as_ivec2()) } else { Err(invalid("cell", "a whole column and row", cell)) }
}

/// A build that can have no layer links none of these.
fn layer_of(world: &World, entity: Entity) -> Result<&TileLayer> {
    if oriel_sprites::USED { world.get(entity) } else { Err(invalid("layer", "an entity with a `TileLayer`", entity)) }
}

/// How many frames a layer's atlas has. The catalog knows that of a cooked one before it has loaded.
fn frames_of(world: &World, layer: &TileLayer) -> Option<u64> {
    let row = world.resource::<Assets>().ok()?.known().catalog().get(layer.atlas.guid());
    let loaded = || Some(world.resource::<Atlases>().ok()?.get(layer.atlas)?.frames.len() as u64);
    row.and_then(|row| row.facts.get("frames")?.as_u64()).or_else(loaded)
}

functions! { tiles:
    /// What is in a cell, given as its column and row. `class` and `properties` are those that its atlas gives it.
    fn get(cx, layer: Entity, cell: Vec2) -> Value as
        "{ frame: number; flipX: boolean; flipY: boolean; flipDiagonal: boolean; class: string; properties: Record<string, unknown> } | null"
    {
        let world = cx.world()?;
        let layer = layer_of(world, layer)?;
        let Some(tile) = layer.tile(whole(cell)?) else { return Ok(Value::Null) };
        let frame = world.resource::<Atlases>()?.get(layer.atlas).and_then(|it| it.frames.get(tile.frame as usize));
        let (class, properties) = frame.map(|it| (it.class.clone(), it.properties.clone())).unwrap_or_default();
        Ok(json!({
            "frame": tile.frame, "flipX": tile.flip_x, "flipY": tile.flip_y, "flipDiagonal": tile.flip_diagonal,
            "class": class, "properties": properties,
        }))
    }

    /// Puts a frame in a cell, or with none empties it.
    fn set(cx, layer: Entity, cell: Vec2, frame: Option<u32>,
        flips: Option<Json<Flips>> as "{ flipX?: boolean; flipY?: boolean; flipDiagonal?: boolean }") -> ()
    {
        let world = cx.world()?;
        if let Some((frame, count)) = frame.zip(frames_of(world, layer_of(world, layer)?))
            && u64::from(frame) >= count
        {
            return Err(invalid("frame", &format!("one of its atlas's {count} frames, counted from 0"), frame));
        }
        let Flips { flip_x, flip_y, flip_diagonal } = flips.map(|flips| flips.0).unwrap_or_default();
        let tile = frame.map(|frame| Tile::new(frame).with_flips(flip_x, flip_y, flip_diagonal));
        cx.world_mut()?.get_mut::<TileLayer>(layer)?.set_tile(whole(cell)?, tile)
    }

    /// The column and the row of the cell that a point of the world is over.
    fn cell_at(cx, layer: Entity, point: Vec3) -> Vec2 {
        let world = cx.world()?;
        Ok(layer_of(world, layer)?.cell_at(world.get::<GlobalTransform>(layer)?, point).as_vec2())
    }

    /// The middle of a cell, in the world.
    fn center_of(cx, layer: Entity, cell: Vec2) -> Vec3 {
        let world = cx.world()?;
        Ok(layer_of(world, layer)?.center_of(world.get::<GlobalTransform>(layer)?, whole(cell)?))
    }
}
