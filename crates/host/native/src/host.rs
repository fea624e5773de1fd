//! The frame loop's host on a desktop or a server.

use std::{
    sync::{
        LazyLock,
        mpsc::{Receiver, Sender},
    },
    task::{Context, Poll},
    time::{Duration, Instant},
};

use oriel_app::{Host, HostEvent, News, Pace, Renewal};
use oriel_audio::Speaker;
use oriel_core::{Result, lean::TOOLED, spans::Clock};
use oriel_frame::{
    Readback,
    sound::{HAS_SOUND, Intent},
};
use oriel_shell::Errand;

#[cfg(feature = "session")]
use crate::link::Link;
use crate::{
    Job,
    drawer::{Drawer, Work},
    store::Chore,
    window::Desktop,
};

const IDLE: Duration = Duration::from_micros(16_667);
/// How often a thread that has the window too stops waiting, to look at that.
const GLANCE: Duration = Duration::from_millis(1);

/// The clock that the profiler reads. None in a shipped game.
pub const CLOCK: Option<Clock> = if TOOLED { Some(seconds) } else { None };

fn seconds() -> f64 {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST.elapsed().as_secs_f64()
}

/// Where the renderer is.
pub enum Drawing {
    None,
    Here(Box<Drawer>),
    Thread(Sender<Work>),
}

pub struct Native {
    started: Instant,
    /// The least time between beats that are drawn.
    pace: Duration,
    last_beat: Instant,
    next_beat: Option<Instant>,
    events: Receiver<HostEvent>,
    drawing: Drawing,
    desktop: Option<Desktop>,
    /// It is opened for the first sound, and is then told where to send its news.
    speaker: (Option<Speaker>, Sender<HostEvent>),
    store: Sender<Chore>,
    checkpoint: Option<Vec<u8>>,
    #[cfg(feature = "session")]
    link: Option<Link>,
}

impl Native {
    pub fn new(
        job: &Job,
        inbox: Sender<HostEvent>,
        events: Receiver<HostEvent>,
        desktop: Option<Desktop>,
        drawing: Drawing,
        store: Sender<Chore>,
        checkpoint: Option<Vec<u8>>,
    ) -> Result<Self> {
        let launch = &job.launch;
        // A window's display paces the loop through its credits. With none, or while it is paused, a game needs a clock.
        let is_paced = (launch.headless || launch.session) && launch.ticks.is_none();
        Ok(Self {
            started: Instant::now(),
            pace: Duration::from_secs_f64(if is_paced { launch.fixed_step } else { 0.001 }),
            last_beat: Instant::now(),
            next_beat: None,
            events,
            drawing,
            desktop,
            speaker: (None, inbox.clone()),
            store,
            checkpoint,
            #[cfg(feature = "session")]
            link: job.link.as_ref().map(|address| Link::connect(address, inbox)).transpose()?,
        })
    }

    fn work(&mut self, work: Work) {
        match &mut self.drawing {
            Drawing::None => {}
            Drawing::Here(drawer) => drawer.take(work),
            Drawing::Thread(sender) => drop(sender.send(work)),
        }
    }
}

impl Host for Native {
    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn clock(&self) -> Option<Clock> {
        CLOCK
    }

    fn request_beat(&mut self, pace: Pace) {
        self.next_beat = Some(self.last_beat + if pace == Pace::Display { self.pace } else { IDLE });
    }

    fn poll_event(&mut self, _: &mut Context) -> Poll<HostEvent> {
        loop {
            let pump = self.desktop.as_mut().and_then(|desktop| desktop.pump.as_mut());
            let patience = pump.map_or(Duration::from_secs(3600), |pump| {
                pump();
                GLANCE
            });
            let left = self.next_beat.map_or(patience, |due| due.saturating_duration_since(Instant::now()));
            if let Ok(event) = self.events.recv_timeout(left.min(patience)) {
                return Poll::Ready(event);
            } else if self.next_beat.take_if(|due| *due <= Instant::now()).is_some() {
                self.last_beat = Instant::now();
                return Poll::Ready(HostEvent::Beat);
            }
        }
    }

    fn present(&mut self, frame: Vec<u8>) {
        self.work(Work::Draw(frame));
    }

    fn read_back(&mut self, what: Readback) {
        self.work(Work::Read(what));
    }

    fn renew(&mut self, _: Renewal) {
        self.work(Work::Renew);
    }

    fn lose_device(&mut self) {
        self.work(Work::LoseDevice);
    }

    fn play(&mut self, intents: Vec<Intent>) {
        let (speaker, inbox) = &mut self.speaker;
        if HAS_SOUND {
            speaker.get_or_insert_with(|| crate::sound::open(inbox.clone())).play(intents);
        }
    }

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        self.checkpoint.take()
    }

    fn tell(&mut self, news: &News, bytes: &[u8]) {
        match (news, &self.desktop) {
            (News::Errand(Errand::Store(request)), _) => drop(self.store.send(Chore::Request(request.clone()))),
            (News::Checkpoint(_), _) => drop(self.store.send(Chore::Checkpoint(bytes.into()))),
            (News::Errand(Errand::LockPointer(lock)), Some(desktop)) => desktop.lock_pointer(*lock),
            (News::Errand(Errand::Fullscreen(is_full)), Some(desktop)) => desktop.set_fullscreen(*is_full),
            (News::Errand(Errand::Typing(is_typing)), Some(desktop)) => desktop.window.set_ime_allowed(*is_typing),
            (News::Errand(Errand::Rumble(ticket, pad, effect)), Some(desktop)) => {
                desktop.shake((*ticket, *pad, *effect))
            }
            #[cfg(feature = "session")]
            (News::Ready | News::Reply(_) | News::Reported(..) | News::Logged(..), _) if self.link.is_some() => {
                self.link.iter().for_each(|link| link.tell(news, bytes));
            }
            (News::Reported(error, _), _) => eprintln!("{error}"),
            (News::Logged(line, _), _) => eprintln!("{line}"),
            _ => {}
        }
    }
}
