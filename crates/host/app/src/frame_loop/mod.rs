//! The one frame loop, which a window, a server and a browser's worker all run.
//!
//! Invariant: the World waits for the GPU, but never for long. With no credit a tick is skipped and the next is handed
//! the whole interval; but mail, or an interval that would be cut short, gets an update with no frame.

mod drawing;
mod keeping;
mod keys;
mod measure;
mod pipeline;
mod play;
mod rooms;
mod sound;
mod targets;
mod tools;

use std::{collections::VecDeque, future::poll_fn, rc::Rc};

use oriel_assets::Source;
use oriel_core::{Code, Error, Result, Value, json};
use oriel_ecs::{Entity, World};
use oriel_frame::Readback;
use oriel_input::{InputEvent, ScriptedInput};
use oriel_plugin::{Log, Scope};
use oriel_shell::{Mail, Targets, WindowMode};

use self::{
    keeping::Keeping,
    keys::Keys,
    pipeline::{Pipeline, RendererState},
    rooms::erased,
};
pub use self::{
    measure::{Measure, Measured},
    play::{builtin_types, schemas},
};
use crate::{
    App, AppState, Content, Host, HostEvent, Launch, News, Order, Outcome, Pace, app::views::KEEPS_PICTURES,
    features::READS_INPUT, fixture::fixture,
};

const MOST_ERRORS: usize = 100;
/// Seconds. It is under the longest delta that a World takes whole.
const LONGEST_SKIP: f64 = 0.2;

/// An App on a host.
pub struct FrameLoop {
    /// How it was asked to run.
    pub launch: Launch,
    /// Its platform.
    pub host: Box<dyn Host>,
    /// Its App.
    pub app: App,
    pipeline: Pipeline,
    keys: Keys,
    keeping: Keeping,
    sounding: Option<sound::Sounding>,
    company: Option<Box<dyn rooms::Company>>,
    inbox: Inbox,
    /// When it last updated, and last published.
    last: [f64; 2],
    /// While a benchmark's clock runs.
    tally: Option<measure::Tally>,
    /// Those of the last tick that was stepped.
    picture_requests: Vec<(Entity, u64)>,
    errors: Vec<Error>,
}

/// What has been heard, and not yet acted on.
#[derive(Default)]
struct Inbox {
    /// The beat that has been asked for.
    asked: Option<Pace>,
    beat: bool,
    closed: bool,
    requests: VecDeque<Vec<u8>>,
    /// How many pictures the page is waiting for.
    pictures: u32,
    read: Option<Result<Vec<u8>>>,
    spent: Vec<Vec<u8>>,
    window: WindowMode,
    /// The host's part of the execution report.
    about: Value,
    /// If the page wants to hear of frames, what it will be told of each that is on its way.
    watched: Option<VecDeque<(u64, Value)>>,
}

