//! What systems see of one player.
//!
//! Invariant: each change is written down twice, for `Update` and for the fixed steps, and each copy is seen once.

use std::sync::Arc;

use oriel_core::{Result, math::Vec2};
use serde::{Deserialize, Serialize};

use crate::{Bindings, Controls, InputEvent, Key, RumbleResult, bindings::is_name};

/// A paused World keeps no more than this many changes, and bytes of text, for its next fixed step.
const MOST_CHANGES: usize = 256;
const MOST_TEXT: usize = 1 << 16;
/// A trigger is pressed as a button past the first pull, and released short of the second.
const TRIGGER: [f32; 2] = [0.5, 0.4];

/// A key, or the name of an action.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Button<'a> {
    /// That key or button.
    Key(Key),
    /// Any of those that `[actions]` in `oriel.toml` gives for it.
    Action(&'a str),
}

impl From<Key> for Button<'_> {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl<'a> From<&'a str> for Button<'a> {
    fn from(action: &'a str) -> Self {
        Self::Action(action)
    }
}

/// What a player has in their hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputDevice {
    /// A keyboard and a mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Pad,
    /// A touch screen.
    Touch,
}

/// A finger on the screen. Places are in pixels from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// Its own, until it is lifted.
    pub finger: u32,
    /// Where it came down.
    pub start: Vec2,
    /// Where it is, or was lifted.
    pub position: Vec2,
    /// Whether it came down since this schedule last ran.
    pub pressed: bool,
    /// Whether it was lifted since then.
    pub released: bool,
}

/// One player's keyboard, mouse, touch screen and gamepad.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlayerInput {
    pub(crate) controls: Controls,
    pointer: Vec2,
    /// The finger that stands in for the mouse.
    pointing: Option<u32>,
    pub(crate) device: InputDevice,
    /// Since the last update, and since the last fixed step.
    pub(crate) edges: [Edges; 2],
    /// Whether a fixed step is running, and the seconds that the running schedule stands for.
    pub(crate) span: (bool, f32),
    #[serde(skip)]
    pub(crate) bindings: Arc<Bindings>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Edges {
    /// What went down or came up, in order.
    changes: Vec<(Switch, bool)>,
    motion: Vec2,
    wheel: Vec2,
    text: String,
    lifted: Vec<Touch>,
    /// The fingers that came down, and still are.
    landed: Vec<u32>,
    pub rumbles: Vec<RumbleResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Switch {
    Key(Key),
    Action(u32),
}

pub(crate) fn keep<T>(list: &mut Vec<T>, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(MOST_CHANGES));
    list.push(item);
}

