//! Structural changes that wait until their system has ended.

use oriel_core::{Map, Result, Value};
use oriel_ecs::{ComponentId, Entity};

use crate::{Context, Json, functions};

/// Components by number, each with the fields that are not left to their defaults.
pub(super) type Bundle = Json<Vec<(u32, Map<String, Value>)>>;

/// Finds a bundle's components and the assets that it names.
pub(super) fn open(cx: &Context, bundle: Bundle) -> Result<Vec<(ComponentId, Map<String, Value>)>> {
    let part = |(index, mut fields)| {
        let id = cx.type_at(index)?;
        cx.resolve_all(id, &mut fields).map(|()| (id, fields))
    };
    bundle.0.into_iter().map(part).collect()
}

functions! { commands:
    /// The handle of an entity that the next `insert` spawns.
    fn reserve(cx) -> Entity {
        Ok(cx.commands()?.reserve())
    }

    /// Queues an insertion.
    fn insert(cx, entity: Entity, bundle: Bundle) -> () {
        let parts = open(cx, bundle)?;
        cx.commands()?.insert_fields(entity, parts.iter().map(|(id, fields)| (*id, fields)))
    }

    /// Queues a removal.
    fn remove(cx, entity: Entity, component: ComponentId) -> () {
        cx.commands().map(|mut commands| commands.remove_id(entity, component))
    }

    /// Queues a despawn.
    fn despawn(cx, entity: Entity) -> () {
        cx.commands().map(|mut commands| commands.despawn(entity))
    }
}
