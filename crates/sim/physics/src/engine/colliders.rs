//! Colliders, from their components into Rapier.
//!
//! Invariant: a collider of stored meshes appears in the update after the one that asked for them, even if they were
//! here already. Stepped runs wait for loads between updates, so no run depends on what an earlier one loaded.

use std::borrow::Cow;

use oriel_assets::Mesh;
use oriel_core::{Error, Handle, Result, codes, math::Vec3};
use oriel_ecs::{Disabled, Entity, Time, World};
use oriel_scene::{Hierarchy, Transform};
use serde::{Deserialize, Serialize};

use super::{
    Id, Part, SOUND_PLACE, Sim,
    dim::{
        CharacterController, Collider, RigidBody, Vector, lift, quat_of,
        rapier::{
            ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
            Group, InteractionGroups, Pose, RigidBodyHandle,
        },
        turned,
    },
    entity_of, invalid, not_negative, owner, pose_of, require,
    shapes::{self, Centred, MOST_PARTS, key_of},
    sync::Round,
    walker::SKIN,
    watch::Need,
};
use crate::{
    ColliderShape, meshes,
    place::{is_sound, place_on, within},
};

/// In `user_data`, above the entity. Of two that touch, the one with the higher bits is named first.
pub(super) const CHARACTER: u128 = 1 << 64;
const SENSOR: u128 = 1 << 65;

#[derive(Serialize, Deserialize)]
pub(super) struct Solid {
    pub handle: ColliderHandle,
    pub of_meshes: bool,
    /// Of all that its shape was made from.
    key: u64,
    centre: Vector,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Wait {
    /// Empty while it waits for a scene.
    pub meshes: Vec<Handle<Mesh>>,
    /// The update in which it asked.
    pub since: u64,
    /// Whether it has no earlier shape to go on with.
    pub shapeless: bool,
    pub dynamic_body: Option<Id>,
}

/// A collider as Rapier should have it.
struct Wanted {
    builder: ColliderBuilder,
    parent: Option<RigidBodyHandle>,
    key: u64,
    centre: Vector,
    of_meshes: bool,
}

/// What a shape is made from.
struct Brief<'a> {
    collider: &'a Collider,
    /// The component to blame.
    name: &'a str,
    scale: Vec3,
    dynamic_body: Option<Id>,
}

/// An entity's own collider, or its character's capsule.
pub(super) fn collider_of(world: &World, entity: Entity) -> Option<Cow<'_, Collider>> {
    let capsule = |it: &CharacterController| {
        let centre = Vector::Y * (it.radius.max(it.height / 2.0) + SKIN);
        Cow::Owned(Collider::capsule(it.radius, it.height).with_offset(centre))
    };
    world.try_get(entity).map(Cow::Borrowed).or_else(|| world.try_get(entity).map(capsule))
}

impl Sim {
    pub(super) fn sync_collider(&mut self, world: &mut World, entity: Entity, round: &mut Round) -> Result<()> {
        let id = entity.to_bits();
        let waited = self.waiting.remove(&id);
        round.reweighed.extend(waited.as_ref().and_then(|wait| wait.dynamic_body));
        let wanted = self.wanted(world, entity, waited, round);
        let wanted = self.judge(world, entity, Part::Collider, wanted);

        let old = self.colliders.get(&id).map(|solid| &self.rapier.colliders[solid.handle]);
        let (old_parent, old_data) = (old.and_then(|it| it.parent()), old.map(|it| it.user_data));
        let old_hooks = old.map(|it| it.active_hooks());
        let is_same = |it: &Wanted| {
            (old_data, old_hooks, old_parent) == (Some(it.builder.user_data), Some(it.builder.active_hooks), it.parent)
        };
        let mut reshaped = false;
        if !wanted.as_ref().is_some_and(is_same)
            && let Some(solid) = self.colliders.remove(&id)
        {
            self.gone.extend(old_data.map(|data| (solid.handle.into_raw_parts(), data)));
            self.rapier.remove_collider(solid.handle);
            round.reweighed.extend(self.id_of(old_parent));
        }
        let Some(Wanted { builder: new, parent, key, centre, of_meshes }) = wanted else { return Ok(()) };
        let solid = self.colliders.entry(id).or_insert_with(|| {
            reshaped = true;
            Solid { handle: self.rapier.insert_collider(new.build(), parent), of_meshes, key, centre }
        });
        let (handle, it) = (solid.handle, &self.rapier.colliders[solid.handle]);
        let moved = *it.position_wrt_parent().unwrap_or(it.position()) != new.position;
        if (it.friction(), it.restitution(), it.collision_groups())
            != (new.friction, new.restitution, new.collision_groups)
        {
            let it = &mut self.rapier.colliders[handle];
            it.set_friction(new.friction);
            it.set_restitution(new.restitution);
            it.set_collision_groups(new.collision_groups);
        }
        if solid.key != key {
            (*solid, reshaped) = (Solid { handle, of_meshes, key, centre }, true);
            self.rapier.colliders[handle].set_shape(new.shape);
        }
        match parent {
            Some(_) if moved => self.rapier.colliders[handle].set_position_wrt_parent(new.position),
            None if moved => self.rapier.colliders[handle].set_position(new.position),
            _ => {}
        }
        if moved || reshaped {
            self.refit(handle);
            round.reweighed.extend(self.id_of(parent));
        }
        Ok(())
    }