/// What [`FrameLoop::wait`] waited for.
pub enum Wake {
    /// It is time to update.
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
        let content = Content::read(source).await?;
        let sounding = sound::sounding(&launch, &content);
        let game = move |scope: &mut Scope| if launch.fixture { fixture(scope) } else { game(scope) };
        let mut app = App::with_settings(launch.settings(content), game)?;
        if launch.is_live() {
            app.send_errands();
        } else if oriel_core::lean::TOOLED {
            app.fill_store(&launch.storage);
        }
        let (mut pipeline, mut keys) = (Pipeline::default(), Keys::default());
        if !launch.draw {
            pipeline.abandon(RendererState::Disposed);
        }
        keys.queue(launch.input.clone());
        let (keeping, inbox, last, tally, picture_requests, errors) = Default::default();
        Ok(Self {
            launch,
            host,
            app,
            pipeline,
            keys,
            keeping,
            sounding,
            company: None,
            inbox,
            last,
            tally,
            picture_requests,
            errors,
        })
    }

    /// Waits for the first scene and runs `Startup`. Then takes on the host's checkpoint, if it has one.
    pub async fn start(&mut self) -> Result<()> {
        self.app.settle().await?;
        self.host.tell(&News::Stage("loaded".into()), &[]);
        self.app.world_mut().map(|world| self.keeping.before_update(world))?;
        self.app.start()?;
        if self.is_shared() {
            return erased(self.join()).await;
        }
        self.resume_checkpoint();
        Ok(())
    }

    /// Draws the first frame, with all of its assets, and says that the game is ready.
    pub async fn show_first(&mut self) -> Result<()> {
        self.app.settle().await?;
        self.host.tell(&News::Stage("started".into()), &[]);
        self.exact_frame().await?;
        if self.is_shared() {
            erased(self.enter()).await?;
        }
        self.host.tell(&News::Ready, &[]);
        Ok(())
    }

    /// Lets the GPU and storage finish, ends the App, and says how the run went.
    pub async fn finish(mut self, played: Result<(Option<Measured>, Vec<u8>)>) -> Result<Outcome> {
        if played.is_ok() && self.launch.resume {
            self.checkpoint();
        }
        self.report();
        while played.is_ok() && (!self.pipeline.is_drained() || self.keeping.is_storing()) {
            if self.hear(None).await.is_err() {
                break;
            }
        }
        let (tick, hash) = (self.app.tick(), self.app.hash());
        if self.pipeline.is_drawing() {
            self.pipeline.abandon(RendererState::Disposed);
        }
        self.tell_report();
        let sound = sound::summary(&self.app, &self.launch);
        self.app.dispose();
        self.report();
        played.map(|(measured, picture)| Outcome { tick, hash, errors: self.errors, sound, measured, picture })
    }

    /// Adds input whose ticks count from the next one.
    pub fn queue_input(&mut self, input: Vec<ScriptedInput>) {
        self.keys.queue(input);
    }

    /// Takes back the input that is still to come, with its ticks counted from the next one.
    pub fn take_input(&mut self) -> Vec<ScriptedInput> {
        self.keys.take()
    }

    /// A restore brings back the keys that were down then, and no keyboard is going to release those.
    pub fn release_restored_keys(&mut self) -> Result<()> {
        self.keys.release_restored(&mut self.app)
    }

    /// Calls `keep` with the main World before each update from now on.
    pub fn before_updates(&mut self, keep: fn(&mut World)) {
        self.keeping.hook = Some(keep);
    }

    /// Runs one tick, once all that it needs has loaded.
    pub async fn step(&mut self) -> Result<()> {
        self.app.settle().await?;
        if KEEPS_PICTURES || oriel_frame::features::MET {
            self.serve_pictures(true).await?;
        }
        self.prepare_update()?;
        self.keys.ticks += 1;
        let stepped = if self.is_shared() { erased(self.step_shared()).await } else { self.app.step_frame() };
        self.report();
        stepped
    }

    /// Updates by the time that has passed, if the App is running.
    pub fn advance(&mut self) -> Result<()> {
        self.prepare_update()?;
        let (tick, epoch) = (self.app.tick(), self.app.world()?.epoch());
        if self.is_shared() {
            self.advance_shared()?
        } else {
            self.app.advance(self.host.now())?
        }
        if self.app.world()?.epoch() == epoch {
            self.keys.ticks += self.app.tick().saturating_sub(tick);
        } else if self.launch.input.is_empty() {
            self.release_restored_keys()?;
        }
        self.checkpoint_if_due();
        Ok(())
    }

    fn prepare_update(&mut self) -> Result<()> {
        self.keys.feed(&mut self.app);
        self.app.world_mut().map(|world| self.keeping.before_update(world))
    }

    /// Waits for a request, for the player to leave or, if `beats`, for the time to update.
    pub async fn wait(&mut self, beats: bool) -> Result<Wake> {
        if Targets::MAY_MEET && self.launch.ticks.is_none() && self.app.state() == AppState::Running {
            self.serve_pictures(false).await?;
        }
        loop {
            if let Some(request) = self.inbox.requests.pop_front() {
                return Ok(Wake::Request(request));
            } else if self.inbox.closed {
                return Ok(Wake::Closed);
            } else if self.inbox.pictures > 0 {
                self.inbox.pictures -= 1;
                self.exact_frame().await?;
                let picture = self.read_back(Readback::Picture).await;
                let news = News::Picture(picture.as_ref().err().cloned());
                self.host.tell(&news, &picture.unwrap_or_default());
                continue;
            }
            // The World stands still while its picture is recovered, unless others play in it.
            let beats = beats && (self.pipeline.state != RendererState::Recovering || self.is_member());
            if std::mem::take(&mut self.inbox.beat) && beats {
                let now = self.host.now();
                if self.pipeline.has_credit()
                    || self.is_member()
                    || self.app.has_mail()
                    || now - self.last[0] >= LONGEST_SKIP
                {
                    self.last[0] = now;
                    return Ok(Wake::Beat);
                }
                self.pipeline.skipped += 1;
            }
            let is_drawn = self.pipeline.is_drawing() && self.pipeline.has_credit() && self.drawing_gap() == 0.0;
            self.hear(beats.then_some(if is_drawn { Pace::Display } else { Pace::Idle })).await?;
        }
    }

    /// Asks for a beat, if one is wanted or a deadline must be watched, and handles one event.
    async fn hear(&mut self, pace: Option<Pace>) -> Result<()> {
        let pace = pace.or((self.is_timed() || self.is_member()).then_some(Pace::Idle));
        if let Some(pace) = pace.filter(|&pace| self.inbox.asked.is_none_or(|asked| pace > asked)) {
            self.inbox.asked = Some(pace);
            self.host.request_beat(pace);
        }
        match poll_fn(|context| self.host.poll_event(context)).await {
            HostEvent::Beat => {
                (self.inbox.asked, self.inbox.beat) = (None, true);
                self.check_deadline()?;
                if self.is_member() {
                    self.keep_up()?;
                }
            }
            // Keys that a script holds are not the keyboard's to release.
            HostEvent::Input(InputEvent::Blur) if !self.launch.input.is_empty() => {}
            HostEvent::Input(event) => self.keys.take_real(0, event, &mut self.app, self.launch.session),
            HostEvent::Pad(player, event) => self.keys.take_real(player, event, &mut self.app, self.launch.session),
            HostEvent::Receipt(receipt) => self.receive(receipt)?,
            HostEvent::Spent(buffer) => self.inbox.spent.push(buffer),
            HostEvent::ReadBack(read) => self.inbox.read = Some(read),
            HostEvent::Request(request) => self.inbox.requests.push_back(request),
            HostEvent::Stored(done) => self.keeping.answer(done, &mut self.app),
            HostEvent::Order(order) => self.obey(order)?,
            HostEvent::Warning(error) => self.tell_error(error),
            HostEvent::Failed(error) => return Err(self.fault(error)),
        }
        Ok(())
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Resize(size) if self.launch.is_live() => self.app.resize(size),
            Order::Window(mode) if self.launch.is_live() => {
                if std::mem::replace(&mut self.inbox.window, mode) != mode {
                    self.app.deliver(None, Mail::Window(mode));
                }
                if mode.hidden {
                    self.checkpoint();
                }
            }
            Order::Resize(_) | Order::Window(_) => {}
            Order::Message(message) => self.app.post(message),
            Order::Rumbled(ticket, played) if READS_INPUT => self.app.answer_rumble(ticket, played),
            Order::Rumbled(..) => {}
            Order::Shown => self.keeping.acknowledge(&mut *self.host),
            Order::Credit => self.pipeline.credit_early(),
            Order::RendererGone(error) => self.lose(error, true)?,
            Order::LoseDevice => self.lose_device(),
            Order::Surface(is_there) => self.set_surface(is_there)?,
            Order::WatchFrames(is_on) => self.inbox.watched = is_on.then(VecDeque::new),
            Order::About(about) => {
                about.as_object().into_iter().flatten().for_each(|(key, value)| self.inbox.about[key] = value.clone());
            }
            Order::Report => self.tell_report(),
            Order::Picture => self.inbox.pictures += 1,
            Order::Checkpoint => self.checkpoint(),
            Order::Close => self.inbox.closed = true,
        }
        Ok(())
    }

    /// The execution report.
    pub fn describe(&self) -> Value {
        let failure = self.app.world().ok().and_then(|world| world.poison());
        let health = if failure.is_some() { "poisoned" } else { "healthy" };
        let mut report = json!({ "format": 1 });
        self.inbox.about.as_object().into_iter().flatten().for_each(|(key, value)| report[key] = value.clone());
        report["world"] = json!({ "health": health, "tick": self.app.tick(), "failure": failure });
        self.pipeline.describe(&mut report);
        self.app.describe_views(&mut report);
        report
    }

    fn tell_report(&mut self) {
        let report = self.describe();
        self.host.tell(&News::Report(report), &[]);
    }

    /// Passes on what the Worlds have asked for, printed and reported.
    pub fn report(&mut self) {
        self.keeping.run_errands(&mut self.app, &mut *self.host);
        let heard = self.sounding.as_mut().map(|play| play(&self.app, &mut *self.host, !self.inbox.window.hidden));
        heard.into_iter().flatten().for_each(|error| self.tell_error(error));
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
