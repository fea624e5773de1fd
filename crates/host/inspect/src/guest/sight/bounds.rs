//! Where things are in the world, going by the boxes that the catalog gives.

use std::collections::BTreeMap;

use oriel_assets::{Atlas, Corners, MeshOutline};
use oriel_core::{
    Guid,
    math::{Affine3A, Vec2, Vec3, vec2, vec3},
};
use oriel_ecs::{Entity, World};
use oriel_feature::{Facts, Library, RenderFeature};
use oriel_scene::{Assets, GlobalTransform, Instances, MeshRenderer, VertexOverride, add_descendants};
use oriel_sprites::{Atlases, Sprite, TileLayer};

/// An entity and its descendants, each after its parent.
pub fn subtree(world: &World, entity: Entity) -> Vec<Entity> {
    let mut all = vec![entity];
    add_descendants(world, &mut all);
    all
}

/// World from model, for each time that an entity's mesh is drawn.
pub fn places(world: &World, entity: Entity) -> Vec<Affine3A> {
    let base = world.try_get::<GlobalTransform>(entity).map_or(Affine3A::IDENTITY, GlobalTransform::matrix);
    let rows = |rows: &Instances| (0..).map_while(|row| rows.get(row)).map(|row| base * row.matrix()).collect();
    world.try_get(entity).map_or_else(|| vec![base], rows)
}

pub fn corners(Corners { min, max }: Corners, place: Affine3A) -> [Vec3; 8] {
    let pick =
        |corner: usize| Vec3::from([0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] }));
    std::array::from_fn(|corner| place.transform_point3(pick(corner)))
}

/// The box around some points, if there are any.
pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Corners> {
    let boxes = points.into_iter().map(|point| Corners { min: point, max: point });
    boxes.reduce(|a, b| Corners { min: a.min.min(b.min), max: a.max.max(b.max) })
}

/// Roughly the box around a sprite, a tile layer or an effect, in its own space.
pub fn without_mesh(world: &World, entity: Entity) -> Option<Corners> {
    if let Some(sprite) = world.try_get::<Sprite>(entity) {
        let size = Vec2::select(sprite.size.cmpgt(Vec2::ZERO), sprite.size, natural_size(world, sprite)?);
        return around([Vec2::ZERO, Vec2::ONE].map(|corner| ((corner - sprite.anchor) * size).extend(0.0)));
    } else if let Some(layer) = world.try_get::<TileLayer>(entity) {
        let (place, half) = (GlobalTransform::default(), (layer.cell_size / 2.0).extend(0.0));
        return around(
            layer.tiles().map(|(cell, _)| layer.center_of(&place, cell)).flat_map(|it| [it - half, it + half]),
        );
    }
    let facts = Library::<Facts>::default().get(world, world.try_get::<RenderFeature>(entity)?.program.guid())?;
    // Only the GPU knows how far one with no bounds goes.
    around(facts.bounds.unwrap_or([vec3(-2.0, -1.0, -2.0), vec3(2.0, 4.0, 2.0)]))
}

/// The metres that a sprite's texels make.
fn natural_size(world: &World, sprite: &Sprite) -> Option<Vec2> {
    let atlas = world.resource::<Atlases>().ok()?.get(sprite.atlas);
    let frame = atlas.and_then(|atlas| atlas.frames.get(sprite.frame as usize));
    let (texture, region) = frame.map_or((sprite.texture, sprite.region), |frame| (frame.texture, frame.region));
    let Some(row) = world.resource::<Assets>().ok()?.known().catalog().get(texture.guid()) else {
        return Some(Vec2::ONE);
    };
    let side = |name| Some(row.facts.get(name)?.as_f64()? as f32);
    let texels = if region.z > 0.0 { vec2(region.z, region.w) } else { vec2(side("width")?, side("height")?) };
    Some(texels / atlas.map_or(Atlas::PIXELS_PER_UNIT, |atlas| atlas.pixels_per_unit))
}

/// Looks each mesh up once.
#[derive(Default)]
pub struct Outlines(BTreeMap<Guid, Option<MeshOutline>>);

impl Outlines {
    /// The box around an entity's mesh, in its own space. None if it has no mesh, or that has no vertices.
    pub fn of(&mut self, world: &World, entity: Entity) -> Option<Corners> {
        let (mesh, assets) = (world.try_get::<MeshRenderer>(entity)?.mesh.guid(), world.resource::<Assets>().ok()?);
        let outline = self.0.entry(mesh).or_insert_with(|| assets.known().outline(mesh)).as_ref()?;
        if let Some(posed) = oriel_animation::posed_bounds(world, entity) {
            return Some(posed);
        }
        let own = world.try_get::<VertexOverride>(entity).map(|own| &own.positions);
        let own = own.filter(|own| own.len() == outline.vertices && own.iter().all(|point| point.is_finite()));
        own.map_or((outline.vertices > 0).then_some(outline.bounds), |own| around(own.iter().copied()))
    }
}
