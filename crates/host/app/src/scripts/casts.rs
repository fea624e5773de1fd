//! What a script can ask of colliders, in 3D and in 2D.

use oriel_core::{
    Result, Value, json,
    math::{Quat, Vec2, Vec3},
};
use oriel_ecs::{Entity, Label};
use oriel_physics::{CastFilter, Collider, Collider2d, ColliderShape, HAS_2D, HAS_3D, Physics, Physics2d};
use oriel_script::{Context, Json, WithVectors, functions};
use serde::Deserialize;

use crate::invalid;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Filter {
    mask: Option<u32>,
    ignore: Option<u64>,
    sensors: Option<bool>,
    dynamic: Option<bool>,
}

fn filter_of(filter: Option<Json<Filter>>) -> CastFilter {
    let (mut all, Some(Json(it))) = (CastFilter::default(), filter) else { return CastFilter::default() };
    (all.mask, all.ignore) = (it.mask.unwrap_or(all.mask), it.ignore.map(Entity::from_bits));
    all.with_sensors(it.sensors.unwrap_or(all.sensors)).with_dynamic(it.dynamic.unwrap_or(all.dynamic))
}

/// The fields of a collider that a cast uses.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Probe<Vector, Turn> {
    shape: Option<String>,
    size: Option<Vector>,
    radius: Option<f32>,
    height: Option<f32>,
    points: Option<Vec<Vector>>,
    offset: Option<Vector>,
    rotation: Option<Turn>,
}

fn shape_of(label: Option<String>) -> Result<ColliderShape> {
    let Some(label) = label else { return Ok(ColliderShape::default()) };
    let index = ColliderShape::LABELS.iter().position(|&it| it == label);
    index
        .and_then(|index| ColliderShape::from_index(index as u8))
        .ok_or_else(|| invalid("shape", "a `shape` that a collider can have", label))
}

fn list(entities: Vec<Entity>) -> Value {
    entities.into_iter().map(Entity::to_bits).collect()
}

macro_rules! questions {
    ($group:ident, $has:ident, $physics:ty, $collider:ty, $vector:ty, $turn:ty, $hit:literal, $probe:literal) => {
        pub(super) mod $group {
            use super::*;

            /// Inlined, so that a build without this dimension has none of its casts.
            #[inline(always)]
            fn asked<'a>(cx: &'a Context) -> Result<&'a $physics> {
                if !$has {
                    return Err(invalid(stringify!($group), "a game that has colliders of this dimension", "none"));
                }
                cx.world()?.resource()
            }

            fn collider_of(Json(it): Json<Probe<$vector, $turn>>) -> Result<$collider> {
                let plain = <$collider>::new(shape_of(it.shape)?);
                let (size, radius, height) = (plain.size, plain.radius, plain.height);
                let sized = plain.with_size(it.size.unwrap_or(size)).with_radius(it.radius.unwrap_or(radius));
                let formed = sized.with_height(it.height.unwrap_or(height)).with_points(it.points.unwrap_or_default());
                Ok(formed.with_offset(it.offset.unwrap_or_default()).with_rotation(it.rotation.unwrap_or_default()))
            }

            fn found(entity: Entity, distance: f32, point: $vector, normal: $vector) -> WithVectors {
                WithVectors(json!({ "entity": entity.to_bits(), "distance": distance, "point": point, "normal": normal }))
            }

            functions! { $group:
                /// The first collider along a ray, within `distance` metres. `direction` may have any length.
                fn cast_ray(
                    cx, origin: $vector, direction: $vector, distance: f32, filter: Option<Json<Filter>> as "CastFilter"
                ) -> Option<WithVectors> as $hit {
                    let hit = asked(cx)?.cast_ray(origin, direction, distance, filter_of(filter));
                    Ok(hit?.map(|it| found(it.entity, it.distance, it.point, it.normal)))
                }

                /// The first collider that a shape meets as it moves from `position`.
                fn cast_shape(
                    cx, shape: Json<Probe<$vector, $turn>> as $probe, position: $vector, direction: $vector,
                    distance: f32, filter: Option<Json<Filter>> as "CastFilter"
                ) -> Option<WithVectors> as $hit {
                    let physics = asked(cx)?;
                    let hit = physics.cast_shape(&collider_of(shape)?, position, direction, distance, filter_of(filter));
                    Ok(hit?.map(|it| found(it.entity, it.distance, it.point, it.normal)))
                }

                /// The colliders that a shape would overlap at `position`.
                fn overlap(
                    cx, shape: Json<Probe<$vector, $turn>> as $probe, position: $vector,
                    filter: Option<Json<Filter>> as "CastFilter"
                ) -> Value as "Entity[]" {
                    asked(cx)?.overlap(&collider_of(shape)?, position, filter_of(filter)).map(list)
                }

                /// The colliders that touch, or overlap as sensors, this entity's collider or any of its body's.
                fn touching(cx, entity: Entity) -> Value as "Entity[]" {
                    Ok(list(asked(cx)?.touching(entity)))
                }
            }
        }
    };
}

questions!(physics, HAS_3D, Physics, Collider, Vec3, Quat, "CastHit", "CastShape");
questions!(physics2d, HAS_2D, Physics2d, Collider2d, Vec2, f32, "CastHit2d", "CastShape2d");
