//! The one frame loop, which a window, a server and a browser's worker all run.
//!
//! Invariant: at most [`CREDITS`] frames are between publishing and completion on the GPU. With none left the loop
//! waits, and the next update is handed the whole interval.

use std::{
    collections::{BTreeSet, VecDeque},
    future::poll_fn,
    rc::Rc,
};

use oriel_assets::Source;
use oriel_core::{Code, Error, Result};
use oriel_frame::{FrameReceipt, Readback, Stage};
use oriel_input::{Input, InputEvent, Key, ScriptedInput};
use oriel_plugin::{Log, Scope};

use crate::{App, AppSettings, Content, Host, HostEvent, Launch, Measured, News, Outcome};

const CREDITS: u64 = 2;
/// After one of these the renderer draws no more, so playing on would be playing blind.
const FAULTS: [Code; 4] = [Code::GpuDeviceLost, Code::GpuOutOfMemory, Code::GpuValidation, Code::GpuSurface];
const MOST_ERRORS: usize = 100;

/// An App on a host.
pub struct FrameLoop {
    /// How it was asked to run.
    pub launch: Launch,
    /// Its platform.
    pub host: Box<dyn Host>,
    /// Its App.
    pub app: App,
    /// How many ticks it has run. A restore does not take it back.
    pub(crate) ticks: u64,
    /// For a benchmark, each completed frame and when.
    pub(crate) completed: Vec<(f64, FrameReceipt)>,
    /// Scripted input still to come, by `ticks`, the next one last.
    script: Vec<ScriptedInput>,
    /// The keys that are really down.
    down: BTreeSet<Key>,
    beat: Beat,
    closed: bool,
    requests: VecDeque<Vec<u8>>,
    read: Option<Result<Vec<u8>>>,
    sent: u64,
    retired: u64,
    spent: Vec<Vec<u8>>,
    errors: Vec<Error>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Beat {
    #[default]
    Unasked,
    Asked,
    Come,
}

/// What [`FrameLoop::wait`] waited for.
pub enum Wake {
    /// There is a credit, and the display wants a frame.
    Beat,
    /// The tool has sent this packet.
    Request(Vec<u8>),
    /// The player has left.
    Closed,
}

impl FrameLoop {
    /// Reads the catalog, and makes the App.
    pub async fn new(
        launch: Launch,
        game: impl FnOnce(&mut Scope) -> Result<()> + 'static,
        source: Rc<dyn Source>,
        host: Box<dyn Host>,
    ) -> Result<Self> {
        let Launch { seed, fixed_step, viewport, threads, .. } = launch;
        let (content, scene) = (Content::read(source).await?, launch.scene.clone());
        let app = App::with_settings(AppSettings { seed, fixed_step, viewport, threads, content, scene }, game)?;
        let (input, (ticks, sent, retired)) = (launch.input.clone(), (0, 0, 0));
        let (completed, script, down, beat, closed, requests, read, spent, errors) = Default::default();
        let mut this = Self {
            launch,
            host,
            app,
            ticks,
            completed,
            script,
            down,
            beat,
            closed,
            requests,
            read,
            sent,
            retired,
            spent,
            errors,
        };
        this.queue_input(input);
        Ok(this)
    }

    /// Ends the App, and says how the run went.
    pub fn finish(mut self, played: Result<(Option<Measured>, Vec<u8>)>) -> Result<Outcome> {
        let (tick, hash) = (self.app.tick(), self.app.hash());
        self.report();
        self.app.dispose();
        self.report();
        played.map(|(measured, picture)| Outcome { tick, hash, errors: self.errors, measured, picture })
    }

    /// Adds input whose ticks count from the next one.
    pub fn queue_input(&mut self, input: Vec<ScriptedInput>) {
        self.script.reverse();
        self.script
            .extend(input.into_iter().map(|it| ScriptedInput { tick: it.tick.saturating_add(self.ticks), ..it }));
        self.script.sort_by_key(|input| input.tick);
        self.script.reverse();
    }

    /// Takes back the input that is still to come, with its ticks counted from the next one.
    pub fn take_input(&mut self) -> Vec<ScriptedInput> {
        self.script.drain(..).rev().map(|it| ScriptedInput { tick: it.tick.saturating_sub(self.ticks), ..it }).collect()
    }

    /// Runs one tick, once all that it needs has loaded.
    pub async fn step(&mut self) -> Result<()> {
        self.app.settle().await?;
        self.feed();
        self.ticks += 1;
        let stepped = self.app.step_frame();
        self.report();
        stepped
    }

    /// Updates by the time that has passed, if the App is running.
    pub fn advance(&mut self) -> Result<()> {
        self.feed();
        let (tick, epoch) = (self.app.tick(), self.app.world()?.epoch());
        self.app.advance(self.host.now())?;
        if self.app.world()?.epoch() == epoch {
            self.ticks += self.app.tick().saturating_sub(tick);
        } else if self.launch.input.is_empty() {
            self.release_restored_keys()?;
        }
        Ok(())
    }

