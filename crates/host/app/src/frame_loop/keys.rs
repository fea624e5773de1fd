//! Input on its way to an App: from real devices, and from a script.

use oriel_core::Result;
use oriel_input::{Controls, Input, InputEvent, MAX_PLAYERS, ScriptedInput};

use crate::{App, features::READS_INPUT};

#[derive(Default)]
pub struct Keys {
    /// How many ticks have run. A restore does not take it back.
    pub ticks: u64,
    /// Scripted input still to come, by `ticks`, the next one last.
    script: Vec<ScriptedInput>,
    /// What each player is really holding.
    real: Vec<Controls>,
}

impl Keys {
    pub fn queue(&mut self, input: Vec<ScriptedInput>) {
        if !READS_INPUT {
            return;
        }
        self.script.reverse();
        self.script
            .extend(input.into_iter().map(|it| ScriptedInput { tick: it.tick.saturating_add(self.ticks), ..it }));
        self.script.sort_by_key(|input| input.tick);
        self.script.reverse();
    }

    pub fn take(&mut self) -> Vec<ScriptedInput> {
        self.script.drain(..).rev().map(|it| ScriptedInput { tick: it.tick.saturating_sub(self.ticks), ..it }).collect()
    }

    /// Hands over the scripted input that is due.
    pub fn feed(&mut self, app: &mut App) {
        while let Some(input) = self.script.pop_if(|input| input.tick <= self.ticks) {
            app.input(input.player, input.event);
        }
    }

    /// Hands over what a person did. In a session, looking away releases only their own keys, not those of `step`.
    pub fn take_real(&mut self, player: u32, event: InputEvent, app: &mut App, is_session: bool) {
        if !READS_INPUT || player >= MAX_PLAYERS {
            return;
        }
        self.real.resize(self.real.len().max(player as usize + 1), Controls::default());
        let (real, event) = (&mut self.real[player as usize], event.steadied());
        let events = if is_session && event == InputEvent::Blur { real.let_go_by(&event) } else { vec![event] };
        for event in events {
            real.apply(&event);
            app.input(player, event);
        }
    }

    pub fn release_restored(&self, app: &mut App) -> Result<()> {
        if READS_INPUT {
            let events = app.world()?.resource::<Input>()?.events_to(&self.real);
            events.into_iter().for_each(|(player, event)| app.input(player, event));
        }
        Ok(())
    }
}
