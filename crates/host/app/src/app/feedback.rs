//! Takes what render features said of a frame to their Worlds.
//!
//! Invariant: it reaches a World only as mail, so a recording repeats it with no GPU. Of the frames of one tick between
//! two updates only the last is heard of, so a game that is paused or looked at hears no more than one that is not.

use oriel_feature::Runs;
use oriel_frame::FrameReceipt;
use oriel_shell::Mail;

use super::App;

impl App {
    pub(super) fn hear_feedback(&mut self, receipt: &FrameReceipt) {
        for words in &receipt.feedback {
            let &[world, entity, tick, ref numbers @ ..] = &words[..] else { continue };
            let Some(world) = self.stages.get(world as usize).map(|stage| stage.name.clone()) else { continue };
            self.turn.mail.retain(|(to, mail)| {
                to.as_ref() != Some(&world) || !matches!(mail, Mail::Feedback(it) if it.starts_with(&[entity, tick]))
            });
            self.deliver(Some(world), Mail::Feedback([&[entity, tick, receipt.frame][..], numbers].concat()));
        }
    }

    /// Whether a feature gives feedback, so that a run which draws only when it must draws every tick.
    pub(crate) fn awaits_feedback(&self) -> bool {
        self.stages.iter().any(|stage| stage.world.resource::<Runs>().is_ok_and(|runs| runs.has_feedback))
    }
}