    /// A restore brings back the keys that were down then, and no keyboard is going to release those.
    pub fn release_restored_keys(&mut self) -> Result<()> {
        let restored = self.app.world()?.resource::<Input>()?.held_keys();
        let up: Vec<Key> = restored.filter(|key| !self.down.contains(key)).collect();
        up.into_iter().for_each(|key| self.app.input(0, InputEvent::Release(key)));
        Ok(())
    }

    fn feed(&mut self) {
        while let Some(input) = self.script.pop_if(|input| input.tick <= self.ticks) {
            self.app.input(input.player, input.event);
        }
    }

    /// Publishes a frame, for which there must be a credit.
    pub fn present(&mut self, exact: bool) -> Result<()> {
        if self.launch.draw {
            self.host.present(self.app.publish(self.spent.pop().unwrap_or_default(), exact)?);
            self.sent += 1;
        }
        self.report();
        Ok(())
    }

    /// Draws the present state with all of its assets, and waits for the GPU.
    pub async fn exact_frame(&mut self) -> Result<()> {
        self.credit().await?;
        self.present(true)?;
        self.retire(0).await
    }

    /// Reads something from the last exact frame.
    pub async fn read_back(&mut self, what: Readback) -> Result<Vec<u8>> {
        self.host.read_back(what);
        loop {
            match self.read.take() {
                Some(read) => return read,
                None => self.hear().await?,
            }
        }
    }

    /// Waits for a request, for the player to leave or, if `beats`, for a credit and then the display.
    pub async fn wait(&mut self, beats: bool) -> Result<Wake> {
        loop {
            if let Some(request) = self.requests.pop_front() {
                return Ok(Wake::Request(request));
            } else if self.closed {
                return Ok(Wake::Closed);
            } else if beats && self.sent - self.retired < CREDITS {
                match std::mem::replace(&mut self.beat, Beat::Asked) {
                    Beat::Unasked => self.host.request_beat(),
                    Beat::Asked => {}
                    Beat::Come => {
                        self.beat = Beat::Unasked;
                        return Ok(Wake::Beat);
                    }
                }
            }
            self.hear().await?;
        }
    }

    /// Waits until a frame may be published.
    pub(crate) async fn credit(&mut self) -> Result<()> {
        self.retire(CREDITS - 1).await
    }

    /// Waits until no more than `left` frames are in flight.
    pub(crate) async fn retire(&mut self, left: u64) -> Result<()> {
        while self.sent - self.retired > left {
            self.hear().await?;
        }
        Ok(())
    }

    /// Handles one event.
    async fn hear(&mut self) -> Result<()> {
        match poll_fn(|context| self.host.poll_event(context)).await {
            HostEvent::Beat => self.beat = Beat::Come,
            // Keys that a script holds are not the keyboard's to release.
            HostEvent::Input(InputEvent::Blur) if !self.launch.input.is_empty() => {}
            HostEvent::Input(event) => self.take_key(event),
            HostEvent::Resize(size) if self.launch.is_resizable() => self.app.resize(size),
            HostEvent::Resize(_) => {}
            HostEvent::Receipt(receipt) => self.receive(receipt)?,
            HostEvent::Spent(buffer) => self.spent.push(buffer),
            HostEvent::ReadBack(read) => self.read = Some(read),
            HostEvent::Request(request) => self.requests.push_back(request),
            HostEvent::Failed(error) => return Err(error),
            HostEvent::Close => self.closed = true,
        }
        Ok(())
    }

    fn take_key(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(key) => _ = self.down.insert(key),
            InputEvent::Release(key) => _ = self.down.remove(&key),
            // Nor are those of a session's `step`, when a person only looks away.
            InputEvent::Blur if self.launch.session => {
                return std::mem::take(&mut self.down)
                    .into_iter()
                    .for_each(|key| self.app.input(0, InputEvent::Release(key)));
            }
            InputEvent::Blur => self.down.clear(),
            _ => {}
        }
        self.app.input(0, event);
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

    /// Passes on what the Worlds have printed and reported.
    pub fn report(&mut self) {
        let tick = self.app.tick();
        for line in self.app.worlds_mut().flat_map(|(_, world)| Log::take(world)) {
            self.host.tell(&News::Logged(line, tick), &[]);
        }
        let unseen = self.launch.headless && !self.launch.shot;
        for error in self.app.take_errors() {
            // A game that nobody looks at needs no camera.
            if !(unseen && error.code == Code::NoCamera) {
                self.tell_error(error);
            }
        }
    }

    /// Passes on an error that the run goes on after.
    pub fn tell_error(&mut self, error: Error) {
        let has_room = self.errors.len() < MOST_ERRORS;
        // A tool that follows the game groups errors itself, and must hear those that come hours in.
        if has_room || self.launch.followed.is_some() {
            self.host.tell(&News::Reported(error.clone(), self.app.tick()), &[]);
        }
        self.errors.extend(has_room.then_some(error));
    }
}
