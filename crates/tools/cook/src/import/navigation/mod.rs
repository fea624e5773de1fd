//! Bakes a navigation mesh for each `NavSurface` of a scene file.
//!
//! Invariant: all that it reads comes through the linker, so an edit of any mesh or nested scene bakes again. A surface
//! that cannot be baked is a warning, and its scene is cooked without it.

mod gather;
mod voxels;

use std::panic::{AssertUnwindSafe, catch_unwind};

use oriel_assets::Scene;
use oriel_core::{
    Error, Place, Result, codes, json,
    math::{Affine3A, Vec3},
};

use self::gather::{Fields, Geometry};
use super::Import;
use crate::link::Linker;

const SURFACE: &str = "NavSurface";

/// What a `NavSurface` asks for. Lengths are in metres.
struct Settings {
    entity: String,
    radius: f32,
    height: f32,
    step: f32,
    slope: f32,
    cell: f32,
    /// The corners of what is baked.
    within: [Vec3; 2],
}

pub fn bake(import: &mut Import, scene: &mut Scene, linker: &mut Linker) -> Result<()> {
    let schemas = linker.schemas.by_name.clone();
    let wanted = |(entity, described): (usize, &oriel_assets::SceneEntity)| {
        let at = described.components.iter().position(|it| gather::is_builtin(&schemas, &it.name, SURFACE))?;
        described.components[at].fields.get("mesh").is_none_or(|mesh| mesh.is_null()).then_some((entity, at))
    };
    for (entity, at) in scene.entities.iter().enumerate().filter_map(wanted).collect::<Vec<_>>() {
        let (name, component) = (scene.entities[entity].name.clone(), &scene.entities[entity].components[at]);
        let place = Place { file: scene.file.clone(), line: component.place.0, column: component.place.1 };
        let fields = Fields::new(&schemas, SURFACE, component.fields.clone());
        let (geometry, matrices) = Geometry::of(scene, linker, &place, fields.0["collidersOnly"] == true)?;
        let matrix: Affine3A = matrices[entity];
        let half = fields.vector("size", Vec3::ZERO).map(|side| if side > 0.0 { side / 2.0 } else { f32::INFINITY });
        let settings = Settings {
            entity: name.clone(),
            radius: fields.number("agentRadius"),
            height: fields.number("agentHeight"),
            step: fields.number("stepHeight"),
            slope: fields.number("maxSlopeDegrees").to_radians(),
            cell: fields.number("cellSize"),
            within: [-half, half].map(|corner| corner + Vec3::from(matrix.translation)),
        };
        let baked = catch_unwind(AssertUnwindSafe(|| voxels::bake(&geometry, &settings))).unwrap_or_else(|_| {
            Err(codes::ImporterCrashed { reason: format!("baking the navigation mesh of `{name}` failed") }.into())
        });
        let local = baked.and_then(|mut mesh| {
            let inverse = matrix.inverse();
            let points = mesh.polygons.iter_mut().flat_map(|polygon| &mut polygon.points);
            points.for_each(|point| *point = inverse.transform_point3(*point));
            let (entity, component, wanted) =
                (name.clone(), SURFACE.into(), "a `Transform` whose scale is not 0".into());
            inverse.is_finite().then_some(mesh).ok_or(Error::from(codes::InvalidComponent {
                entity,
                component,
                wanted,
            }))
        });
        match local {
            Ok(mesh) => {
                let handle =
                    import.add(&format!("navigation/{name}"), &mesh, json!({ "polygons": mesh.polygons.len() }))?;
                scene.entities[entity].components[at].fields.insert("mesh".into(), json!(handle));
                scene.dependencies.push(handle.guid());
            }
            Err(error) => import.warn(error.at(&place)),
        }
    }
    Ok(())
}
