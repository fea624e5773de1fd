//! A game that is running in some host, and the link to it.
//!
//! Invariant: one reply is awaited at a time, and a wait always ends: in a reply, in the game's end, at its deadline, or
//! in a signal to stop. The game's process or browser ends with its `Player`.

use std::{
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use oriel_app::{News, Outcome, pack};
use oriel_core::{Code, Error, Result, Value, codes};
use oriel_inspect::guest::Request;
use oriel_native::{Address, Job};

use super::logbook::Logbook;
use crate::{
    context::note,
    game::{Asking, Bindings, Game, Output},
    interrupt::Interrupt,
    server::{Door, Files, Heard, Line, Server, random},
    web::{Adapter, Browser, Page, Site},
};

/// How often a wait stops to look at the game's process and at signals.
pub const POLL: Duration = Duration::from_millis(20);

/// A reply, and the bytes that came with it.
type Answer = (Result<Value>, Vec<u8>);

/// A game that has been built for its host.
pub enum Built {
    Native(Command),
    Web(Bindings, Page),
    /// A site that is served as it is.
    Hosted(Box<dyn Files>),
}

impl Built {
    pub fn new(game: &Game, web: bool, job: &Job) -> Result<Self> {
        if !web {
            return game.command().map(Self::Native);
        }
        Ok(Self::Web(game.bindings(job.launch.workers.kernels == Some(true))?, Page::of(game.project)?))
    }
}

pub struct Player {
    pub server: Server,
    pub book: Logbook,
    /// How its run ended, if it has.
    pub ended: Option<Result<Outcome>>,
    /// Goes up whenever one game takes another's place: at a launch, and when a page starts its own again.
    pub generation: u64,
    /// When to give up on a reply, and with what error.
    pub deadline: Option<(Instant, Error)>,
    /// How many replies are still to come that were given up on.
    abandoned: u32,
    job: Job,
    /// Whether the game's output and errors are shown as they come, and whether beside a JSON reply.
    echo: Option<bool>,
    heard: Receiver<Heard>,
    printed: Sender<Heard>,
    line: Option<(u64, Line)>,
    ready: bool,
    body: Body,
    adapter: Option<Adapter>,
    /// Once this is set, every wait fails.
    pub stopping: Arc<AtomicBool>,
    /// Last, so that a signal ends the process only after the browser is gone.
    interrupt: Option<Interrupt>,
}

enum Body {
    None,
    /// In the user's own browser.
    Elsewhere,
    Process(Asking),
    Browser(Browser),
}

impl Player {
    /// A player with no game yet.
    pub fn new(job: Job, echo: Option<bool>, door: Option<Door>) -> Result<Self> {
        let (printed, heard) = channel();
        let stopping = door.as_ref().map(|door| door.stopping.clone()).unwrap_or_default();
        let (server, body) = (Server::start(printed.clone(), door)?, Body::None);
        let (book, ended, line, ready, adapter, interrupt) = Default::default();
        let (generation, deadline, abandoned) = Default::default();
        Ok(Self {
            server,
            book,
            ended,
            generation,
            deadline,
            abandoned,
            job,
            echo,
            heard,
            printed,
            line,
            ready,
            body,
            adapter,
            stopping,
            interrupt,
        })
    }

    /// Ends the game that is there, and starts this one.
    pub fn launch(&mut self, built: Built) -> Result<()> {
        let (line, launch) = (self.line.take(), &mut self.job.launch);
        launch.followed = launch.followed.map(|_| u16::from_le_bytes(random()));
        (self.body, self.ready, self.ended) = (Body::None, false, None);
        self.generation += 1;
        match built {
            Built::Native(command) => {
                let link = Some(Address { socket: self.server.socket, token: self.server.link_token().into() });
                let request = oriel_native::Request::Run(Box::new(Job { link, ..self.job.clone() }));
                let printed = self.printed.clone();
                let kept = || Output::Lines(Arc::new(move |line| drop(printed.send(Heard::Printed(line)))));
                let output = self.echo.map_or_else(kept, |json| Output::Shown { json });
                self.body = Body::Process(Asking::start(command, &request, output)?);
            }
            Built::Hosted(site) => {
                self.server.show(site);
                self.open_browser()?;
            }
            Built::Web(game, page) => {
                self.server.show(Box::new(Site::new(&self.job, game, page, self.server.link_token())?));
                if self.job.launch.headless || self.job.launch.session {
                    self.open_browser()?;
                } else {
                    self.body = Body::Elsewhere;
                    line.into_iter().for_each(|(_, mut page)| page.reload());
                }
            }
        }
        Ok(())
    }

    fn open_browser(&mut self) -> Result<()> {
        self.interrupt.get_or_insert_with(Interrupt::defer);
        let adapter = *self.adapter.get_or_insert_with(|| Adapter::best(self.job.launch.draw));
        (self.line, self.body) = (None, Body::None);
        self.body = Body::Browser(Browser::open(&self.server.address(), adapter, &self.job.launch)?);
        Ok(())
    }

    /// Whether a person's own browser plays it, so that it may come and go.
    pub fn is_elsewhere(&self) -> bool {
        matches!(self.body, Body::Elsewhere) && self.job.launch.followed.is_some()
    }

    /// Whether it takes requests.
    pub fn is_ready(&self) -> bool {
        self.ready && self.line.is_some() && self.ended.is_none()
    }

    /// Whether it has yet to answer a request that was given up on.
    pub fn is_behind(&self) -> bool {
        self.abandoned > 0 && self.is_ready()
    }

    /// The process of a native game.
    pub fn pid(&self) -> Option<u32> {
        if let Body::Process(process) = &self.body { Some(process.pid()) } else { None }
    }

    /// Whether a page or a process is connected.
    pub fn is_joined(&self) -> bool {
        self.line.is_some()
    }

    /// Waits until it takes requests.
    pub fn await_ready(&mut self) -> Result<()> {
        while !self.is_ready() {
            if let Some(ended) = &self.ended {
                return ended.clone().and(Err(codes::GameEnded {}.into()));
            }
            self.hear(POLL)?;
        }
        Ok(())
    }

    /// Waits until its run ends.
    pub fn await_end(&mut self) -> Result<Outcome> {
        loop {
            match self.ended.take() {
                Some(ended) => return ended,
                None => drop(self.hear(POLL)?),
            }
        }
    }

    /// Sends a request, and waits for the reply and its bytes.
    pub fn ask(&mut self, request: &Request, bytes: &[u8]) -> Result<(Value, Vec<u8>)> {
        let is_ready = self.is_ready();
        let line = self.line.as_mut().filter(|_| is_ready);
        let asked = line.map(|(number, line)| {
            line.send(pack(request, bytes));
            *number
        });
        while self.ended.is_none() && asked.is_some() {
            if let Some((reply, bytes)) = self.hear(POLL)? {
                self.book.reach(reply.as_ref().ok().and_then(|reply| reply["tick"].as_u64()));
                return reply.map(|value| (value, bytes));
            } else if self.is_elsewhere() && self.line.as_ref().map(|(number, _)| *number) != asked {
                break;
            } else if let Some((_, late)) = self.deadline.as_ref().filter(|(end, _)| Instant::now() >= *end) {
                self.abandoned += 1;
                return Err(late.clone());
            }
        }
        let ended = Error::from(codes::GameEnded {});
        Err(self.ended.clone().and_then(Result::err).into_iter().fold(ended, Error::with_cause))
    }

    /// Takes in all that has come.
    pub fn catch_up(&mut self) -> Result<()> {
        // A game that talks without end must not keep the session from its other work.
        let come: Vec<_> = self.heard.try_iter().take(10_000).map(Some).collect();
        come.into_iter().chain([None]).try_for_each(|heard| self.consider(heard).map(drop))
    }

    /// Takes in one thing, if it comes in time, and gives it if it is a reply. Fails only if it is time to stop.
    pub fn hear(&mut self, within: Duration) -> Result<Option<Answer>> {
        self.consider(self.heard.recv_timeout(within).ok())
    }

    fn consider(&mut self, heard: Option<Heard>) -> Result<Option<Answer>> {
        if self.stopping.load(SeqCst) || self.interrupt.as_ref().is_some_and(Interrupt::has_come) {
            return Err(codes::SessionLost { reason: "it was stopped".into() }.into());
        }
        let ended = match &mut self.body {
            Body::Browser(browser) => browser.check(heard.is_some()).err().map(Err),
            // All that it said is heard first.
            Body::Process(process) if self.line.is_none() && heard.is_none() => process.answer(),
            _ => None,
        };
        if let Some(ended) = ended {
            self.body = Body::None;
            self.end(ended);
        }
        heard.map_or(Ok(None), |heard| self.take(heard))
    }

    fn take(&mut self, heard: Heard) -> Result<Option<Answer>> {
        let (is_elsewhere, current) = (self.is_elsewhere(), self.line.as_ref().map(|(number, _)| *number));
        // A run with an end takes the outcome of whichever page has one first.
        let is_own = |number| current == Some(number) || self.job.launch.followed.is_none();
        match heard {
            Heard::Joined(number, line) if is_elsewhere || (current.is_none() && self.ended.is_none()) => {
                (self.line, self.ready, self.ended, self.abandoned) = (Some((number, line)), false, None, 0);
            }
            Heard::Left(number) if current == Some(number) => {
                self.line = None;
                if self.job.launch.session && matches!(self.body, Body::Browser(_)) {
                    self.end(Err(codes::PageFailed { reason: "the page was closed".into() }.into()));
                }
            }
            Heard::Printed(line) => self.book.write(line, None),
            Heard::News(_, News::Reported(error, tick), _) => self.report(error, Some(tick)),
            Heard::News(_, News::Logged(line, _), _) if self.echo.is_some() => note(line),
            Heard::News(_, News::Logged(line, tick), _) => self.book.write(line, Some(tick)),
            Heard::News(number, news, bytes) if is_own(number) => match news {
                // A page can start its game again after a failure.
                News::Ready => (self.ready, self.ended, self.generation) = (true, None, self.generation + 1),
                News::Reply(_) if self.abandoned > 0 => self.abandoned -= 1,
                News::Reply(reply) => return Ok(Some((reply, bytes))),
                News::Ended(outcome) => self.end(Ok(Outcome { picture: bytes, ..*outcome })),
                News::Failed(error) if error.code == Code::WebgpuMissing && self.adapter == Some(Adapter::Hardware) => {
                    note("the browser cannot use the GPU: drawing in software");
                    self.adapter = Some(Adapter::Software);
                    self.open_browser()?;
                }
                News::Failed(error) => self.end(Err(error)),
                _ => {}
            },
            _ => {}
        }
        Ok(None)
    }

    fn end(&mut self, ended: Result<Outcome>) {
        if self.ended.is_none() {
            // Otherwise it is the command's own reply.
            if let (Err(error), true) = (&ended, self.job.launch.session || self.is_elsewhere()) {
                self.report(error.clone(), None);
            }
            self.ended = Some(ended);
        }
    }

    /// Shows or keeps an error that the game goes on after.
    pub fn report(&mut self, error: Error, tick: Option<u64>) {
        if self.echo.is_some() { note(error) } else { self.book.report(error, tick) }
    }
}
