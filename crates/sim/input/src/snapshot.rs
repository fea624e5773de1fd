//! What systems see of input.
//!
//! Invariant: it changes only at the start of an update, in the system `"input"`. Exactly one `Update` and exactly one
//! fixed step see each press, however many fixed steps a frame has. Snapshots keep it; the hash leaves it out, as it is
//! a cause of state and not state.

use std::{ops::Deref, sync::Arc};

use oriel_core::{Error, Result, codes, math::UVec2};
use oriel_ecs::{First, FixedTime, FixedUpdate, IntoSystem, Last, Participant, Res, ResMut, Resource, Time, Update};
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};

use crate::{Bindings, Controls, InputEvent, MAX_PLAYERS, PlayerInput, rumble::Intent, screen::Grip};

/// Every player's input. It also acts as the first player's: `input.held(Key::KeyW)`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Input {
    pub(crate) players: Vec<PlayerInput>,
    /// Stands for each who has done nothing.
    idle: PlayerInput,
    viewport: UVec2,
    /// What has come, and is yet to be applied.
    pub(crate) arrived: Vec<(u32, InputEvent)>,
    pub(crate) grips: Vec<Grip>,
    pub(crate) last_rumble: u32,
    /// No snapshot holds these, so a World that is restored neither sends nor hears of those of its past.
    #[serde(skip)]
    pub(crate) intents: Vec<Intent>,
}

impl Resource for Input {}

impl Participant for Input {
    const NAME: &'static str = "input";
    const VERSION: u32 = 1;

    fn save(&self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("input is plain data");
    }

    fn load(&self, bytes: &[u8]) -> Result<Self> {
        let malformed =
            |error: postcard::Error| codes::FileMalformed { format: "snapshot".into(), reason: error.to_string() };
        Ok(postcard::from_bytes::<Self>(bytes).map_err(malformed)?.bound(&self.idle.bindings))
    }
}

/// Adds [`Input`], with these actions and axes.
pub fn plugin(scope: &mut Scope, bindings: Bindings) -> Result<()> {
    scope.participant(Input::default().bound(&Arc::new(bindings)))?;
    scope.system(Update, begin.named("input").in_set(First))?;
    scope.system(FixedUpdate, begin_step.named("oriel.beginStepInput").in_set(First))?;
    scope.system(FixedUpdate, end_step.named("oriel.endStepInput").in_set(Last))
}

fn begin(mut input: ResMut<Input>, time: Res<Time>) {
    input.apply();
    input.players.iter_mut().for_each(|player| player.span = (false, time.delta));
}

fn begin_step(mut input: ResMut<Input>, time: Res<FixedTime>) {
    input.players.iter_mut().for_each(|player| player.span = (true, time.delta));
}

fn end_step(mut input: ResMut<Input>, time: Res<Time>) {
    for player in &mut input.players {
        (player.edges[1], player.span) = (Default::default(), (false, time.delta));
    }
}

impl Input {
    /// The input of a player, counting from 0. One who has done nothing holds nothing.
    pub fn player(&self, player: u32) -> &PlayerInput {
        self.players.get(player as usize).unwrap_or(&self.idle)
    }

    /// The picture's width and height in pixels, which the pointer is measured against.
    pub fn viewport(&self) -> UVec2 {
        self.viewport
    }

    /// Shows `take` each event of this update, in order and with its player. The game never sees those for which it
    /// returns true, except that whatever lets go always passes. Call it in `Update`, in the set `First` and before
    /// `"input"`.
    #[doc(hidden)]
    pub fn intercept(&mut self, mut take: impl FnMut(u32, &InputEvent) -> bool) {
        use InputEvent::{Action, Blur, Lift, Plug, Release, Unplug};
        let passes =
            |event: &InputEvent| matches!(event, Release(_) | Action(_, false) | Lift(_) | Plug(_) | Unplug | Blur);
        self.arrived.retain(|(player, event)| !take(*player, event) || passes(event));
    }

