//! One run of a game: the simulation's thread, the renderer's thread, and the channels between them.
//!
//! Invariant: the simulation hears everything through one channel, and whoever ends first ends the others.

use std::{
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use oriel_app::{Host, HostEvent, Launch, Outcome};
use oriel_core::{Error, Result};
use oriel_ecs::catch_panic;
use oriel_plugin::Scope;
use oriel_render::{Output, RenderOptions, Renderer};
use serde::{Deserialize, Serialize};

use crate::{Folder, window, write_png};

/// A launch, and the places on disk that it uses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Session {
    /// How to run.
    pub launch: Launch,
    /// The folder with the catalog and packs.
    pub cooked: PathBuf,
    /// Where to write the last picture, as a PNG.
    pub shot: Option<PathBuf>,
}

/// Runs a game until it ends. With a window, this must be the main thread.
pub fn run(session: &Session, game: impl FnOnce(&mut Scope) -> Result<()> + Send + 'static) -> Result<Outcome> {
    let (sender, events) = channel();
    let inbox = sender.clone();
    let play = move |session: &Session, output| play(session, game, output, inbox, events);
    if session.launch.headless {
        return play(session, Output::Offscreen);
    }
    let owned = session.clone();
    window::open(&session.launch, sender, move |output| play(&owned, output))
}

fn play(
    session: &Session,
    game: impl FnOnce(&mut Scope) -> Result<()> + 'static,
    output: Output,
    inbox: Sender<HostEvent>,
    events: Receiver<HostEvent>,
) -> Result<Outcome> {
    let launch = &session.launch;
    let (frames, published) = channel();
    // A window's display paces the loop through its credits. With none, a game that plays live needs a clock.
    let paced = launch.headless && launch.ticks.is_none() && launch.measure.is_none();
    let pace = Duration::from_secs_f64(if paced { launch.fixed_step } else { 0.001 });
    let pace = if launch.measure.is_some() { Duration::ZERO } else { pace };
    let mut host = Native { started: Instant::now(), pace, last_beat: Instant::now(), beat: false, events, frames };

    // A panic on one thread must reach the other as an error, or it would wait for ever.
    thread::scope(|threads| {
        let drawing = launch.draw.then(|| {
            threads.spawn(|| {
                let drawn = catch_panic(|| pollster::block_on(draw(session, output, published, &inbox)));
                drawn.inspect_err(|error| drop(inbox.send(HostEvent::Failed(error.clone()))))
            })
        });
        let source = Rc::new(Folder(session.cooked.clone()));
        let outcome = catch_panic(|| pollster::block_on(oriel_app::run(launch, game, source, &mut host)));
        let _ = host.frames.send(ToRenderer::End { shot: outcome.is_ok() });
        let drawn = drawing.map_or(Ok(()), |drawing| drawing.join().expect("its panics are caught"));
        outcome.and_then(|outcome| drawn.map(|()| outcome))
    })
}

enum ToRenderer {
    Frame(Vec<u8>),
    End { shot: bool },
}

async fn draw(session: &Session, output: Output, from: Receiver<ToRenderer>, inbox: &Sender<HostEvent>) -> Result<()> {
    let receipts = inbox.clone();
    let on_receipt = move |receipt| drop(receipts.send(HostEvent::Receipt(receipt)));
    let options = RenderOptions { time_passes: session.launch.measure.is_some() };
    let mut renderer = Renderer::new(output, Rc::new(Folder(session.cooked.clone())), options, on_receipt).await?;
    loop {
        match (from.recv(), &session.shot) {
            (Ok(ToRenderer::Frame(frame)), _) => {
                renderer.draw(&frame).await;
                let _ = inbox.send(HostEvent::Spent(frame));
            }
            (Ok(ToRenderer::End { shot: true }), Some(path)) => return write_png(path, &renderer.picture().await?),
            _ => return Ok(()),
        }
    }
}

struct Native {
    started: Instant,
    /// The least time between beats.
    pace: Duration,
    last_beat: Instant,
    beat: bool,
    events: Receiver<HostEvent>,
    frames: Sender<ToRenderer>,
}

impl Host for Native {
    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn request_beat(&mut self) {
        self.beat = true;
    }

    async fn event(&mut self) -> HostEvent {
        if !self.beat {
            return self.events.recv().unwrap_or(HostEvent::Close);
        }
        self.events.recv_timeout(self.pace.saturating_sub(self.last_beat.elapsed())).unwrap_or_else(|_| {
            (self.beat, self.last_beat) = (false, Instant::now());
            HostEvent::Beat
        })
    }

    fn present(&mut self, frame: Vec<u8>) {
        // If the renderer has gone, its failure is already among the events.
        let _ = self.frames.send(ToRenderer::Frame(frame));
    }

    fn report(&mut self, error: &Error) {
        eprintln!("{error}");
    }
}
