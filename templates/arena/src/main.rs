//! Arena: one holds the gate open, and another kicks the ball through.

mod hud;
mod pitch;
mod players;

use oriel::prelude::*;

fn game(scope: &mut Scope) -> Result<()> {
    scope.plugin(players::plugin)?;
    scope.plugin(pitch::plugin)?;
    scope.plugin(hud::plugin)
}

oriel::main!(game);
