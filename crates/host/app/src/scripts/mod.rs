//! Scripts in an App, and the functions that the App and its features offer them, a file for each.
//!
//! Invariant: only a game that calls one of these links a script engine.

mod animation;
mod app;
mod casts;
mod debug;
mod features;
mod navigation;
mod net;
mod paths;
mod shadows;
mod sound;
mod tiles;
mod views;

use oriel_assets::Script;
use oriel_core::{Handle, Result};
use oriel_ecs::World;
use oriel_plugin::Scope;
use oriel_script::Offered;

/// Each group becomes a member of a system's context. Insert it into a World as a resource.
pub const SCRIPT_FUNCTIONS: Offered = Offered(&[
    // One to a line.
    animation::GROUP,
    app::GROUP,
    navigation::GROUP,
    if oriel_net::USED { net::GROUP } else { oriel_script::Group { name: "net", functions: &[] } },
    casts::physics::GROUP,
    casts::physics2d::GROUP,
    debug::GROUP,
    features::GROUP,
    paths::GROUP,
    sound::GROUP,
    tiles::GROUP,
    views::GROUP,
    views::cameras::GROUP,
    shadows::GROUP,
]);

/// The plugin that runs the script at this path, such as `mods/ai.plugin.ts`, and each later version of it. Scenes and
/// `Startup` wait for it.
pub fn script(path: &str) -> impl FnOnce(&mut Scope) -> Result<()> + use<> {
    let plugin = oriel_script::script(path);
    |scope| {
        scope.world().insert_resource(SCRIPT_FUNCTIONS);
        plugin(scope)
    }
}

/// Loads a script and starts it between updates, unless it is installed already. Each later version takes its place.
pub fn install_script(world: &mut World, script: Handle<Script>) -> Result<()> {
    world.insert_resource(SCRIPT_FUNCTIONS);
    oriel_script::install_script(world, script)
}