    /// Takes in what happened since the last update. Hosts call this, between updates.
    #[doc(hidden)]
    pub fn begin_update(&mut self, viewport: [u32; 2], events: &[(u32, InputEvent)]) {
        // A paused World has run no system.
        self.apply();
        self.viewport = viewport.into();
        self.players.iter_mut().for_each(|player| player.edges[0] = Default::default());
        for (player, mut event) in events.iter().filter(|(player, _)| *player < MAX_PLAYERS).cloned() {
            if let InputEvent::Text(text) = &mut event {
                text.retain(|letter| !letter.is_control());
            }
            let own = self.player_mut(player);
            own.device = event.device().unwrap_or(own.device);
            self.arrived.push((player, event));
        }
    }

    /// Has what the first player did in this update, if it `passes`, happen to `player` too, and gives all of that
    /// player's events. Call it where [`Self::intercept`] is called.
    #[doc(hidden)]
    pub fn echo(&mut self, player: u32, passes: fn(&InputEvent) -> bool) -> Vec<InputEvent> {
        let first = self.arrived.iter().filter(|(whose, event)| *whose == 0 && passes(event));
        let copies: Vec<_> = first.map(|(_, event)| (player, event.clone())).collect();
        self.arrived.extend(copies);
        let own = self.arrived.iter().filter(|(whose, event)| *whose == player && passes(event));
        own.map(|(_, event)| event.clone()).collect()
    }

    /// Puts a player's input as it once was, for a tick that is run again.
    #[doc(hidden)]
    pub fn replace_player(&mut self, player: u32, input: PlayerInput) {
        *self.player_mut(player) = input;
    }

    /// Takes on what the players of another World are holding.
    #[doc(hidden)]
    pub fn follow(&mut self, other: &Self) {
        let (players, arrived) = (other.players.clone(), other.arrived.clone());
        *self = Self { players, arrived, viewport: other.viewport, ..Self::default() }.bound(&self.idle.bindings);
        self.players.iter_mut().flat_map(|player| &mut player.edges).for_each(|edges| edges.rumbles.clear());
        // A finger on one of that World's sticks is nothing to this one.
        self.arrived.extend(other.grips.iter().map(|grip| (grip.player, grip.rest.clone())));
    }

    /// The events that let go of whatever is not really held, as after a restore. `real` is by player.
    #[doc(hidden)]
    pub fn events_to(&self, real: &[Controls]) -> Vec<(u32, InputEvent)> {
        let (idle, mut events) = (Controls::default(), Vec::new());
        for player in 0..self.players.len().max(real.len()) as u32 {
            let real = real.get(player as usize).unwrap_or(&idle);
            let grips = self.grips.iter().filter(|grip| grip.player == player && real.finger(grip.finger).is_none());
            let own = self.player(player).controls.events_to(real);
            events.extend(grips.map(|grip| InputEvent::Lift(grip.finger)).chain(own).map(|event| (player, event)));
        }
        events
    }

    /// Its actions and axes.
    #[doc(hidden)]
    pub fn bindings(&self) -> &Bindings {
        &self.idle.bindings
    }

    /// An error for each unknown action or axis that has been asked for, once.
    #[doc(hidden)]
    pub fn take_errors(&self) -> Vec<Error> {
        self.idle.bindings.take_errors()
    }

    pub(crate) fn player_mut(&mut self, player: u32) -> &mut PlayerInput {
        if self.players.len() <= player as usize {
            self.players.resize(player as usize + 1, self.idle.clone());
        }
        &mut self.players[player as usize]
    }

    fn bound(mut self, bindings: &Arc<Bindings>) -> Self {
        self.players.iter_mut().chain([&mut self.idle]).for_each(|player| player.bindings = bindings.clone());
        self
    }

    fn apply(&mut self) {
        for (player, event) in std::mem::take(&mut self.arrived) {
            // A finger may leave a stick while its World is paused.
            let ends = |grip: &mut Grip| {
                grip.player == player && (event == InputEvent::Blur || event == InputEvent::Lift(grip.finger))
            };
            let rests: Vec<_> = self.grips.extract_if(.., ends).map(|grip| grip.rest).collect();
            if player < MAX_PLAYERS {
                rests.iter().chain([&event]).for_each(|event| self.player_mut(player).apply(event));
            }
        }
    }
}

impl Deref for Input {
    type Target = PlayerInput;

    fn deref(&self) -> &PlayerInput {
        self.player(0)
    }
}
