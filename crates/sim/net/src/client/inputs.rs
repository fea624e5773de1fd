//! The input that the server has yet to be sent.
//!
//! Invariant: whatever is lost with a connection, the next one starts with all that the player is holding.

use std::{collections::VecDeque, mem::discriminant};

use oriel_input::InputEvent::{self, *};

use crate::wire::MOST_INPUTS;

/// A World that takes no fixed step keeps no more than this many.
const MOST_WAITING: usize = 1024;

#[derive(Default)]
pub struct Inputs {
    waiting: VecDeque<InputEvent>,
    /// The events that lead from rest to how the controls are now.
    held: Vec<InputEvent>,
}

/// Whether `new` says where the control is that `old` was about.
fn replaces(new: &InputEvent, old: &InputEvent) -> bool {
    match (new, old) {
        (Press(new) | Release(new), Press(old)) => new == old,
        (Touch(new, _) | Lift(new), Touch(old, _)) => new == old,
        (Action(new, _), Action(old, _)) | (Axis(new, _), Axis(old, _)) => new == old,
        (Blur, _) => !matches!(old, Plug(_) | Pointer(_)),
        (Plug(_) | Unplug, Plug(_) | LeftStick(_) | RightStick(_) | Triggers(_)) => true,
        (Plug(_) | Unplug, Press(key)) => key.name().starts_with("Pad"),
        _ => discriminant(new) == discriminant(old),
    }
}

impl Inputs {
    pub fn add(&mut self, event: InputEvent) {
        self.held.retain(|old| !replaces(&event, old));
        match event {
            Release(_) | Lift(_) | Action(_, false) | Blur | Unplug | Motion(_) | Wheel(_) => {}
            _ => self.held.push(event.clone()),
        }
        // A fast mouse says both of these many times in a tick.
        let mut moves = self.waiting.iter_mut().rev().take_while(|old| matches!(old, Motion(_) | Pointer(_)));
        match (moves.find(|old| discriminant(&**old) == discriminant(&event)), event) {
            (Some(Motion(sum)), Motion(more)) => *sum += more,
            (Some(old), new) => *old = new,
            (None, new) => self.waiting.push_back(new),
        }
        if self.waiting.len() > MOST_WAITING {
            self.start_over();
        }
    }

    /// Those of one tick.
    pub fn take(&mut self) -> Vec<InputEvent> {
        self.waiting.drain(..self.waiting.len().min(MOST_INPUTS)).collect()
    }

    pub fn start_over(&mut self) {
        self.waiting = [Blur].into_iter().chain(self.held.iter().cloned()).collect();
    }
}
