//! From components to the row that says how a slot looks.
//!
//! Invariant: every number in a row is finite.

use oriel_assets::Atlas;
use oriel_core::math::{Vec2, Vec4};
use oriel_ecs::{Entity, World};
use oriel_frame::sprites::{Look, LookRow};
use oriel_scene::{Camera, Layers, lineage};

use super::Out;
use crate::{Parallax, Sprite, TileLayer};

/// The component at fault, and what it should have.
pub type Fault = (&'static str, String);

pub fn of_sprite(sprite: &Sprite, atlas: Option<&Atlas>, out: &mut Out) -> Result<LookRow, Fault> {
    let &Sprite { mut texture, mut region, size, anchor, slice, .. } = sprite;
    let color = <[f32; 4]>::from(sprite.color);
    let least = region.min(slice).min(Vec4::from(color)).min_element().min(size.min_element());
    if !((region + slice + Vec4::from(color)).is_finite() && (size + anchor).is_finite() && least >= 0.0) {
        return Err(("Sprite", "finite numbers, and none below 0 but in its `anchor`".into()));
    }
    let mut kind = Look::SPRITE;
    if let Some(atlas) = atlas {
        let lacking = || ("Sprite", format!("a `frame` below {}, which is how many its atlas has", atlas.frames.len()));
        let frame = atlas.frames.get(sprite.frame as usize).ok_or_else(lacking)?;
        (texture, region, kind) = (frame.texture, frame.region, if frame.texture.is_none() { 0 } else { kind });
    }
    let flags = [
        (sprite.y_sort, Look::Y_SORT),
        (sprite.pixelated || atlas.is_some_and(|atlas| atlas.pixelated), Look::PIXELATED),
        (sprite.flip_x, Look::FLIP_X),
        (sprite.flip_y, Look::FLIP_Y),
        (sprite.flip_diagonal, Look::FLIP_DIAGONAL),
    ];
    // A plain rectangle is one texel.
    let plain = if texture.is_none() { 1.0 } else { Atlas::PIXELS_PER_UNIT };
    let (density, image) = (atlas.map_or(plain, |atlas| atlas.pixels_per_unit), out.image(texture.guid()));
    let look =
        Look { color, region, slice, size, anchor, density, image, flags: kind | bits(flags), ..Look::default() };
    Ok(LookRow { layer: sprite.layer, look, ..LookRow::default() })
}

pub fn of_layer(layer: &TileLayer, atlas: &Atlas) -> Result<LookRow, Fault> {
    let color = <[f32; 4]>::from(layer.color);
    if !color.iter().all(|part| (0.0..f32::INFINITY).contains(part)) {
        return Err(("TileLayer", "a finite `color`".into()));
    }
    let flags = Look::TILES | bits([(atlas.pixelated, Look::PIXELATED)]);
    let look = Look { color, density: atlas.pixels_per_unit, flags, ..Look::default() };
    Ok(LookRow { layer: layer.layer, look, ..LookRow::default() })
}

/// Adds what the entity's other components say.
pub fn complete(mut row: LookRow, world: &World, entity: Entity) -> Result<LookRow, Fault> {
    if let Some(&Parallax { factor, origin, repeat }) = world.try_get(entity) {
        if !(factor + origin).is_finite() {
            return Err(("Parallax", "finite numbers".into()));
        }
        (row.look.drift, row.look.origin) = (Vec2::ONE - factor, origin);
        row.look.flags |= bits([(repeat[0], Look::REPEAT_X), (repeat[1], Look::REPEAT_Y)]);
    }
    let own = lineage(world, entity).find_map(|it| world.try_get::<Layers>(it).filter(|_| !world.has::<Camera>(it)));
    row.look.mask = own.copied().unwrap_or_default().mask;
    Ok(row)
}

fn bits<const N: usize>(flags: [(bool, u32); N]) -> u32 {
    flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).sum()
}
