//! How large a pack's scenes are.

use std::collections::BTreeMap;

use oriel_assets::{Corners, Scene};
use oriel_core::{
    Guid, Value, json,
    math::{Mat4, Vec3},
    schema::float_value,
};

use crate::clip;

/// A box around a scene that draws only `meshes`, each once where it is named. None for any other.
pub fn of_scene(scene: &Scene, meshes: &BTreeMap<Guid, Corners>) -> Option<Corners> {
    let mut points = Vec::new();
    for (entity, world) in scene.entities.iter().zip(clip::places(scene)) {
        let component = |name| entity.components.iter().find(|it| it.name.trim_start_matches("oriel.") == name);
        if !entity.scene.is_none() || component("Instances").or(component("SceneInstance")).is_some() {
            return None;
        }
        if let Some(mesh) = component("MeshRenderer").and_then(|renderer| renderer.fields.get("mesh")?.as_str()) {
            let Corners { min, max } = *meshes.get(&Guid::parse(mesh)?)?;
            // A skin is bound in the scene's space.
            let world = if component("SkinnedMesh").is_some() { Mat4::IDENTITY } else { world };
            let corner = |bits: usize| Vec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]));
            points.extend((0..8).map(|bits| world.transform_point3(corner(bits))));
        }
    }
    let [min, max] = [Vec3::min, Vec3::max].map(|end| points.iter().copied().reduce(end).filter(|it| it.is_finite()));
    Some(Corners { min: min?, max: max? })
}

pub fn to_value(Corners { min, max }: Corners) -> Value {
    json!({ "min": min.to_array().map(float_value), "max": max.to_array().map(float_value) })
}
