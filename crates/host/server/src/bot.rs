//! A player with no World, for measuring and testing a server.
//!
//! Invariant: it says what a real client would, as often, and reads every message; it only simulates nothing.

use oriel_app::{Invitation, Socket};
use oriel_core::{Result, codes};
use oriel_input::InputEvent;
use oriel_net::wire::{Down, Up, decode, encode};

/// How many ticks ahead of the last update its input is.
const LEAD: u64 = 6;

/// One connection to a room.
pub struct Bot {
    /// What it speaks through.
    pub socket: Box<dyn Socket>,
    /// Its seat, once it has one.
    pub player: Option<u32>,
    /// That of the last update.
    pub tick: u64,
    /// How many updates it has had.
    pub updates: u64,
    /// How many bytes it has had.
    pub bytes: u64,
}

impl Bot {
    /// Begins to join the room at a link, as a client of this build.
    pub fn join(link: &str, build: &str, key: &str) -> Result<Self> {
        let Invitation { address, name, key } = Invitation::parse(link, key)?;
        let mut socket = crate::dial(&address)?;
        socket.send(encode(&vec![Up::Hello { build: build.into(), name, key, is_new: true }]));
        Ok(Self { socket, player: None, tick: 0, updates: 0, bytes: 0 })
    }

    /// Reads what has come, and answers each update with the input that `play` gives for its tick.
    pub fn poll(&mut self, mut play: impl FnMut(u64) -> Vec<InputEvent>) -> Result<()> {
        while let Some(message) = self.socket.receive() {
            self.bytes += message.len() as u64;
            match decode(&message)? {
                Down::Refused(error) => {
                    return Err(
                        serde_json::from_str(&error).map_err(|_| codes::MessageRefused { reason: error.clone() })?
                    );
                }
                Down::Welcome { player, .. } => self.player = Some(player),
                Down::Update(update) => {
                    (self.tick, self.updates) = (update.tick, self.updates + 1);
                    let input = Up::Input { tick: self.tick + LEAD, clock: 0, events: play(self.tick) };
                    self.socket.send(encode(&vec![input, Up::Ack { updates: self.updates, letter: u64::MAX }]));
                }
            }
        }
        Ok(())
    }
}
