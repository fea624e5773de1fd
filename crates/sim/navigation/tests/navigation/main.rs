//! Paths, navigation meshes and agents, in a World with no App.

mod agents;
mod maze;
mod paths;
mod routes;

use oriel_assets::Catalog;
use oriel_core::{Code, math::Vec3};
use oriel_ecs::{Entity, World};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::GlobalTransform;

fn world() -> World {
    let mut world = World::new(0);
    let plugin = |scope: &mut Scope| {
        oriel_scene::plugin(scope, Catalog::default())?;
        oriel_navigation::paths(scope)?;
        oriel_navigation::agents(scope, agents::drive)
    };
    Plugins::new().start(&mut world, plugin).unwrap();
    world
}

fn step(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step().unwrap());
}

fn position(world: &World, entity: Entity) -> Vec3 {
    world.get::<GlobalTransform>(entity).unwrap().position()
}

/// The code of each error, and the entity that it names.
fn errors(world: &mut World) -> Vec<(Code, String)> {
    let name = |error: &oriel_core::Error| error.detail.get("entity").or(error.detail.get("user")).cloned();
    world.take_errors().iter().map(|it| (it.code.clone(), name(it).unwrap().as_str().unwrap().into())).collect()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3, metres: f32) {
    assert!(found.distance(wanted) <= metres, "{found} is not within {metres} of {wanted}");
}
