//! The messages of a room, as postcard.
//!
//! Invariant: [`Up::Hello`] starts with its build and [`Down::Refused`] is JSON, and each is the first variant, in every
//! version. So any two builds can tell that they differ.

use oriel_core::{Error, Result, json};
use oriel_input::InputEvent;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{RoomPlayer, refused};

/// The most bytes in a client's message, and in the fields of one of its events as JSON.
pub const MOST_BYTES: usize = 16 << 10;
pub(crate) const MOST_EVENT_BYTES: usize = 1 << 10;
/// The most input events of a player that belong to one tick.
pub(crate) const MOST_INPUTS: usize = 32;
/// The most events that a client has sent, or is yet to send, and that the server has not confirmed.
pub(crate) const MOST_UNCONFIRMED: usize = 256;

/// From a client. A message is a list of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Up {
    /// The first on a connection.
    Hello {
        /// The name of its build.
        build: String,
        /// What the player is called.
        name: String,
        /// A secret that finds the player's seat again.
        key: String,
        /// Whether it has never been let in, so that it counts its events from the start.
        is_new: bool,
    },
    /// What the player did before a tick.
    Input {
        /// The tick.
        tick: u64,
        /// How often the client has set its clock, so that it can tell old news of that from new.
        clock: u8,
        /// What happened.
        events: Vec<InputEvent>,
    },
    /// One of the game's events.
    Event(Letter),
    /// How much has arrived.
    Ack {
        /// The count of updates on this connection.
        updates: u64,
        /// The number of the last event.
        letter: u64,
    },
}

/// From the server.
#[derive(Debug, Serialize, Deserialize)]
pub enum Down {
    /// An error as JSON. The connection ends, and trying again would not help.
    Refused(String),
    /// The client has a seat. The next update is a baseline.
    Welcome {
        /// Its number.
        player: u32,
        /// Whether the seat's events are counted from the start.
        is_new: bool,
    },
    /// What has changed since the last one on this connection.
    Update(Update),
}

/// A game's event. Each end keeps its own until they are confirmed, so that a lost connection loses none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Letter {
    /// Counts from 1.
    pub number: u64,
    /// The event's name.
    pub event: String,
    /// Its fields as JSON, with the server's entities.
    pub fields: String,
}

/// The state after so many ticks, as a difference, and the news that goes with it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Update {
    /// How many ticks the server has run.
    pub tick: u64,
    /// The client's clock, and by how many ticks its tightest input since the last update was early.
    pub slack: Option<(u8, i32)>,
    pub(crate) confirmed: u64,
    pub(crate) players: Option<Vec<RoomPlayer>>,
    pub(crate) gone: Vec<u64>,
    pub(crate) rows: Vec<(u64, RowChange)>,
    pub(crate) letters: Vec<Letter>,
}

/// By place in the layout. None for a component that was removed.
pub(crate) type RowChange = Vec<(u16, Option<PartChange>)>;

/// Differences of numbers, and other values as JSON, each by its place.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PartChange {
    pub numbers: Vec<(u16, i64)>,
    pub values: Vec<(u16, String)>,
}

impl Down {
    /// The message that refuses a client for this reason.
    pub fn refusal(error: &Error) -> Vec<u8> {
        encode(&Self::Refused(json!(error).to_string()))
    }
}

/// A message's bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data")
}

/// The message that these bytes are, all of them.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(refused("it cannot be read")),
    }
}

/// Whether a server hears of it. What is typed is the client's own affair.
pub(crate) fn is_shared(event: &InputEvent) -> bool {
    !matches!(event, InputEvent::Text(_) | InputEvent::Compose(_) | InputEvent::Repeat(_))
}
