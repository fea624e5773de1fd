//! Keys, mouse, touch, text and gamepads, as a frozen snapshot per player.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of windows or the browser: hosts hand it events.

mod bindings;
mod controls;
mod event;
mod key;
mod player;
mod rumble;
mod screen;
mod script;
mod snapshot;

use oriel_core::{Error, codes};

pub use self::{
    bindings::Bindings,
    controls::Controls,
    event::{InputEvent, MAX_PLAYERS},
    key::Key,
    player::{Button, InputDevice, PlayerInput, Touch},
    rumble::{Rumble, RumbleOrder, RumbleOutcome, RumbleResult},
    screen::{TouchButton, TouchStick, touch_controls},
    script::ScriptedInput,
    snapshot::{Input, plugin},
};

#[cold]
fn invalid(field: &str, wanted: &str, found: impl ToString) -> Error {
    let found = found.to_string().chars().take(80).collect();
    codes::InvalidValue { field: field.into(), wanted: wanted.into(), found }.into()
}
