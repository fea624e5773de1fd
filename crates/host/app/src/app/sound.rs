//! Which of an App's Worlds are heard, and the log of what they have played.

use oriel_ecs::World;
use oriel_sound::SoundLog;

use super::App;

impl App {
    /// Each World, and how fast its time passes.
    pub(crate) fn sounding(&self) -> impl Iterator<Item = (&World, f32)> + Clone {
        self.stages.iter().map(|it| (&it.world, if it.policy.paused { 0.0 } else { it.policy.time_scale as f32 }))
    }

    pub(super) fn log_sound(&mut self, seconds: f64) {
        let mut log = self.sound_log.take().unwrap_or_else(|| Box::new(SoundLog::default()));
        log.downcast_mut::<SoundLog>().into_iter().for_each(|log| log.note(self.sounding(), seconds, self.tick()));
        self.sound_log = Some(log);
    }

    /// What has been played. There is none before the first update, or in a shipped game.
    #[doc(hidden)]
    pub fn sound_log(&self) -> Option<&SoundLog> {
        self.sound_log.as_ref()?.downcast_ref()
    }
}
