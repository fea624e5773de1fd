//! One run of a game: which threads it gets, and the channels between them.
//!
//! Invariant: the simulation hears everything through one channel, and whoever ends first ends the others.

use std::{
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use oriel_app::{FrameLoop, HostEvent, Launch, Order, Outcome, Workers};
use oriel_core::{Result, Value, json};
use oriel_ecs::catch_panic;
use oriel_plugin::Scope;
use oriel_render::Picture;
use serde::{Deserialize, Serialize};

#[cfg(feature = "session")]
use crate::link::Address;
use crate::{
    Folder,
    drawer::Drawer,
    host::{Drawing, Native},
    store::Store,
    window::{self, Desktop},
    write_png,
};

/// A launch, and the places that it uses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// How to run.
    pub launch: Launch,
    /// The folder with the catalog and packs.
    pub cooked: PathBuf,
    /// The folder of saves and checkpoints, which live play makes when it needs it.
    pub storage: Option<PathBuf>,
    /// Where to write the last picture, as a PNG.
    pub shot: Option<PathBuf>,
    /// The game, if it can be started more than once, as a room's client must.
    #[serde(skip)]
    pub game: Option<oriel_app::Game>,
    /// The tool that follows the game. Without one, its errors and its log go to standard error.
    #[cfg(feature = "session")]
    pub link: Option<Address>,
}

/// What gets a thread of its own.
struct Threads {
    engine: bool,
    render: bool,
    kernels: bool,
}

impl Threads {
    fn of(Launch { workers, headless, draw, threads, .. }: &Launch) -> Self {
        let may = workers.engine != Some(false);
        Self {
            // With no window, the main thread has nothing else to do.
            engine: workers.engine.unwrap_or(!headless),
            render: *draw && workers.render.unwrap_or(may),
            kernels: workers.kernels.unwrap_or(may) && *threads != Some(1),
        }
    }

    /// The host's part of the execution report.
    fn about(&self, wishes: Workers) -> Value {
        let placement = |wish: Option<bool>, enabled| {
            let why = match (wish, enabled) {
                (Some(false), _) => "turned off",
                (Some(true), true) => "required",
                (_, true) => "available",
                (_, false) => "not needed",
            };
            json!({ "requested": wish.map_or(json!("auto"), Value::from), "enabled": enabled, "why": why, "missing": [] })
        };
        let workers = json!({
            "engine": placement(wishes.engine, self.engine),
            "render": placement(wishes.render, self.render),
            "kernels": placement(wishes.kernels, self.kernels),
        });
        json!({ "workers": workers, "adapter": null, "startup": {} })
    }
}

/// Runs a game until it ends. With a window, this must be the main thread.
pub fn run(job: &Job, game: impl FnOnce(&mut Scope) -> Result<()> + Send + 'static) -> Result<Outcome> {
    job.launch.workers.check()?;
    let ((sender, events), own_thread) = (channel(), Threads::of(&job.launch).engine);
    let (inbox, owned) = (sender.clone(), job.clone());
    let play = move |desktop: Option<Desktop>| play(&owned, game, desktop, inbox, events);
    let outcome = match (job.launch.headless, own_thread) {
        (true, false) => play(None),
        (true, true) => thread::spawn(|| play(None)).join().expect("the game's panics are caught"),
        (false, _) => window::open(&job.launch, sender, own_thread, |desktop| play(Some(desktop))),
    }?;
    let shot = job.shot.as_ref().zip(Picture::from_readback(&outcome.picture));
    shot.map_or(Ok(()), |(path, picture)| write_png(path, &picture)).map(|()| outcome)
}

fn play(
    job: &Job,
    game: impl FnOnce(&mut Scope) -> Result<()> + 'static,
    desktop: Option<Desktop>,
    inbox: Sender<HostEvent>,
    events: Receiver<HostEvent>,
) -> Result<Outcome> {
    let (threads, window) = (Threads::of(&job.launch), desktop.as_ref().map(|desktop| desktop.window.clone()));
    let launch = Launch { threads: if threads.kernels { job.launch.threads } else { Some(1) }, ..job.launch.clone() };
    let _ = inbox.send(HostEvent::Order(Order::About(threads.about(launch.workers))));
    let store = job.storage.clone().filter(|_| launch.is_live()).map(Store);

    let outcome = thread::scope(|scope| {
        let receipts = inbox.clone();
        let drawer = move || Drawer::new(job, window, receipts);
        let drawing = match (launch.draw, threads.render) {
            (false, _) => Drawing::None,
            (true, false) => Drawing::Here(Box::new(drawer())),
            (true, true) => {
                let (sender, work) = channel();
                scope.spawn(move || drawer().serve(work));
                Drawing::Thread(sender)
            }
        };
        let (keeper, chores) = channel();
        let (store, answers) = (store.as_ref(), inbox.clone());
        scope.spawn(move || Store::serve(store, chores, answers));
        let checkpoint = store.and_then(|store| store.take_checkpoint(launch.resume));
        // The host ends with the run, and the other threads with the host.
        let host = Native::new(job, inbox.clone(), events, desktop, drawing, keeper, checkpoint)?;
        let source = Rc::new(Folder(job.cooked.clone()));
        let run = async {
            let mut frames = FrameLoop::new(launch, game, source, Box::new(host)).await?;
            if let Some(game) = job.game.filter(|_| oriel_app::ROOMS && job.launch.room.is_object()) {
                frames.launch.room["key"] = oriel_server::random_name().into();
                frames.allow_rooms(game, oriel_server::dial);
            }
            steer(frames).await
        };
        catch_panic(|| pollster::block_on(run))
    });
    store.filter(|_| outcome.is_err()).inspect(Store::note_failure);
    outcome
}

/// A shipped game plays by itself, and holds nothing that would answer a tool.
async fn steer(frames: FrameLoop) -> Result<Outcome> {
    #[cfg(feature = "session")]
    return oriel_inspect::guest::run(frames).await;
    #[cfg(not(feature = "session"))]
    frames.play().await
}
