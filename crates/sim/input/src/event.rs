//! Input as it arrives: from a device, or from a script.

use oriel_core::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::{InputDevice, Key};

/// How many players a World can have.
pub const MAX_PLAYERS: u32 = 64;

/// A real stick that is let go rests within this far of its middle.
const DEAD_ZONE: f32 = 0.15;

/// One thing that a player did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputEvent {
    /// A key or button went down.
    Press(Key),
    /// It came up.
    Release(Key),
    /// A key has been down long enough to type again. Only text fields and menus heed this.
    Repeat(Key),
    /// The pointer is here, in pixels from the picture's top left.
    Pointer(Vec2),
    /// The mouse moved this far, whether or not the pointer did.
    Motion(Vec2),
    /// The wheel turned this many notches; positive is right and down.
    Wheel(Vec2),
    /// This was typed or pasted.
    Text(String),
    /// An input method shows this, which is not typed yet. It is empty once that is over.
    Compose(String),
    /// The finger with this number came down here, or moved here.
    Touch(u32, Vec2),
    /// It was lifted.
    Lift(u32),
    /// The player has a new gamepad, which its host knows by this number. Number 0 is a scripted one.
    Plug(u32),
    /// The player's gamepad has gone.
    Unplug,
    /// The left stick is here. +Y is up.
    LeftStick(Vec2),
    /// The right stick is here.
    RightStick(Vec2),
    /// The left and right triggers are pulled this far, from 0 to 1.
    Triggers(Vec2),
    /// The action of this name is held down, or let go, as if by a key of its own.
    Action(String, bool),
    /// The axis of this name is pushed this far, as if by a stick of its own.
    Axis(String, Vec2),
    /// The game lost the keyboard, so everything is let go.
    Blur,
}

impl InputEvent {
    /// The pair of numbers that it holds.
    #[doc(hidden)]
    pub fn pair(&self) -> Option<Vec2> {
        match *self {
            Self::Pointer(pair) | Self::Motion(pair) | Self::Wheel(pair) | Self::Touch(_, pair) => Some(pair),
            Self::LeftStick(pair) | Self::RightStick(pair) | Self::Triggers(pair) | Self::Axis(_, pair) => Some(pair),
            _ => None,
        }
    }

    /// The same from real hardware, whose sticks never quite come to rest.
    #[doc(hidden)]
    pub fn steadied(mut self) -> Self {
        if let Self::LeftStick(stick) | Self::RightStick(stick) = &mut self {
            let push = (stick.length().min(1.0) - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
            *stick = stick.normalize_or_zero() * push;
        }
        self
    }

    /// The event that lets go of what this one holds, if it is a press.
    #[doc(hidden)]
    pub fn undone(&self) -> Option<Self> {
        match self {
            Self::Press(key) => Some(Self::Release(*key)),
            Self::Action(name, true) => Some(Self::Action(name.clone(), false)),
            _ => None,
        }
    }

    /// The device that it shows to be in the player's hands.
    pub(crate) fn device(&self) -> Option<InputDevice> {
        match *self {
            Self::Press(key) if key.is_on_pad() => Some(InputDevice::Pad),
            Self::Press(_) | Self::Wheel(_) => Some(InputDevice::Keyboard),
            Self::Touch(..) => Some(InputDevice::Touch),
            Self::LeftStick(pair) | Self::RightStick(pair) | Self::Triggers(pair) if pair != Vec2::ZERO => {
                Some(InputDevice::Pad)
            }
            _ => None,
        }
    }
}
