//! The window or canvas that a game is seen in.

use oriel_ecs::Resource;
use serde::{Deserialize, Serialize};

use crate::Errand;

/// The window or canvas. A browser grants a wish at the player's next click or key, and the player can always undo
/// one, so ask how things are.
#[derive(Default)]
pub struct Window {
    pub(crate) mode: WindowMode,
    pub(crate) outbox: Vec<Errand>,
}

impl Resource for Window {}

/// How a window is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct WindowMode {
    /// Whether the pointer is hidden and held.
    pub pointer_locked: bool,
    /// Whether it fills the screen.
    pub fullscreen: bool,
    /// Whether something else has the keyboard.
    pub unfocused: bool,
    /// Whether none of it can be seen.
    pub hidden: bool,
}

impl Window {
    /// Asks to hide the pointer and hold it, so that `Input::motion` has no edge; or to let it go.
    pub fn lock_pointer(&mut self, locked: bool) {
        self.outbox.push(Errand::LockPointer(locked));
    }

    /// Asks to fill the screen, or to stop.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.outbox.push(Errand::Fullscreen(fullscreen));
    }

    /// Says whether the player is writing, so that an input method or a phone's keyboard is offered. A `TextField`
    /// does this itself.
    pub fn set_typing(&mut self, typing: bool) {
        self.outbox.push(Errand::Typing(typing));
    }

    /// Whether the pointer is locked.
    pub fn is_pointer_locked(&self) -> bool {
        self.mode.pointer_locked
    }

    /// Whether it fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.mode.fullscreen
    }

    /// Whether it can be seen and has the keyboard.
    pub fn is_focused(&self) -> bool {
        !self.mode.unfocused && !self.mode.hidden
    }
}
