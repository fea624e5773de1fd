//! What rooms need of an App's insides.

use oriel_input::InputEvent;
use oriel_plugin::Log;

use super::App;
use crate::AppSettings;

impl App {
    pub(crate) fn settings(&self) -> &AppSettings {
        &self.settings
    }

    pub(crate) fn forget_sounds(&mut self) {
        self.sound_log = None;
    }

    /// Exchanges Worlds with another App. Each keeps its own renderer, state and errors.
    pub(crate) fn swap_worlds(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.stages, &mut other.stages);
        std::mem::swap(&mut self.camera_world, &mut other.camera_world);
        std::mem::swap(&mut self.sound_log, &mut other.sound_log);
    }

    /// The input that was queued for the next update.
    pub(crate) fn take_input(&mut self) -> Vec<(u32, InputEvent)> {
        std::mem::take(&mut self.turn.events)
    }

    /// Takes over what another App has reported and printed, as said by `who`.
    pub(crate) fn hear_from(&mut self, other: &mut Self, who: &str) {
        other.take_errors().into_iter().for_each(|error| self.report(error));
        let (Ok(from), Ok(to)) = (other.world_mut(), self.world_mut()) else { return };
        for mut line in Log::take(from) {
            line.text = format!("{who}: {}", line.text);
            Log::write(to, line);
        }
    }
}
