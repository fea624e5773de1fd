//! How entities and assets are written in requests and replies.
//!
//! Invariant: an id names its World as well as its entity, so it never reaches an entity of another World or run.

use oriel_core::{
    Code, Error, Guid, Map, Result, Value, codes, json,
    schema::{Field, FieldType, References, Schema},
};
use oriel_ecs::{ComponentId, Entity, World};
use oriel_scene::{Assets, Hierarchy, Name};

use super::Guest;

/// A longer list is shown by its length and first items.
const LONGEST_LIST: usize = 16;

/// A World, with the tag that its ids end in.
pub struct Names<'a> {
    pub world: &'a mut World,
    tag: String,
}

impl Guest {
    /// The World that operations see, with its names.
    pub(crate) fn names(&mut self) -> Result<Names<'_>> {
        let (id, run) = (self.world()?.id(), self.frames.launch.followed.unwrap_or_default());
        let place = self.identities.iter().position(|seen| *seen == id).unwrap_or_else(|| {
            self.identities.push(id);
            self.identities.len() - 1
        });
        Ok(Names { world: self.world()?, tag: format!("{run:04x}{place}") })
    }
}

impl Names<'_> {
    /// An entity's id, such as `3v1@9f2c0`.
    pub fn id(&self, entity: Entity) -> String {
        format!("{entity}@{}", self.tag)
    }

    /// An entity's path or, if it has no name, its id.
    pub fn name(&self, entity: Entity) -> String {
        if self.world.has::<Name>(entity) { self.world.path(entity) } else { self.id(entity) }
    }

    /// The entity that an id, a path or a unique end of one means.
    pub fn find(&self, name: &str) -> Result<Entity> {
        let id = || {
            let (handle, tag) = name.split_once('@').filter(|(_, tag)| u64::from_str_radix(tag, 16).is_ok())?;
            let (index, generation) = handle.split_once('v')?;
            let (index, generation): (u32, u32) = (index.parse().ok()?, generation.parse().ok()?);
            Some((Entity::from_bits(u64::from(generation) << 32 | u64::from(index)), tag))
        };
        match id() {
            None => self.world.find(name).map_err(with_way_out),
            Some((_, tag)) if tag != self.tag => Err(codes::ForeignEntity { entity: name.into() }.into()),
            Some((entity, _)) if self.world.contains(entity) => Ok(entity),
            Some(_) => Err(codes::StaleEntity { entity: name.into() }.into()),
        }
    }

    /// A cursor for this place in a list of entities.
    pub fn cursor(&self, place: usize) -> String {
        format!("{place}-{}-{}-{}", self.world.layout_version(), self.world.epoch(), self.tag)
    }

    /// The place that a cursor stands for, if no entity has come, gone or moved since it was given.
    pub fn place(&self, cursor: Option<&str>) -> Result<usize> {
        let Some(cursor) = cursor else { return Ok(0) };
        let place = cursor.split('-').next().and_then(|place| place.parse().ok());
        place.filter(|&place| self.cursor(place) == cursor).ok_or(codes::StaleCursor { cursor: cursor.into() }.into())
    }

    /// A value with ids for its entities and paths for its assets.
    pub fn show(&self, ty: &FieldType, value: Value) -> Value {
        match (ty, value) {
            (FieldType::Entity, bits) => bits.as_u64().map(|bits| self.id(Entity::from_bits(bits))).into(),
            (FieldType::Asset(_), value) => {
                let assets = self.world.resource::<Assets>().ok().zip(value.as_str().and_then(Guid::parse));
                assets.map_or(value, |(assets, guid)| assets.path(guid).into())
            }
            (FieldType::Array(item, _) | FieldType::List(item), Value::Array(items)) => {
                let length = items.len();
                let shown = items.into_iter().map(|value| self.show(item, value));
                match length > LONGEST_LIST {
                    true => json!({ "length": length, "first": shown.take(LONGEST_LIST / 4).collect::<Value>() }),
                    false => shown.collect(),
                }
            }
            (_, value) => value,
        }
    }

    /// Every field of a component or resource, as [`Self::show`] writes it.
    pub fn show_all(&self, schema: &Schema, mut fields: Map<String, Value>) -> Value {
        let shown =
            |field: &Field| Some((field.name.clone(), self.show(&field.ty, fields.get_mut(&field.name)?.take())));
        Value::Object(schema.fields.iter().filter_map(shown).collect())
    }

    /// The names of an entity's components, but for those that nearly all have.
    pub fn notable(&self, entity: Entity) -> Result<Vec<&str>> {
        const COMMON: [&str; 5] = ["Name", "Transform", "GlobalTransform", "ChildOf", "Children"];
        let names = self.world.components_of(entity)?.into_iter().map(|id| self.world.component_name(id));
        Ok(names.filter(|name| !COMMON.contains(name)).collect())
    }

    /// The components that these names mean.
    pub fn components(&self, names: &[String]) -> Result<Vec<ComponentId>> {
        names.iter().map(|name| self.world.component_id(name.trim())).collect()
    }
}

/// Entities that code spawned often share a whole path, and then no longer one tells them apart.
fn with_way_out(error: Error) -> Error {
    let paths = error.detail.get("paths").and_then(Value::as_array).filter(|_| error.code == Code::AmbiguousName);
    match paths.is_some_and(|paths| paths.windows(2).any(|pair| pair[0] == pair[1])) {
        true => error.with_hint("some have the same path, so give an id: `oriel find NAME` lists them"),
        false => error,
    }
}

impl References for Names<'_> {
    fn entity(&mut self, name: &str) -> Option<Result<u64>> {
        Some(self.find(name).map(Entity::to_bits))
    }

    fn asset(&mut self, name: &str, kind: &str) -> Option<Result<Guid>> {
        self.world.resource::<Assets>().ok()?.references().asset(name, kind)
    }
}
