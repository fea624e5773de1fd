//! An App's side of the frame stream.

use oriel_core::Result;
use oriel_frame::{FrameReceipt, channels::View};
use oriel_scene::Shown;

use super::{App, sight::Asked};
use crate::Content;

impl App {
    /// Sets the picture's width and height in pixels.
    pub fn resize(&mut self, viewport: [u32; 2]) {
        self.turn.viewport = viewport;
    }

    #[doc(hidden)]
    pub fn viewport(&self) -> [u32; 2] {
        self.turn.viewport
    }

    /// The next frame, written over `buffer`: what has changed since the last one.
    #[doc(hidden)]
    pub fn publish(&mut self, buffer: Vec<u8>, exact: bool) -> Result<Vec<u8>> {
        self.alive()?;
        if self.stages.iter().any(|stage| stage.mirror.as_ref().is_some_and(|it| it.is_stale(&stage.world))) {
            self.start_over();
        }
        // An exact frame may have to be drawn again, by a renderer that replaces a lost one.
        let Asked { layers, world, subject } = if exact { self.asked.clone() } else { Asked::default() };
        let shown = self.stages.iter_mut().map(|stage| Shown {
            drawn: stage.policy.drawn,
            gives_camera: stage.name == self.camera_world,
            subject: if stage.name == world { &subject } else { &[] },
            world: &mut stage.world,
            mirror: &mut stage.mirror,
        });
        let frame = self.publisher.publish(buffer, self.turn.viewport, exact, layers, shown);
        self.gather_errors();
        frame.inspect_err(|_| self.start_over())
    }

    /// Whether the next frame will hold everything.
    pub(crate) fn needs_baseline(&self) -> bool {
        self.stages.iter().all(|stage| stage.mirror.as_ref().is_none_or(|it| it.is_stale(&stage.world)))
    }

    /// What the last frame was seen through.
    pub(crate) fn last_views(&self) -> &[View] {
        self.publisher.last_views()
    }

    /// Takes in the renderer's news.
    #[doc(hidden)]
    pub fn receive(&mut self, receipt: &FrameReceipt) {
        for error in &receipt.errors {
            let asset = ["asset", "file"].iter().find_map(|key| error.detail.get(*key)?.as_str());
            self.complaints.extend(asset.map(|asset| (asset.into(), error.clone())));
            self.report(error.clone());
        }
        self.hear_of_views(receipt);
        if oriel_frame::features::MET {
            self.hear_feedback(receipt);
        }
        if receipt.needs_baseline {
            self.start_over();
        }
    }

    /// Fails if the last frame lacked a camera, or something that it should have shown.
    #[doc(hidden)]
    pub fn check_picture(&self) -> Result<()> {
        let lacking = self.stages.iter().find_map(|stage| stage.mirror.as_ref()?.lacking());
        lacking.cloned().map_or(Ok(()), Err)
    }

    /// Makes the next frame a baseline.
    #[doc(hidden)]
    pub fn start_over(&mut self) {
        self.publisher.start_over();
        self.stages.iter_mut().for_each(|stage| stage.mirror = None);
    }

    #[doc(hidden)]
    pub fn content(&self) -> &Content {
        &self.settings.content
    }
}
