//! What a script can ask of its App.

use std::collections::BTreeMap;

use oriel_core::{Result, Value};
use oriel_ecs::{Resource, Save, Snapshot, World};
use oriel_script::{Context, Json, functions};
use serde::Deserialize;

use super::script;
use crate::{App, AppCommands, WorldPolicy, invalid};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PolicyChange {
    drawn: Option<bool>,
    paused: Option<bool>,
    time_scale: Option<f64>,
}

/// Those that scripts have taken of one World, by name.
#[derive(Default)]
struct Snapshots(BTreeMap<String, Snapshot>);

impl Resource for Snapshots {}

fn named(app: &mut App, world: Option<String>) -> Result<&mut World> {
    app.named_world_mut(world.as_deref().unwrap_or(App::MAIN))
}

fn queue(cx: &mut Context, command: impl FnOnce(&mut App) -> Result<()> + Send + Sync + 'static) -> Result<()> {
    cx.world_mut()?.resource_mut::<AppCommands>().map(|commands| commands.queue(command))
}

functions! { app:
    /// Ends the host's loop, and so ends `oriel run`.
    fn stop(cx) -> () {
        queue(cx, |app| {
            app.stop();
            Ok(())
        })
    }

    /// Adds a World that runs the script at this path. The first World is called `main`.
    fn add_world(cx, name: String, path: String) -> () {
        queue(cx, move |app| app.add_world(&name, script(&path)))
    }

    /// Starts a World again as a new one, with the script at this path: for the game's own, `src/game.ts`.
    fn rebuild_world(cx, name: String, path: String) -> () {
        queue(cx, move |app| app.rebuild_world(&name, script(&path)))
    }

    /// Stops a World's plugins, and drops it.
    fn remove_world(cx, name: String) -> () {
        queue(cx, move |app| app.remove_world(&name).map(drop))
    }

    /// Changes how a World is treated. What is left out stays as it is.
    fn set_policy(
        cx, world: String, policy: Json<PolicyChange> as "{ drawn?: boolean; paused?: boolean; timeScale?: number }"
    ) -> () {
        let PolicyChange { drawn, paused, time_scale } = policy.0;
        queue(cx, move |app| {
            let old = app.policy(&world)?;
            let (drawn, paused) = (drawn.unwrap_or(old.drawn), paused.unwrap_or(old.paused));
            app.set_policy(&world, WorldPolicy { drawn, paused, time_scale: time_scale.unwrap_or(old.time_scale) })
        })
    }

    /// Chooses whose camera the picture uses.
    fn set_camera_world(cx, world: String) -> () {
        queue(cx, move |app| app.set_camera_world(&world))
    }

    /// Keeps a snapshot of a World, by default `main`, under a name. It lasts until that World's types change.
    fn snapshot(cx, name: String, world: Option<String>) -> () {
        queue(cx, move |app| {
            let world = named(app, world)?;
            let (snapshot, mut kept) = (world.snapshot()?, world.remove_resource::<Snapshots>().unwrap_or_default());
            kept.0.insert(name, snapshot);
            world.try_insert_resource(kept)
        })
    }

    /// Returns a World, by default `main`, to the snapshot that was kept under a name.
    fn restore(cx, name: String, world: Option<String>) -> () {
        queue(cx, move |app| {
            let world = named(app, world)?;
            let snapshot = world.resource::<Snapshots>().ok().and_then(|kept| kept.0.get(&name).cloned());
            world.restore(&snapshot.ok_or_else(|| invalid("restore(name)", "a name given to `app.snapshot`", name))?)
        })
    }

    /// Replaces the state of a World, by default `main`, with what `world.save` gave.
    fn load(cx, save: Value, world: Option<String>) -> () {
        let save = Save::from_json(save)?;
        queue(cx, move |app| named(app, world)?.load(&save))
    }
}
