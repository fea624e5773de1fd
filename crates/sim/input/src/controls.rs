//! What one player is holding.
//!
//! Invariant: it has no history, so two of them can be compared, and one led to the other.

use oriel_core::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::{InputEvent, key::KeySet};

const MOST_FINGERS: usize = 16;

/// The keys, fingers, sticks and gamepad of one player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub(crate) keys: KeySet,
    pub(crate) fingers: Vec<Finger>,
    pub(crate) pad: Option<u32>,
    pub(crate) sticks: [Vec2; 2],
    pub(crate) triggers: Vec2,
    /// Those that are held, or pushed, by name.
    pub(crate) actions: Vec<String>,
    pub(crate) axes: Vec<(String, Vec2)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finger {
    pub id: u32,
    pub start: Vec2,
    pub position: Vec2,
}

impl Controls {
    /// Takes in an event.
    pub fn apply(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Press(key) => self.keys.set(key, true),
            InputEvent::Release(key) => self.keys.set(key, false),
            InputEvent::Touch(id, position) => match self.fingers.iter().position(|finger| finger.id == id) {
                Some(at) => self.fingers[at].position = position,
                None if self.fingers.len() < MOST_FINGERS => {
                    self.fingers.push(Finger { id, start: position, position })
                }
                None => {}
            },
            InputEvent::Lift(id) => self.fingers.retain(|finger| finger.id != id),
            InputEvent::Plug(_) | InputEvent::Unplug | InputEvent::Blur => {
                self.let_go_by(event).iter().for_each(|release| self.apply(release));
                match *event {
                    InputEvent::Plug(pad) => self.pad = Some(pad),
                    InputEvent::Unplug => self.pad = None,
                    _ => {}
                }
            }
            InputEvent::LeftStick(stick) => self.sticks[0] = stick.clamp_length_max(1.0),
            InputEvent::RightStick(stick) => self.sticks[1] = stick.clamp_length_max(1.0),
            InputEvent::Triggers(pulls) => self.triggers = pulls.clamp(Vec2::ZERO, Vec2::ONE),
            InputEvent::Action(ref name, is_down) => {
                self.actions.retain(|held| held != name);
                self.actions.extend(is_down.then(|| name.clone()));
            }
            InputEvent::Axis(ref name, push) => {
                self.axes.retain(|(pushed, _)| pushed != name);
                self.axes.extend((push != Vec2::ZERO).then(|| (name.clone(), push)));
            }
            _ => {}
        }
    }

    /// The releases that a loss of focus, or a change of gamepad, amounts to.
    pub fn let_go_by(&self, event: &InputEvent) -> Vec<InputEvent> {
        let kept = match event {
            InputEvent::Blur => Self { pad: self.pad, ..Self::default() },
            InputEvent::Plug(_) | InputEvent::Unplug => {
                let mut kept = Self { sticks: [Vec2::ZERO; 2], triggers: Vec2::ZERO, ..self.clone() };
                self.keys.iter().filter(|key| key.is_on_pad()).for_each(|key| kept.keys.set(key, false));
                kept
            }
            _ => return Vec::new(),
        };
        self.events_to(&kept)
    }

    pub(crate) fn finger(&self, id: u32) -> Option<Finger> {
        self.fingers.iter().find(|finger| finger.id == id).copied()
    }

    /// The events that let go of all that `real` does not hold, and put the gamepad as it is there.
    pub(crate) fn events_to(&self, real: &Self) -> Vec<InputEvent> {
        let is_new_pad = self.pad != real.pad;
        let mut events = Vec::from_iter(is_new_pad.then_some(real.pad.map_or(InputEvent::Unplug, InputEvent::Plug)));
        let differs = |now: Vec2, real: Vec2| (is_new_pad || now != real).then_some(real);
        events.extend(differs(self.sticks[0], real.sticks[0]).map(InputEvent::LeftStick));
        events.extend(differs(self.sticks[1], real.sticks[1]).map(InputEvent::RightStick));
        events.extend(differs(self.triggers, real.triggers).map(InputEvent::Triggers));
        let fingers = self.fingers.iter().map(|finger| finger.id);
        events.extend(fingers.filter(|&id| real.finger(id).is_none()).map(InputEvent::Lift));
        events.extend(self.keys.iter().filter(|&key| !real.keys.contains(key)).map(InputEvent::Release));
        let actions = self.actions.iter().filter(|name| !real.actions.contains(name));
        events.extend(actions.map(|name| InputEvent::Action(name.clone(), false)));
        let axes = self.axes.iter().filter(|axis| !real.axes.contains(axis));
        events.extend(axes.map(|(name, _)| InputEvent::Axis(name.clone(), Vec2::ZERO)));
        events
    }
}
