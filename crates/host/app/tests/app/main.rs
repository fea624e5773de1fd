//! The simulation's side of the engine, from input to frame bytes, with no GPU.

mod app;
mod frame_loop;
mod frames;
mod hierarchy;
mod input;
mod replica;
mod scenes;
mod shelf;

use oriel_app::App;
use oriel_core::Code;

fn empty_app() -> App {
    App::new(|_| Ok(())).unwrap()
}

fn codes(app: &mut App) -> Vec<Code> {
    app.take_errors().iter().map(|error| error.code.clone()).collect()
}
