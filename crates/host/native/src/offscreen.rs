//! Pictures of an App, for a program that runs its own loop.

use std::{
    path::Path,
    rc::Rc,
    sync::mpsc::{Receiver, channel},
};

use oriel_app::{App, Content};
use oriel_core::Result;
use oriel_frame::{FrameReceipt, PassTime, Readback, Stage};
use oriel_render::{HdrPicture, Output, Picture, RenderOptions, Renderer};
use pollster::block_on;

use crate::Folder;

/// A renderer with no window. It draws one App, and each call waits for the GPU.
pub struct Offscreen {
    renderer: Renderer,
    receipts: Receiver<FrameReceipt>,
    passes: Vec<PassTime>,
}

impl Offscreen {
    /// Opens the GPU, to draw this App from now on in place of any other renderer.
    pub fn new(app: &mut App) -> Result<Self> {
        let (sender, receipts) = channel();
        let on_receipt = move |receipt| drop(sender.send(receipt));
        let source = app.content().source();
        let options = RenderOptions { time_passes: true, clock: None };
        let renderer = block_on(Renderer::new(Output::Offscreen, source, options, on_receipt))?;
        app.start_over();
        Ok(Self { renderer, receipts, passes: Vec::new() })
    }

    /// Draws the App as it is now, with all of its assets. Time does not move. It answers the reads of `Targets`.
    pub fn draw(&mut self, app: &mut App) -> Result<Picture> {
        block_on(self.renderer.draw(&app.publish(Vec::new(), true)?));
        let mut failure = None;
        for receipt in &self.receipts {
            app.receive(&receipt);
            failure = failure.or(receipt.errors.into_iter().next());
            if receipt.stage == Stage::Completed {
                self.passes = receipt.passes;
                break;
            }
        }
        for target in app.take_reads() {
            let read = block_on(self.renderer.read_back(Readback::Target(target.to_bits())));
            app.answer_read(target, &read.unwrap_or_default());
        }
        failure.map_or_else(|| app.check_picture(), Err)?;
        block_on(self.renderer.picture())
    }

    /// The light of the last picture before exposure and tone mapping, in candela per square metre.
    pub fn hdr(&mut self) -> Result<HdrPicture> {
        block_on(self.renderer.hdr())
    }

    /// The bytes in its buffers and textures on the GPU.
    pub fn gpu_bytes(&self) -> u64 {
        self.renderer.census().counts().bytes
    }

    /// Each pass of the last picture, with the GPU's time for it in seconds. None if the adapter cannot tell.
    pub fn pass_times(&self) -> impl Iterator<Item = (&str, f64)> {
        self.passes.iter().map(|pass| (pass.name.as_str(), pass.seconds))
    }
}

/// The assets of the project in this folder, as `oriel cook` last left them.
pub fn cooked_content(project: impl AsRef<Path>) -> Result<Content> {
    let content = block_on(Content::read(Rc::new(Folder(project.as_ref().join(".oriel/cooked")))));
    content.map_err(|error| error.with_hint("run `oriel cook` in the project's folder"))
}
