//! What passes between an App's Worlds and its players' devices.
//!
//! Invariant: a build in which nothing reads input has no `Input`, and none of the code behind it.

use oriel_core::Result;
use oriel_input::{Input, InputEvent, MAX_PLAYERS, RumbleOrder};
use oriel_shell::Errand;

use super::{App, mail::Post};
use crate::{features::READS_INPUT, invalid};

impl App {
    /// Queues a player's input for the next update.
    pub fn input(&mut self, player: u32, event: InputEvent) {
        match event.pair() {
            _ if !READS_INPUT => {}
            _ if player >= MAX_PLAYERS => self.report(invalid("player", "a player below 64", player)),
            Some(pair) if !pair.is_finite() => self.report(invalid("event", "finite numbers", pair)),
            _ => self.turn.events.push((player, event)),
        }
    }

    /// Takes a host's answer to a rumble.
    pub(crate) fn answer_rumble(&mut self, ticket: u32, played: bool) {
        let inputs = self.stages.iter_mut().filter_map(|stage| stage.world.resource_mut::<Input>().ok());
        inputs.for_each(|input| input.answer_rumble(ticket, played));
    }

    /// Adds to the coming turn the results that are still wanted.
    pub(super) fn gather_rumble_results(&mut self) -> Result<()> {
        for stage in &mut self.stages {
            let keep = |player, result| self.turn.rumbled.push((stage.name.clone(), player, result));
            stage.world.resource_mut::<Input>()?.take_rumble_results(&self.turn.events, keep);
        }
        Ok(())
    }

    /// Passes on the Worlds' rumbles, and reports the unknown actions that they asked about. The rumbles of a replay
    /// were played when it was recorded.
    pub(super) fn gather_intents(&mut self, replayed: bool) {
        for stage in &mut self.stages {
            let Ok(input) = stage.world.resource_mut::<Input>() else { continue };
            input.send_rumbles(&mut self.rumble_ticket, |RumbleOrder { ticket, pad, rumble }| match &mut self.post {
                Post::Sent(sent) if !replayed => {
                    let effect = [rumble.strong, rumble.weak, rumble.seconds].map(f64::from);
                    sent.push((stage.name.clone(), Errand::Rumble(ticket, pad, effect)));
                    true
                }
                _ => false,
            });
            input.take_errors().into_iter().for_each(|error| stage.world.report(error));
        }
    }
}
