//! The App that is a room's server.
//!
//! Invariant: a checkpoint is the exact state and its seats, and belongs to one build.

use oriel_core::{Error, Result, Value, codes, json};
use oriel_ecs::Snapshot;
use oriel_net::Server;

use super::{Game, making, started};
use crate::{App, AppSettings, pack, unpack};

const FORMAT: u64 = 1;

/// A game that nobody sees, whose input comes from its clients.
pub struct Room {
    /// The game.
    pub app: App,
    /// Its connections.
    pub server: Server,
}

impl Room {
    /// Starts a game from its beginning. `code` is [`crate::Launch::code`].
    pub async fn open(settings: AppSettings, game: Game, code: &str) -> Result<Self> {
        let making = making(&settings, code);
        let mut app = started(settings, game).await?;
        Ok(Self { server: Server::new(app.world_mut()?, &making)?, app })
    }

    /// Takes a client's message.
    pub fn receive(&mut self, line: u64, bytes: &[u8]) -> Result<()> {
        self.app.world_mut().map(|world| self.server.receive(world, line, bytes))
    }

    /// Runs one tick.
    pub fn tick(&mut self) -> Result<()> {
        let events = self.server.begin_tick(self.app.world_mut()?)?;
        events.into_iter().for_each(|(player, event)| self.app.input(player, event));
        self.app.step_frame()?;
        self.server.end_tick(self.app.world_mut()?)
    }

    /// All that [`Self::resume`] needs.
    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        let head = json!({ "format": FORMAT, "build": self.server.build(), "seats": self.server.seats() });
        Ok(pack(&head, &self.app.world()?.snapshot()?.to_bytes()))
    }

    /// Goes on from a checkpoint, with every player dropped.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut head, snapshot): (oriel_core::Map<String, Value>, _) = unpack(bytes)
            .map_err(|error| codes::FileMalformed { format: "checkpoint".into(), reason: error.to_string() })?;
        let mut take = |key: &str| head.remove(key).unwrap_or_default();
        let (found, build) = (take("format").as_u64().unwrap_or(0), take("build"));
        if found > FORMAT {
            return Err(codes::FormatTooNew { format: "checkpoint".into(), found, newest: FORMAT }.into());
        } else if build != self.server.build() {
            let (server, client) = (self.server.build().into(), build.as_str().unwrap_or_default().into());
            let mismatch = Error::from(codes::BuildMismatch { server, client });
            return Err(mismatch.with_hint("a checkpoint belongs to one build, so the room starts from its beginning"));
        }
        self.server.resume(self.app.world_mut()?, &Snapshot::from_bytes(snapshot)?, take("seats"))
    }
}
