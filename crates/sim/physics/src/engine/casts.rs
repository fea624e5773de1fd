//! What games and tools ask of colliders.
//!
//! Invariant: asking changes nothing, and lists are in the order of entities.

use oriel_core::{Error, Result, codes, math::Vec3};
use oriel_ecs::Entity;

use super::{
    Physics, Sim,
    colliders::CHARACTER,
    dim::{
        self, CastHit, Collider, Vector, lift,
        parry::query::ShapeCastOptions,
        quat_of,
        rapier::{self, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, SharedShape},
        turned,
    },
    entity_of, shapes,
};
use crate::{CastFilter, place::FARTHEST, wires::Role};

#[cold]
fn refuse(field: &str, wanted: &str, found: impl ToString) -> Error {
    codes::InvalidValue { field: field.into(), wanted: wanted.into(), found: found.to_string() }.into()
}

fn check_point(field: &str, point: Vector) -> Result<()> {
    let is_sound = point.abs().cmple(Vector::splat(FARTHEST)).all();
    if is_sound { Ok(()) } else { Err(refuse(field, "a finite point within 1,000 km of the origin", point)) }
}

/// A unit direction, unless it is zero, and a finite distance.
fn heading(direction: Vector, distance: f32) -> Result<Option<(Vector, f32)>> {
    match (direction.is_finite(), distance >= 0.0) {
        (false, _) => Err(refuse("direction", "finite numbers", direction)),
        (_, false) => Err(refuse("distance", "0 or more", distance)),
        _ => Ok(direction.try_normalize().map(|direction| (direction, distance.min(4.0 * FARTHEST)))),
    }
}

fn placed(collider: &Collider, position: Vector) -> Result<(SharedShape, Pose)> {
    check_point("position", position + collider.offset)?;
    let rotation = turned(collider.rotation);
    let made = shapes::make(collider, Vec3::ONE, true, Default::default());
    let made = made.and_then(|made| rotation.is_finite().then_some(made).ok_or("a finite `rotation`"));
    let (shape, centre) = made.map_err(|wanted| refuse("shape", wanted, "another"))?;
    Ok((shape, Pose::from_parts(position + collider.offset, rotation) * Pose::from_translation(centre)))
}

impl Physics {
    /// The first collider along a ray, within `distance` metres. `direction` may have any length; zero finds nothing.
    pub fn cast_ray(
        &self,
        origin: Vector,
        direction: Vector,
        distance: f32,
        filter: CastFilter,
    ) -> Result<Option<CastHit>> {
        check_point("origin", origin)?;
        let Some((direction, distance)) = heading(direction, distance)? else { return Ok(None) };
        Ok(self.ask(filter, |queries| {
            let (handle, hit) = queries.cast_ray_and_get_normal(&Ray::new(origin, direction), distance, true)?;
            let (entity, distance) = (entity_of(queries.colliders[handle].user_data), hit.time_of_impact);
            // A surface has two sides.
            let normal = if distance > 0.0 { hit.normal * -hit.normal.dot(direction).signum() } else { -direction };
            Some(CastHit { entity, distance, point: origin + direction * distance, normal })
        }))
    }

    /// The first collider that `shape` meets as it moves from `position`. Only the form, offset and rotation of `shape`
    /// count, and it cannot be made of meshes.
    pub fn cast_shape(
        &self,
        shape: &Collider,
        position: Vector,
        direction: Vector,
        distance: f32,
        filter: CastFilter,
    ) -> Result<Option<CastHit>> {
        let (shape, pose) = placed(shape, position)?;
        let Some((direction, distance)) = heading(direction, distance)? else { return Ok(None) };
        let options = ShapeCastOptions::with_max_time_of_impact(distance);
        Ok(self.ask(filter, |queries| {
            let (handle, hit) = queries.cast_shape(&pose, direction, &*shape, options)?;
            let entity = entity_of(queries.colliders[handle].user_data);
            Some(CastHit { entity, distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1 })
        }))
    }

    /// The colliders that `shape` would overlap at `position`.
    pub fn overlap(&self, shape: &Collider, position: Vector, filter: CastFilter) -> Result<Vec<Entity>> {
        let (shape, pose) = placed(shape, position)?;
        let found = self.ask(filter, |queries| {
            let near = queries.intersect_aabb_conservative(shape.compute_aabb(&pose));
            let overlaps = |other: &rapier::Collider| gap(&pose, &*shape, other, 0.0).is_some_and(|gap| gap <= 0.0);
            Some(near.filter(|(_, other)| overlaps(other)).map(|(_, other)| entity_of(other.user_data)).collect())
        });
        Ok(sorted(found.unwrap_or_default()))
    }

