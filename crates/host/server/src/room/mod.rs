//! A room's process: one game, its players' sockets, and a clock.
//!
//! Invariant: its one working thread waits for nothing but the next tick. It ends by itself if a tick does not.

mod store;
mod watchdog;

use std::{
    collections::BTreeMap,
    env,
    fmt::Display,
    io::{self, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    path::PathBuf,
    process::ExitCode,
    rc::Rc,
    sync::{
        Arc,
        mpsc::{TryRecvError, channel},
    },
    thread,
    time::{Duration, Instant},
};

use oriel_app::{AppState, Content, Game, Room};
use oriel_assets::Source;
use oriel_core::{Result, json};
use oriel_ecs::catch_panic;
use oriel_plugin::Log;
use signal_hook::consts::{SIGINT, SIGTERM};

pub(crate) use self::store::sweep;
use self::{store::Store, watchdog::Watchdog};
use crate::{
    control::{ORDER, Order, Report, Work, take_over},
    line::Line,
};

/// The most messages that are read from one connection in a tick. The rest wait in the system's buffer.
const MOST_MESSAGES: usize = 64;
/// A room that is further behind than this gives up the time.
const MOST_CATCH_UP: Duration = Duration::from_millis(250);
const SECOND: Duration = Duration::from_secs(1);
/// The most lines that a room logs in a second.
const MOST_LINES: u32 = 50;

/// Runs a room, if a server started this process for one. `source` opens a cooked folder.
pub fn room_if_asked(game: Game, source: fn(PathBuf) -> Rc<dyn Source>) -> Option<ExitCode> {
    let order: Order = serde_json::from_str(&env::var(ORDER).ok()?).ok()?;
    let control = Arc::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned().ok()?));
    // A terminal or a service manager signals every process, but it is for the front to say when a room ends.
    [SIGINT, SIGTERM].into_iter().for_each(|signal| drop(signal_hook::flag::register(signal, Arc::default())));
    let hosted = catch_panic(|| host(&order, game, source(order.cooked.clone()), &control));
    Some(
        hosted
            .map_err(|error| tell(&control, &Report::Failed(error)))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    )
}

fn tell(mut control: &UnixStream, report: &Report) {
    let _ = control.write_all(format!("{}\n", json!(report)).as_bytes());
}

fn host(order: &Order, game: Game, source: Rc<dyn Source>, control: &Arc<UnixStream>) -> Result<()> {
    let watchdog = Watchdog::start(order.options.tick_seconds, control.clone());
    let room = pollster::block_on(async {
        let settings = order.launch.settings(Content::read(source).await?).with_threads(1);
        Room::open(settings, game, order.launch.code()).await
    })?;
    tell(control, &Report::Opened(room.server.build().into()));
    let Some(name) = &order.room else { return Ok(()) };
    watchdog.name_systems(room.app.world()?.probe());
    let (lines, parting, work) = Default::default();
    let mut this = Running { name, room, lines, parting, work, logged: 0 };
    let Some(mut store) = Store::lock(&order.options.state, name)? else {
        this.log("another server has it open");
        return Ok(());
    };
    if let Some(Err(error)) = store.read()?.map(|bytes| this.room.resume(&bytes)) {
        this.log(error.in_file(store.set_aside()?.display()));
    }
    this.play(order, control, &mut store, &watchdog)
}

struct Running<'a> {
    name: &'a str,
    room: Room,
    lines: BTreeMap<u64, Line>,
    /// Those that have been ended, and when.
    parting: Vec<(Line, Instant)>,
    work: Work,
    logged: u32,
}

