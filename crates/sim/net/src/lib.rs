//! One World shared among a server and its clients.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no socket and no clock: both ends take bytes and give bytes,
//! over any connection that keeps them whole and in order.

mod client;
mod components;
mod layout;
mod net;
mod rules;
mod server;
mod state;
mod systems;
pub mod wire;

use oriel_core::{Error, codes, lean::may_meet};

pub use self::{
    client::{Client, Difference, Mispredictions, Shadow},
    components::{Multiplayer, PlayerEvent, PlayerEventKind, Replicated},
    net::{Net, RoomPlayer},
    server::{Pass, Server},
    systems::plugin,
};

/// Whether this build can be in a room.
pub const USED: bool = may_meet(&["Multiplayer", "Replicated", "Net"]);

#[cold]
fn refused(reason: &str) -> Error {
    codes::MessageRefused { reason: reason.into() }.into()
}

#[cold]
fn exceeded(what: &str, found: usize, limit: usize) -> Error {
    codes::LimitExceeded { what: what.into(), found: found as u64, limit: limit as u64 }.into()
}
