//! The members of `world` that name no component.

use oriel_core::Value;
use oriel_ecs::Entity;
use oriel_scene::Hierarchy;

use crate::functions;

functions! { world:
    /// Whether the entity is alive.
    fn contains(cx, entity: Option<Entity>) -> bool {
        Ok(cx.world()?.contains(entity.unwrap_or_default()))
    }

    /// The number of living entities.
    fn entity_count(cx) -> u32 {
        Ok(cx.world()?.entity_count() as u32)
    }

    /// The entity with this `/` path, or the only one whose path ends so. It looks at every named entity.
    fn find(cx, name: String) -> Entity {
        cx.world()?.find(&name)
    }

    /// The names from an entity's root down to it, joined by `/`.
    fn path(cx, entity: Entity) -> String {
        Ok(cx.world()?.path(entity))
    }

    /// Whether its own `Visibility`, or else its nearest ancestor's that decides, shows it.
    fn is_visible(cx, entity: Entity) -> bool {
        Ok(cx.world()?.is_visible(entity))
    }

    /// The names of an entity's components.
    fn components_of(cx, entity: Entity) -> Value as "string[]" {
        let world = cx.world()?;
        Ok(world.components_of(entity)?.into_iter().map(|id| world.component_name(id)).collect())
    }

    /// Ends an entity and all of its descendants, at once. Inside a loop over a query, use `commands`.
    fn despawn(cx, entity: Entity) -> () where moves {
        cx.world_mut()?.despawn(entity)
    }

    /// Runs a schedule of your own. Time does not move.
    fn run_schedule(cx, schedule: String) -> () where moves {
        cx.world_mut()?.run_schedule(schedule.into())
    }

    /// Removes one of this script's systems, until the script is reloaded.
    fn remove_system(cx, schedule: String, name: String) -> () {
        let program = cx.program;
        program.memory().systems.remove(cx.world_mut()?, &schedule, &name)
    }

    /// The state hash, as 16 hex digits.
    fn hash(cx) -> String where moves {
        Ok(cx.world()?.hash().to_string())
    }

    /// The state by name, as JSON that `app.load` takes.
    fn save(cx) -> Value {
        Ok(cx.world()?.save()?.as_json().clone())
    }
}
