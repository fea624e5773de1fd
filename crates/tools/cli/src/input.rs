//! Scripted input, as commands are given it.

use std::path::Path;

use oriel_core::{Result, Value};
use oriel_input::{InputEvent, Key, ScriptedInput};

/// The input of one command.
pub struct Scripted {
    pub input: Vec<ScriptedInput>,
    /// Keys that are down until it ends.
    pub hold: Vec<Key>,
}

impl Scripted {
    /// Reads a file of events, a list of them, and the names of keys.
    pub fn read(file: Option<&Path>, events: Option<Value>, hold: &[String]) -> Result<Self> {
        let mut input = Vec::new();
        if let Some(file) = file {
            let list = oriel_cook::read_json(file)?;
            for item in list.items()? {
                input.extend(ScriptedInput::from_json(&item.to_value()).map_err(|error| error.at(&item.place()))?);
            }
        }
        for item in
            events.iter().flat_map(|events| events.as_array().map_or(std::slice::from_ref(events), Vec::as_slice))
        {
            input.extend(ScriptedInput::from_json(item)?);
        }
        Ok(Self { input, hold: hold.iter().map(|name| Key::from_name(name.trim())).collect::<Result<_>>()? })
    }

    /// The events that keep keys down for so many ticks.
    pub fn holding(keys: &[Key], ticks: u64) -> impl Iterator<Item = ScriptedInput> {
        let events = keys.iter().flat_map(move |&key| [(0, InputEvent::Press(key)), (ticks, InputEvent::Release(key))]);
        events.map(|(tick, event)| ScriptedInput { tick, player: 0, event })
    }
}
