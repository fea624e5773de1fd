//! The processes of the rooms that are running.
//!
//! Invariant: a room starts when someone asks for it, from its checkpoint if it has one. That is also how it comes back
//! after a failure, since its players dial again. Each has a thread here that reads its reports and outlasts it.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Write},
    net::{Shutdown, TcpStream},
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Child,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use oriel_core::{Error, Result, codes, json};
use oriel_net::Pass;

use super::metrics::Figures;
use crate::{
    Hosting, Options, SECRET,
    control::{ORDER, Order, Report, hand_over},
};

/// A room that has failed this often within this time is left closed.
const MOST_FAILURES: usize = 3;
const MEMORY: Duration = Duration::from_secs(60);

pub struct Rooms {
    pub hosting: Hosting,
    pub options: Options,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    running: BTreeMap<String, Process>,
    failures: Vec<(String, Instant)>,
    figures: Figures,
}

struct Process {
    control: Arc<UnixStream>,
    connections: usize,
    players: usize,
}

fn reports(control: &UnixStream) -> impl Iterator<Item = Report> {
    BufReader::new(control).lines().map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok())
}

fn crashed(status: impl ToString) -> Error {
    codes::GameCrashed { status: status.to_string(), output: String::new() }.into()
}

impl Rooms {
    pub fn new(hosting: Hosting, options: Options) -> Self {
        Self { hosting, options, table: Mutex::default() }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn(&self, room: Option<&str>) -> io::Result<(Child, UnixStream)> {
        let Hosting { launch, cooked, program, .. } = &self.hosting;
        let (room, options) = (room.map(String::from), self.options.clone());
        let order = json!(Order { room, launch: launch.clone(), cooked: cooked.clone(), options });
        let ((ours, theirs), mut command) = (UnixStream::pair()?, program());
        command.env(ORDER, order.to_string()).env_remove(SECRET).stdin(OwnedFd::from(theirs)).stdout(io::stderr());
        Ok((command.spawn()?, ours))
    }

    /// Opens a room and closes it again, and gives the name of its build.
    pub fn try_one(&self) -> Result<String> {
        let (mut child, control) = self.spawn(None).map_err(crashed)?;
        let (first, status) = (reports(&control).next(), child.wait().map_err(crashed)?);
        match first {
            Some(Report::Opened(build)) => Ok(build),
            Some(Report::Failed(error)) => Err(error),
            _ => Err(crashed(status)),
        }
    }

    /// Hands a socket to its room. If that cannot take it just now, it is dropped, and its client tries again.
    pub fn join(self: &Arc<Self>, room: &str, socket: &TcpStream, pass: Option<&Pass>) -> Result<()> {
        let mut table = self.table();
        if !table.running.contains_key(room) {
            table.failures.retain(|(_, when)| when.elapsed() < MEMORY);
            let (found, limit) = (table.running.len() as u64 + 1, self.options.rooms as u64);
            if table.failures.iter().filter(|(name, _)| name == room).count() >= MOST_FAILURES {
                return Err(codes::RoomFailed { room: room.into() }.into());
            } else if found > limit {
                let full = Error::from(codes::LimitExceeded { what: "rooms on this server".into(), found, limit });
                return Err(full.with_hint("try again later; a server takes more with `--rooms`"));
            }
            let failed = |error| Error::from(codes::RoomFailed { room: room.into() }).with_cause(crashed(error));
            let (child, control) = self.spawn(Some(room)).map_err(failed)?;
            let (rooms, name, control) = (self.clone(), room.to_owned(), Arc::new(control));
            let followed = control.clone();
            thread::Builder::new().spawn(move || rooms.follow(&name, child, &followed)).map_err(failed)?;
            table.running.insert(room.into(), Process { control, connections: 0, players: 0 });
            table.figures.opened += 1;
        }
        if let Some(process) = table.running.get_mut(room) {
            process.connections += usize::from(hand_over(&process.control, socket, pass).is_ok());
        }
        Ok(())
    }

    fn follow(&self, room: &str, mut child: Child, control: &UnixStream) {
        let mut failure = None;
        for report in reports(control) {
            match report {
                Report::Opened(_) => {}
                Report::Failed(error) => failure = Some(error),
                Report::Figures { connections, players, work } => {
                    let mut table = self.table();
                    table.figures.add(work);
                    if let Some(process) = table.running.get_mut(room) {
                        (process.connections, process.players) = (connections, players);
                    }
                }
            }
        }
        let failure = failure.or(child.wait().ok().filter(|status| !status.success()).map(crashed));
        let mut table = self.table();
        table.running.remove(room);
        if let Some(error) = failure {
            table.failures.push((room.into(), Instant::now()));
            table.figures.failures += 1;
            drop(table);
            let _ = io::stderr().write_all(format!("room {room} failed: {error}\n").as_bytes());
        }
    }

    /// Tells the rooms that nobody is in, or `all`, to stop. Gives how many are still running.
    pub fn stop(&self, all: bool) -> usize {
        let table = self.table();
        for process in table.running.values().filter(|process| all || process.connections == 0) {
            let _ = process.control.shutdown(Shutdown::Write);
        }
        table.running.len()
    }

    pub fn connections(&self) -> usize {
        self.table().running.values().map(|process| process.connections).sum()
    }

    pub fn count_refusal(&self) {
        self.table().figures.work.refusals += 1;
    }

    pub fn figures(&self) -> Figures {
        let table = self.table();
        let sum = |of: fn(&Process) -> usize| table.running.values().map(of).sum();
        let (connections, players) = (sum(|it| it.connections), sum(|it| it.players));
        Figures { rooms: table.running.len(), connections, players, ..table.figures }
    }
}
