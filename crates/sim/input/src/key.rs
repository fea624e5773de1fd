//! Keys and mouse buttons, by the names that browsers give them, and a gamepad's buttons by their place.

use oriel_core::{Error, Result, codes};
use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($name:ident)*) => {
        /// A key, by its place on a US keyboard whatever the layout, or a button of the mouse or a gamepad.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "&str")]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Key { $($name),* }

        const KEYS: &[(Key, &str)] = &[$((Key::$name, stringify!($name))),*];
    };
}

keys! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape Tab Backspace
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight CapsLock ContextMenu
    Insert Delete Home End PageUp PageDown PrintScreen ScrollLock Pause
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    MouseLeft MouseMiddle MouseRight MouseBack MouseForward
    PadSouth PadEast PadWest PadNorth PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger
    PadSelect PadStart PadLeftStick PadRightStick PadUp PadDown PadLeft PadRight PadHome
}

impl Key {
    /// The key with this `KeyboardEvent.code`, or a button such as `MouseLeft`.
    pub fn from_name(name: &str) -> Result<Self> {
        KEYS.iter().find(|(_, real)| *real == name).map(|&(key, _)| key).ok_or_else(|| {
            // People write `w`, `1` and `up` for `KeyW`, `Digit1` and `ArrowUp`.
            let spelt_out = ["Key", "Digit", "Arrow"].map(|prefix| format!("{prefix}{name}"));
            let meant = Self::names().find(|real| spelt_out.iter().any(|guess| guess.eq_ignore_ascii_case(real)));
            Error::from(codes::UnknownKey { key: name.into() }).with_nearest(meant.unwrap_or(name), Self::names())
        })
    }

    /// The name of every key.
    #[doc(hidden)]
    pub fn names() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|&(_, name)| name)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        KEYS[self as usize].1
    }

    pub(crate) fn is_on_pad(self) -> bool {
        self >= Self::PadSouth
    }
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        Self::from_name(&name)
    }
}

impl From<Key> for &str {
    fn from(key: Key) -> Self {
        key.name()
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KeySet([u32; KEYS.len().div_ceil(32)]);

impl KeySet {
    pub fn contains(&self, key: Key) -> bool {
        self.0[key as usize / 32] >> (key as usize % 32) & 1 == 1
    }

    pub fn set(&mut self, key: Key, on: bool) {
        let (word, bit) = (&mut self.0[key as usize / 32], 1 << (key as usize % 32));
        *word = if on { *word | bit } else { *word & !bit };
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        KEYS.iter().map(|&(key, _)| key).filter(move |&key| self.contains(key))
    }
}
