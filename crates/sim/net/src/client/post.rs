//! A client's events, out and in.
//!
//! Invariant: each is delivered once and in order, across connections. One from the server waits until the state that
//! came with it is shown, so that it finds the entities that it names.

use std::collections::VecDeque;

use oriel_core::{Map, Result, Value};
use oriel_ecs::World;

use super::Client;
use crate::{
    exceeded,
    net::Outgoing,
    refused, rules,
    wire::{Letter, MOST_EVENT_BYTES, MOST_UNCONFIRMED},
};

/// A World that is not running keeps no more than this many.
const MOST_WAITING: usize = 8192;

#[derive(Default)]
pub struct Post {
    unconfirmed: VecDeque<Letter>,
    /// The numbers of the last that was written, and of the last that went out on this connection.
    written: u64,
    sent: u64,
    pub received: u64,
    /// Each with the tick of its update.
    waiting: VecDeque<(u64, Letter)>,
}

impl Post {
    pub fn start_over(&mut self, is_new: bool) {
        (self.sent, self.received) = (0, if is_new { 0 } else { self.received });
        self.waiting.iter_mut().for_each(|(tick, _)| *tick = 0);
    }

    pub fn next_out(&mut self) -> Option<Letter> {
        let next = self.unconfirmed.iter().find(|letter| letter.number > self.sent)?;
        self.sent = next.number;
        Some(next.clone())
    }

    pub fn receive(&mut self, tick: u64, confirmed: u64, letters: Vec<Letter>) {
        self.unconfirmed.retain(|letter| letter.number > confirmed);
        for letter in letters {
            if letter.number > self.received {
                self.received = letter.number;
                self.waiting.push_back((tick, letter));
            }
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING));
    }
}

impl Client {
    pub(crate) fn send(&mut self, world: &mut World, Outgoing { event, mut fields, .. }: Outgoing) -> Result<()> {
        let (settings, post) = (&self.rules.settings, &mut self.post);
        if !settings.client_events.contains(&event) {
            return if settings.server_events.contains(&event) { Ok(()) } else { Err(rules::unlisted(&event)) };
        }
        // Checked here too, where a mistake costs the event and not the connection.
        let schema = world.declaration(world.type_named(oriel_ecs::Role::Event, &event)?).schema();
        fields.iter().try_for_each(|(name, value)| schema.check(name, value, &mut ()).map(drop))?;
        rules::map_event(world, &event, &mut fields, &|bits| self.replica.remote(&self.rules, bits))?;
        let fields = Value::Object(fields).to_string();
        if fields.len() > MOST_EVENT_BYTES {
            return Err(exceeded(&format!("bytes in a `{event}`"), fields.len(), MOST_EVENT_BYTES));
        } else if post.unconfirmed.len() >= MOST_UNCONFIRMED {
            return Err(exceeded("events on their way to the server", MOST_UNCONFIRMED + 1, MOST_UNCONFIRMED));
        }
        post.written += 1;
        post.unconfirmed.push_back(Letter { number: post.written, event, fields });
        Ok(())
    }

    pub(super) fn deliver(&mut self, world: &mut World) {
        let (shown, newest) = (self.replica.shown_tick(), self.replica.newest().tick);
        while let Some((_, letter)) = self.post.waiting.pop_front_if(|(tick, _)| *tick <= shown || *tick > newest) {
            self.open(world, &letter).unwrap_or_else(|error| self.complain(world, error));
        }
    }

    fn open(&self, world: &mut World, Letter { event, fields, .. }: &Letter) -> Result<()> {
        let fields = serde_json::from_slice::<Map<String, Value>>(fields.as_bytes()).ok();
        let fields = fields.filter(|_| self.rules.settings.server_events.contains(event));
        let mut fields = fields.ok_or_else(|| refused("its event is not one that a server sends"))?;
        rules::map_event(world, event, &mut fields, &|bits| self.replica.local(world, &self.rules, bits))?;
        rules::deliver(world, event, fields, None)
    }
}
