//! Sets fields on the entities of one instance.
//!
//! Invariant: an override reaches only its own instance's entities, and no two of them set the same field.

use std::collections::BTreeMap;

use oriel_assets::Registry;
use oriel_core::{Error, Guid, Map, Result, SortedSet, Value, codes, schema::References};
use oriel_ecs::{ComponentId, Entity, World};

use crate::{
    Assets, Hierarchy, SceneInstance,
    tree::{add_descendants, find_among, invalid, lineage},
};

/// One field of one entity.
pub type Target = (Entity, ComponentId, String);
/// Some fields, in canonical form.
type Override = (usize, Entity, ComponentId, Map<String, Value>);

/// Applies an instance's overrides. `blame` is given the position of the one that failed.
pub fn apply(
    world: &mut World,
    holder: Entity,
    instance: &SceneInstance,
    blame: impl Fn(usize, Error) -> Error,
) -> Result<()> {
    let overrides = resolve(world, holder, instance, &blame)?;
    overrides
        .iter()
        .try_for_each(|(at, entity, id, fields)| set(world, *entity, *id, fields).map_err(|it| blame(*at, it)))
}

/// Sets some fields, and leaves the rest. An entity that lacks the component gains it.
pub fn set(world: &mut World, entity: Entity, id: ComponentId, fields: &Map<String, Value>) -> Result<()> {
    if !world.has_id(entity, id) {
        return world.insert_fields(entity, [(id, fields)], &mut ());
    }
    let component = world.component_name(id).to_owned();
    fields.iter().try_for_each(|(field, value)| world.set_field(entity, &component, field, value))
}

/// The fields that this instance, or one around it, overrides.
pub fn targets(world: &World, holder: Entity) -> SortedSet<Target> {
    let around = lineage(world, holder).filter_map(|it| resolve(world, it, world.try_get(it)?, &|_, error| error).ok());
    let fields = |(_, entity, id, fields): Override| fields.into_iter().map(move |(field, _)| (entity, id, field));
    SortedSet::from_iter(around.flatten().flat_map(fields))
}

fn resolve(
    world: &World,
    holder: Entity,
    instance: &SceneInstance,
    blame: &impl Fn(usize, Error) -> Error,
) -> Result<Vec<Override>> {
    if instance.overrides.is_empty() {
        return Ok(Vec::new());
    }
    let above = world.path(holder) + "/";
    let mut entities = instance.roots.clone();
    add_descendants(world, &mut entities);
    // The game may have moved some of them elsewhere.
    entities.retain(|&entity| lineage(world, entity).skip(1).any(|it| it == holder));
    let mut names = Names { world, registry: &world.resource::<Assets>()?.registry, entities, above };
    let (mut all, mut seen) = (Vec::new(), SortedSet::new());
    for (at, text) in instance.overrides.iter().enumerate() {
        let mut read = || -> Result<()> {
            let wanted = "`overrides` that are each JSON such as {\"entity\": {\"Component\": {\"field\": 1}}}";
            let written: BTreeMap<String, BTreeMap<String, Map<String, Value>>> =
                serde_json::from_slice(text.as_bytes()).map_err(|_| invalid(world, holder, "SceneInstance", wanted))?;
            for (path, components) in written {
                let entity = names.find(&path)?;
                for (component, mut fields) in components {
                    let id = world.component_id(&component)?;
                    for (field, value) in &mut fields {
                        *value = world.declaration(id).schema().check(field, value, &mut names)?;
                        if !seen.insert((entity, id, field.clone())) {
                            let (field, wanted) = (format!("{path}.{component}.{field}"), "one override".into());
                            return Err(codes::InvalidValue { field, wanted, found: "two".into() }.into());
                        }
                    }
                    all.push((at, entity, id, fields));
                }
            }
            Ok(())
        };
        read().map_err(|error| blame(at, error))?;
    }
    Ok(all)
}

struct Names<'a> {
    world: &'a World,
    registry: &'a Registry,
    entities: Vec<Entity>,
    /// What all of their paths start with.
    above: String,
}

impl Names<'_> {
    fn find(&self, name: &str) -> Result<Entity> {
        find_among(self.world, || self.entities.iter().copied(), &self.above, name)
    }
}

impl References for Names<'_> {
    fn entity(&mut self, name: &str) -> Option<Result<u64>> {
        Some(self.find(name).map(Entity::to_bits))
    }

    fn asset(&mut self, name: &str, kind: &str) -> Option<Result<Guid>> {
        self.registry.asset(name, kind)
    }
}
