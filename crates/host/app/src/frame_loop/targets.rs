//! Draws and reads the pictures that a game has asked for, before its next update.
//!
//! Invariant: what a stepped game learns of its targets does not depend on whether anyone looked at it.

use oriel_core::{Code, Result};
use oriel_frame::Readback;

use super::FrameLoop;

impl FrameLoop {
    /// A run that `is_stepped` may draw no frame of its own accord.
    pub(super) async fn serve_pictures(&mut self, is_stepped: bool) -> Result<()> {
        let reads = self.app.take_reads();
        let mut is_due = !reads.is_empty() && (is_stepped || self.last[1] < self.last[0]);
        if is_stepped {
            let requests = self.app.picture_requests();
            is_due |= !requests.is_empty() && requests != self.picture_requests;
            is_due |= oriel_frame::features::MET && self.app.awaits_feedback();
            self.picture_requests = requests;
        }
        if is_due {
            self.exact_frame().await?;
        }
        for target in reads {
            match self.read_back(Readback::Target(target.to_bits())).await {
                Err(error) if ![Code::TargetNotDrawn, Code::NoPicture].contains(&error.code) => return Err(error),
                read => self.app.answer_read(target, &read.unwrap_or_default()),
            }
        }
        Ok(())
    }
}
