//! The Rust game that runs every TypeScript game.
//!
//! Internal to Oriel. Invariant: it knows nothing of any project, so it is built once: as part of the `oriel` command,
//! and as this package's program for the browser and for shipping.

use oriel::{Result, Scope};
use oriel_assets::Script;

/// Runs the project's script, and reloads it when it changes.
pub fn game(scope: &mut Scope) -> Result<()> {
    oriel_app::script(Script::GAME)(scope)
}