impl Running<'_> {
    fn play(&mut self, order: &Order, control: &Arc<UnixStream>, store: &mut Store, watchdog: &Watchdog) -> Result<()> {
        let ((arrive, arrivals), listener) = (channel(), control.clone());
        thread::spawn(move || std::iter::from_fn(|| take_over(&listener)).all(|it| arrive.send(it).is_ok()));
        let (step, every) = (Duration::from_secs_f64(order.launch.fixed_step), order.launch.checkpoint_seconds);
        let [mut due, mut visited, mut reported, mut kept] = [Instant::now(); 4];
        let (mut numbers, mut is_kept) = (1.., false);
        loop {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            watchdog.feed();
            let start = Instant::now();
            if start.saturating_duration_since(due) > MOST_CATCH_UP {
                self.work.dropped_ticks += (start - due).div_duration_f64(step) as u64;
                due = start;
            }
            due += step;
            let is_stopped = loop {
                match arrivals.try_recv().map(|it| (it, numbers.next().unwrap_or_default())) {
                    Ok(((socket, pass), number)) => {
                        self.lines.insert(number, Line::accepted(socket));
                        self.room.server.connect(number, pass);
                    }
                    Err(why) => break why == TryRecvError::Disconnected,
                }
            };
            self.tick(watchdog)?;
            visited = if self.lines.is_empty() { visited } else { start };
            let is_idle =
                self.lines.is_empty() && (start - visited).as_secs_f64() > order.options.idle_seconds.max(1.0);
            let has_ended = self.room.app.state() == AppState::Stopped;
            // A room that nobody ever entered leaves no checkpoint.
            is_kept |= self.room.server.is_occupied();
            if has_ended {
                store.write(None);
            } else if is_kept && (is_stopped || is_idle || every > 0.0 && (start - kept).as_secs_f64() >= every) {
                store.write(Some(self.room.checkpoint()?));
                (kept, self.work.checkpoints) = (start, self.work.checkpoints + 1);
            }
            store.take_failure().into_iter().for_each(|error| self.log(error));
            self.work.busy_seconds += start.elapsed().as_secs_f64();
            if start - reported >= SECOND || is_stopped || is_idle || has_ended {
                self.work.refusals = std::mem::take(&mut self.room.server.refusals);
                let (connections, players) = (self.lines.len(), self.room.server.players());
                tell(control, &Report::Figures { connections, players, work: std::mem::take(&mut self.work) });
                (reported, self.logged) = (start, 0);
            }
            if is_stopped || is_idle || has_ended {
                return Ok(());
            }
        }
    }

    fn tick(&mut self, watchdog: &Watchdog) -> Result<()> {
        for (&number, line) in &mut self.lines {
            for message in std::iter::from_fn(|| line.receive()).take(MOST_MESSAGES).filter(|it| !it.is_empty()) {
                self.work.received_bytes += message.len() as u64;
                self.room.receive(number, &message)?;
            }
            line.flush();
            match line.offence.take() {
                Some(error) => self.room.server.refuse(number, &error),
                None if line.is_closed => self.room.server.disconnect(number),
                None => {}
            }
        }
        let ticked = (0..self.room.server.ticks_due()).try_for_each(|_| {
            watchdog.feed();
            self.work.ticks += 1;
            if self.room.app.state() == AppState::Stopped { Ok(()) } else { self.room.tick() }
        });
        for (number, message) in self.room.server.take_output() {
            match (self.lines.get_mut(&number), message) {
                (Some(line), Some(message)) => {
                    self.work.sent_bytes += message.len() as u64;
                    line.send(message);
                }
                _ => self.parting.extend(self.lines.remove(&number).map(|line| (line, Instant::now()))),
            }
        }
        self.parting.drain(..self.parting.len().saturating_sub(MOST_MESSAGES));
        self.parting.retain_mut(|(line, since)| !line.part() && since.elapsed() < SECOND);
        self.room.app.take_errors().into_iter().for_each(|error| self.log(error));
        Log::take(self.room.app.world_mut()?).into_iter().for_each(|line| self.log(line));
        ticked
    }

    fn log(&mut self, text: impl Display) {
        self.logged += 1;
        if self.logged <= MOST_LINES {
            // One write, so that rooms do not mix their lines.
            let _ = io::stderr().write_all(format!("room {}: {text}\n", self.name).as_bytes());
        }
    }
}
