//! The parts of a frame, for a tool that records or times them one by one.

use oriel_core::Result;

use super::{FrameLoop, Wake};

impl FrameLoop {
    /// Waits until a frame may be published.
    pub async fn await_credit(&mut self) -> Result<()> {
        self.credit().await
    }

    /// Waits for the time to update, and says whether it came before the player left. Requests wait their turn.
    pub async fn await_beat(&mut self) -> Result<bool> {
        let mut held = Vec::new();
        let woken = loop {
            match self.wait(true).await {
                Ok(Wake::Request(request)) => held.push(request),
                other => break other,
            }
        };
        held.into_iter().rev().for_each(|request| self.inbox.requests.push_front(request));
        Ok(matches!(woken?, Wake::Beat))
    }

    /// Publishes a frame as play does, whoever is looking. Gives its number, unless there is no renderer or no credit.
    pub fn live_frame(&mut self) -> Result<Option<u64>> {
        let is_drawn = self.pipeline.is_drawing() && self.pipeline.has_credit();
        if is_drawn {
            self.publish(false)?;
        }
        self.report();
        Ok(is_drawn.then_some(self.pipeline.sent))
    }
}
