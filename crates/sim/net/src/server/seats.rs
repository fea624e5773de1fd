//! Who is in a room.
//!
//! Invariant: a seat outlasts its connections. The game hears of a player only once they play, and then of each
//! change, between ticks. A seat is given out again only after the game has heard that it was left.

use std::collections::VecDeque;

use oriel_assets::Digest;
use oriel_core::{Result, Value, codes, json};
use oriel_ecs::{Snapshot, World};
use oriel_input::InputEvent;
use serde::{Deserialize, Serialize};

use super::Server;
use crate::{
    Net, PlayerEvent, PlayerEventKind, RoomPlayer, refused,
    rules::is_plain,
    wire::{Down, Letter, encode},
};

const LONGEST_NAME: usize = 32;

/// Who a ticket says that a connection is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// Finds their seat, from any machine.
    pub subject: String,
    /// What they are called, whatever they say.
    pub name: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Seat {
    /// A digest of the secret, so that a checkpoint does not hold that.
    key: String,
    name: String,
    /// The last that the game was told.
    told: Told,
    #[serde(skip)]
    pub line: Option<u64>,
    /// Whether its connection has sent input, and so has finished starting up.
    #[serde(skip)]
    pub is_playing: bool,
    #[serde(skip)]
    vacated_at: u64,
    /// Whether this process has had a connection for it.
    #[serde(skip)]
    is_known: bool,
    /// Each with the tick that it is for.
    #[serde(skip)]
    pub inputs: VecDeque<(u64, InputEvent)>,
    /// The events that its client has yet to confirm, and the number of the last.
    #[serde(skip)]
    pub letters: VecDeque<Letter>,
    #[serde(skip)]
    pub written: u64,
    /// The number of its client's last event.
    #[serde(skip)]
    pub heard: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Told {
    #[default]
    Nothing,
    Here,
    Away,
    Gone,
}

impl Seat {
    pub fn vacate(&mut self, now: u64) {
        (self.line, self.is_playing, self.vacated_at) = (None, false, now);
        self.inputs = [(0, InputEvent::Blur)].into();
    }
}

impl Server {
    /// Gives a connection the seat that its secret had, or else a free one.
    pub(super) fn seat(&mut self, line: u64, name: &str, key: &str, is_new: bool) -> Result<()> {
        let pass = self.lines.get(&line).and_then(|line| line.pass.clone());
        if pass.is_none() && !(8..=128).contains(&key.len()) {
            return Err(refused("its key is not of 8 to 128 bytes"));
        }
        let secret = pass.as_ref().map_or_else(|| format!("key {key}"), |pass| format!("ticket {}", pass.subject));
        let (key, capacity) = (Digest::of(secret.as_bytes()).to_string(), self.rules.settings.capacity);
        let own = self.seats.iter().find(|(_, seat)| seat.key == key).map(|(&player, _)| player);
        let free = || (1..=capacity).find(|player| !self.seats.contains_key(player));
        let player = own.or_else(free).ok_or(codes::RoomFull { capacity })?;
        if let Some(old) = self.seats.get(&player).and_then(|seat| seat.line) {
            self.refuse(old, &codes::SeatTaken {}.into());
        }
        let name = pass.as_ref().and_then(|pass| pass.name.as_deref()).unwrap_or(name);
        let name: String = name.trim().chars().filter(|&letter| is_plain(letter)).take(LONGEST_NAME).collect();
        let name = if name.is_empty() { format!("Player {player}") } else { name };
        let seat = self.seats.entry(player).or_insert_with(|| Seat { key, name, ..Seat::default() });
        (seat.line, seat.heard) = (Some(line), if is_new { 0 } else { seat.heard });
        let is_new = !std::mem::replace(&mut seat.is_known, true);
        self.lines.get_mut(&line).into_iter().for_each(|line| line.player = Some(player));
        self.output.push((line, Some(encode(&Down::Welcome { player, is_new }))));
        Ok(())
    }

    /// Sends the World an event for each seat that is not as it was last told.
    pub(super) fn announce(&mut self, world: &mut World) -> Result<()> {
        let (kept, mut has_changed) = (self.rules.ticks(self.rules.settings.resume_seconds.into()), false);
        for (&player, seat) in self.seats.iter_mut() {
            let (told, kind) = match (seat.told, seat.is_playing) {
                (Told::Nothing, true) => (Told::Here, PlayerEventKind::Joined),
                (Told::Here, false) => (Told::Away, PlayerEventKind::Dropped),
                (Told::Away, true) => (Told::Here, PlayerEventKind::Resumed),
                (Told::Away, false) if seat.line.is_none() && self.age - seat.vacated_at > kept => {
                    (Told::Gone, PlayerEventKind::Left)
                }
                _ => continue,
            };
            (seat.told, has_changed) = (told, true);
            world.send(PlayerEvent { player, name: seat.name.clone(), kind })?;
        }
        if has_changed {
            let seated = self.seats.iter().filter(|(_, seat)| matches!(seat.told, Told::Here | Told::Away));
            let listed = |(&player, seat): (&u32, &Seat)| RoomPlayer {
                player,
                name: seat.name.clone(),
                connected: seat.told == Told::Here,
            };
            world.resource_mut::<Net>()?.players = seated.map(listed).collect();
        }
        Ok(())
    }

    pub(super) fn free_seats(&mut self) {
        self.seats.retain(|_, seat| seat.told != Told::Gone && (seat.told != Told::Nothing || seat.line.is_some()));
    }

    /// Whether the game has heard of a player who still has a seat.
    pub fn is_occupied(&self) -> bool {
        self.seats.values().any(|seat| seat.told != Told::Nothing)
    }

    /// The seats, for a checkpoint.
    pub fn seats(&self) -> Value {
        json!(self.seats.iter().collect::<Vec<_>>())
    }

    /// Restores a checkpoint's World, and keeps its seats for their players, from now.
    pub fn resume(&mut self, world: &mut World, snapshot: &Snapshot, seats: Value) -> Result<()> {
        let seats: Vec<(u32, Seat)> = serde_json::from_value(seats)
            .map_err(|error| codes::FileMalformed { format: "checkpoint".into(), reason: error.to_string() })?;
        world.restore(snapshot)?;
        self.seats = seats.into_iter().collect();
        self.seats.values_mut().for_each(|seat| seat.vacate(self.age));
        let away = |(&player, seat): (&u32, &Seat)| RoomPlayer { player, name: seat.name.clone(), connected: false };
        world.resource_mut::<Net>()?.players =
            self.seats.iter().filter(|it| it.1.told != Told::Nothing).map(away).collect();
        Ok(())
    }
}
