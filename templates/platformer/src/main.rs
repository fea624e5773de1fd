//! Isle Dash: reach the red flag of both levels.

mod enemies;
mod level;
mod player;
mod run;
mod screens;

use oriel::prelude::*;

use crate::run::{Ground, Run, Screen};

fn game(scope: &mut Scope) -> Result<()> {
    scope.component::<Ground>()?;
    scope.resource(Run::default())?;
    scope.state(Screen::Title)?;
    scope.plugin(level::plugin)?;
    scope.plugin(enemies::plugin)?;
    scope.plugin(player::plugin)?;
    scope.plugin(screens::plugin)?;

    let is_running = |screen: Res<State<Screen>>| screen.get() != Screen::Pause;
    for set in ["game", "sprites", "physics"] {
        scope.system(FixedUpdate, oriel::system_set(set).run_if(is_running))?;
    }
    Ok(())
}

oriel::main!(game);