    /// The colliders that touch, or overlap as sensors, this entity's collider or any of its body's. It agrees with
    /// the contact events so far.
    pub fn touching(&self, entity: Entity) -> Vec<Entity> {
        let Some(sim) = &self.sim else { return Vec::new() };
        let others = sim.colliders_of(entity).flat_map(|own| sim.touching(own));
        sorted(others.filter_map(|other| Some(entity_of(sim.rapier.colliders.get(other)?.user_data))).collect())
    }

    /// Calls `edge` with the lines of every collider, for as long as it returns true.
    pub(crate) fn outline(&self, edge: &mut dyn FnMut(Vec3, Vec3, Role) -> bool, depth_of: &dyn Fn(Entity) -> Vec3) {
        let Some(sim) = &self.sim else { return };
        for (_, it) in sim.rapier.colliders.iter() {
            let role = match it.parent().map(|body| &sim.rapier.bodies[body]) {
                _ if it.is_sensor() => Role::Sensor,
                Some(body) if body.is_kinematic() => Role::Kinematic,
                Some(body) if body.is_dynamic() && body.is_sleeping() => Role::Sleeping,
                Some(body) if body.is_dynamic() => Role::Dynamic,
                _ => Role::Fixed,
            };
            let (centre, turn) = (lift(it.translation(), depth_of(entity_of(it.user_data))), quat_of(it.rotation()));
            let mut goes_on = true;
            dim::edges(it.shape(), &mut |a, b| goes_on = goes_on && edge(centre + turn * a, centre + turn * b, role));
            if !goes_on {
                return;
            }
        }
    }

    fn ask<T>(&self, filter: CastFilter, question: impl FnOnce(&QueryPipeline) -> Option<T>) -> Option<T> {
        let sim = self.sim.as_ref()?;
        let own = filter.ignore.and_then(|it| sim.colliders_of(it).next());
        let passes = |_, it: &rapier::Collider| {
            let roams = || {
                it.user_data & CHARACTER != 0 || it.parent().is_some_and(|body| sim.rapier.bodies[body].is_dynamic())
            };
            let is_on_layer = it.collision_groups().memberships.bits() & filter.mask != 0;
            is_on_layer && (filter.sensors || !it.is_sensor()) && (filter.dynamic || !roams())
        };
        let exclude_rigid_body = own.and_then(|own| sim.rapier.colliders[own].parent());
        let filter = QueryFilter { exclude_collider: own, exclude_rigid_body, ..QueryFilter::new() };
        question(&sim.rapier.query_pipeline_with_filter(filter.predicate(&passes)))
    }
}

impl Sim {
    /// All of a body's colliders, or else the entity's own.
    fn colliders_of(&self, entity: Entity) -> impl Iterator<Item = ColliderHandle> {
        let body = self.bodies.get(&entity.to_bits()).map(|body| self.rapier.bodies[body.handle].colliders());
        let own = || self.colliders.get(&entity.to_bits()).map(|solid| std::slice::from_ref(&solid.handle));
        body.or_else(own).unwrap_or_default().iter().copied()
    }

    pub(super) fn touching(&self, own: ColliderHandle) -> impl Iterator<Item = ColliderHandle> {
        let pairs = &self.rapier.narrow_phase;
        let contacts =
            pairs.contact_pairs_with(own).map(|it| (it.collider1, it.collider2, it.has_any_active_contact()));
        contacts
            .chain(pairs.intersection_pairs_with(own))
            .filter(|it| it.2)
            .map(move |(a, b, _)| if a == own { b } else { a })
    }
}

/// How far a shape is from a collider, if that is within `reach`: negative if they overlap.
pub(super) fn gap(
    pose: &Pose,
    shape: &dyn dim::parry::shape::Shape,
    other: &rapier::Collider,
    reach: f32,
) -> Option<f32> {
    use dim::parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};
    // Manifolds are the one test that Rapier has for every shape.
    let (between, mut manifolds) = (pose.inv_mul(other.position()), Vec::<rapier::ContactManifold>::new());
    DefaultQueryDispatcher.contact_manifolds(&between, shape, other.shape(), reach, &mut manifolds, &mut None).ok()?;
    manifolds.iter().filter_map(|it| Some(it.find_deepest_contact()?.dist)).reduce(f32::min)
}

fn sorted(mut entities: Vec<Entity>) -> Vec<Entity> {
    entities.sort_unstable();
    entities.dedup();
    entities
}
