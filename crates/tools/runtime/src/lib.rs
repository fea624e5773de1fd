//! The Rust game that runs every TypeScript game.
//!
//! Internal to Oriel. Invariant: it knows nothing of any project, so it is built once: natively as part of the `oriel`
//! command, and for the browser as this package's program.

use oriel::{Result, Scope};
use oriel_assets::Script;

/// Runs the project's script, and reloads it when it changes.
pub fn game(scope: &mut Scope) -> Result<()> {
    oriel_app::script(Script::GAME)(scope)
}
