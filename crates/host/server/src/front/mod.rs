//! The process that listens: it serves files, health and metrics, and hands each player to their room.
//!
//! Invariant: a connection has a thread only until its one request is answered, and all are counted against one limit.
//! No room is started for a player whose ticket is bad.

mod http;
mod metrics;
mod rooms;

use std::{
    io::{self, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use oriel_app::Invitation;
use oriel_core::{Error, Result, codes, json};
use oriel_net::{Pass, wire::Down};
use signal_hook::consts::{SIGINT, SIGTERM};

use self::{
    http::{Request, UNAVAILABLE, respond},
    rooms::Rooms,
};
use crate::{Hosting, Listening, Options, Ticket, line::Line, random_name, room::sweep};

const GLANCE: Duration = Duration::from_millis(50);
const SWEEP: Duration = Duration::from_secs(600);
/// How long rooms that were told to stop may take over their checkpoints.
const LAST_WORDS: Duration = Duration::from_secs(10);

struct Front {
    rooms: Arc<Rooms>,
    build: String,
    secret: Option<Vec<u8>>,
    is_draining: AtomicBool,
    is_closed: AtomicBool,
    /// The connections that have a thread.
    requests: AtomicUsize,
}

/// A server that is listening. Dropping it ends its rooms, each with a checkpoint.
pub struct Host {
    /// Where, and of which build.
    pub listening: Listening,
    front: Arc<Front>,
    accepting: Option<JoinHandle<()>>,
}

impl Host {
    /// Begins to host a game's rooms, once one has been seen to open.
    pub fn start(hosting: Hosting, options: Options) -> Result<Self> {
        let failed = |error: io::Error| {
            Error::from(codes::ServerFailed { reason: error.to_string() })
                .with_expected(format!("to be able to listen on {}, port {}", options.host, options.port))
                .with_hint("choose another `--port` or `--host`; port 0 is any free one")
        };
        let (secret, rooms) = (Ticket::secret()?, Arc::new(Rooms::new(hosting, options.clone())));
        let (build, listener) = (rooms.try_one()?, TcpListener::bind((options.host, options.port)).map_err(failed)?);
        std::fs::create_dir_all(&options.state).map_err(|error| codes::FileAccess {
            file: options.state.display().to_string(),
            reason: error.to_string(),
        })?;
        sweep(&options.state, options.keep_hours);
        let listening = Listening { socket: listener.local_addr().map_err(failed)?, build: build.clone() };
        let (is_draining, is_closed, requests) = Default::default();
        let front = Arc::new(Front { rooms, build, secret, is_draining, is_closed, requests });
        let accepting = front.clone();
        Ok(Self { listening, front, accepting: Some(thread::spawn(move || accepting.accept(&listener))) })
    }

    /// Calls `ready`, serves until SIGTERM or SIGINT, and then drains.
    pub fn run(self, ready: impl FnOnce(&Listening)) -> Result<()> {
        let [terminated, interrupted] = [SIGTERM, SIGINT].map(|signal| {
            let flag = Arc::new(AtomicBool::new(false));
            let registered = signal_hook::flag::register(signal, flag.clone());
            registered.map(|_| flag).map_err(|error| codes::ServerFailed { reason: error.to_string() })
        });
        let (terminated, interrupted, options) = (terminated?, interrupted?, &self.front.rooms.options);
        ready(&self.listening);
        let mut swept = Instant::now();
        while !terminated.load(SeqCst) && !interrupted.load(SeqCst) {
            if swept.elapsed() > SWEEP {
                sweep(&options.state, options.keep_hours);
                swept = Instant::now();
            }
            thread::sleep(GLANCE);
        }
        // Ctrl-C does not wait for players.
        self.drain(false, |waited| interrupted.load(SeqCst) || waited.as_secs_f64() >= options.drain_seconds);
        Ok(())
    }

    /// Lets nobody in, and stops the empty rooms or `all`, until none is left or it `is_late`.
    fn drain(&self, all: bool, is_late: impl Fn(Duration) -> bool) {
        self.front.is_draining.store(true, SeqCst);
        let start = Instant::now();
        while self.front.rooms.stop(all) > 0 && !is_late(start.elapsed()) {
            thread::sleep(GLANCE);
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.drain(true, |waited| waited > LAST_WORDS);
        self.front.is_closed.store(true, SeqCst);
        // A last connection wakes the thread that accepts, which then frees the port.
        if TcpStream::connect_timeout(&self.listening.local(), GLANCE * 20).is_ok() {
            self.accepting.take().map(JoinHandle::join);
        }
    }
}

impl Front {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        while !self.is_closed.load(SeqCst) {
            let Ok((stream, _)) = listener.accept() else {
                // As when no descriptor is free.
                thread::sleep(GLANCE);
                continue;
            };
            if self.requests.load(SeqCst) + self.rooms.connections() >= self.rooms.options.connections {
                self.rooms.count_refusal();
                let _ = stream
                    .set_nonblocking(true)
                    .and_then(|()| respond(&stream, UNAVAILABLE, "", "too many connections\n"));
                continue;
            }
            self.requests.fetch_add(1, SeqCst);
            let front = self.clone();
            let answer = move || {
                let _ = front.answer(stream);
                front.requests.fetch_sub(1, SeqCst);
            };
            if thread::Builder::new().stack_size(256 << 10).spawn(answer).is_err() {
                self.requests.fetch_sub(1, SeqCst);
            }
        }
    }

    fn answer(&self, stream: TcpStream) -> io::Result<()> {
        let request = match Request::read(&stream)? {
            Ok(request) => request,
            Err(status) => return respond(&stream, status, "", status),
        };
        let (is_draining, hosting) = (self.is_draining.load(SeqCst), &self.rooms.hosting);
        let redirect = |to: &str| {
            let query = if request.query.is_empty() { String::new() } else { format!("?{}", request.query) };
            respond(&stream, "302 Found", &format!("Location: {to}/{query}\r\n"), "")
        };
        let path = request.path.as_str();
        let (room, file) = match path.strip_prefix("rooms/").map(|rest| rest.split_once('/').ok_or(rest)) {
            None if path == "healthz" => {
                let health = json!({ "status": if is_draining { "draining" } else { "ok" }, "build": self.build });
                let status = if is_draining { UNAVAILABLE } else { "200 OK" };
                return respond(&stream, status, "Content-Type: application/json\r\n", &format!("{health}\n"));
            }
            None if path == "metrics" => {
                let text = self.rooms.figures().text(self.requests.load(SeqCst), is_draining);
                return respond(&stream, "200 OK", "Content-Type: text/plain; version=0.0.4\r\n", &text);
            }
            None if path.is_empty() => return redirect(&format!("rooms/{}", random_name())),
            None => (None, path),
            Some(Err(room)) if Invitation::is_room(room) => return redirect(room),
            Some(Ok((room, file))) if Invitation::is_room(room) => (Some(room), file),
            Some(_) => {
                return respond(&stream, http::NOT_FOUND, "", "a room's id is 1 to 64 letters, digits, - and _\n");
            }
        };
        match (room, &request.key) {
            (Some(_), Some(_)) if is_draining => respond(&stream, UNAVAILABLE, "", "draining\n"),
            (Some(room), Some(key)) => self.admit(stream, room, key, request.parameter("ticket")),
            _ => {
                request.send_file(&stream, hosting.site.as_deref(), file, hosting.launch.workers.kernels == Some(true))
            }
        }
    }

    /// A refusal is a message, since a browser does not show a page the status of a handshake.
    fn admit(&self, mut stream: TcpStream, room: &str, key: &str, ticket: Option<&str>) -> io::Result<()> {
        let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
        let head = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket";
        stream.write_all(format!("{head}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes())?;
        let ticket = self.secret.as_ref().map(|secret| Ticket::check(ticket, secret, room)).transpose();
        let pass = ticket.map(|ticket| ticket.map(|Ticket { sub, name, .. }| Pass { subject: sub, name }));
        if let Err(error) = pass.and_then(|pass| self.rooms.join(room, &stream, pass.as_ref())) {
            self.rooms.count_refusal();
            let mut line = Line::accepted(stream);
            line.send(Down::refusal(&error));
            for _ in 0..20 {
                if line.part() {
                    break;
                }
                thread::sleep(GLANCE);
            }
        }
        Ok(())
    }
}
