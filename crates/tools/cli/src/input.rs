//! Scripted input, as commands are given it.

use std::path::Path;

use oriel_core::{Result, Value};
use oriel_input::{Bindings, InputEvent, ScriptedInput};

use crate::Project;

/// The input of one command.
pub struct Scripted {
    pub input: Vec<ScriptedInput>,
    /// Presses that last until it ends.
    pub hold: Vec<InputEvent>,
}

impl Scripted {
    /// Reads a file of events, a list of them, and the names of keys or actions.
    pub fn read(project: &Project, file: Option<&Path>, events: Option<Value>, hold: &[String]) -> Result<Self> {
        let (mut input, bindings) = (Vec::new(), Bindings::from_json(&project.settings.bindings)?);
        if let Some(file) = file {
            let list = oriel_cook::read_json(file)?;
            for item in list.items()? {
                input.extend(
                    ScriptedInput::from_json(&item.to_value(), &bindings).map_err(|error| error.at(&item.place()))?,
                );
            }
        }
        for item in
            events.iter().flat_map(|events| events.as_array().map_or(std::slice::from_ref(events), Vec::as_slice))
        {
            input.extend(ScriptedInput::from_json(item, &bindings)?);
        }
        Ok(Self { input, hold: hold.iter().map(|name| bindings.press(name.trim())).collect::<Result<_>>()? })
    }

    /// The events that keep keys down for so many ticks.
    pub fn holding(presses: &[InputEvent], ticks: u64) -> impl Iterator<Item = ScriptedInput> {
        let events = presses.iter().flat_map(move |press| [(0, Some(press.clone())), (ticks, press.undone())]);
        events.filter_map(|(tick, event)| Some(ScriptedInput { tick, player: 0, event: event? }))
    }
}
