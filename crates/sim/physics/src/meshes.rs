//! The meshes that a collider is made of.
//!
//! Invariant: what is found here depends on the World and the catalog, never on what has been loaded.

use std::sync::Arc;

use oriel_assets::{Digest, Mesh, Topology};
use oriel_core::{
    Handle, Result,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Children, Entity, World};
use oriel_scene::{Assets, Instances, MeshRenderer, SceneInstance, Transform};

/// One mesh of a collider.
pub(crate) struct Piece {
    pub entity: Entity,
    pub mesh: Handle<Mesh>,
    pub version: Option<Digest>,
    /// Whether it may have to be fetched.
    pub stored: bool,
    /// Where it is on the collider's entity, once for each copy.
    pub places: Vec<Affine3A>,
}

/// `mesh` alone or, if that is none, all that `top` and its descendants draw, but for subtrees that are `apart`. None
/// while a scene among them has yet to be spawned.
pub(crate) fn pieces(
    world: &World,
    top: Entity,
    mesh: Handle<Mesh>,
    apart: &dyn Fn(Entity) -> bool,
) -> Result<Option<Vec<Piece>>> {
    let known = world.resource::<Assets>()?.known();
    let piece = |entity, mesh: Handle<Mesh>, places| {
        let (version, stored) = (known.version(mesh.guid()), known.catalog().get(mesh.guid()).is_some());
        Piece { entity, mesh, version, stored, places }
    };
    if !mesh.is_none() {
        return Ok(Some(vec![piece(top, mesh, vec![Affine3A::IDENTITY])]));
    }
    let (mut pieces, mut trail) = (Vec::new(), vec![(top, Affine3A::IDENTITY)]);
    while let Some((entity, matrix)) = trail.pop() {
        if world.try_get::<SceneInstance>(entity).is_some_and(SceneInstance::is_pending) {
            return Ok(None);
        }
        if let Some(drawn) = world.try_get::<MeshRenderer>(entity).filter(|it| !it.mesh.is_none()) {
            let rows = |it: &Instances| (0..it.len()).filter_map(|row| Some(matrix * it.get(row)?.matrix())).collect();
            pieces.push(piece(entity, drawn.mesh, world.try_get(entity).map_or(vec![matrix], rows)));
        }
        let children = world.try_get::<Children>(entity).into_iter().flat_map(|it| it.iter());
        let under = |child| world.try_get::<Transform>(child).map_or(matrix, |it| matrix * it.matrix());
        trail.extend(children.filter(|&&child| !apart(child)).map(|&child| (child, under(child))));
    }
    Ok(Some(pieces))
}

/// Asks for meshes without their materials, and gives them once all have come.
pub(crate) fn load(world: &mut World, meshes: &[Handle<Mesh>]) -> Result<Option<Vec<Arc<Mesh>>>> {
    let registry = world.resource_mut::<Assets>()?.registry();
    let asked: Vec<_> = meshes.iter().map(|&mesh| registry.alone(mesh)).collect();
    asked.into_iter().collect::<Option<Result<_>>>().transpose()
}

/// How many corners and triangles the pieces have.
pub(crate) fn size(pieces: &[Piece], meshes: &[Arc<Mesh>]) -> u64 {
    let one =
        |mesh: &Mesh| mesh.parts.iter().map(|it| it.positions.len().max(it.indices.len() / 3) as u64).sum::<u64>();
    pieces.iter().zip(meshes).map(|(piece, mesh)| piece.places.len() as u64 * one(mesh)).sum()
}

/// All their corners and triangles, on the collider's entity.
pub(crate) fn geometry(pieces: &[Piece], meshes: &[Arc<Mesh>]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut corners, mut triangles) = (Vec::new(), Vec::new());
    for (piece, mesh) in pieces.iter().zip(meshes) {
        for (matrix, part) in piece.places.iter().flat_map(|matrix| mesh.parts.iter().map(move |part| (matrix, part))) {
            let first = corners.len() as u32;
            corners.extend(part.positions.iter().map(|&corner| matrix.transform_point3(corner)));
            if part.topology == Topology::Triangles {
                triangles.extend(part.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| first + index)));
            }
        }
    }
    (corners, triangles)
}
