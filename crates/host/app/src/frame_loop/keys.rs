//! Input on its way to an App: from a keyboard, and from a script.

use std::collections::BTreeSet;

use oriel_core::Result;
use oriel_input::{Input, InputEvent, Key, ScriptedInput};

use crate::App;

#[derive(Default)]
pub struct Keys {
    /// How many ticks have run. A restore does not take it back.
    pub ticks: u64,
    /// Scripted input still to come, by `ticks`, the next one last.
    script: Vec<ScriptedInput>,
    /// The keys that are really down.
    down: BTreeSet<Key>,
}

impl Keys {
    pub fn queue(&mut self, input: Vec<ScriptedInput>) {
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
    pub fn take_real(&mut self, event: InputEvent, app: &mut App, is_session: bool) {
        match event {
            InputEvent::Press(key) => _ = self.down.insert(key),
            InputEvent::Release(key) => _ = self.down.remove(&key),
            InputEvent::Blur if is_session => {
                return std::mem::take(&mut self.down)
                    .into_iter()
                    .for_each(|key| app.input(0, InputEvent::Release(key)));
            }
            InputEvent::Blur => self.down.clear(),
            _ => {}
        }
        app.input(0, event);
    }

    pub fn release_restored(&self, app: &mut App) -> Result<()> {
        let restored = app.world()?.resource::<Input>()?.held_keys();
        let up: Vec<Key> = restored.filter(|key| !self.down.contains(key)).collect();
        up.into_iter().for_each(|key| app.input(0, InputEvent::Release(key)));
        Ok(())
    }
}
