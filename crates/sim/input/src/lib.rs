//! Keyboard and mouse, as a frozen snapshot per player.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of windows or the browser: hosts hand it events.

mod event;
mod key;
mod snapshot;

pub use event::{InputEvent, MAX_PLAYERS, ScriptedInput};
pub use key::Key;
pub use snapshot::{Input, PlayerInput, plugin};
