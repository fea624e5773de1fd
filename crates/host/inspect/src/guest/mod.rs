//! The game's side of a tool's link: it plays, and answers requests between frames.
//!
//! Invariant: a request gets exactly one reply, and runs between updates. One that only asks changes no hash.

mod capture;
mod condition;
mod edit;
mod entities;
mod field;
mod game;
mod host;
mod input;
mod lists;
mod names;
mod navigation;
mod net;
mod packs;
mod persist;
mod profile;
mod sight;
mod sound;
mod tiles;
mod time;
mod touch;
mod ui;

use std::pin::Pin;

use oriel_app::{App, AppState, FrameLoop, News, Outcome, Wake, unpack};
use oriel_core::{Code, Error, Map, Result, Value, codes};
use oriel_ecs::{World, WorldId};
use serde::{Deserialize, Serialize};

pub use self::sight::VIEWS;
use crate::{Arguments, Signature};

/// What a tool asks of a game. Bytes may follow it in its packet.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// The operation's name.
    pub operation: String,
    /// Its arguments.
    pub arguments: Map<String, Value>,
    /// Who asks. What it installs lasts until that owner is released.
    pub owner: u64,
}

/// A game that a tool follows.
pub struct Guest {
    pub(crate) frames: FrameLoop,
    /// The bytes that came with the request, and then those that go with its reply.
    pub(crate) bytes: Vec<u8>,
    /// The name of the World that operations see.
    seen: String,
    /// Each World that has been seen. Its place here is part of its entities' ids.
    identities: Vec<WorldId>,
    owner: u64,
    /// What has been installed, by name, each with its owner.
    installed: Vec<(String, u64, Removal)>,
    /// Whether a failure paused it, so that a fix resumes it.
    stalled: bool,
    sight: sight::Sight,
    capture: Option<capture::Pending>,
}

type Removal = Box<dyn FnOnce(&mut Guest) -> Result<()>>;
type Answering<'a> = Pin<Box<dyn Future<Output = Result<Value>> + 'a>>;
type Handler = Box<dyn Fn(&mut Guest, Map<String, Value>) -> Answering<'_>>;

/// An operation that runs in the game.
pub struct GuestOperation {
    /// Its name and parameters. One with no example is the tool's own, and is not offered to users.
    pub signature: Signature,
    handler: Handler,
}

impl GuestOperation {
    pub(crate) fn new<A: Arguments + 'static>(
        name: &'static str,
        summary: &'static str,
        handler: impl AsyncFn(&mut Guest, A) -> Result<Value> + Copy + 'static,
    ) -> Self {
        let handler: Handler =
            Box::new(move |guest, checked| Box::pin(async move { handler(guest, A::of(checked)).await }));
        Self { signature: Signature::new::<A>(name, summary), handler }
    }

    /// Documents it, and so offers it to users.
    pub(crate) fn offered(mut self, description: &'static str, example: &'static str) -> Self {
        (self.signature.description, self.signature.example) = (description, example);
        self
    }
}

/// Every operation that runs in the game.
pub fn operations() -> Vec<GuestOperation> {
    let groups = [time::operations, lists::operations, entities::operations, edit::operations, sight::operations];
    groups
        .into_iter()
        .chain([
            game::operations,
            host::operations,
            input::operations,
            navigation::operations,
            net::operations,
            packs::operations,
            persist::operations,
        ])
        .flat_map(|group| group())
        .chain(tiles::operations())
        .chain(ui::operations())
        .chain(sound::operations())
        .chain(capture::operations())
        .chain(profile::operations())
        .collect()
}

/// Runs a game to its end: by itself or, if a tool follows it, as that tool asks.
pub async fn run(frames: FrameLoop) -> Result<Outcome> {
    if frames.launch.followed.is_none() {
        return frames.play().await;
    }
    let (bytes, identities, owner, installed, stalled, sight, capture) = Default::default();
    let mut guest =
        Guest { frames, bytes, seen: App::MAIN.into(), identities, owner, installed, stalled, sight, capture };
    let served = guest.serve().await;
    guest.frames.finish(served.map(|()| (None, Vec::new()))).await
}

impl Guest {
    async fn serve(&mut self) -> Result<()> {
        let (operations, session) = (operations(), self.frames.launch.session);
        // A script that throws can resume from a recent state, once it is mended.
        self.frames.before_updates(oriel_script::checkpoint);
        match self.frames.start().await {
            Err(error) if self.is_failed() => self.survive(error),
            started => started?,
        }
        if session {
            self.frames.app.pause();
            self.stalled = false;
        }
        self.frames.show_first().await?;
        // A session whose game has stopped itself can still be looked at.
        while session || self.frames.app.state() != AppState::Stopped {
            let is_watched = !(session && self.frames.launch.headless);
            match self.frames.wait(is_watched || self.frames.app.state() == AppState::Running).await? {
                Wake::Beat => {
                    if !self.is_failed() {
                        self.frames.advance().unwrap_or_else(|error| self.survive(error));
                    }
                    if is_watched { self.frames.present()? } else { self.frames.report() }
                }
                Wake::Request(packet) => {
                    let reply = self.answer(&operations, &packet).await;
                    self.frames.report();
                    let bytes = std::mem::take(&mut self.bytes);
                    let bytes = if reply.is_ok() { &bytes[..] } else { &[] };
                    if let Some(error) = reply.as_ref().err().filter(|_| self.frames.has_failed()) {
                        return Err(error.clone());
                    }
                    self.frames.host.tell(&News::Reply(reply), bytes);
                }
                Wake::Closed => break,
            }
        }
        Ok(())
    }

    async fn answer(&mut self, operations: &[GuestOperation], packet: &[u8]) -> Result<Value> {
        let (Request { operation, arguments, owner }, bytes) =
            unpack(packet).map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
        let found = operations.iter().find(|each| each.signature.name == operation);
        let found = found.ok_or(codes::UnknownOperation { operation })?;
        found.signature.check(&arguments)?;
        (self.owner, self.bytes) = (owner, bytes.into());
        (found.handler)(self, arguments).await
    }

    /// Reports an update's failure. If it was the main World's, time stands still until that is mended.
    fn survive(&mut self, error: Error) {
        if self.is_failed() && self.frames.app.state() == AppState::Running {
            self.frames.app.pause();
            self.stalled = true;
        }
        if error.code != Code::WorldPoisoned {
            self.frames.tell_error(error);
        }
    }

    fn is_failed(&self) -> bool {
        self.frames.app.world().is_ok_and(|world| world.poison().is_some())
    }

    /// The World that operations see.
    pub(crate) fn world(&mut self) -> Result<&mut World> {
        self.frames.app.named_world_mut(&self.seen)
    }

    /// Runs `removal` when whoever is asking goes away, unless someone has installed `thing` again by then.
    pub(crate) fn on_release(&mut self, thing: &str, removal: impl FnOnce(&mut Guest) -> Result<()> + 'static) {
        self.installed.retain(|(other, ..)| other != thing);
        self.installed.push((thing.into(), self.owner, Box::new(removal)));
    }
}
