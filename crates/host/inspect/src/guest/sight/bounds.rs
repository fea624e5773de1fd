//! Where meshes are in the world, going by the boxes that the catalog gives.

use std::collections::BTreeMap;

use oriel_assets::{Corners, MeshOutline};
use oriel_core::{
    Guid,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Entity, World};
use oriel_scene::{Assets, GlobalTransform, Instances, MeshRenderer, VertexOverride, add_descendants};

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
