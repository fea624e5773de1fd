//! Publishing frames, hearing of them, and replacing a renderer that is lost.
//!
//! Invariant: a loss costs no state. The frame that it interrupted is published again as a baseline, never updated
//! again, and the time until that completes is not game time.

use oriel_core::{
    Code, Error, Result, Value, codes, json,
    math::{Mat4, Vec4, tan},
};
use oriel_frame::{
    FrameReceipt, Readback, Stage,
    channels::{Lens, View, main_view},
};

use super::{FrameLoop, pipeline::RendererState};
use crate::{AppState, News, Renewal};

/// After one of these a renderer draws no more, and another would fare no better.
const FAULTS: [Code; 3] = [Code::GpuOutOfMemory, Code::GpuValidation, Code::GpuSurface];
const MOST_REPLACEMENTS: u32 = 2;

impl FrameLoop {
    /// The least seconds between frames.
    pub(super) fn drawing_gap(&self) -> f64 {
        let window = self.inbox.window;
        if window.hidden { 1.0 } else { f64::from(u8::from(window.unfocused)) / 4.0 }
    }

    /// Whether its renderer is gone for good, so that the run must end.
    pub fn has_failed(&self) -> bool {
        matches!(self.pipeline.state, RendererState::Lost | RendererState::Faulted)
    }

    /// Publishes a frame, if there is a credit and someone to see it so soon.
    pub fn present(&mut self) -> Result<()> {
        if self.pipeline.has_credit() && self.host.now() - self.last[1] >= self.drawing_gap() {
            self.publish(false)?;
        }
        self.report();
        Ok(())
    }

    pub(super) fn publish(&mut self, exact: bool) -> Result<()> {
        if !self.pipeline.is_drawing() {
            return Ok(());
        }
        let (start, is_baseline) = (self.host.now(), self.app.needs_baseline());
        let frame = self.app.publish(self.inbox.spent.pop().unwrap_or_default(), exact)?;
        self.last[1] = start;
        self.pipeline.send(start);
        if is_baseline {
            let now = self.host.now();
            self.pipeline.note(now, "baseline", json!({ "bytes": frame.len(), "seconds": now - start }));
        }
        if let Some(watched) = &mut self.inbox.watched {
            let (frame, extent) = (self.pipeline.sent, self.app.viewport());
            let renderer = self.pipeline.generation + u32::from(self.pipeline.state != RendererState::Alive);
            let generations = json!({ "world": self.app.world()?.epoch(), "renderer": renderer });
            let (views, of) =
                (self.app.last_views(), |view: &View| mapping(view, self.app.camera_name(view.id), extent));
            let (camera, cameras) =
                (main_view(views).map(of), Value::from_iter(views.iter().filter(|it| it.target == 0).map(of)));
            let event = json!({
                "frame": frame, "tick": self.app.tick(), "generations": generations, "extent": extent, "camera": camera,
                "cameras": cameras,
            });
            watched.push_back((frame, event));
        }
        self.host.present(frame);
        Ok(())
    }

    /// Draws the present state with all of its assets, and waits for the GPU.
    pub async fn exact_frame(&mut self) -> Result<()> {
        self.credit().await?;
        self.publish(true)?;
        self.report();
        self.drain().await
    }

    /// Reads something from the last exact frame.
    pub async fn read_back(&mut self, what: Readback) -> Result<Vec<u8>> {
        loop {
            self.drain().await?;
            let sent = self.pipeline.sent;
            self.inbox.read = None;
            if self.pipeline.is_drawing() {
                self.host.read_back(what);
            }
            while self.inbox.read.is_none() && self.pipeline.sent == sent && self.pipeline.is_drawing() {
                self.hear(None).await?;
            }
            match self.inbox.read.take() {
                Some(Err(error)) if error.code == Code::GpuDeviceLost => self.lose(error, false)?,
                Some(read) => return read,
                None if self.pipeline.is_drawing() => {}
                None => return Err(codes::NoPicture {}.into()),
            }
        }
    }

    /// Waits until a frame may be published.
    pub(super) async fn credit(&mut self) -> Result<()> {
        while !self.pipeline.has_credit() {
            self.hear(None).await?;
        }
        Ok(())
    }

