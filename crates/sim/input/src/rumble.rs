//! Shaking a gamepad.
//!
//! Invariant: a system only states an intent. It gets at most one result, in a later update, and none if its World or
//! its gamepad has been replaced by then.

use oriel_core::{Result, codes};
use serde::{Deserialize, Serialize};

use crate::{Input, InputEvent, MAX_PLAYERS, invalid, player::keep};

/// Browsers refuse more.
const MOST_SECONDS: f32 = 5.0;
/// Of one World, that have no result yet.
const MOST_INTENTS: usize = 256;

/// How to shake a gamepad. It replaces whatever that is doing, so one of no strength stops it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rumble {
    /// The low motor, from 0 to 1.
    pub strong: f32,
    /// The high motor, from 0 to 1.
    pub weak: f32,
    /// For how long, at most 5.
    pub seconds: f32,
}

impl Default for Rumble {
    fn default() -> Self {
        Self { strong: 0.5, weak: 0.5, seconds: 0.2 }
    }
}

impl Rumble {
    /// Sets the low motor.
    pub fn with_strong(self, strong: f32) -> Self {
        Self { strong, ..self }
    }

    /// Sets the high motor.
    pub fn with_weak(self, weak: f32) -> Self {
        Self { weak, ..self }
    }

    /// Sets how long it lasts.
    pub fn with_seconds(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }
}

/// What came of a [`Rumble`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RumbleResult {
    /// What [`Input::rumble`] returned.
    pub id: u32,
    /// How it went.
    pub outcome: RumbleOutcome,
}

/// How a [`Rumble`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RumbleOutcome {
    /// The gamepad has begun it.
    Played,
    /// The gamepad, or its platform, cannot.
    Unsupported,
    /// The player has no gamepad.
    NoPad,
}

/// A rumble on its way to a host, which answers with its `ticket`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RumbleOrder {
    /// Tells it from every other of its App.
    pub ticket: u32,
    /// The number of the gamepad, as in [`InputEvent::Plug`].
    pub pad: u32,
    /// What to do.
    pub rumble: Rumble,
}

#[derive(Clone)]
pub(crate) struct Intent {
    id: u32,
    player: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Asked(Rumble),
    Sent(u32),
    Answered(RumbleOutcome),
}

impl Input {
    /// Asks to shake a player's gamepad. The result, with the id that this returns, is in a later update's
    /// [`rumbles`](crate::PlayerInput::rumbles).
    pub fn rumble(&mut self, player: u32, rumble: Rumble) -> Result<u32> {
        if player >= MAX_PLAYERS {
            return Err(invalid("player", "a player below 64", player));
        }
        let Rumble { strong, weak, seconds } = rumble;
        for (name, value, most) in [("strong", strong, 1.0), ("weak", weak, 1.0), ("seconds", seconds, MOST_SECONDS)] {
            if !(0.0..=most).contains(&value) {
                return Err(invalid(&format!("Rumble.{name}"), &format!("0 to {most}"), value));
            }
        }
        if self.intents.len() == MOST_INTENTS {
            // One that a host never answered must not block the rest.
            let Some(oldest) = self.intents.iter().position(|intent| matches!(intent.state, State::Sent(_))) else {
                let (what, limit) = ("rumbles in one update".into(), MOST_INTENTS as u64);
                return Err(codes::LimitExceeded { what, found: limit + 1, limit }.into());
            };
            self.intents.remove(oldest);
        }
        self.last_rumble = self.last_rumble.wrapping_add(1);
        self.intents.push(Intent { id: self.last_rumble, player, state: State::Asked(rumble) });
        Ok(self.last_rumble)
    }

    /// Hands what was asked for to `send`, which says whether a host will answer. If not, as for a scripted gamepad,
    /// it counts as played. Tickets count on from `ticket`.
    #[doc(hidden)]
    pub fn send_rumbles(&mut self, ticket: &mut u32, mut send: impl FnMut(RumbleOrder) -> bool) {
        for intent in &mut self.intents {
            let State::Asked(rumble) = intent.state else { continue };
            *ticket = ticket.wrapping_add(1);
            intent.state = match self.players.get(intent.player as usize).and_then(|player| player.controls.pad) {
                None => State::Answered(RumbleOutcome::NoPad),
                Some(pad) if pad != 0 && send(RumbleOrder { ticket: *ticket, pad, rumble }) => State::Sent(*ticket),
                Some(_) => State::Answered(RumbleOutcome::Played),
            };
        }
    }

    /// Takes a host's answer, if it is to an intent of this World's.
    #[doc(hidden)]
    pub fn answer_rumble(&mut self, ticket: u32, played: bool) {
        let outcome = if played { RumbleOutcome::Played } else { RumbleOutcome::Unsupported };
        let asked = self.intents.iter_mut().filter(|intent| intent.state == State::Sent(ticket));
        asked.for_each(|intent| intent.state = State::Answered(outcome));
    }

    /// Takes the results that the update with these events should get, each with its player.
    #[doc(hidden)]
    pub fn take_rumble_results(&mut self, events: &[(u32, InputEvent)], mut take: impl FnMut(u32, RumbleResult)) {
        self.intents.retain(|&Intent { id, player, state }| {
            let changes =
                |it: &(u32, InputEvent)| it.0 == player && matches!(it.1, InputEvent::Plug(_) | InputEvent::Unplug);
            match state {
                State::Answered(outcome) if outcome == RumbleOutcome::NoPad || !events.iter().any(changes) => {
                    take(player, RumbleResult { id, outcome });
                    false
                }
                _ => !events.iter().any(changes),
            }
        });
    }

    /// Shows a result to the update that has begun.
    #[doc(hidden)]
    pub fn show_rumble_result(&mut self, player: u32, result: RumbleResult) {
        if player < MAX_PLAYERS {
            self.player_mut(player).edges.iter_mut().for_each(|edges| keep(&mut edges.rumbles, result));
        }
    }
}
