//! The one frame loop, which a window, a server and a browser's worker all run.
//!
//! Invariant: at most [`CREDITS`] frames are between publishing and completion on the GPU. With none left the loop
//! waits, and the next update is handed the whole interval.

use std::{collections::BTreeSet, rc::Rc};

use oriel_assets::Source;
use oriel_core::{Code, Error, Result, schema::Schema};
use oriel_frame::{FrameReceipt, Stage};
use oriel_input::{Input, InputEvent, Key, ScriptedInput};
use oriel_plugin::Scope;

use crate::{App, AppSettings, AppState, Content, Launch, Measure, Measured, Outcome};

const CREDITS: u64 = 2;
/// After one of these the renderer draws no more, so playing on would be playing blind.
const FAULTS: [Code; 4] = [Code::GpuDeviceLost, Code::GpuOutOfMemory, Code::GpuValidation, Code::GpuSurface];
const MOST_ERRORS: usize = 100;
/// A stepped run that someone watches catches up by at most this many seconds a frame.
const MOST_CATCH_UP: f64 = 0.25;

/// What the loop needs from a platform.
#[allow(async_fn_in_trait)]
pub trait Host {
    /// Seconds on a clock that never goes back.
    fn now(&self) -> f64;

    /// Asks for one [`HostEvent::Beat`], when the display wants a frame.
    fn request_beat(&mut self);

    /// Waits for the next event.
    async fn event(&mut self) -> HostEvent;

    /// Sends a frame to the renderer.
    fn present(&mut self, frame: Vec<u8>);

    /// Shows an error that the run goes on after.
    fn report(&mut self, error: &Error);
}

/// Something that happened outside the simulation.
pub enum HostEvent {
    /// It is time for a frame.
    Beat,
    /// The local player did something.
    Input(InputEvent),
    /// The picture has a new size.
    Resize([u32; 2]),
    /// The renderer has news of a frame.
    Receipt(FrameReceipt),
    /// The renderer is done with a frame's buffer.
    Spent(Vec<u8>),
    /// The renderer could not start, or has died.
    Failed(Error),
    /// The player wants to leave.
    Close,
}

/// Runs a game until it stops, its ticks are done, its host closes or it fails.
pub async fn run(
    launch: &Launch,
    game: impl FnOnce(&mut Scope) -> Result<()> + 'static,
    source: Rc<dyn Source>,
    host: &mut impl Host,
) -> Result<Outcome> {
    let Launch { seed, fixed_step, viewport, threads, .. } = *launch;
    let (content, scene) = (Content::read(source).await?, launch.scene.clone());
    let app = App::with_settings(AppSettings { seed, fixed_step, viewport, threads, content, scene }, game)?;
    let mut script = launch.input.clone();
    script.sort_by_key(|input| input.tick);
    script.reverse();
    let (down, spent, errors, completed) = Default::default();
    let mut run = Run { launch, host, app, script, down, ticks: 0, sent: 0, retired: 0, spent, errors, completed };

    let measured = run.play().await;
    let outcome = measured.map(|measured| (run.app.tick(), run.app.hash(), measured));
    run.app.dispose();
    run.report();
    let (tick, hash, measured) = outcome?;
    Ok(Outcome { tick, hash, errors: run.errors, measured })
}

/// The schemas of the engine's components and a game's.
pub fn schemas(game: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<Vec<Schema>> {
    Ok(App::new(game)?.world()?.schemas())
}

struct Run<'a, H> {
    launch: &'a Launch,
    host: &'a mut H,
    app: App,
    /// Scripted input still to come, the next one last.
    script: Vec<ScriptedInput>,
    /// The keys that are really down.
    down: BTreeSet<Key>,
    ticks: u64,
    sent: u64,
    retired: u64,
    spent: Vec<Vec<u8>>,
    errors: Vec<Error>,
    /// For a benchmark, each completed frame and when.
    completed: Vec<(f64, FrameReceipt)>,
}

