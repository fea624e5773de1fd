//! Sprites and tile maps as a subject.
//!
//! Invariant: with nothing else to show they are seen straight on, in their own colours.

use oriel::{Atlases, prelude::*};

use super::{
    framing::{Lens, View},
    shown,
};

/// The corners of every sprite and tile that is shown, in the world.
pub fn corners(world: &World) -> Result<Vec<Vec3>> {
    let (atlases, assets, mut all) = (world.resource::<Atlases>()?, world.resource::<Assets>()?, Vec::new());
    let mut add = |entity: Entity, first: Vec2, size: Vec2| {
        let place = world.try_get::<GlobalTransform>(entity).copied().unwrap_or_default().matrix();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| (first + it * size).extend(0.0));
        all.extend(corners.map(|corner| place.transform_point3(corner)));
    };
    for (entity, layer) in shown::<TileLayer>(world) {
        let Some(atlas) = atlases.get(layer.atlas) else { continue };
        for (cell, tile) in layer.tiles() {
            let Some(frame) = atlas.frames.get(tile.frame as usize) else { continue };
            let foot = layer.center_of(&GlobalTransform::default(), cell).truncate() - layer.cell_size / 2.0;
            let [offset, size] =
                [frame.offset * vec2(1.0, -1.0), size_of(frame.region)].map(|it| it / atlas.pixels_per_unit);
            add(entity, foot + offset, size);
        }
    }
    for (entity, sprite) in shown::<Sprite>(world) {
        let natural = match (atlases.get(sprite.atlas), assets.known().catalog().get(sprite.texture.guid())) {
            (Some(atlas), _) => {
                atlas.frames.get(sprite.frame as usize).map_or(Vec2::ZERO, |it| size_of(it.region))
                    / atlas.pixels_per_unit
            }
            (None, Some(_)) if sprite.region.z > 0.0 => size_of(sprite.region) / Atlas::PIXELS_PER_UNIT,
            (None, Some(row)) => {
                let side = |name: &str| row.facts.get(name).and_then(|it| it.as_f64()).unwrap_or(0.0) as f32;
                vec2(side("width"), side("height")) / Atlas::PIXELS_PER_UNIT
            }
            (None, None) => Vec2::ONE,
        };
        let flips = Vec2::from([sprite.flip_x, sprite.flip_y].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
        let size = Vec2::select(sprite.size.cmpgt(Vec2::ZERO), sprite.size, natural) * flips;
        add(entity, -sprite.anchor * size, size);
    }
    Ok(all)
}

fn size_of(region: Vec4) -> Vec2 {
    vec2(region.z, region.w)
}

/// An orthographic camera that just shows these corners, and where it is. None if they have no size.
pub fn front(corners: &[Vec3], lens: Lens) -> Option<(Camera, View)> {
    let (least, most) = (corners.iter().copied().reduce(Vec3::min)?, corners.iter().copied().reduce(Vec3::max)?);
    let (middle, size) = (least.midpoint(most), most - least);
    let (height, far) = (size.y.max(size.x / lens.aspect), size.z + 2.0);
    let view =
        View { eye: middle.with_z(most.z + 1.0), target: middle, near: 0.5, far, middle, radius: size.length() / 2.0 };
    let camera = Camera::default().with_projection(Projection::Orthographic).with_height(height);
    height.is_normal().then_some((camera.with_near(view.near).with_far(far), view))
}
