//! How a mesh is posed: by its morph weights, and then by its joints.
//!
//! Invariant: a joint's matrix is in the mesh entity's own space, so that drawing the entity puts each vertex where
//! its joints are, wherever the entity is.

mod describer;

use std::sync::Arc;

use oriel_assets::{Corners, Reach};
use oriel_core::{Result, Value, math::Affine3A};
use oriel_ecs::{Entity, World};
use oriel_scene::{
    Assets, MeshRenderer,
    columns::{Columns, affine, is_finite, product},
};

pub use self::describer::Skins;
use crate::{
    MorphWeights, SkinnedMesh,
    faults::require,
    joints::place,
    library::{Binds, Library},
};

/// A skin on one model.
struct Bound {
    binds: Arc<Binds>,
    /// One for each of its paths.
    joints: Vec<Entity>,
}

impl Bound {
    /// None if the entity has no skin, or that is on its way.
    fn new(world: &World, entity: Entity) -> Result<Option<Self>> {
        let Some(&SkinnedMesh { skin }) = world.try_get(entity) else { return Ok(None) };
        require(!skin.is_none(), world, entity, "SkinnedMesh", "a `skin`")?;
        let Some(binds) = world.resource::<Library>()?.skins.get(world, entity, skin)? else { return Ok(None) };
        let followed = reach(world, entity).and_then(|it| it["joints"].as_array()).map_or(0, Vec::len);
        if followed > binds.joints.len() {
            let wanted = format!("a skin with the {followed} joints that its mesh follows, not {}", binds.joints.len());
            require(false, world, entity, "SkinnedMesh", &wanted)?;
        }
        let joints = binds.paths.find(world, entity, false, &world.resource::<Assets>()?.path(skin))?;
        Ok(joints.map(|joints| Self { binds: binds.clone(), joints }))
    }

    /// One that is not finite, as under a mesh that is scaled to nothing, draws nothing.
    #[inline(always)]
    fn each_matrix(&self, mesh: Entity, place: impl Fn(Entity) -> Columns, mut each: impl FnMut(&Columns)) {
        let undo = affine(&place(mesh)).inverse().to_cols_array();
        for (&joint, bind) in self.binds.joints.iter().zip(&self.binds.inverses) {
            let matrix = product(&product(&undo, &place(self.joints[joint as usize])), bind);
            each(if is_finite(&matrix) { &matrix } else { &[0.0; 12] });
        }
    }
}

/// The catalog's [`Reach`] of an entity's mesh.
fn reach(world: &World, entity: Entity) -> Option<&Value> {
    let mesh = world.try_get::<MeshRenderer>(entity)?.mesh.guid();
    world.resource::<Assets>().ok()?.known().catalog().get(mesh)?.facts.get("reach")
}

/// A box around the vertices that follow a joint, in its space, among some entities' meshes.
pub fn flesh(world: &World, meshes: &[Entity], joint: Entity) -> Option<Corners> {
    let of_mesh = |&mesh: &Entity| {
        let Bound { binds, joints } = Bound::new(world, mesh).ok()??;
        let at = binds.joints.iter().position(|&it| joints[it as usize] == joint)?;
        let own: Corners = serde::Deserialize::deserialize(&reach(world, mesh)?["joints"][at]).ok()?;
        let bind = affine(binds.inverses.get(at)?);
        Some(Reach { joints: vec![Some(own)], ..Reach::default() }.around(&[], &[bind]))
    };
    meshes.iter().filter_map(of_mesh).reduce(Corners::union)
}

fn weights(world: &World, entity: Entity) -> Result<&[f32]> {
    let weights = world.try_get::<MorphWeights>(entity).map_or(&[][..], |own| &own.weights);
    require(weights.iter().all(|it| it.is_finite()), world, entity, "MorphWeights", "finite numbers").map(|()| weights)
}

/// The morph weights and joint matrices that an entity's mesh is drawn with, for `MeshPart::posed`.
pub fn mesh_pose(world: &World, entity: Entity) -> (&[f32], Vec<Affine3A>) {
    let mut matrices = Vec::new();
    if let Ok(Some(bound)) = Bound::new(world, entity) {
        bound.each_matrix(entity, |it| place(world, it).to_cols_array(), |matrix| matrices.push(affine(matrix)));
    }
    (weights(world, entity).unwrap_or_default(), matrices)
}

/// A box around an entity's mesh as it is posed, in its own space. None if nothing can deform that mesh.
pub fn posed_bounds(world: &World, entity: Entity) -> Option<Corners> {
    let reach: Reach = serde::Deserialize::deserialize(reach(world, entity)?).ok()?;
    let (weights, joints) = mesh_pose(world, entity);
    Some(reach.around(weights, &joints))
}
