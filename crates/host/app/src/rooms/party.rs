//! A server and its clients in one process, on one clock.
//!
//! Invariant: they are the same ends that a real room has, and speak in the same bytes. Only the links are made up.
//! Peers are numbered from the server, which is 0.

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use oriel_core::{Result, SortedMap, Value, json};
use oriel_net::{Client, Difference, Net};

use super::{
    Game, Invitation, Link, Member, Room,
    link::{DOWN, UP},
    started,
};
use crate::{App, AppSettings, invalid};

/// A room and its players, which move only when they are stepped.
pub struct Party {
    /// The server.
    pub room: Room,
    guests: Vec<Guest>,
    seconds: f64,
}

struct Guest {
    app: App,
    member: Member,
    link: Rc<RefCell<Link>>,
    /// The connection that the server knows it by.
    line: Option<u64>,
    /// By entity and field, each difference that has lasted until now, as it was at first.
    differences: SortedMap<(String, String), Difference>,
    /// Whether a failure has ended its game.
    is_out: bool,
}

fn key(difference: &Difference) -> (String, String) {
    (difference.entity.clone(), difference.field.clone())
}

impl Guest {
    fn at_first<'a>(&'a self, now: &'a Difference) -> &'a Difference {
        self.differences.get(&key(now)).unwrap_or(now)
    }
}

impl Party {
    /// Starts a server, and so many clients that have entered it.
    pub async fn new(settings: AppSettings, game: Game, clients: u32) -> Result<Self> {
        let mut this = Self { room: Room::open(settings.clone(), game, "").await?, guests: Vec::new(), seconds: 0.0 };
        for number in 1..=clients {
            let link = Rc::new(RefCell::new(Link::new(settings.seed.wrapping_add(number.into()))));
            let (mut app, far) = (started(settings.clone(), game).await?, link.clone());
            let (address, key) = (format!("the link of client {number}"), format!("client {number}"));
            let invitation = Invitation { address, name: String::new(), key };
            let member = Member::new(&mut app, (game, ""), invitation, move || Ok(Link::dial(&far))).await?;
            this.guests.push(Guest { app, member, link, line: None, differences: SortedMap::default(), is_out: false });
        }
        // A hello, and its answer.
        for _ in 0..2 {
            this.guests.iter_mut().try_for_each(|guest| guest.member.listen(&mut guest.app, 0.0))?;
            this.serve()?;
            this.dispatch();
        }
        Ok(this)
    }

    /// How many clients there are.
    pub fn clients(&self) -> u32 {
        self.guests.len() as u32
    }

    fn check(&self, client: u32) -> Result<usize> {
        let found = (client as usize).checked_sub(1).filter(|&at| at < self.guests.len());
        found.ok_or_else(|| invalid("client", &format!("a client from 1 to {}", self.guests.len()), client))
    }

    /// A peer's App.
    pub fn app(&mut self, peer: u32) -> Result<&mut App> {
        if peer == 0 { Ok(&mut self.room.app) } else { self.check(peer).map(|at| &mut self.guests[at].app) }
    }

    /// A client's link.
    pub fn link(&self, client: u32) -> Result<RefMut<'_, Link>> {
        self.check(client).map(|at| self.guests[at].link.borrow_mut())
    }

    /// Waits for all that any peer has asked to load.
    pub async fn settle(&mut self) -> Result<()> {
        for peer in 0..=self.clients() {
            self.app(peer)?.settle().await?;
        }
        Ok(())
    }

    /// Runs one tick of each client, and then one of the server. A client that fails is left out from then on.
    pub fn step(&mut self) -> Result<()> {
        self.seconds += self.room.app.settings().fixed_step;
        let mut outcome = Ok(());
        for guest in self.guests.iter_mut().filter(|guest| !guest.is_out) {
            guest.link.borrow_mut().tick();
            let Guest { app, member, .. } = guest;
            let played = member.listen(app, self.seconds).and_then(|()| app.step_frame());
            let played = played.and_then(|()| member.speak(app, self.seconds).map(drop));
            guest.is_out = played.is_err();
            outcome = outcome.and(played);
        }
        self.serve()?;
        self.room.tick()?;
        self.dispatch();
        let server = self.room.app.world_mut()?;
        for guest in &mut self.guests {
            let now = Client::lend(guest.app.world_mut()?, |client, world| client.compare(world, server))??;
            guest.differences = now.iter().map(|now| (key(now), guest.at_first(now).clone())).collect();
        }
        outcome
    }

    /// Hands the server what has reached it.
    fn serve(&mut self) -> Result<()> {
        for (number, guest) in (0..).zip(&mut self.guests) {
            let mut link = guest.link.borrow_mut();
            let line = link.is_open.then_some(number << 32 | u64::from(link.connection));
            if guest.line != line {
                guest.line.into_iter().for_each(|old| self.room.server.disconnect(old));
                line.into_iter().for_each(|new| self.room.server.connect(new, None));
                guest.line = line;
            }
            while let (Some(line), Some(message)) = (line, link.receive(UP)) {
                self.room.receive(line, &message)?;
            }
        }
        Ok(())
    }

    fn dispatch(&mut self) {
        for (line, message) in self.room.server.take_output() {
            for guest in self.guests.iter().filter(|guest| guest.line == Some(line)) {
                let mut link = guest.link.borrow_mut();
                match message.clone() {
                    Some(message) => link.send(DOWN, message),
                    None => link.is_open = false,
                }
            }
        }
    }

    /// Whether each client has what the server has, and which of its predictions were wrong since the last call.
    pub fn diff(&mut self) -> Result<Value> {
        let (mut first, mut clients) = (None::<(u64, Value)>, Vec::new());
        for (client, guest) in (1u32..).zip(&mut self.guests) {
            let (world, tick) = (guest.app.world_mut()?, self.room.app.tick());
            let server = self.room.app.world_mut()?;
            let (wrong, now) =
                Client::lend(world, |it, world| (std::mem::take(&mut it.mispredictions), it.compare(world, server)))?;
            let now = now?;
            if let Some(since) = now.iter().map(|now| guest.at_first(now)).min_by_key(|it| it.tick)
                && first.as_ref().is_none_or(|(tick, _)| since.tick < *tick)
            {
                let mut found = json!(since);
                found["peer"] = client.into();
                first = Some((since.tick, found));
            }
            let net = guest.app.world()?.resource::<Net>()?;
            let (player, connected, round_trip) = (net.player(), net.is_connected(), net.round_trip());
            clients.push(json!({
                "peer": client, "player": player, "connected": connected, "agrees": now.is_empty(), "difference": now.first(),
                "ahead": guest.app.tick() as i64 - tick as i64, "roundTripMs": (round_trip * 1000.0).round() as u32,
                "bytesReceived": guest.link.borrow().bytes[DOWN], "mispredictions": wrong,
            }));
        }
        let tick = self.room.app.tick();
        Ok(json!({ "tick": tick, "agree": first.is_none(), "first": first.map(|it| it.1), "clients": clients }))
    }
}
