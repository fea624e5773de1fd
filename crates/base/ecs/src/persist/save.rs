//! Saves: the state as named fields, which later builds of a game can open.
//!
//! Invariant: a load either succeeds or leaves the state as it was. It builds entities by the World's ordinary,
//! checked operations, so an edited save cannot break a relationship or a limit.

use std::collections::BTreeSet;

use oriel_core::{
    Error, Guid, Map, Result, Value, codes, json,
    schema::{FieldType, Schema},
};

use super::{check_format, malformed};
use crate::{
    ComponentId, Entity, World,
    data::{Loose, RecordMut, Role, non_finite},
};

const FORMAT: u64 = 1;

/// Entities and resources as JSON, with every field that is not `derived` under its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Save(pub(super) Value);

impl Save {
    /// The JSON to store.
    pub fn as_json(&self) -> &Value {
        &self.0
    }

    /// Takes what [`Self::as_json`] gave.
    pub fn from_json(json: Value) -> Result<Self> {
        let format = json["format"].as_u64().ok_or_else(|| malformed("save", "it has no `format` number"))?;
        check_format("save", format, FORMAT)?;
        let is_entity = |entity: &Value| entity["id"].is_u64() && entity["components"].is_object();
        let whole = json["entities"].as_array().is_some_and(|entities| entities.iter().all(is_entity))
            && json["vacant"].as_array().is_some_and(|handles| handles.iter().all(Value::is_u64))
            && json["resources"].is_object()
            && json["started"].is_boolean();
        let parts = "it needs `started`, `resources`, `vacant`, and `entities` that each have an `id` and `components`";
        if whole { Ok(Self(json)) } else { Err(malformed("save", parts)) }
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = (Entity, &Value)> {
        items(&self.0["entities"]).iter().map(|entity| (handle(&entity["id"]), &entity["components"]))
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn handle(bits: &Value) -> Entity {
    Entity::from_bits(bits.as_u64().unwrap_or(0))
}

/// Whether a value is of this type. Unlike `Schema::check`, it takes all that Rust code can put in a field.
pub(super) fn fits(ty: &FieldType, value: &Value) -> bool {
    let list = |item, length: Option<u32>| {
        let right = |items: &Vec<Value>| length.is_none_or(|length| items.len() == length as usize);
        value.as_array().is_some_and(|items| right(items) && items.iter().all(|value| fits(item, value)))
    };
    let at_most = |most: u64| value.as_u64().is_some_and(|number| number <= most);
    match ty {
        FieldType::Bool => value.is_boolean(),
        FieldType::U8 => at_most(u8::MAX.into()),
        FieldType::U16 => at_most(u16::MAX.into()),
        FieldType::U32 => at_most(u32::MAX.into()),
        FieldType::U64 => value.is_u64(),
        FieldType::I32 => value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()),
        FieldType::I64 => value.is_i64(),
        FieldType::F32 | FieldType::F64 => value.is_number() || non_finite(value).is_some(),
        FieldType::Vec2 => list(&FieldType::F32, Some(2)),
        FieldType::Vec3 => list(&FieldType::F32, Some(3)),
        FieldType::Vec4 | FieldType::Quat | FieldType::Color => list(&FieldType::F32, Some(4)),
        FieldType::String => value.is_string(),
        FieldType::Enum(labels) => labels.iter().any(|label| value == label),
        FieldType::Entity => value.is_null() || value.is_u64(),
        FieldType::Asset(_) => value.is_null() || value.as_str().and_then(Guid::parse).is_some(),
        FieldType::Array(item, length) => list(item, Some(*length)),
        FieldType::List(item) => list(item, None),
        _ => false,
    }
}

/// Fields in the save that their types no longer have.
type Lost = BTreeSet<(ComponentId, String)>;

fn fill(mut record: RecordMut, id: ComponentId, schema: &Schema, fields: &Value, lost: &mut Lost) -> Result<()> {
    let fields = fields.as_object().ok_or_else(|| malformed("save", &format!("`{}` is not an object", schema.name)))?;
    for (name, value) in fields {
        match schema.fields.iter().position(|field| field.name == *name) {
            Some(index) if fits(&schema.fields[index].ty, value) => record.set(index, value),
            Some(index) => record.set(index, &schema.check(name, value, &mut ())?),
            None => _ = lost.insert((id, name.clone())),
        }
    }
    Ok(())
}

impl World {
    /// The state by name. It leaves out what only a snapshot holds: the order of iteration, unread events and
    /// changes, and participants.
    pub fn save(&self) -> Result<Save> {
        self.check_healthy()?;
        let named = |id: ComponentId, mut fields: Map<String, Value>| {
            let derived = self.declaration(id).schema().fields.iter().filter(|field| field.derived);
            derived.for_each(|field| _ = fields.shift_remove(&field.name));
            (self.registry[id].key.clone(), Value::from(fields))
        };
        let entity = |entity: Entity| {
            let components = self.components_of(entity)?.into_iter();
            let components = components.map(|id| Ok(named(id, self.get_fields(entity, id)?)));
            Ok(json!({ "id": entity.to_bits(), "components": components.collect::<Result<Map<_, _>>>()? }))
        };
        let resources = self.registry.by_role_and_name().filter(|&id| self.is_saved_resource(id));
        let resources = resources.filter_map(|id| Some(named(id, self.single(id)?.record(0, 0).to_map())));
        let mut save = json!({ "format": FORMAT, "started": self.schedules.started });
        save["resources"] = Value::Object(resources.collect());
        save["entities"] = self.entities.living().map(entity).collect::<Result<_>>()?;
        save["vacant"] = self.entities.vacant(self.entity_count()).iter().map(|handle| handle.to_bits()).collect();
        Ok(Save(save))
    }

    fn is_saved_resource(&self, id: ComponentId) -> bool {
        self.registry[id].role == Role::Resource && !self.declaration(id).rules.opaque
    }

    /// Replaces all entities with those of a save, under the same handles, and sets the resources that it holds.
    ///
    /// A field that the save lacks gets its default, and one that the game has dropped is reported. No hook is
    /// called, and every query then sees every row as added.
    pub fn load(&mut self, save: &Save) -> Result<()> {
        let before = self.snapshot()?;
        let hooked = std::mem::take(&mut self.hooked);
        let outcome = self.read_save(save);
        self.hooked = hooked;
        let lost = outcome.or_else(|error| self.restore(&before).and(Err(error)))?;
        for at in 0..self.participants.len() {
            (self.participants[at].forget)(self);
        }
        for (id, name) in lost {
            if let Err(error) = self.declaration(id).schema().field_index(&name) {
                self.report(error.with_hint("the save holds a field that the game no longer has; it was left out"));
            }
        }
        Ok(())
    }

    fn read_save(&mut self, save: &Save) -> Result<Lost> {
        self.wipe();
        self.restart_clock(1);
        self.schedules.started = save.0["started"] == true;
        let (mut lost, now) = (Lost::new(), self.now());
        let vacant = items(&save.0["vacant"]).iter().map(handle);
        let placed = self.entities.reset(save.entities().count(), vacant).and_then(|mut unset| {
            save.entities().for_each(|(entity, _)| self.tables[0].push_default(entity, now));
            self.entities.fill(&mut unset, 0, self.tables[0].entities())
        });
        placed.ok_or_else(|| malformed("save", "its handles repeat, or leave a gap"))?;
        let mut lists = Vec::new();
        for (entity, components) in save.entities() {
            let mut loose = Loose::default();
            for (key, fields) in entries(components) {
                let id = self.component_id(key)?;
                let declaration = &self.registry[id].declaration;
                match self.registry[id].list_of {
                    Some(_) => lists.push((entity, id, fields)),
                    None => fill(loose.push(id, declaration), id, declaration.schema(), fields, &mut lost)?,
                }
            }
            self.add_loose(Some(entity), loose)?;
        }
        lists.into_iter().try_for_each(|(entity, id, fields)| self.order_list(entity, id, fields))?;
        for (key, fields) in entries(&save.0["resources"]) {
            let id = self.registry.by_name(Role::Resource, key)?;
            let (declaration, table) = (self.registry[id].declaration.clone(), self.single_mut(id));
            table.clear();
            table.push_default(Entity::NONE, now);
            fill(table.record_mut(0, 0, now), id, declaration.schema(), fields, &mut lost)?;
        }
        Ok(lost)
    }

    /// Puts a relationship's list, which its sources have filled, in the order that was saved.
    fn order_list(&mut self, entity: Entity, id: ComponentId, fields: &Value) -> Result<()> {
        let schema = self.declaration(id).schema();
        let saved: Vec<_> = items(&fields[&schema.fields[0].name]).iter().map(handle).collect();
        let (field, wanted) = (schema.name.clone(), "the entities whose relationship names this one".into());
        let error = || Error::from(codes::InvalidValue { field, wanted, found: format!("others on {entity}") });
        let mut record = self.record_mut(entity, id)?;
        let list = record.first::<Vec<Entity>>();
        let same = list.len() == saved.len() && BTreeSet::from_iter(&*list) == BTreeSet::from_iter(&saved);
        same.then(|| *list = saved).ok_or_else(error)
    }
}
