//! The simulation's side of the engine, from input to frame bytes, with no GPU.

mod air;
mod app;
mod colliders;
mod cost;
mod edits;
mod frame_loop;
mod frames;
mod hierarchy;
mod input;
mod loading;
mod overrides;
mod replica;
mod rooms;
mod rumble;
mod scenes;
mod shelf;
mod steering;

use oriel_app::App;
use oriel_core::Code;

fn empty_app() -> App {
    App::new(|_| Ok(())).unwrap()
}

fn assets(app: &mut App) -> &mut oriel_scene::Assets {
    app.world_mut().unwrap().resource_mut().unwrap()
}

/// Does what a host does after a cook, and runs a tick.
fn refresh(app: &mut App) {
    pollster::block_on(app.refresh_content()).unwrap();
    app.step_frame().unwrap();
}

fn codes(app: &mut App) -> Vec<Code> {
    app.take_errors().iter().map(|error| error.code.clone()).collect()
}
