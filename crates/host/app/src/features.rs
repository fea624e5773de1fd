//! The engine's features, in the order in which their systems run.
//!
//! Invariant: a feature that a game does not use changes no hash and no picture, so a shipped game can leave it out.
//! Each is guarded by the public names through which a game can reach it.

use oriel_core::Result;
use oriel_plugin::Scope;
use oriel_scene::Describer;

pub(crate) fn plugins(_scope: &mut Scope) -> Result<()> {
    Ok(())
}

/// Those that have channels of their own in a frame.
pub(crate) fn describers() -> Vec<Box<dyn Describer>> {
    Vec::new()
}
