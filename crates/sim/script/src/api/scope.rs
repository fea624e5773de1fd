//! What a plugin function adds. It is only noted here, and checked, so that a failure names its line.

use oriel_core::{Map, Value};
use oriel_ecs::{ComponentId, DynamicQuery, Entity};

use crate::{
    Json, functions, kernel,
    manifest::{Hook, SystemSpec, TypeSpec},
};

functions! { scope:
    /// Adds a system, a kernel or a set.
    fn system(cx, spec: Json<SystemSpec>) -> () {
        let world = cx.world()?;
        for query in &spec.0.queries {
            DynamicQuery::new(world, &query.spec(world)?)?;
        }
        kernel::check(world, &spec.0)?;
        cx.manifest().map(|manifest| manifest.systems.push(spec.0))
    }

    /// Adds a hook.
    fn hook(cx, component: ComponentId, adding: bool, callback: u32) -> () {
        cx.manifest().map(|manifest| manifest.hooks.push(Hook { component, adding, callback }))
    }

    /// Adds an operation.
    fn operation(cx, spec: Json<TypeSpec>, callback: u32) -> () {
        let schema = spec.0.layout()?.schema().clone();
        cx.manifest().map(|manifest| manifest.operations.push((schema, callback)))
    }

    /// Gives a resource its first value.
    fn resource(cx, resource: ComponentId, fields: Json<Map<String, Value>>) -> () {
        let Json(mut fields) = fields;
        cx.resolve_all(resource, &mut fields)?;
        let schema = cx.world()?.declaration(resource).schema();
        fields.iter().try_for_each(|(field, value)| schema.check(field, value, &mut ()).map(drop))?;
        cx.manifest().map(|manifest| manifest.values.push((resource, fields)))
    }

    /// Makes an entity end with the plugin.
    fn own(cx, entity: Entity) -> () {
        cx.manifest().map(|manifest| manifest.entities.push(entity))
    }
}
