//! The end of a room that a player has.
//!
//! Invariant: its World runs each tick once, ahead of the server's, and is never restored. What it owns follows from
//! its own input, and the rest from the server's recent past. It lives in its World, so that systems can reach it.

mod clock;
mod compare;
mod inputs;
mod post;
mod predict;
mod replica;

use oriel_core::{Error, Result, SortedSet};
use oriel_ecs::{FixedTime, Resource, World};
use oriel_input::{Input, InputEvent};

use self::{clock::Clock, inputs::Inputs, post::Post, predict::History, replica::Replica};
pub use self::{
    compare::{Difference, Mispredictions},
    predict::Shadow,
};
use crate::{
    Net,
    net::Side,
    refused,
    rules::Rules,
    wire::{Down, MOST_BYTES, Up, Update, decode, encode},
};

/// With nothing new to say, a client still names its tick this often, so that the server can judge its clock.
const REMINDER: u64 = 3;
const MOST_FAULTS: usize = 32;

/// Turns a server's messages into a World, and its player's input into messages.
pub struct Client {
    rules: Rules,
    name: String,
    key: String,
    /// 0 until it is first let in.
    player: u32,
    /// How many updates have come on this connection; none until it is let in there.
    updates: Option<u64>,
    /// Whether the newest state has yet to be compared with what was predicted.
    has_news: bool,
    unsent: Vec<Up>,
    clock: Clock,
    inputs: Inputs,
    post: Post,
    replica: Replica,
    history: History,
    /// What has been reported, since the next tick would fail alike.
    faults: SortedSet<String>,
    /// The predictions that turned out wrong.
    pub mispredictions: Mispredictions,
}

struct Kept(Option<Box<Client>>);

impl Resource for Kept {}

impl Client {
    /// Makes a World that has just run `Startup` a client's. `code` stands for its sources and assets.
    pub fn attach(world: &mut World, code: &str, name: String, key: String) -> Result<()> {
        let (rules, (clock, inputs, post, replica, history)) = (Rules::of(world, code)?, Default::default());
        let (unsent, faults, mispredictions) = Default::default();
        world.resource_mut::<Net>()?.become_side(Side::Client);
        world.try_insert_resource(Kept(Some(Box::new(Self {
            rules,
            name,
            key,
            player: 0,
            updates: None,
            has_news: false,
            unsent,
            clock,
            inputs,
            post,
            replica,
            history,
            faults,
            mispredictions,
        }))))
    }

    /// Runs `work` with a World's client beside it.
    pub fn lend<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> Result<T> {
        let mut client = world.resource_mut::<Kept>()?.0.take().expect("nothing lends it twice");
        let outcome = work(&mut client, world);
        world.resource_mut::<Kept>()?.0 = Some(client);
        Ok(outcome)
    }

    /// Whether it has a seat and the room's state, on this connection.
    pub fn is_in(&self) -> bool {
        self.updates.is_some_and(|updates| updates > 0)
    }

    /// How many of its World's seconds should pass in a real one.
    pub fn pace(&self) -> f64 {
        self.clock.pace()
    }

    /// Forgets the connection that it had, and gives the first message for the next.
    pub fn hello(&mut self, world: &mut World) -> Result<Vec<u8>> {
        (self.updates, world.resource_mut::<Net>()?.is_connected) = (None, false);
        self.unsent.clear();
        let (build, name, key) = (self.rules.build.clone(), self.name.clone(), self.key.clone());
        Ok(encode(&vec![Up::Hello { build, name, key, is_new: self.player == 0 }]))
    }

    /// Takes a server's message, between updates. Trying again will not cure a failure.
    pub fn receive(&mut self, world: &mut World, bytes: &[u8]) -> Result<()> {
        match (decode(bytes)?, self.updates) {
            (Down::Refused(error), _) => {
                Err(serde_json::from_slice(error.as_bytes()).unwrap_or_else(|_| refused("it refuses, and not in JSON")))
            }
            (Down::Welcome { player: player @ 1..64, is_new }, None) => {
                // What is held stays held, should the old seat have been given up.
                let input = world.resource_mut::<Input>()?;
                let held = input.player(self.player).clone();
                input.replace_player(self.player, input.player(u32::MAX).clone());
                input.replace_player(player, held);
                (self.player, self.updates, world.resource_mut::<Net>()?.player) = (player, Some(0), player);
                self.inputs.start_over();
                self.post.start_over(is_new);
                self.replica.start_over();
                Ok(())
            }
            (Down::Update(update), Some(count)) => self.take(world, update, count),
            _ => Err(refused("it comes out of turn")),
        }
    }

