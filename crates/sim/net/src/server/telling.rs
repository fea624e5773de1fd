//! What a server sends its clients.
//!
//! Invariant: each update is the difference from the last on its connection, of what that player may see. Only a few
//! are ever unconfirmed: a client that falls behind is sent nothing, and then all that changed as one.

use std::sync::Arc;

use oriel_core::{Result, Value};
use oriel_ecs::{Entity, FixedTime, World};

use super::Server;
use crate::{
    Net, Replicated,
    net::Outgoing,
    rules,
    state::State,
    wire::{Down, Letter, Update, encode},
};

/// The most updates that a client has yet to confirm.
const WINDOW: u64 = 32;
/// The most events that are kept for a player, and that go in one update.
const MOST_LETTERS: [usize; 2] = [4096, 256];

impl Server {
    /// Takes the events that the tick sent and, if it is time, writes each client's update.
    pub fn end_tick(&mut self, world: &mut World) -> Result<()> {
        for outgoing in std::mem::take(&mut world.resource_mut::<Net>()?.outbox) {
            self.post(outgoing).unwrap_or_else(|error| world.report(error));
        }
        if self.age.is_multiple_of(self.rules.settings.send_interval.into()) && !self.lines.is_empty() {
            self.tell(world, None)?;
        }
        Ok(())
    }

    fn post(&mut self, Outgoing { event, fields, to }: Outgoing) -> Result<()> {
        let settings = &self.rules.settings;
        if !settings.server_events.contains(&event) {
            return if settings.client_events.contains(&event) { Ok(()) } else { Err(rules::unlisted(&event)) };
        }
        let (fields, mut behind) = (Value::Object(fields).to_string(), Vec::new());
        for (_, seat) in self.seats.iter_mut().filter(|(player, _)| to.is_none_or(|to| to == **player)) {
            seat.written += 1;
            seat.letters.push_back(Letter { number: seat.written, event: event.clone(), fields: fields.clone() });
            if seat.letters.len() > MOST_LETTERS[0] {
                seat.letters.pop_front();
                behind.extend(seat.line);
            }
        }
        behind.into_iter().for_each(|line| self.disconnect(line));
        Ok(())
    }

    /// Writes an update for one connection, or for all.
    pub(super) fn tell(&mut self, world: &mut World, only: Option<u64>) -> Result<()> {
        let (layout, entities) = (&self.rules.layout, rules::replicated(world)?);
        let (tick, players) = (world.resource::<FixedTime>()?.tick, &world.resource::<Net>()?.players);
        let read = |entity: Entity| (entity, world.try_get::<Replicated>(entity), Arc::new(layout.read(world, entity)));
        let all: Vec<_> = entities.into_iter().chain([Entity::NONE]).map(read).collect();
        for (&number, line) in self.lines.iter_mut().filter(|(number, _)| only.is_none_or(|only| only == **number)) {
            let Some((player, seat)) = line.player.and_then(|player| Some((player, self.seats.get(&player)?))) else {
                continue;
            };
            if line.sent - line.acknowledged >= WINDOW {
                continue;
            }
            let seen = all.iter().filter(|(_, mark, _)| mark.is_none_or(|mark| mark.is_seen_by(player)));
            let state = State { tick, rows: seen.map(|(entity, _, row)| (entity.to_bits(), row.clone())).collect() };
            let (gone, rows) = line.known.changes_to(&state, layout);
            let letters = seat.letters.iter().filter(|letter| letter.number > line.mailed).take(MOST_LETTERS[1]);
            let letters: Vec<_> = letters.cloned().collect();
            line.mailed = letters.last().map_or(line.mailed, |letter| letter.number);
            let players = (line.players != *players).then(|| players.clone());
            players.iter().for_each(|players| line.players.clone_from(players));
            let update = Update { tick, slack: line.slack.take(), confirmed: seat.heard, players, gone, rows, letters };
            (line.known, line.sent) = (state, line.sent + 1);
            self.output.push((number, Some(encode(&Down::Update(update)))));
        }
        Ok(())
    }
}

impl Replicated {
    pub(crate) fn is_seen_by(&self, player: u32) -> bool {
        !self.private || self.owner == player || self.audience.contains(&player)
    }
}