    /// Waits until the GPU is done with every frame.
    pub(super) async fn drain(&mut self) -> Result<()> {
        while !self.pipeline.is_drained() {
            self.hear(None).await?;
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, mut receipt: FrameReceipt) -> Result<()> {
        let (frame, now) = (receipt.frame, self.host.now());
        if !self.pipeline.owns(frame) {
            return Ok(());
        }
        if let Some(error) = receipt.errors.iter().find(|error| error.code == Code::GpuDeviceLost) {
            return self.lose(error.clone(), false);
        }
        // A baseline mends a missed frame, so that is history and not an error.
        for missed in receipt.errors.extract_if(.., |error| error.code == Code::InvalidFrame) {
            self.pipeline.note(now, "frame-missed", json!(missed.detail));
        }
        if let Some(error) = receipt.errors.iter().find(|error| self.launch.shot || FAULTS.contains(&error.code)) {
            return Err(self.fault(error.clone()));
        }
        self.app.receive(&receipt);
        self.tally.iter_mut().for_each(|tally| tally.hear(&receipt, now));
        if receipt.stage == Stage::Submitted && self.pipeline.submit(frame) {
            self.pipeline.stats = receipt.stats;
            self.pipeline.note_built(frame, &receipt.pipelines);
            while let Some((_, event)) = self.inbox.watched.as_mut().and_then(|it| it.pop_front_if(|it| it.0 <= frame))
            {
                if event["frame"] == frame && !receipt.needs_baseline {
                    self.host.tell(&News::Frame(event), &[]);
                }
            }
        } else if receipt.stage == Stage::Completed
            && self.pipeline.complete(frame, now)
            && self.pipeline.state != RendererState::Alive
        {
            self.revive();
        }
        self.report();
        Ok(())
    }

    /// A new renderer has completed its first frame.
    fn revive(&mut self) {
        (self.pipeline.state, self.pipeline.generation) = (RendererState::Alive, self.pipeline.generation + 1);
        self.pipeline.note(self.host.now(), "alive", json!({ "generation": self.pipeline.generation }));
        if self.app.state() == AppState::Running {
            // The next update counts from itself.
            self.app.pause();
            self.app.resume();
        }
        self.tell_report();
    }

    /// Ends the renderer for good, and gives the error with the stage that it came in.
    pub(super) fn fault(&mut self, error: Error) -> Error {
        let stage = self.pipeline.note_fault(&error);
        self.pipeline.note(self.host.now(), "faulted", json!({ "code": error.code, "stage": stage }));
        self.pipeline.abandon(RendererState::Faulted);
        if stage != "start" {
            self.checkpoint();
        }
        error
    }

    /// Replaces a renderer whose device is lost or, with its surface, one that `is_gone` altogether.
    pub(super) fn lose(&mut self, error: Error, is_gone: bool) -> Result<()> {
        if !self.pipeline.is_drawing() {
            return Ok(());
        }
        self.pipeline.losses += 1;
        self.pipeline.note_fault(&error);
        self.pipeline.note(
            self.host.now(),
            "lost",
            json!({ "code": error.code, "reason": error.detail.get("reason") }),
        );
        if self.pipeline.losses > MOST_REPLACEMENTS {
            self.pipeline.abandon(RendererState::Lost);
            self.checkpoint();
            return Err(Error::from(codes::RecoveryFailed { losses: self.pipeline.losses }).with_cause(error));
        }
        self.renew(if is_gone { Renewal::Surface } else { Renewal::Device })
    }

    fn renew(&mut self, renewal: Renewal) -> Result<()> {
        self.pipeline.abandon(RendererState::Recovering);
        self.host.renew(renewal);
        self.app.start_over();
        self.app.forget_views();
        self.publish(true)?;
        self.tell_report();
        Ok(())
    }

    /// Loses the device on purpose, as a driver reset would. Those who ask during a recovery share it.
    pub fn lose_device(&mut self) {
        if self.pipeline.state == RendererState::Alive {
            self.host.lose_device();
        }
    }

    pub(super) fn set_surface(&mut self, is_there: bool) -> Result<()> {
        match (is_there, self.pipeline.state) {
            (true, RendererState::Disposed) if self.launch.draw => return self.renew(Renewal::Surface),
            (false, _) if self.pipeline.is_drawing() => {
                self.pipeline.abandon(RendererState::Disposed);
                self.app.forget_views();
                self.pipeline.note(self.host.now(), "released", Value::Null);
            }
            _ => {}
        }
        self.tell_report();
        Ok(())
    }

    /// Whether a frame is out that has a deadline. The first has the deadline of start-up, which the host keeps.
    pub(super) fn is_timed(&self) -> bool {
        self.launch.frame_seconds.is_some() && !self.pipeline.is_drained() && self.pipeline.generation > 0
    }

    pub(super) fn check_deadline(&mut self) -> Result<()> {
        let waited = self.host.now() - self.pipeline.heard_at;
        match self.launch.frame_seconds.filter(|&seconds| self.is_timed() && waited > seconds) {
            Some(seconds) => self.lose(codes::DeadlineExceeded { phase: "frame".into(), seconds }.into(), true),
            None => Ok(()),
        }
    }
}

/// A camera's pose, and all that says where a point lands in the picture. The matrix's third row is the distance ahead.
fn mapping(view: &View, name: Option<String>, extent: [u32; 2]) -> Value {
    let viewport @ [_, _, width, height] = view.rect(extent);
    let (up, w) = match view.lens {
        Lens::Perspective(angle) => (1.0 / tan(angle / 2.0), [-1.0, 0.0]),
        Lens::Orthographic(height) => (2.0 / height, [0.0, 1.0]),
    };
    let across = up * height as f32 / width as f32;
    let lens = Mat4::from_cols(Vec4::X * across, Vec4::Y * up, Vec4::new(0.0, 0.0, -1.0, w[0]), Vec4::W * w[1]);
    let matrix = lens * Mat4::from_rotation_translation(view.rotation, view.position).inverse();
    json!({
        "name": name, "position": view.position, "rotation": view.rotation, "worldToClip": matrix.to_cols_array(),
        "viewport": viewport, "distortion": view.distortion,
    })
}
