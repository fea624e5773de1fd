//! Turns loaded scenes into entities, and keeps those in step with edits to their files.
//!
//! Invariant: waiting instances take their turn in the order of their entities, so ids do not depend on which load
//! finished first.

mod edits;
mod overrides;
mod tree;

use std::{sync::Arc, task::Poll};

use oriel_assets::Scene;
use oriel_core::{Error, Guid, Handle, Result, SortedMap, SortedSet};
use oriel_ecs::{Changed, Entity, QueryState, RemovedState, World};

use crate::{Assets, SceneInstance, lineage};

/// Whether a scene can get a new version: from a tool, or from the game's own code.
const MAY_EDIT: bool = oriel_core::lean::may_meet(&["Assets", "AssetScope", "App"]);

/// Finds the scenes that a World is waiting for, and spawns them.
pub struct Spawner {
    first: Option<Handle<Scene>>,
    epoch: u64,
    changed: QueryState<(Entity, &'static SceneInstance), Changed<SceneInstance>>,
    removed: RemovedState<SceneInstance>,
    waiting: SortedSet<Entity>,
    /// Instances that did not spawn. An edit to any scene may be the cure.
    failed: SortedMap<Entity, Error>,
    /// By the entity that holds each. The first scene has none.
    records: SortedMap<Option<Entity>, Record>,
    edited: SortedSet<Guid>,
}

/// What one instance was made from. It is no part of the World's state, so a restore may leave it naming others.
struct Record {
    handle: Handle<Scene>,
    scene: Arc<Scene>,
    /// One for each of the scene's.
    entities: Vec<Entity>,
    epoch: u64,
}

/// The scene that an entity is written in.
pub struct Origin {
    /// That scene.
    pub scene: Guid,
    /// The entity that it was spawned under. The first scene has none.
    pub holder: Option<Entity>,
    /// How many times it is in the World.
    pub instances: usize,
}

impl Record {
    fn roots(&self) -> impl Iterator<Item = Entity> {
        self.scene.entities.iter().zip(&self.entities).filter(|(it, _)| it.parent.is_none()).map(|(_, &entity)| entity)
    }
}

impl Spawner {
    /// A spawner whose first job, if given, is a scene at the top of the World.
    pub fn new(world: &mut World, first: Option<Handle<Scene>>) -> Result<Self> {
        let (changed, removed) = (QueryState::new(world)?, RemovedState::new(world)?);
        let (waiting, failed, records, edited) = Default::default();
        Ok(Self { first, epoch: world.epoch(), changed, removed, waiting, failed, records, edited })
    }

    /// Whether the first scene is in the World, or there is none.
    pub fn has_first(&self) -> bool {
        self.first.is_none()
    }

    /// Why this entity's scene did not spawn.
    pub fn failure_of(&self, entity: Entity) -> Option<&Error> {
        self.failed.get(&entity)
    }

    /// Where an entity came from, unless code spawned it.
    pub fn origin_of(&self, world: &World, entity: Entity) -> Option<Origin> {
        let holders = lineage(world, entity).skip(1).map(Some).chain([None]);
        let mut records = holders.filter_map(|holder| Some((holder, self.records.get(&holder)?)));
        let (holder, record) = records.find(|(_, record)| record.entities.contains(&entity))?;
        let instances = self.records.values().filter(|other| other.handle == record.handle).count();
        Some(Origin { scene: record.handle.guid(), holder, instances })
    }

    /// Spawns the next waiting scene, or follows the next edit: false if there is none, pending if it has not
    /// loaded. Only the first scene's failure is returned; any other is reported.
    pub fn spawn_next(&mut self, world: &mut World) -> Poll<Result<bool>> {
        // A state that was restored or loaded has had its first scene.
        self.first.take_if(|_| world.epoch() != self.epoch);
        if let Some(first) = self.first {
            let made = std::task::ready!(tree::spawn(world, &SceneInstance::new(first), None))?;
            self.records.extend(made.records);
            self.first = None;
            return Poll::Ready(Ok(true));
        }
        if std::task::ready!(self.edit_next(world))? {
            return Poll::Ready(Ok(true));
        }
        let changed = self.changed.read(world);
        self.waiting.extend(changed.iter().filter(|(_, it)| it.is_pending()).map(|(entity, _)| entity));
        while let Some(&entity) = self.waiting.first() {
            let Some(wanted) = world.try_get::<SceneInstance>(entity).filter(|it| it.is_pending()).cloned() else {
                self.waiting.pop_first();
                continue;
            };
            let spawned = std::task::ready!(tree::spawn(world, &wanted, Some(entity)));
            let instance = world.get_mut::<SceneInstance>(entity)?;
            instance.spawned = wanted.scene;
            self.records.remove(&Some(entity));
            match spawned {
                Ok(made) => {
                    despawn_all(std::mem::replace(&mut instance.roots, made.roots), world);
                    self.records.extend(made.records);
                    self.failed.remove(&entity);
                }
                // What it showed before stays.
                Err(error) => {
                    world.report(error.clone());
                    self.failed.insert(entity, error);
                }
            }
            return Poll::Ready(Ok(true));
        }
        Poll::Ready(Ok(false))
    }

    /// Brings every instance of the next edited scene up to date.
    fn edit_next(&mut self, world: &mut World) -> Poll<Result<bool>> {
        for entity in self.removed.read(world).filter(|&entity| !world.has::<SceneInstance>(entity)) {
            self.records.remove(&Some(entity));
            self.failed.remove(&entity);
        }
        if !MAY_EDIT {
            return Poll::Ready(Ok(false));
        }
        let edited = world.resource_mut::<Assets>()?.registry().take_edited_scenes();
        let retried = if edited.is_empty() { SortedMap::new() } else { std::mem::take(&mut self.failed) };
        for entity in retried.into_keys() {
            world.get_mut::<SceneInstance>(entity).into_iter().for_each(|instance| instance.spawned = Handle::NONE);
        }
        self.edited.extend(edited);
        while let Some(&guid) = self.edited.first() {
            let holds = |holder: &Option<Entity>| {
                holder.is_none_or(|it| world.try_get::<SceneInstance>(it).is_some_and(|it| it.spawned.guid() == guid))
            };
            let users =
                self.records.iter_mut().filter(|(holder, record)| record.handle.guid() == guid && holds(holder));
            let users: Vec<_> = users.collect();
            if users.is_empty() {
                self.edited.pop_first();
                continue;
            }
            let registry = world.resource_mut::<Assets>()?.registry();
            let Some(scene) = registry.scene(Handle::new(guid)) else { return Poll::Pending };
            let scene = registry.own_failure(guid).cloned().map_or(scene, Err);
            self.edited.pop_first();
            match scene.and_then(|scene| edits::check(world, &scene).map(|()| scene)) {
                Ok(scene) => users.into_iter().for_each(|(&holder, record)| {
                    edits::apply(world, holder, record, scene.clone()).unwrap_or_else(|error| world.report(error));
                }),
                Err(error) => world.report(error),
            }
            return Poll::Ready(Ok(true));
        }
        Poll::Ready(Ok(false))
    }
}

fn despawn_all(entities: Vec<Entity>, world: &mut World) {
    // The game, or an ancestor's end, may have despawned some already.
    entities.into_iter().for_each(|entity| drop(world.despawn(entity)));
}
