//! Steer with W, A, S and D, the arrow keys or a held mouse button, and collect every gem.

mod arena;
mod craft;
mod gems;

use oriel::prelude::*;

fn game(scope: &mut Scope) -> Result<()> {
    scope.plugin(arena::plugin)?;
    scope.plugin(craft::plugin)?;
    scope.plugin(gems::plugin)?;
    Ok(())
}

oriel::main!(game);