    fn take(&mut self, world: &mut World, update: Update, count: u64) -> Result<()> {
        let Update { tick, slack, confirmed, players, gone, rows, letters } = update;
        let (before, now) = (self.replica.newest().tick, world.resource::<FixedTime>()?.tick);
        let applied = self.replica.push(tick, &gone, rows, &self.rules.layout).filter(|()| tick < 1 << 48);
        applied.ok_or_else(|| refused("its state does not fit"))?;
        (self.updates, self.has_news) = (Some(count + 1), true);
        self.post.receive(tick, confirmed, letters);
        let net = world.resource_mut::<Net>()?;
        net.is_connected = true;
        players.into_iter().for_each(|players| net.players = players);
        if tick < before {
            // The server's World was restored, and with it the keys that were held then.
            self.inputs.start_over();
        }
        let target = if count == 0 || tick < before || tick >= now {
            Some(self.clock.start_over(tick))
        } else {
            let slack = slack.filter(|(clock, _)| *clock == self.clock.number).map(|(_, slack)| slack);
            let ticks = slack.map(|slack| ((now - tick) as f64 - f64::from(slack)).max(0.0));
            ticks.into_iter().for_each(|ticks| net.round_trip = (ticks * self.rules.step) as f32);
            slack.and_then(|slack| self.clock.judge(slack, now, tick))
        };
        if let Some(target) = target {
            self.history.jump(tick, target, world.resource::<Input>()?.player(self.player));
            clock::set(world, target)?;
        }
        if count == 0 {
            self.show(world)?;
        }
        Ok(())
    }

    /// What it has to say. With nothing to say it gives none, unless it is to `remind` the server that it is there.
    pub fn take_messages(&mut self, remind: bool) -> Vec<Vec<u8>> {
        let Some(updates) = self.updates.filter(|_| remind || !self.unsent.is_empty()) else { return Vec::new() };
        self.unsent.push(Up::Ack { updates, letter: self.post.received });
        let (mut messages, mut batch, mut size) = (Vec::new(), Vec::new(), 0);
        for said in self.unsent.drain(..) {
            size += encode(&said).len();
            batch.push(said);
            if size > MOST_BYTES / 4 {
                messages.push(encode(&std::mem::take(&mut batch)));
                size = 0;
            }
        }
        messages.extend((!batch.is_empty()).then(|| encode(&batch)));
        messages
    }

    pub(crate) fn take_input(&mut self, events: Vec<InputEvent>) {
        events.into_iter().for_each(|event| self.inputs.add(event));
    }

    pub(crate) fn begin_tick(&mut self, world: &mut World) -> Result<()> {
        let tick = world.resource::<FixedTime>()?.tick;
        self.history.begin(tick, world.resource::<Input>()?.player(self.player));
        if self.is_in() {
            let events = self.inputs.take();
            if !events.is_empty() || tick.is_multiple_of(REMINDER) {
                self.unsent.push(Up::Input { tick, clock: self.clock.number, events });
            }
            self.unsent.extend(self.post.next_out().map(Up::Event));
        }
        Ok(())
    }

    pub(crate) fn end_tick(&mut self, world: &mut World) -> Result<()> {
        self.replica.advance(f64::from(self.rules.settings.delay) / self.rules.step);
        self.show(world)?;
        self.deliver(world);
        self.history.end(self.replica.read_owned(world, &self.rules.layout, self.player));
        Ok(())
    }

    fn show(&mut self, world: &mut World) -> Result<()> {
        self.replica.show(world, &self.rules, self.player)?.into_iter().for_each(|fault| self.complain(world, fault));
        Ok(())
    }

    fn complain(&mut self, world: &mut World, error: Error) {
        if self.faults.len() < MOST_FAULTS && self.faults.insert(error.expected.clone()) {
            world.report(error);
        }
    }
}
