//! What a server serves, and how.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    process::Command,
};

use oriel_app::Launch;
use oriel_core::{Error, Map, Result, Value, codes};
use serde::{Deserialize, Serialize};

/// A game, as a server needs it.
pub struct Hosting {
    /// How each room starts.
    pub launch: Launch,
    /// The folder with the catalog and packs.
    pub cooked: PathBuf,
    /// The folder of the web build, if there is one.
    pub site: Option<PathBuf>,
    /// Starts the game's program, whose `main` calls [`crate::room_if_asked`].
    pub program: Box<dyn Fn() -> Command + Send + Sync>,
}

/// A server that is ready.
#[derive(Debug, Serialize)]
pub struct Listening {
    /// Where it listens.
    pub socket: SocketAddr,
    /// The name of its build.
    pub build: String,
}

impl Listening {
    /// Where this machine reaches it.
    pub fn local(&self) -> SocketAddr {
        let ip = self.socket.ip();
        SocketAddr::new(if ip.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { ip }, self.socket.port())
    }
}

/// The flags of `oriel serve`, and of a shipped server.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Options {
    /// The address to listen on.
    pub host: IpAddr,
    /// Its port; 0 for any.
    pub port: u16,
    /// The folder of checkpoints.
    pub state: PathBuf,
    /// The most rooms that run at once.
    pub rooms: usize,
    /// The most connections at once, of players and for files.
    pub connections: usize,
    /// How long a tick may take before its room is ended.
    pub tick_seconds: f64,
    /// How long a room runs with nobody connected.
    pub idle_seconds: f64,
    /// How long rooms may play on after a signal to stop.
    pub drain_seconds: f64,
    /// How long the checkpoint of a room that nobody visits is kept.
    pub keep_hours: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: Ipv4Addr::LOCALHOST.into(),
            port: 8080,
            state: "rooms".into(),
            rooms: 256,
            connections: 4096,
            tick_seconds: 5.0,
            idle_seconds: 60.0,
            drain_seconds: 20.0,
            keep_hours: 24.0,
        }
    }
}

impl Options {
    /// Reads members by name. One that is null is left out.
    pub fn from_json(mut given: Map<String, Value>) -> Result<Self> {
        given.retain(|_, value| !value.is_null());
        let this: Self = serde_json::from_value(given.into()).map_err(|error| usage(error.to_string()))?;
        let spans = [this.tick_seconds, this.idle_seconds, this.drain_seconds, this.keep_hours];
        if spans.iter().all(|span| (0.0..=1e6).contains(span)) && this.tick_seconds > 0.0 {
            return Ok(this);
        }
        Err(usage("a length of time is from 0 to 1,000,000, and that of a tick is not 0".into()))
    }

    /// Reads flags such as `--drain-seconds 5` or `--port=0`.
    pub fn from_words(mut words: impl Iterator<Item = String>) -> Result<Self> {
        let mut given = Map::new();
        while let Some(word) = words.next() {
            let flag = word.strip_prefix("--").ok_or_else(|| usage(format!("`{word}` is no flag")))?;
            let (flag, value) =
                flag.split_once('=').map_or_else(|| (flag, words.next()), |it| (it.0, Some(it.1.into())));
            let value = value.ok_or_else(|| usage(format!("`{word}` needs its value")))?;
            let number = value.parse().ok().filter(|_| flag != "state").map(Value::Number);
            given.insert(flag.replace("-s", "S").replace("-h", "H"), number.unwrap_or(value.into()));
        }
        Self::from_json(given)
    }
}

fn usage(reason: String) -> Error {
    Error::from(codes::Usage { reason }).with_hint(
        "a server takes `--host`, `--port`, `--state`, `--rooms`, `--connections`, `--tick-seconds`, `--idle-seconds`, \
        `--drain-seconds` and `--keep-hours`",
    )
}
