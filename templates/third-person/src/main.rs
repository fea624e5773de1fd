//! Foxhop: gather every coin, and mind the grump.

mod level;
mod player;
mod run;
mod screens;

use oriel::prelude::*;

use crate::run::{Run, Screen};

fn game(scope: &mut Scope) -> Result<()> {
    scope.resource(Run::default())?;
    scope.state(Screen::Title)?;
    scope.plugin(player::plugin)?;
    scope.plugin(level::plugin)?;
    scope.plugin(screens::plugin)?;

    let is_running = |screen: Res<State<Screen>>| screen.get() != Screen::Pause;
    for set in ["game", "navigation", "animation", "physics", "pose"] {
        scope.system(FixedUpdate, oriel::system_set(set).run_if(is_running))?;
    }
    Ok(())
}

oriel::main!(game);
