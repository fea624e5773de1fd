//! What the `oriel` module builds the rest of `world` from.

use oriel_core::{Code, Map, Value, codes, json};
use oriel_ecs::{ComponentId, Entity};
use oriel_scene::Hierarchy;

use super::commands::{Bundle, open};
use crate::{Json, engine::Thrown, functions, manifest::SystemSpec};

functions! { direct:
    /// Spawns at once.
    fn spawn(cx, bundle: Bundle) -> Entity where moves {
        let parts = open(cx, bundle)?;
        cx.world_mut()?.spawn_fields(parts.iter().map(|(id, fields)| (*id, fields)), &mut ())
    }

    /// Inserts at once.
    fn insert(cx, entity: Entity, bundle: Bundle) -> () where moves {
        let parts = open(cx, bundle)?;
        cx.world_mut()?.insert_fields(entity, parts.iter().map(|(id, fields)| (*id, fields)), &mut ())
    }

    /// Removes at once.
    fn remove(cx, entity: Entity, component: ComponentId) -> () where moves {
        cx.world_mut()?.remove_id(entity, component)
    }

    /// Whether an entity has a component, or the World a resource.
    fn holds(cx, entity: Entity, id: ComponentId) -> bool {
        Ok(cx.world()?.holds(entity, id))
    }

    /// Fails unless `holds`.
    fn check(cx, entity: Entity, id: ComponentId) -> () {
        let world = cx.world()?;
        world.check_holds(entity, id).map_err(|error| match error.code == Code::ComponentMissing {
            true => codes::ComponentMissing { entity: world.path(entity), component: world.component_name(id).into() }.into(),
            false => error,
        })
    }

    /// Whether a resource was written since this system's last run.
    fn changed(cx, resource: ComponentId) -> bool {
        Ok(cx.world()?.resource_changed(resource, cx.since))
    }

    /// Sends an event.
    fn send(cx, event: ComponentId, fields: Json<Map<String, Value>>) -> () {
        let Json(mut fields) = fields;
        cx.resolve_all(event, &mut fields)?;
        cx.world_mut()?.send_fields(event, &fields)
    }

    /// The events since this system's last turn.
    fn events(cx, event: ComponentId) -> Value as "Record<string, unknown>[]" {
        Ok(json!(cx.world()?.events_since(event, cx.since)))
    }

    /// The entities that lost a component since this system's last turn.
    fn removed(cx, component: ComponentId) -> Value as "Entity[]" {
        Ok(cx.world()?.removed_since(component, cx.since).into_iter().map(Entity::to_bits).collect())
    }

    /// Adds a system to a running World.
    fn add_system(cx, spec: Json<SystemSpec>) -> () {
        let program = cx.program;
        program.memory().systems.add(cx.world_mut()?, spec.0)
    }

    /// Replaces the function of one of the script's systems.
    fn replace_system(cx, spec: Json<SystemSpec>) -> () {
        let program = cx.program;
        program.memory().systems.replace(cx.world_mut()?, &spec.0)
    }

    /// Reports a thrown value. The coded error inside one is reported as itself.
    fn report(cx, message: String, stack: String, coded: Option<String>) -> () {
        let (sources, thrown) = (&cx.program.engine.sources, Thrown { message, stack, coded });
        let error = match thrown.coded.as_deref().and_then(|json| serde_json::from_str(json).ok()) {
            Some(error) => sources.place(error, &thrown),
            None => sources.explain(thrown),
        };
        cx.world_mut().map(|world| world.report(error))
    }
}