    fn id_of(&self, body: Option<RigidBodyHandle>) -> Option<Id> {
        Some(entity_of(self.rapier.bodies.get(body?)?.user_data).to_bits())
    }

    /// Lets casts find a collider where it now is, before the next step.
    pub(super) fn refit(&mut self, handle: ColliderHandle) {
        let rapier = &mut self.rapier;
        let it = &mut rapier.colliders[handle];
        if let (Some(body), Some(local)) = (it.parent(), it.position_wrt_parent()) {
            it.set_position(*rapier.bodies[body].position() * *local);
        }
        if it.is_enabled() {
            let bounds = it.compute_broad_phase_aabb(&rapier.integration_parameters, &rapier.bodies);
            rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, bounds);
        }
    }

    fn wanted(
        &mut self,
        world: &mut World,
        entity: Entity,
        waited: Option<Wait>,
        round: &mut Round,
    ) -> Result<Option<Wanted>> {
        let Some(collider) = collider_of(world, entity).filter(|_| !world.has::<Disabled>(entity)) else {
            return Ok(None);
        };
        let (is_capsule, id) = (matches!(collider, Cow::Owned(_)), entity.to_bits());
        let name = if is_capsule { "CharacterController" } else { "Collider" };
        let count = collider.heights.len().max(collider.points.len()) as u64;
        check_size(world, entity, count)?;
        let (collider, owner) = (collider.into_owned(), owner(world, entity));
        let parent = owner.and_then(|it| self.bodies.get(&it.to_bits())).map(|body| body.handle);
        if owner.is_some() && parent.is_none() {
            return Ok(None);
        }
        let dynamic_body = parent.filter(|&it| self.rapier.bodies[it].is_dynamic()).and(owner).map(Entity::to_bits);
        let (is_character, of_meshes) = (self.characters.contains(&id), shapes::wants_meshes(&collider));
        let above = if is_capsule { Transform::default() } else { place_on(world, owner, entity) };
        let own = Transform::at(lift(collider.offset, Vec3::ZERO)).with_rotation(quat_of(turned(collider.rotation)));
        let place = within(&above, &own);
        let checked = require(&[
            (is_sound(&own), "a finite `offset` and `rotation`"),
            (is_sound(&place), SOUND_PLACE),
            (not_negative(&[collider.friction]), "a `friction` of 0 or more"),
            ((0.0..=1.0).contains(&collider.restitution), "a `restitution` from 0 to 1"),
        ]);
        checked.map_err(|wanted| invalid(world, entity, name, wanted))?;

        let Some((key, (shape, centre))) = self.shape(
            world,
            entity,
            &Brief { collider: &collider, name, scale: place.scale, dynamic_body },
            waited,
            round,
        )?
        else {
            return Ok(None);
        };

        let [layers, mask] = [collider.layers, collider.mask].map(Group::from_bits_retain);
        let flags = if collider.sensor { SENSOR } else { 0 } | if is_character { CHARACTER } else { 0 };
        let pairs = match flags {
            0 => ActiveCollisionTypes::default(),
            _ => ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED,
        };
        let builder = ColliderBuilder::new(shape)
            .position(pose_of(&place) * Pose::from_translation(centre))
            .density(0.0)
            .sensor(collider.sensor)
            .friction(collider.friction)
            .restitution(collider.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(InteractionGroups::all().with_memberships(layers).with_filter(mask))
            .active_collision_types(pairs)
            .active_hooks(if collider.one_way { super::one_way::HOOK } else { ActiveHooks::empty() })
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .user_data(flags | u128::from(id));
        Ok(Some(Wanted { builder, parent, key, centre, of_meshes }))
    }

    /// Its shape, with the key of that. While its meshes are on their way, this is the one that it had, if any.
    fn shape(
        &mut self,
        world: &mut World,
        entity: Entity,
        brief: &Brief,
        waited: Option<Wait>,
        round: &mut Round,
    ) -> Result<Option<(u64, Centred)>> {
        let &Brief { collider, name, scale, dynamic_body } = brief;
        let (id, of_meshes) = (entity.to_bits(), shapes::wants_meshes(collider));
        let apart =
            |it| world.has::<Collider>(it) || world.has::<RigidBody>(it) || world.has::<CharacterController>(it);
        let pieces = if of_meshes { meshes::pieces(world, entity, collider.mesh, &apart)? } else { Some(Vec::new()) };
        let (spawned, pieces) = (pieces.is_some(), pieces.unwrap_or_default());
        round.needs.extend(pieces.iter().filter(|it| it.entity != entity).map(|it| (it.entity.to_bits(), Need::Whole)));
        let solid = (dynamic_body.is_some() || self.characters.contains(&id))
            && matches!(collider.shape, ColliderShape::Mesh | ColliderShape::HeightField | ColliderShape::Segments);
        let Collider { shape, size, radius, height, points, heights, columns, .. } = collider;
        let sources: Vec<_> = pieces.iter().map(|it| (it.mesh, it.version, it.places.len())).collect();
        let key = key_of(&(*shape as u8, size, radius, height, points, heights, columns, scale, solid, sources));

        let old = self.colliders.get(&id);
        let kept = old.map(|it| (it.key, (self.rapier.colliders[it.handle].shared_shape().clone(), it.centre)));
        Ok(Some(match kept {
            Some(kept) if kept.0 == key && spawned => kept,
            _ if !of_meshes => {
                let made = shapes::make(collider, scale, solid, Default::default());
                (key, made.map_err(|wanted| invalid(world, entity, name, wanted))?)
            }
            kept => {
                let (frame, meshes) =
                    (world.resource::<Time>()?.frame, Vec::from_iter(pieces.iter().map(|it| it.mesh)));
                let since = waited.filter(|wait| wait.meshes == meshes).map_or(frame, |wait| wait.since);
                let is_due = spawned && (since < frame || pieces.iter().all(|it| !it.stored));
                let loaded = meshes::load(world, &meshes).transpose().filter(|_| is_due).transpose();
                let loaded =
                    loaded.map_err(|cause| invalid(world, entity, name, "meshes that load").with_cause(cause))?;
                if let Some(loaded) = loaded {
                    check_size(world, entity, meshes::size(&pieces, &loaded))?;
                    let places: Vec<_> = pieces.iter().map(|it| &it.places).collect();
                    let make = || shapes::make(collider, scale, solid, meshes::geometry(&pieces, &loaded));
                    let made = self.shapes.get_or_make(key_of(&(key, places)), make);
                    (key, made.map_err(|wanted| invalid(world, entity, name, wanted))?)
                } else {
                    self.waiting.insert(id, Wait { meshes, since, shapeless: kept.is_none(), dynamic_body });
                    round.reweighed.extend(dynamic_body);
                    let Some(kept) = kept else { return Ok(None) };
                    kept
                }
            }
        }))
    }
}

fn check_size(world: &World, entity: Entity, found: u64) -> Result<()> {
    let what = || format!("triangles, corners or heights in the collider of `{}`", world.path(entity));
    if found <= MOST_PARTS {
        Ok(())
    } else {
        Err(Error::from(codes::LimitExceeded { what: what(), found, limit: MOST_PARTS }))
    }
}
