//! Asking a game's navigation meshes.

use oriel_core::{Result, Value, codes, json, math::Vec3};
use oriel_ecs::Entity;
use oriel_navigation::{NavAgent, Navigation};
use oriel_scene::{GlobalTransform, Hierarchy};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Between {
    /// An entity's name, or `[x,y,z]`.
    from: Value = Parameter::positional("FROM", Kind::Json).required(),
    /// Likewise.
    to: Value = Parameter::positional("TO", Kind::Json).required(),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("navigation path", "Finds the way that an agent would take.", path).offered(
            "The reply has the `points` of the way, which start on the ground nearest to `FROM`, its `length`, and \
             whether it is `complete`. One that is not ends as near to `TO` as can be walked.",
            "oriel navigation path enemy [4,0,-2]",
        ),
        GuestOperation::new("navigation plan", "Gives every polygon and agent, to be drawn.", plan),
    ]
}

async fn path(guest: &mut Guest, Between { from, to }: Between) -> Result<Value> {
    let mut place = |field: &str, given: Value| -> Result<Vec3> {
        if let Some(name) = given.as_str() {
            let entity = guest.names()?.find(name)?;
            return Ok(guest.world()?.get::<GlobalTransform>(entity)?.position());
        }
        let (field, wanted, found) = (field.into(), "a name or [x, y, z]".into(), given.to_string());
        serde_json::from_value(given).map_err(|_| codes::InvalidValue { field, wanted, found }.into())
    };
    let (from, to) = (place("from", from)?, place("to", to)?);
    let path = guest.world()?.resource::<Navigation>()?.path(from, to)?;
    // To the millimetre, which is finer than any mesh.
    let short = |metres: f32| (f64::from(metres) * 1e3).round() / 1e3;
    let points: Vec<_> = path.points.iter().map(|point| point.to_array().map(short)).collect();
    Ok(json!({ "points": points, "length": short(path.length()), "complete": path.complete }))
}

async fn plan(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let world = guest.world()?;
    let agents = world.query::<(Entity, &NavAgent, &GlobalTransform), ()>()?;
    let agents: Vec<_> = agents.iter().map(|(it, agent, place)| (it, place.position(), agent.route.clone())).collect();
    let agents: Vec<_> = agents.into_iter().map(|(entity, place, route)| (world.path(entity), place, route)).collect();
    let navigation = world.resource::<Navigation>()?;
    navigation.nearest(Vec3::ZERO)?;
    let polygons: Vec<_> = navigation.polygons().map(|(it, island, corners)| ([it.index(), island], corners)).collect();
    Ok(json!([polygons, agents]))
}