impl<H: Host> Run<'_, H> {
    async fn play(&mut self) -> Result<Option<Measured>> {
        self.app.settle().await?;
        self.app.start()?;
        let mut measured = None;
        match (self.launch.measure, self.launch.ticks) {
            (Some(measure), _) => measured = Some(self.measure(measure).await?),
            (None, Some(ticks)) if self.launch.headless => self.step_until(ticks).await?,
            (None, Some(ticks)) => self.step_in_time(ticks).await?,
            (None, None) => self.live().await?,
        }
        if self.launch.ticks.is_some() || self.launch.shot {
            self.app.settle().await?;
            self.exact_frame().await?;
        }
        Ok(measured)
    }

    async fn live(&mut self) -> Result<()> {
        while self.beat().await? {
            self.feed(self.app.tick());
            let epoch = self.app.world()?.epoch();
            self.app.advance(self.host.now())?;
            // A restore brings back the keys that were down then, and no keyboard is going to release those.
            if self.app.world()?.epoch() != epoch && self.launch.input.is_empty() {
                let restored = self.app.world()?.resource::<Input>()?.held_keys();
                let up = restored.filter(|key| !self.down.contains(key));
                up.for_each(|key| self.app.input(0, InputEvent::Release(key)));
            }
            self.present(false)?;
        }
        Ok(())
    }

    async fn step_until(&mut self, ticks: u64) -> Result<()> {
        while self.ticks < ticks && self.app.state() != AppState::Stopped {
            self.app.settle().await?;
            self.feed(self.ticks);
            self.app.step_frame()?;
            self.ticks += 1;
            self.report();
        }
        Ok(())
    }

    /// Steps at the speed of play, whatever the display's rate.
    async fn step_in_time(&mut self, ticks: u64) -> Result<()> {
        let (mut last, mut played) = (None, 0.0);
        while self.ticks < ticks && self.beat().await? {
            let now = self.host.now();
            played += last.replace(now).map_or(0.0, |last| now - last).min(MOST_CATCH_UP);
            let due = ticks.min((played / self.launch.fixed_step) as u64 + 1);
            if due > self.ticks {
                self.step_until(due).await?;
                self.present(false)?;
            }
        }
        Ok(())
    }

    async fn measure(&mut self, Measure { warmup, frames }: Measure) -> Result<Measured> {
        self.draw_ticks(warmup).await?;
        self.exact_frame().await?;
        self.completed.clear();
        let start = self.host.now();
        let cpu_seconds = self.draw_ticks(frames).await?;
        self.retire(0).await?;
        Ok(Measured::of(start, &self.completed, cpu_seconds))
    }

    /// Steps and draws as fast as credits allow, and returns the time that this thread worked.
    async fn draw_ticks(&mut self, count: u64) -> Result<f64> {
        let mut seconds = 0.0;
        for _ in 0..count {
            self.retire(CREDITS - 1).await?;
            let start = self.host.now();
            self.step_until(self.ticks + 1).await?;
            self.present(false)?;
            seconds += self.host.now() - start;
        }
        Ok(seconds)
    }

    /// Draws the present state with all of its assets, and waits for the GPU.
    async fn exact_frame(&mut self) -> Result<()> {
        self.retire(CREDITS - 1).await?;
        self.present(true)?;
        self.retire(0).await
    }

    fn feed(&mut self, tick: u64) {
        while let Some(input) = self.script.pop_if(|input| input.tick <= tick) {
            self.app.input(input.player, input.event);
        }
    }

    fn present(&mut self, exact: bool) -> Result<()> {
        if self.launch.draw {
            self.host.present(self.app.publish(self.spent.pop().unwrap_or_default(), exact)?);
            self.sent += 1;
        }
        self.report();
        if exact && self.launch.shot { self.app.check_picture() } else { Ok(()) }
    }

    /// Waits for a credit and then for the display. False once the App has stopped.
    async fn beat(&mut self) -> Result<bool> {
        self.retire(CREDITS - 1).await?;
        self.host.request_beat();
        while self.app.state() != AppState::Stopped {
            if self.hear().await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Waits until no more than `left` frames are in flight.
    async fn retire(&mut self, left: u64) -> Result<()> {
        while self.sent - self.retired > left {
            self.hear().await?;
        }
        Ok(())
    }

    /// Handles one event, and says whether it was a beat.
    async fn hear(&mut self) -> Result<bool> {
        match self.host.event().await {
            HostEvent::Beat => return Ok(true),
            // Keys that a script holds are not the keyboard's to release.
            HostEvent::Input(InputEvent::Blur) if !self.launch.input.is_empty() => {}
            HostEvent::Input(event) => {
                match event {
                    InputEvent::Press(key) => _ = self.down.insert(key),
                    InputEvent::Release(key) => _ = self.down.remove(&key),
                    InputEvent::Blur => self.down.clear(),
                    _ => {}
                }
                self.app.input(0, event);
            }
            HostEvent::Resize(size) if self.launch.ticks.is_none() => self.app.resize(size),
            HostEvent::Resize(_) => {}
            HostEvent::Receipt(receipt) => self.receive(receipt)?,
            HostEvent::Spent(buffer) => self.spent.push(buffer),
            HostEvent::Failed(error) => return Err(error),
            HostEvent::Close => self.app.stop(),
        }
        Ok(false)
    }

    fn receive(&mut self, receipt: FrameReceipt) -> Result<()> {
        if let Some(error) = receipt.errors.iter().find(|error| self.launch.shot || FAULTS.contains(&error.code)) {
            return Err(error.clone());
        }
        self.app.receive(&receipt);
        // Frames are numbered from 1 and retire in order, so a repeated or stray receipt frees nothing.
        if receipt.stage == Stage::Completed && (self.retired + 1..=self.sent).contains(&receipt.frame) {
            self.retired = receipt.frame;
            if self.launch.measure.is_some() {
                self.completed.push((self.host.now(), receipt));
            }
        }
        self.report();
        Ok(())
    }

    fn report(&mut self) {
        let unseen = self.launch.headless && !self.launch.shot;
        for error in self.app.take_errors() {
            // A game that nobody looks at needs no camera.
            if self.errors.len() < MOST_ERRORS && !(unseen && error.code == Code::NoCamera) {
                self.host.report(&error);
                self.errors.push(error);
            }
        }
    }
}
