//! Spawns one scene, with all that it nests.
//!
//! Invariant: it is spawned whole, overrides included, or not at all.

use std::{sync::Arc, task::Poll};

use oriel_assets::{Atlas, Registry, Scene, SceneComponent, SceneEntity};
use oriel_core::{Asset, Error, Guid, Handle, Map, Place, Result, SortedMap, Value, codes, schema::FieldType};
use oriel_ecs::{ChildOf, ComponentId, Entity, World};

use super::{Record, despawn_all, overrides};
use crate::{Assets, Name, SceneInstance, Transform};

const MOST_NESTING: u64 = 64;
const MOST_ENTITIES: u64 = 4_000_000;

/// What one spawn came to.
#[derive(Default)]
pub struct Made {
    /// The outermost scene's top entities.
    pub roots: Vec<Entity>,
    /// Each scene in it, by the entity that holds that scene.
    pub records: Vec<(Option<Entity>, Record)>,
    entities: Vec<Entity>,
}

/// Spawns an instance under `holder`, or at the top of the World. Pending until all of its scenes have loaded.
pub fn spawn(world: &mut World, instance: &SceneInstance, holder: Option<Entity>) -> Poll<Result<Made>> {
    let mut tree = Tree::default();
    tree.gather(world.resource_mut::<Assets>()?.registry(), instance.scene, 0)?;
    if tree.pending {
        return Poll::Pending;
    }
    let mut made = Made::default();
    let spawned = tree.spawn(world, instance.scene, holder, &mut made).and_then(|roots| {
        let instance = SceneInstance { roots, ..instance.clone() };
        let holder = holder.filter(|_| !instance.scene.is_none());
        holder.map(|holder| overrides::apply(world, holder, &instance, |_, error| error)).transpose()?;
        Ok(instance.roots)
    });
    Poll::Ready(match spawned {
        Ok(roots) => Ok(Made { roots, ..made }),
        Err(error) => {
            despawn_all(made.entities, world);
            Err(error)
        }
    })
}

/// A scene and all that it nests, with how many entities each comes to.
#[derive(Default)]
struct Tree {
    scenes: SortedMap<Guid, (Arc<Scene>, u64)>,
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
            let exceeded = || Error::from(codes::LimitExceeded { what: what.into(), found, limit });
            if found > limit { Err(exceeded().in_file(&scene.file)) } else { Ok(found) }
        };
        within("levels of nested scenes", depth, MOST_NESTING)?;
        // Tiles are ground, which must be there when what stands on them is.
        for &guid in scene.dependencies.iter().filter(|_| const { oriel_core::lean::may_meet(&[Atlas::KIND]) }) {
            self.pending |=
                registry.kind(guid) == Some(Atlas::KIND) && registry.alone(Handle::<Atlas>::new(guid)).is_none();
        }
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
        holder: Option<Entity>,
        made: &mut Made,
    ) -> Result<Vec<Entity>> {
        let Some((scene, _)) = self.scenes.get(&handle.guid()) else { return Ok(Vec::new()) };
        // Every entity exists before any component does, because a field may name a later one.
        let mut entities = Vec::with_capacity(scene.entities.len());
        for described in &scene.entities {
            let entity = spawn_bare(world, described, described.parent.map(|at| entities[at as usize]).or(holder))?;
            entities.push(entity);
            made.entities.push(entity);
        }
        for (described, &entity) in scene.entities.iter().zip(&entities) {
            for component in &described.components {
                let inserted = placed(world, component, &entities)
                    .and_then(|(id, fields)| world.insert_fields(entity, [(id, &fields)], &mut ()));
                inserted.map_err(|error| error.at(&place(scene, component)))?;
            }
            if !described.scene.is_none() {
                let mut instance = nested(world, scene, described, &entities)?;
                instance.roots = self.spawn(world, described.scene, Some(entity), made)?;
                instance.spawned = described.scene;
                let blame = |at: usize, error: Error| error.at(&place(scene, &described.overrides[at].1));
                overrides::apply(world, entity, &instance, blame)?;
                world.insert(entity, instance)?;
            }
        }
        let record = Record { handle, scene: scene.clone(), entities, epoch: world.epoch() };
        let roots = record.roots().collect();
        made.records.push((holder, record));
        Ok(roots)
    }
}

/// Spawns what every entity of a scene has.
pub fn spawn_bare(world: &mut World, described: &SceneEntity, parent: Option<Entity>) -> Result<Entity> {
    let own = (Name::new(&described.name), Transform::default());
    match parent {
        Some(parent) => world.spawn((own, ChildOf(parent))),
        None => world.spawn(own),
    }
}

/// The instance, not yet spawned, of the scene that an entity nests.
pub fn nested(world: &World, scene: &Scene, described: &SceneEntity, entities: &[Entity]) -> Result<SceneInstance> {
    described.overrides.iter().try_fold(SceneInstance::new(described.scene), |instance, (path, component)| {
        let (_, fields) = placed(world, component, entities).map_err(|error| error.at(&place(scene, component)))?;
        Ok(instance.with_override(path, &component.name, fields.into()))
    })
}

pub fn place(scene: &Scene, component: &SceneComponent) -> Place {
    Place { file: scene.file.clone(), line: component.place.0, column: component.place.1 }
}

/// A component's fields, for the instance that has these entities.
pub fn placed(
    world: &World,
    component: &SceneComponent,
    entities: &[Entity],
) -> Result<(ComponentId, Map<String, Value>)> {
    let id = world.component_id(&component.name)?;
    let mut fields = component.fields.clone();
    for field in &world.declaration(id).schema().fields {
        fields.get_mut(&field.name).into_iter().for_each(|value| place_entities(&field.ty, value, entities));
    }
    Ok((id, fields))
}

/// Replaces positions in the scene with the entities that were spawned for them.
fn place_entities(ty: &FieldType, value: &mut Value, scene: &[Entity]) {
    match (ty, value) {
        (FieldType::Entity, value) => {
            let entity = value.as_u64().and_then(|at| scene.get(at as usize)).filter(|&&it| it != Entity::NONE);
            *value = entity.map(|entity| entity.to_bits()).into();
        }
        (FieldType::Array(item, _) | FieldType::List(item), Value::Array(items)) => {
            items.iter_mut().for_each(|value| place_entities(item, value, scene));
        }
        _ => {}
    }
}
