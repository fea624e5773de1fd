//! Changing a World by hand: `set`, `spawn` and `despawn`.
//!
//! Invariant: all of a request is checked before any of it is written, so one that is refused changes nothing.

use oriel_core::{Code, Error, Map, Result, Value, codes, json, schema::Schema};
use oriel_ecs::{ComponentId, Entity};

use super::{
    Guest, GuestOperation,
    field::{Inside, Member, invalid},
    names::Names,
};
use crate::{Kind, Parameter, arguments};

arguments!(Set {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// `Component.field`, a part such as `Transform.position.y`, or a whole `Component`.
    field: String = Parameter::positional("FIELD", Kind::Text).required(),
    /// The value, as in a scene file. For a whole component, an object adds it or changes it, and `null` removes it.
    value: Value = Parameter::positional("JSON", Kind::Json).required(),
});

arguments!(SetResource {
    /// `Resource.field`, or a part of one.
    field: String = Parameter::positional("FIELD", Kind::Text).required(),
    /// The value.
    value: Value = Parameter::positional("JSON", Kind::Json).required(),
});

arguments!(Spawn {
    /// Its name, which has no `/`.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// Its components, and `parent` and `scene`, as for an entity of a scene file.
    components: Option<Value> = Parameter::positional("JSON", Kind::Json),
});

arguments!(Despawn {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("set", "Changes a field of an entity, or adds or removes a component.", set).offered(
            "The reply has the `value` as it now is, and the `hash`.",
            "oriel set player Transform.position [0,2,0]",
        ),
        GuestOperation::new("set-resource", "Changes a field of a resource.", set_resource)
            .offered("The reply has the `value` as it now is, and the `hash`.", "oriel set-resource Score.value 3"),
        GuestOperation::new("spawn", "Adds an entity.", spawn).offered(
            "The reply has its `name` and `id`, and the `hash`, once its scene is there.",
            r#"oriel spawn crate '{"MeshRenderer":{"mesh":"builtin:cube"}}'"#,
        ),
        GuestOperation::new("despawn", "Removes an entity and its descendants.", despawn)
            .offered("The reply has how many were `despawned`, and the `hash`.", "oriel despawn crate"),
    ]
}

impl Guest {
    /// Brings in what an edit asked for and works out what follows from it. Adds the hash to a reply.
    pub(super) async fn edited(&mut self, mut reply: Value) -> Result<Value> {
        self.frames.app.settle().await?;
        let world = self.world()?;
        if world.poison().is_none() {
            oriel_scene::propagate(world)?;
        }
        reply["hash"] = self.frames.app.hash().into();
        Ok(reply)
    }
}

fn object(owner: &str, value: Value) -> Result<Map<String, Value>> {
    let Value::Object(fields) = value else {
        let found = value.to_string().chars().take(80).collect();
        return Err(codes::InvalidValue { field: owner.into(), wanted: "a JSON object".into(), found }.into());
    };
    Ok(fields)
}

/// An object's fields in canonical form.
fn checked(names: &mut Names, schema: &Schema, value: Value) -> Result<Map<String, Value>> {
    let fields = object(&schema.name, value)?.into_iter();
    fields.map(|(name, value)| schema.check(&name, &value, names).map(|value| (name, value))).collect()
}

/// A field's new value in canonical form, given its old one and the new value of a part.
fn patched(names: &mut Names, inside: &Inside, field: &str, mut old: Value, value: Value) -> Result<Value> {
    *inside.part(&mut old).ok_or_else(|| invalid(field, "the list is not that long"))? = value;
    inside.schema.check(field, &old, names)
}

async fn set(guest: &mut Guest, Set { name, field, value }: Set) -> Result<Value> {
    let mut names = guest.names()?;
    let (entity, member) = (names.find(&name)?, Member::parse(&names, &field)?);
    let Member { component, inside } = &member;
    match inside.field_name() {
        Some(field) => {
            let whole = format!("add it first: `oriel set NAME {} '{{\"{field}\": VALUE}}'`", inside.schema.name);
            let old = names.world.get_field(entity, &inside.schema.name, field);
            let old =
                old.map_err(|error| if error.code == Code::ComponentMissing { error.with_hint(whole) } else { error })?;
            let value = patched(&mut names, inside, field, old, value)?;
            names.world.set_field(entity, &inside.schema.name, field, &value)?;
        }
        None if value.is_null() => names.world.remove_id(entity, *component)?,
        None => {
            let mut fields = names.world.get_fields(entity, *component).unwrap_or_default();
            fields.extend(checked(&mut names, &inside.schema, value)?);
            names.world.insert_fields(entity, [(*component, &fields)], &mut ())?;
        }
    }
    // Read last, since a derived field is worked out again.
    let mut reply = guest.edited(json!({ "value": null })).await?;
    reply["value"] = member.read(&guest.names()?, entity).into();
    Ok(reply)
}

async fn set_resource(guest: &mut Guest, SetResource { field: path, value }: SetResource) -> Result<Value> {
    let mut names = guest.names()?;
    let inside = Inside::of_resource(&names, &path)?;
    let field = inside.field_name().ok_or_else(|| invalid(&path, "it names no field"))?;
    let old = names.world.get_resource_fields(&inside.schema.name)?[field].take();
    let value = patched(&mut names, &inside, field, old, value)?;
    names.world.set_resource_field(&inside.schema.name, field, &value)?;
    let reply = json!({ "value": inside.read_resource(&names) });
    guest.edited(reply).await
}

async fn spawn(guest: &mut Guest, Spawn { name, components }: Spawn) -> Result<Value> {
    if name.contains('/') {
        let error = codes::InvalidValue { field: "NAME".into(), wanted: "a name with no `/`".into(), found: name };
        return Err(Error::from(error).with_hint(r#"give its parent in the JSON, as `{"parent": "ship"}`"#));
    }
    let mut names = guest.names()?;
    let mut all: Vec<(ComponentId, Map<String, Value>)> = Vec::new();
    let own = [("oriel.Name".into(), json!({ "value": name })), ("oriel.Transform".into(), json!({}))];
    for (key, value) in own.into_iter().chain(object("components", components.unwrap_or(json!({})))?) {
        let (key, value) = match key.as_str() {
            "parent" => ("oriel.ChildOf", json!({ "value": value })),
            "scene" => ("oriel.SceneInstance", json!({ "scene": value })),
            key => (key, value),
        };
        let id = names.world.component_id(key)?;
        let schema = names.world.declaration(id).schema().clone();
        all.retain(|(other, _)| *other != id);
        all.push((id, checked(&mut names, &schema, value)?));
    }
    let entity: Entity = names.world.spawn_fields(all.iter().map(|(id, fields)| (*id, fields)), &mut ())?;
    let reply = json!({ "name": names.name(entity), "id": names.id(entity) });
    guest.edited(reply).await
}

async fn despawn(guest: &mut Guest, Despawn { name }: Despawn) -> Result<Value> {
    let names = guest.names()?;
    let (entity, before) = (names.find(&name)?, names.world.entity_count());
    names.world.despawn(entity)?;
    let reply = json!({ "despawned": before.saturating_sub(names.world.entity_count()) });
    guest.edited(reply).await
}
