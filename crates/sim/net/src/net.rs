//! What systems see of their room.
//!
//! Invariant: the same code is right on the server, on a client and alone. An event leaves only the side that
//! `Multiplayer` names as its sender, and no replay sends one.

use oriel_core::{Map, Value};
use oriel_ecs::{Event, Resource, event_fields};
use serde::{Deserialize, Serialize};

/// This World's place in a room. It is in no hash or snapshot.
pub struct Net {
    pub(crate) side: Side,
    pub(crate) player: u32,
    pub(crate) players: Vec<RoomPlayer>,
    pub(crate) is_connected: bool,
    pub(crate) round_trip: f32,
    pub(crate) outbox: Vec<Outgoing>,
    /// Whether the World has had a `Multiplayer`, and so has the systems that go with one.
    pub(crate) is_running: bool,
}

impl Resource for Net {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Alone,
    Server,
    Client,
    /// A client's hidden World.
    Replay,
}

pub(crate) struct Outgoing {
    pub event: String,
    pub fields: Map<String, Value>,
    pub to: Option<u32>,
}

/// One who has a seat in the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomPlayer {
    /// Their number, counting from 1.
    pub player: u32,
    /// What they call themselves.
    pub name: String,
    /// False while their seat is kept for them.
    pub connected: bool,
}

impl Default for Net {
    fn default() -> Self {
        let players = vec![RoomPlayer { player: 1, name: "Player 1".into(), connected: true }];
        let (side, outbox) = (Side::Alone, Vec::new());
        Self { side, player: 1, players, is_connected: true, round_trip: 0.0, outbox, is_running: false }
    }
}

impl Net {
    /// Whether this World decides what happens: it is a room's server, or is played alone.
    pub fn is_server(&self) -> bool {
        matches!(self.side, Side::Alone | Side::Server)
    }

    /// False for a game that is played alone, and for every game until `Startup` has run.
    pub fn is_in_room(&self) -> bool {
        self.side != Side::Alone
    }

    /// The number of the player at this machine: 1 when alone, and 0 on a server.
    pub fn player(&self) -> u32 {
        self.player
    }

    /// All who have a seat, in order of number.
    pub fn players(&self) -> &[RoomPlayer] {
        &self.players
    }

    /// False while a client is trying to get back into its room.
    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// The seconds from a client to its server and back, to about a tick.
    pub fn round_trip(&self) -> f32 {
        self.round_trip
    }

    /// Sends one of `Multiplayer.client_events` to the server, or one of its `server_events` to every player. On the
    /// other side it does nothing.
    pub fn send<E: Event>(&mut self, event: E) {
        let (name, fields) = event_fields(&event);
        self.send_fields(name, fields, None);
    }

    /// Sends one of `Multiplayer.server_events` to one player.
    pub fn send_to<E: Event>(&mut self, player: u32, event: E) {
        let (name, fields) = event_fields(&event);
        self.send_fields(name, fields, Some(player));
    }

    #[doc(hidden)]
    pub fn send_fields(&mut self, event: String, fields: Map<String, Value>, to: Option<u32>) {
        if self.is_running && self.side != Side::Replay {
            self.outbox.push(Outgoing { event, fields, to });
        }
    }

    /// `Startup` has run as if alone, so that it makes the same World everywhere.
    pub(crate) fn become_side(&mut self, side: Side) {
        let (players, is_connected) = (Vec::new(), side == Side::Server);
        *self = Self { side, player: 0, players, is_connected, is_running: self.is_running, ..Self::default() };
    }
}
