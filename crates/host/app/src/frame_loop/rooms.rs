//! The loop's part in a room: as one of its players, or as the clock of a whole party.
//!
//! Invariant: a player's connection is served on every beat, whatever the loop is waiting for, so neither a slow start
//! nor a lost device ends it. Of a party, the loop's own App holds the Worlds of the one peer that is looked at.

use std::pin::Pin;

use oriel_core::{Error, Result, codes, lean::TOOLED};
use oriel_net::USED;

use super::FrameLoop;
use crate::{AppState, Dial, Game, Invitation, Member, Party};

/// The most ticks that a party runs for one beat.
const MOST_TICKS: f64 = 4.0;

/// It is behind a trait, so that a game which is never in a room links none of it.
pub(super) trait Company: std::any::Any {}

impl Company for Shared {}

struct Shared {
    game: Game,
    dial: Dial,
    among: Among,
    /// When time was last counted; the World's own clock, or a party's time that is owed; and its pace.
    clock: (Option<f64>, f64, f64),
}

enum Among {
    Nobody,
    Room(Box<Member>),
    /// With the peer that is looked at.
    Party(Box<Party>, u32),
}

fn shared(company: &mut Option<Box<dyn Company>>) -> Option<&mut Shared> {
    (company.as_deref_mut().filter(|_| USED)? as &mut dyn std::any::Any).downcast_mut()
}

/// A future that is awaited in place is linked even from a branch that is never taken, as a state of its caller.
pub(super) fn erased<'a>(
    work: impl Future<Output = Result<()>> + 'a,
) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>> {
    Box::pin(work)
}

impl FrameLoop {
    /// Lets it be in the room that its launch names. Call it before it starts.
    #[inline]
    pub fn allow_rooms(&mut self, game: Game, dial: Dial) {
        let room = &self.launch.room;
        if USED && (room["link"].is_string() || TOOLED && room["clients"].is_u64()) {
            self.company = Some(Box::new(Shared { game, dial, among: Among::Nobody, clock: (None, 0.0, 1.0) }));
        }
    }

    /// Whether its World is a room's.
    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        USED && self.company.is_some()
    }

    /// Whether that room is elsewhere, and goes on by itself.
    #[inline]
    pub(super) fn is_member(&self) -> bool {
        self.is_shared() && self.launch.room["link"].is_string()
    }

    /// Begins to join, once `Startup` has run.
    pub(super) async fn join(&mut self) -> Result<()> {
        let (Some(shared), room) = (shared(&mut self.company), &self.launch.room) else { return Ok(()) };
        if let Some(link) = room["link"].as_str() {
            let invitation = Invitation::parse(link, room["key"].as_str().unwrap_or_default())?;
            let (dial, address, game) = (shared.dial, invitation.address.clone(), (shared.game, self.launch.code()));
            let member = Member::new(&mut self.app, game, invitation, move || dial(&address)).await?;
            shared.among = Among::Room(Box::new(member));
        } else if TOOLED {
            let clients = room["clients"].as_u64().unwrap_or(1) as u32;
            let mut party = Party::new(self.app.settings().clone(), shared.game, clients).await?;
            self.app.swap_worlds(&mut party.room.app);
            shared.among = Among::Party(Box::new(party), 0);
        }
        self.keep_up()
    }

    /// Waits until the room has let it in.
    pub(super) async fn enter(&mut self) -> Result<()> {
        while matches!(shared(&mut self.company), Some(Shared { among: Among::Room(it), .. }) if !it.has_entered()) {
            if self.inbox.closed {
                break;
            }
            self.hear(None).await?;
        }
        Ok(())
    }

    /// Hears from the server, and answers it.
    pub(super) fn keep_up(&mut self) -> Result<()> {
        if let Some(Shared { among: Among::Room(member), .. }) = shared(&mut self.company) {
            member.listen(&mut self.app, self.host.now())?;
            member.speak(&mut self.app, self.host.now())?;
        }
        Ok(())
    }

    /// What [`Self::step`] does in a room.
    pub(super) async fn step_shared(&mut self) -> Result<()> {
        self.enter().await?;
        match shared(&mut self.company).map(|shared| &mut shared.among) {
            Some(Among::Party(party, _)) if TOOLED => party.settle().await.and_then(|()| self.step_party()),
            Some(Among::Room(member)) => {
                self.app.step_frame()?;
                member.speak(&mut self.app, self.host.now()).map(drop)
            }
            _ => self.app.step_frame(),
        }
    }

    /// What [`Self::advance`] does in a room.
    pub(super) fn advance_shared(&mut self) -> Result<()> {
        let (Some(shared), now) = (shared(&mut self.company), self.host.now()) else { return Ok(()) };
        let (last, seconds, pace) = &mut shared.clock;
        *seconds += last.replace(now).map_or(0.0, |last| now - last) * *pace;
        if let Among::Room(member) = &mut shared.among {
            self.app.advance(*seconds)?;
            *pace = member.speak(&mut self.app, now)?;
        } else if TOOLED {
            let due = (*seconds / self.launch.fixed_step).floor();
            *seconds -= due * self.launch.fixed_step;
            let due = if self.app.state() == AppState::Running { due.min(MOST_TICKS) } else { 0.0 };
            (0..due as u32).try_for_each(|_| self.step_party())?;
        }
        Ok(())
    }

    /// Input for player N is client N's. That for player 0 goes to the client that is looked at, or else the first.
    fn step_party(&mut self) -> Result<()> {
        let (events, seen) = (self.app.take_input(), self.peer());
        let stepped = self.with_party(|party| {
            let mut given = Ok(());
            for (player, event) in events {
                given =
                    given.and(party.app(if player == 0 { seen.max(1) } else { player }).map(|it| it.input(0, event)));
            }
            party.step().and(given)
        });
        if let Some(Shared { among: Among::Party(party, _), .. }) = shared(&mut self.company) {
            for peer in 0..=party.clients() {
                let who = if peer == 0 { "server".into() } else { format!("client {peer}") };
                self.app.hear_from(party.app(peer)?, &who);
            }
        }
        stepped
    }

    /// The peer of its party that is looked at: 0 for the server.
    pub fn peer(&mut self) -> u32 {
        if let Some(Shared { among: Among::Party(_, seen), .. }) = shared(&mut self.company) { *seen } else { 0 }
    }

    /// Runs `work` with its party, each of whose Apps then has its own Worlds.
    pub fn with_party<T>(&mut self, work: impl FnOnce(&mut Party) -> Result<T>) -> Result<T> {
        let Some(Shared { among: Among::Party(party, seen), .. }) = shared(&mut self.company) else {
            let usage = Error::from(codes::Usage { reason: "this session has no clients".into() });
            return Err(usage.with_hint("start it with `oriel dev start --clients 2`, or give a test `{ clients: 2 }`"));
        };
        self.app.swap_worlds(party.app(*seen)?);
        let outcome = work(party);
        self.app.swap_worlds(party.app(*seen)?);
        outcome
    }

    /// Makes a peer of its party the one that is drawn, and that operations see.
    pub fn look_at(&mut self, peer: u32) -> Result<()> {
        self.with_party(|party| party.app(peer).map(drop))?;
        if let Some(Shared { among: Among::Party(party, seen), .. }) = shared(&mut self.company)
            && *seen != peer
        {
            self.app.swap_worlds(party.app(std::mem::replace(seen, peer))?);
            self.app.swap_worlds(party.app(peer)?);
            self.app.start_over();
        }
        Ok(())
    }
}
