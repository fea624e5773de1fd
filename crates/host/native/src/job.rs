//! One run of a game: the simulation's thread, the renderer's thread, and the channels between them.
//!
//! Invariant: the simulation hears everything through one channel, and whoever ends first ends the others.

use std::{
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{Receiver, Sender, channel},
    task::{Context, Poll},
    thread,
    time::{Duration, Instant},
};

use oriel_app::{FrameLoop, Host, HostEvent, Launch, News, Outcome};
use oriel_core::Result;
use oriel_ecs::catch_panic;
use oriel_frame::Readback;
use oriel_plugin::Scope;
use oriel_render::{Output, Picture, RenderOptions, Renderer};
use serde::{Deserialize, Serialize};

#[cfg(feature = "session")]
use crate::link::{Address, Link};
use crate::{Folder, window, write_png};

/// A launch, and the places that it uses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// How to run.
    pub launch: Launch,
    /// The folder with the catalog and packs.
    pub cooked: PathBuf,
    /// Where to write the last picture, as a PNG.
    pub shot: Option<PathBuf>,
    /// The tool that follows the game. Without one, its errors and its log go to standard error.
    #[cfg(feature = "session")]
    pub link: Option<Address>,
}

/// Runs a game until it ends. With a window, this must be the main thread.
pub fn run(job: &Job, game: impl FnOnce(&mut Scope) -> Result<()> + Send + 'static) -> Result<Outcome> {
    let (sender, events) = channel();
    let inbox = sender.clone();
    let play = move |job: &Job, output| play(job, game, output, inbox, events);
    let outcome = if job.launch.headless {
        play(job, Output::Offscreen)?
    } else {
        let owned = job.clone();
        window::open(&job.launch, sender, move |output| play(&owned, output))?
    };
    let shot = job.shot.as_ref().zip(Picture::from_readback(&outcome.picture));
    shot.map_or(Ok(()), |(path, picture)| write_png(path, &picture)).map(|()| outcome)
}

fn play(
    job: &Job,
    game: impl FnOnce(&mut Scope) -> Result<()> + 'static,
    output: Output,
    inbox: Sender<HostEvent>,
    events: Receiver<HostEvent>,
) -> Result<Outcome> {
    let launch = &job.launch;
    let (renderer, work) = channel();
    #[cfg(feature = "session")]
    let link = job.link.as_ref().map(|address| Link::connect(address, inbox.clone())).transpose()?;
    // A window's display paces the loop through its credits. With none, or while it is paused, a game needs a clock.
    let paced = (launch.headless || launch.session) && launch.ticks.is_none();
    let pace = Duration::from_secs_f64(if paced { launch.fixed_step } else { 0.001 });
    let (started, last_beat) = (Instant::now(), Instant::now());
    let host = Native {
        started,
        pace,
        last_beat,
        beat: false,
        events,
        renderer,
        #[cfg(feature = "session")]
        link,
    };

    // A panic on one thread must reach the other as an error, or it would wait for ever.
    thread::scope(|threads| {
        let drawing = launch.draw.then(|| {
            threads.spawn(|| {
                let drawn = catch_panic(|| pollster::block_on(draw(job, output, work, &inbox)));
                drawn.inspect_err(|error| drop(inbox.send(HostEvent::Failed(error.clone()))))
            })
        });
        let source = Rc::new(Folder(job.cooked.clone()));
        // The host ends with the run, and the renderer with the host.
        let run = async { steer(FrameLoop::new(launch.clone(), game, source, Box::new(host)).await?).await };
        let outcome = catch_panic(|| pollster::block_on(run));
        let drawn = drawing.map_or(Ok(()), |drawing| drawing.join().expect("its panics are caught"));
        outcome.and_then(|outcome| drawn.map(|()| outcome))
    })
}

/// A shipped game plays by itself, and holds nothing that would answer a tool.
async fn steer(frames: FrameLoop) -> Result<Outcome> {
    #[cfg(feature = "session")]
    return oriel_inspect::guest::run(frames).await;
    #[cfg(not(feature = "session"))]
    frames.play().await
}

enum Work {
    Draw(Vec<u8>),
    Read(Readback),
}

async fn draw(job: &Job, output: Output, work: Receiver<Work>, inbox: &Sender<HostEvent>) -> Result<()> {
    let receipts = inbox.clone();
    let on_receipt = move |receipt| drop(receipts.send(HostEvent::Receipt(receipt)));
    let options = RenderOptions { time_passes: job.launch.measure.is_some() };
    let mut renderer = Renderer::new(output, Rc::new(Folder(job.cooked.clone())), options, on_receipt).await?;
    for work in work {
        let _ = inbox.send(match work {
            Work::Draw(frame) => {
                renderer.draw(&frame).await;
                HostEvent::Spent(frame)
            }
            Work::Read(what) => HostEvent::ReadBack(renderer.read_back(what).await),
        });
    }
    Ok(())
}

struct Native {
    started: Instant,
    /// The least time between beats.
    pace: Duration,
    last_beat: Instant,
    beat: bool,
    events: Receiver<HostEvent>,
    /// If the renderer has gone, its failure is already among the events.
    renderer: Sender<Work>,
    #[cfg(feature = "session")]
    link: Option<Link>,
}

impl Host for Native {
    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn request_beat(&mut self) {
        self.beat = true;
    }

    fn poll_event(&mut self, _: &mut Context) -> Poll<HostEvent> {
        if !self.beat {
            return Poll::Ready(self.events.recv().unwrap_or(HostEvent::Close));
        }
        Poll::Ready(self.events.recv_timeout(self.pace.saturating_sub(self.last_beat.elapsed())).unwrap_or_else(|_| {
            (self.beat, self.last_beat) = (false, Instant::now());
            HostEvent::Beat
        }))
    }

    fn present(&mut self, frame: Vec<u8>) {
        let _ = self.renderer.send(Work::Draw(frame));
    }

    fn read_back(&mut self, what: Readback) {
        let _ = self.renderer.send(Work::Read(what));
    }

    fn tell(&mut self, news: &News, _bytes: &[u8]) {
        #[cfg(feature = "session")]
        if let Some(link) = &self.link {
            return link.tell(news, _bytes);
        }
        match news {
            News::Reported(error, _) => eprintln!("{error}"),
            News::Logged(line, _) => eprintln!("{line}"),
            _ => {}
        }
    }
}
