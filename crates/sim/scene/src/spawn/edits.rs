//! Carries an edit of a scene into an instance that is already in the World.
//!
//! Invariant: only what differs between the scene's two versions is written. So whatever the game has done to the
//! rest stays, and an entity that is in both keeps its handle.

use std::{collections::VecDeque, sync::Arc};

use oriel_assets::{Scene, SceneEntity};
use oriel_core::{Map, Result, SortedMap, SortedSet, Value};
use oriel_ecs::{ChildOf, ComponentId, Entity, World};

use super::{
    Record, despawn_all,
    overrides::{self, Target},
    tree::{nested, place, placed, spawn_bare},
};
use crate::{Mobility, Name, SceneInstance, Transform, tree::add_descendants};

/// Refuses a version that does not fit this World's components, before any instance is touched.
pub fn check(world: &World, scene: &Scene) -> Result<()> {
    let mut all = scene.entities.iter().flat_map(|it| it.components.iter().chain(it.overrides.iter().map(|it| &it.1)));
    all.try_for_each(|component| {
        let fits = world.component_id(&component.name).and_then(|id| {
            let schema = world.declaration(id).schema();
            component.fields.iter().try_for_each(|(field, value)| schema.check(field, value, &mut ()).map(drop))
        });
        fits.map_err(|error| error.at(&place(scene, component)))
    })
}

/// Makes the instance one of `scene`. A write that the World refuses is reported, and the rest go on.
pub fn apply(world: &mut World, holder: Option<Entity>, record: &mut Record, scene: Arc<Scene>) -> Result<()> {
    let pinned = holder.map(|holder| overrides::targets(world, holder)).unwrap_or_default();
    let mut unmatched = SortedMap::<_, VecDeque<_>>::new();
    for (at, (described, entity)) in record.scene.entities.iter().zip(&mut record.entities).enumerate() {
        // After a restore the handle may be another entity's.
        if record.epoch != world.epoch() && world.try_get::<Name>(*entity).is_none_or(|name| name.0 != described.name) {
            *entity = Entity::NONE;
        }
        unmatched.entry(described.name.as_str()).or_default().push_back(at);
    }
    let matches: Vec<_> = scene.entities.iter().map(|it| unmatched.get_mut(it.name.as_str())?.pop_front()).collect();
    let gone = unmatched.into_values().flatten().map(|at| record.entities[at]).collect();

    let (mut entities, mut moved) = (Vec::new(), Vec::new());
    for (described, &was) in scene.entities.iter().zip(&matches) {
        let parent = described.parent.map(|at| entities[at as usize]).or(holder);
        let orphaned = parent.is_some_and(|parent| !world.contains(parent));
        let Some(was) = was else {
            entities.push(if orphaned { Entity::NONE } else { spawn_bare(world, described, parent)? });
            continue;
        };
        let entity = record.entities[was];
        let before = record.scene.entities[was].parent.map(|at| record.entities[at as usize]).or(holder);
        if before != parent && world.contains(entity) && !orphaned {
            let adopted = match parent {
                Some(parent) => world.insert(entity, ChildOf(parent)),
                None => world.remove::<ChildOf>(entity),
            };
            adopted.unwrap_or_else(|error| world.report(error));
            moved.push(entity);
        }
        entities.push(entity);
    }
    despawn_all(gone, world);

    let old = std::mem::replace(record, Record { handle: record.handle, scene, entities, epoch: world.epoch() });
    let (edit, blank) = (Edit { old: &old, new: record, pinned }, SceneEntity::default());
    for ((described, &entity), was) in edit.new.scene.entities.iter().zip(&edit.new.entities).zip(matches) {
        if world.contains(entity) {
            let (before, pose) =
                (was.map_or(&blank, |at| &old.scene.entities[at]), world.try_get::<Transform>(entity).copied());
            let edited = edit.components(world, entity, before, described);
            edited.and_then(|()| edit.nested(world, entity, before, described)).unwrap_or_else(|it| world.report(it));
            moved.extend((world.try_get::<Transform>(entity).copied() != pose).then_some(entity));
        }
    }
    promise_anew(world, moved)?;
    let roots = record.roots().filter(|&root| world.contains(root)).collect();
    holder.map_or(Ok(()), |holder| world.get_mut::<SceneInstance>(holder).map(|instance| instance.roots = roots))
}

/// An edit places an entity; it does not break its promise to stay put.
fn promise_anew(world: &mut World, mut moved: Vec<Entity>) -> Result<()> {
    add_descendants(world, &mut moved);
    for entity in moved {
        if let Some(&mobility) = world.try_get::<Mobility>(entity) {
            world.remove::<Mobility>(entity)?;
            world.insert(entity, mobility)?;
        }
    }
    Ok(())
}

struct Edit<'a> {
    old: &'a Record,
    new: &'a Record,
    /// What an override has set, and the scene therefore does not decide.
    pinned: SortedSet<Target>,
}

impl Edit<'_> {
    fn components(&self, world: &mut World, entity: Entity, before: &SceneEntity, after: &SceneEntity) -> Result<()> {
        // A component that the game no longer declares has left the entity already.
        let known = before.components.iter().filter_map(|it| placed(world, it, &self.old.entities).ok());
        let mut old = SortedMap::from_iter(known);
        for component in &after.components {
            let (id, fields) = placed(world, component, &self.new.entities)?;
            let written = self.fields(world, entity, id, old.remove(&id), fields);
            written.map_err(|error| error.at(&place(&self.new.scene, component)))?;
        }
        for (id, fields) in old {
            let overridden = self.pinned.iter().any(|target| (target.0, target.1) == (entity, id));
            if overridden || Some(id) == world.id_of::<Transform>() {
                self.fields(world, entity, id, Some(fields), Map::new())?;
            } else {
                world.remove_id(entity, id)?;
            }
        }
        Ok(())
    }

    fn fields(
        &self,
        world: &mut World,
        entity: Entity,
        id: ComponentId,
        old: Option<Map<String, Value>>,
        new: Map<String, Value>,
    ) -> Result<()> {
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        let (old, had) = (old.unwrap_or_default(), world.has_id(entity, id));
        let differing = world.declaration(id).schema().fields.iter().filter(|field| {
            old.get(&field.name) != new.get(&field.name) && !self.pinned.contains(&(entity, id, field.name.clone()))
        });
        let values =
            differing.map(|field| (field.name.clone(), new.get(&field.name).unwrap_or(&field.default).clone()));
        let values = if had { values.collect() } else { new };
        overrides::set(world, entity, id, &values)
    }

    /// Has the scene under an entity spawned again, if it is another or has other overrides.
    fn nested(&self, world: &mut World, entity: Entity, before: &SceneEntity, after: &SceneEntity) -> Result<()> {
        let mut instance = nested(world, &self.new.scene, after, &self.new.entities)?;
        if nested(world, &self.old.scene, before, &self.old.entities).is_ok_and(|old| old == instance) {
            return Ok(());
        }
        instance.roots = world.try_get::<SceneInstance>(entity).map(|it| it.roots.clone()).unwrap_or_default();
        if after.scene.is_none() {
            despawn_all(instance.roots, world);
            return world.remove::<SceneInstance>(entity);
        }
        world.insert(entity, instance)
    }
}
