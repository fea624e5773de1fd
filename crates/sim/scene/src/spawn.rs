//! Turns loaded scenes into entities.
//!
//! Invariant: a scene is spawned whole, nested scenes included, or not at all. Waiting instances take their turn
//! in the order of their entities, so ids do not depend on which load finished first.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    task::Poll,
};

use oriel_assets::{Registry, Scene, SceneComponent};
use oriel_core::{Guid, Handle, Place, Result, Value, codes, schema::FieldType};
use oriel_ecs::{Changed, ChildOf, Entity, QueryState, World};

use crate::{Assets, Name, SceneInstance, Transform};

const MOST_NESTING: u64 = 64;
const MOST_ENTITIES: u64 = 4_000_000;

/// Finds the scenes that a World is waiting for, and spawns them.
pub struct Spawner {
    first: Option<Handle<Scene>>,
    epoch: u64,
    changed: QueryState<(Entity, &'static SceneInstance), Changed<SceneInstance>>,
    waiting: BTreeSet<Entity>,
}

impl Spawner {
    /// A spawner whose first job, if given, is a scene at the top of the World.
    pub fn new(world: &mut World, first: Option<Handle<Scene>>) -> Result<Self> {
        Ok(Self { first, epoch: world.epoch(), changed: QueryState::new(world)?, waiting: BTreeSet::new() })
    }

    /// Whether the first scene is in the World, or there is none.
    pub fn has_first(&self) -> bool {
        self.first.is_none()
    }

    /// Spawns the next waiting scene: false if there is none, pending if it has not loaded. Only the first scene's
    /// failure is returned; any other is reported.
    pub fn spawn_next(&mut self, world: &mut World) -> Poll<Result<bool>> {
        // A state that was restored or loaded has had its first scene.
        self.first.take_if(|_| world.epoch() != self.epoch);
        if let Some(first) = self.first {
            std::task::ready!(spawn(world, first, None))?;
            self.first = None;
            return Poll::Ready(Ok(true));
        }
        let changed = self.changed.read(world);
        self.waiting.extend(changed.iter().filter(|(_, it)| it.is_pending()).map(|(entity, _)| entity));
        while let Some(&entity) = self.waiting.first() {
            let Some(scene) = world.try_get::<SceneInstance>(entity).filter(|it| it.is_pending()).map(|it| it.scene)
            else {
                self.waiting.pop_first();
                continue;
            };
            let spawned = std::task::ready!(spawn(world, scene, Some(entity)));
            let instance = world.get_mut::<SceneInstance>(entity)?;
            instance.spawned = scene;
            match spawned {
                Ok(roots) => despawn_all(std::mem::replace(&mut instance.roots, roots), world),
                // What it showed before stays.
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

/// Spawns a scene, and returns its top entities.
fn spawn(world: &mut World, scene: Handle<Scene>, parent: Option<Entity>) -> Poll<Result<Vec<Entity>>> {
    let mut tree = Tree::default();
    tree.gather(&mut world.resource_mut::<Assets>()?.0, scene, 0)?;
    if tree.pending {
        return Poll::Pending;
    }
    let mut made = Vec::new();
    Poll::Ready(tree.spawn(world, scene, parent, &mut made).inspect_err(|_| despawn_all(made, world)))
}

/// A scene and all that it nests, with how many entities each comes to.
#[derive(Default)]
struct Tree {
    scenes: BTreeMap<Guid, (Arc<Scene>, u64)>,
    pending: bool,
}

impl Tree {
    fn gather(&mut self, registry: &mut Registry, handle: Handle<Scene>, depth: u64) -> Result<u64> {
        if let Some((_, count)) = self.scenes.get(&handle.guid()) {
            return Ok(*count);
        }
        if handle.is_none() {
            return Ok(0);
        }
        let Some(scene) = registry.scene(handle).transpose()? else {
            self.pending = true;
            return Ok(0);
        };
        let within = |what: &str, found, limit| {
            let exceeded = || oriel_core::Error::from(codes::LimitExceeded { what: what.into(), found, limit });
            if found > limit { Err(exceeded().in_file(&scene.file)) } else { Ok(found) }
        };
        within("levels of nested scenes", depth, MOST_NESTING)?;
        let mut count = 0;
        for entity in &scene.entities {
            count += 1 + self.gather(registry, entity.scene, depth + 1)?;
            within("entities in a scene", count, MOST_ENTITIES)?;
        }
        self.scenes.insert(handle.guid(), (scene, count));
        Ok(count)
    }

    fn spawn(
        &self,
        world: &mut World,
        handle: Handle<Scene>,
        parent: Option<Entity>,
        made: &mut Vec<Entity>,
    ) -> Result<Vec<Entity>> {
        let Some((scene, _)) = self.scenes.get(&handle.guid()) else { return Ok(Vec::new()) };
        // Every entity exists before any component does, because a field may name a later one.
        let (first, mut roots) = (made.len(), Vec::new());
        for described in &scene.entities {
            let own = (Name::new(&described.name), Transform::default());
            let entity = match described.parent.map(|at| made[first + at as usize]).or(parent) {
                Some(parent) => world.spawn((own, ChildOf(parent))),
                None => world.spawn(own),
            }?;
            made.push(entity);
            roots.extend(described.parent.is_none().then_some(entity));
        }
        for (at, described) in scene.entities.iter().enumerate() {
            let entity = made[first + at];
            for component in &described.components {
                let (line, column) = component.place;
                insert(world, entity, component, &made[first..first + scene.entities.len()])
                    .map_err(|error| error.at(&Place { file: scene.file.clone(), line, column }))?;
            }
            if !described.scene.is_none() {
                let (scene, roots) = (described.scene, self.spawn(world, described.scene, Some(entity), made)?);
                world.insert(entity, SceneInstance { scene, spawned: scene, roots })?;
            }
        }
        Ok(roots)
    }
}

fn insert(world: &mut World, entity: Entity, component: &SceneComponent, scene: &[Entity]) -> Result<()> {
    let id = world.component_id(&component.name)?;
    let mut fields = component.fields.clone();
    for field in &world.declaration(id).schema().fields {
        fields.get_mut(&field.name).into_iter().for_each(|value| place_entities(&field.ty, value, scene));
    }
    world.insert_fields(entity, [(id, &fields)], &mut ())
}

/// Replaces positions in the scene with the entities that were spawned for them.
fn place_entities(ty: &FieldType, value: &mut Value, scene: &[Entity]) {
    match (ty, value) {
        (FieldType::Entity, value) => {
            *value = value.as_u64().and_then(|at| scene.get(at as usize)).map(|entity| entity.to_bits()).into();
        }
        (FieldType::Array(item, _) | FieldType::List(item), Value::Array(items)) => {
            items.iter_mut().for_each(|value| place_entities(item, value, scene));
        }
        _ => {}
    }
}