impl PlayerInput {
    /// Whether a key, or an action such as `"jump"`, is down. An unknown action is reported, and is up.
    pub fn held<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.switch(button.into()).is_some_and(|switch| match switch {
            Switch::Key(key) => self.controls.keys.contains(key),
            Switch::Action(action) => self.bindings.is_held(action as usize, &self.controls),
        })
    }

    /// Every key that is down.
    pub fn held_keys(&self) -> impl Iterator<Item = Key> + use<> {
        self.controls.keys.iter()
    }

    /// Whether a key or an action went down since this schedule last ran.
    pub fn pressed<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.count(button.into(), true) > 0
    }

    /// How many times it did, which is more than once only in a slow frame.
    pub fn presses<'a>(&self, button: impl Into<Button<'a>>) -> u32 {
        self.count(button.into(), true)
    }

    /// Whether a key or an action came up since this schedule last ran.
    pub fn released<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.count(button.into(), false) > 0
    }

    /// -1 while only `negative` is down, 1 while only `positive` is, else 0.
    pub fn axis<'a>(&self, negative: impl Into<Button<'a>>, positive: impl Into<Button<'a>>) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// An axis from `[axes]` in `oriel.toml`, with +Y up or forward. It is a rate, even from the mouse, so multiply it
    /// by this schedule's delta. An unknown axis is reported, and is zero.
    pub fn vector(&self, axis: &str) -> Vec2 {
        let rate = |moved: Vec2| if self.span.1 > 0.0 { moved / self.span.1 } else { Vec2::ZERO };
        let read = |axis| self.bindings.vector(axis, &self.controls, rate(self.motion()), rate(self.wheel()));
        self.bindings.axis(axis).map_or(Vec2::ZERO, read)
    }

    /// The same, for an axis that has one direction.
    pub fn value(&self, axis: &str) -> f32 {
        self.vector(axis).x
    }

    /// Whether the project has an axis of this name.
    pub fn has_axis(&self, axis: &str) -> bool {
        self.bindings.axes.iter().any(|it| it.0 == axis)
    }

    /// Where the pointer is, in pixels from the picture's top left.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// How far the mouse moved since this schedule last ran.
    pub fn motion(&self) -> Vec2 {
        self.edges().motion
    }

    /// How many notches the wheel turned since this schedule last ran; positive is right and down.
    pub fn wheel(&self) -> Vec2 {
        self.edges().wheel
    }

    /// What was typed since this schedule last ran, in the player's own layout.
    pub fn text(&self) -> &str {
        &self.edges().text
    }

    /// The fingers that were lifted since this schedule last ran, and then those that are down.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        let Edges { lifted, landed, .. } = self.edges();
        lifted.iter().copied().chain(self.controls.fingers.iter().map(|it| Touch {
            finger: it.id,
            start: it.start,
            position: it.position,
            pressed: landed.contains(&it.id),
            released: false,
        }))
    }

    /// Whether the player has a gamepad.
    pub fn has_pad(&self) -> bool {
        self.controls.pad.is_some()
    }

    /// The left stick, at most 1 long, with +Y up.
    pub fn left_stick(&self) -> Vec2 {
        self.controls.sticks[0]
    }

    /// The right stick, likewise.
    pub fn right_stick(&self) -> Vec2 {
        self.controls.sticks[1]
    }

    /// How far the left and the right trigger are pulled, from 0 to 1.
    pub fn triggers(&self) -> Vec2 {
        self.controls.triggers
    }

    /// What the player last used, and so which prompts to show.
    pub fn device(&self) -> InputDevice {
        self.device
    }

    /// The answers to [`crate::Input::rumble`] that came since this schedule last ran.
    pub fn rumbles(&self) -> &[RumbleResult] {
        &self.edges().rumbles
    }

    /// The key or action that a script means. A name that no action could have must be a key's.
    #[doc(hidden)]
    pub fn button<'a>(&self, name: &'a str) -> Result<Button<'a>> {
        if is_name(name) && (name.len() > 1 || self.bindings.find_action(name).is_ok()) {
            return Ok(Button::Action(name));
        }
        Key::from_name(name).map(Button::Key)
    }

    fn edges(&self) -> &Edges {
        &self.edges[usize::from(self.span.0)]
    }

    fn switch(&self, button: Button) -> Option<Switch> {
        match button {
            Button::Key(key) => Some(Switch::Key(key)),
            Button::Action(name) => self.bindings.action(name).map(|action| Switch::Action(action as u32)),
        }
    }

    fn count(&self, button: Button, is_down: bool) -> u32 {
        let count = |switch| self.edges().changes.iter().filter(|&&it| it == (switch, is_down)).count() as u32;
        self.switch(button).map_or(0, count)
    }

    fn note(&mut self, note: impl Fn(&mut Edges)) {
        self.edges.iter_mut().for_each(note);
    }

    pub(crate) fn apply(&mut self, event: &InputEvent) {
        self.controls.let_go_by(event).iter().for_each(|release| self.apply(release));
        match *event {
            InputEvent::Press(_) | InputEvent::Release(_) => return self.throw(event),
            InputEvent::Action(ref name, _) => return self.bindings.action(name).map_or((), |_| self.throw(event)),
            InputEvent::Axis(ref name, _) if self.bindings.axis(name).is_none() => return,
            InputEvent::Touch(id, _) | InputEvent::Lift(id) => return self.touch(id, event),
            InputEvent::Pointer(pointer) => self.pointer = pointer,
            InputEvent::Motion(motion) => self.note(|edges| edges.motion += motion),
            InputEvent::Wheel(notches) => self.note(|edges| edges.wheel += notches),
            InputEvent::Text(ref text) => self.note(|edges| {
                edges.text += &text[..text.floor_char_boundary(MOST_TEXT.saturating_sub(edges.text.len()))];
            }),
            InputEvent::Triggers(pulls) => {
                for (side, key) in [Key::PadLeftTrigger, Key::PadRightTrigger].into_iter().enumerate() {
                    if pulls[side] >= TRIGGER[0] {
                        self.throw(&InputEvent::Press(key));
                    } else if pulls[side] < TRIGGER[1] && self.controls.triggers[side] >= TRIGGER[1] {
                        self.throw(&InputEvent::Release(key));
                    }
                }
            }
            _ => {}
        }
        self.controls.apply(event);
    }

    /// Applies a press or a release, and notes what that changes.
    fn throw(&mut self, event: &InputEvent) {
        let before = self.controls.clone();
        self.controls.apply(event);
        if let InputEvent::Press(key) | InputEvent::Release(key) = *event
            && before.keys != self.controls.keys
        {
            self.note(|edges| keep(&mut edges.changes, (Switch::Key(key), !before.keys.contains(key))));
        }
        for action in 0..self.bindings.actions.len() {
            let is_down = self.bindings.is_held(action, &self.controls);
            if is_down != self.bindings.is_held(action, &before) {
                self.note(|edges| keep(&mut edges.changes, (Switch::Action(action as u32), is_down)));
            }
        }
    }

    /// A finger that comes down alone is the mouse too, so that a game for the mouse can be played by touch.
    fn touch(&mut self, id: u32, event: &InputEvent) {
        let before = self.controls.finger(id);
        self.controls.apply(event);
        match (before, self.controls.finger(id)) {
            (None, Some(now)) => {
                self.note(|edges| edges.landed.push(id));
                if self.controls.fingers.len() == 1 {
                    (self.pointing, self.pointer) = (Some(id), now.position);
                    self.throw(&InputEvent::Press(Key::MouseLeft));
                }
            }
            (Some(before), Some(now)) if self.pointing == Some(id) => {
                self.pointer = now.position;
                self.note(|edges| edges.motion += now.position - before.position);
            }
            (Some(last), None) => {
                self.note(|edges| {
                    let pressed = edges.landed.contains(&id);
                    edges.landed.retain(|&other| other != id);
                    let (start, position) = (last.start, last.position);
                    keep(&mut edges.lifted, Touch { finger: id, start, position, pressed, released: true });
                });
                if self.pointing.take_if(|pointing| *pointing == id).is_some() {
                    self.throw(&InputEvent::Release(Key::MouseLeft));
                }
            }
            _ => {}
        }
    }
}
