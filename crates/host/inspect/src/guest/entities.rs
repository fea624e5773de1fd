//! Reading one entity or resource, and what kinds of thing a World has.

use oriel_core::{Map, Result, Value, json, schema::Schema};
use oriel_ecs::{FixedUpdate, Schedule, Startup, Update};

use super::{
    Guest, GuestOperation,
    field::{Inside, Member},
};
use crate::{Kind, Parameter, arguments, page};

arguments!(Get {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// Gives only these, such as `Transform.position` or `Children.value.20`.
    fields: Vec<String> = Parameter::option("FIELDS", Kind::List),
});

arguments!(Named {
    /// The one to give whole.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Systems {
    /// One schedule. By default `Startup`, `FixedUpdate` and `Update`.
    schedule: Option<String> = Parameter::positional("SCHEDULE", Kind::Text),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Select {
    /// The World that later commands see.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("get", "Gives an entity's components.", get).offered(
            "The reply has `name`, `id`, and `components` by name, or else `fields`. Entities are written as ids and \
             assets as paths. A list of more than 16 items is given as its `length` and `first` few.",
            "oriel get player",
        ),
        GuestOperation::new("resources", "Lists the resources with their values, or gives one.", resources).offered(
            "An item has `name` and `value`. A name may go on to a field, as in `Score.value`.",
            "oriel resources FixedTime",
        ),
        GuestOperation::new("components", "Lists the kinds of component, or gives the schema of one.", components)
            .offered(
                "An item has `name` and the names of its `fields`. A schema has each field's type, default, range and \
                 unit.",
                "oriel components Camera",
            ),
        GuestOperation::new("systems", "Lists the systems in the order in which they run.", systems)
            .offered("An item has `schedule` and `name`.", "oriel systems FixedUpdate"),
        GuestOperation::new("world", "Lists the Worlds, or chooses the one that commands see.", world).offered(
            "The reply has the `world` that is seen, and `items` with each one's `name` and count of `entities`.",
            "oriel world menu",
        ),
    ]
}

async fn get(guest: &mut Guest, get: Get) -> Result<Value> {
    let names = guest.names()?;
    let (world, entity) = (&*names.world, names.find(&get.name)?);
    let mut reply = json!({ "name": names.name(entity), "id": names.id(entity) });
    if get.fields.is_empty() {
        let component = |id| {
            let fields = names.show_all(world.declaration(id).schema(), world.get_fields(entity, id)?);
            Ok((world.component_name(id).to_owned(), fields))
        };
        let components = world.components_of(entity)?.into_iter().map(component);
        reply["components"] = components.collect::<Result<Map<_, _>>>()?.into();
    } else {
        let field = |path: &String| Ok((path.clone(), Member::parse(&names, path)?.read(&names, entity).into()));
        reply["fields"] = get.fields.iter().map(field).collect::<Result<Map<_, _>>>()?.into();
    }
    Ok(reply)
}

async fn resources(guest: &mut Guest, Named { name, cursor }: Named) -> Result<Value> {
    let names = guest.names()?;
    let item =
        |path: &str| Ok(json!({ "name": path, "value": Inside::of_resource(&names, path)?.read_resource(&names) }));
    if let Some(path) = name {
        return item(&path);
    }
    let items: Result<Vec<_>> = names.world.resource_schemas().iter().map(|schema| item(&schema.name)).collect();
    Ok(page(items?, cursor))
}

async fn components(guest: &mut Guest, Named { name, cursor }: Named) -> Result<Value> {
    let world = guest.world()?;
    if let Some(name) = name {
        return Ok(json!(world.declaration(world.component_id(&name)?).schema()));
    }
    let item = |Schema { name, fields, .. }: Schema| json!({ "name": name, "fields": fields.into_iter().map(|field| field.name).collect::<Value>() });
    Ok(page(world.schemas().into_iter().map(item), cursor))
}

async fn systems(guest: &mut Guest, systems: Systems) -> Result<Value> {
    let (world, mut items) = (guest.world()?, Vec::new());
    for schedule in systems.schedule.map_or(vec![Startup, FixedUpdate, Update], |name| vec![Schedule::from(name)]) {
        let names = world.system_names(schedule.clone())?;
        items.extend(names.into_iter().map(|name| json!({ "schedule": schedule.to_string(), "name": name })));
    }
    Ok(page(items, systems.cursor))
}

async fn world(guest: &mut Guest, Select { name }: Select) -> Result<Value> {
    if let Some(name) = name {
        guest.frames.app.named_world(&name)?;
        guest.seen = name;
    }
    let worlds = guest.frames.app.worlds_mut();
    let items: Value = worlds.map(|(name, world)| json!({ "name": name, "entities": world.entity_count() })).collect();
    Ok(json!({ "world": guest.seen, "items": items, "next": null }))
}
