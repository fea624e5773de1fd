//! Corrects a prediction that the server has proved wrong.
//!
//! Invariant: ticks are run again only in a second World, which nobody sees or hears. It is restored from a snapshot of
//! the player's, given the server's state, and replays the input since. Only the fields of owned entities come back.

use std::collections::VecDeque;

use oriel_core::Result;
use oriel_ecs::{Entity, Snapshot, World};
use oriel_input::{Input, PlayerInput};
use oriel_scene::Hierarchy;

use super::{Client, Difference, clock, compare::SLACK};
use crate::{
    Net,
    layout::{Layout, Row, owner},
    net::Side,
};

/// A second instance of the game.
pub trait Shadow {
    /// Its World.
    fn world(&mut self) -> Result<&mut World>;
    /// Runs one tick, and drops all that the tick asked of its host.
    fn step(&mut self) -> Result<()>;
}

/// The ticks that the server has not caught up with, with no gaps.
#[derive(Default)]
pub struct History {
    ticks: VecDeque<Past>,
    /// Whether the clock has jumped since the last replay.
    is_broken: bool,
    snapshot: Snapshot,
}

struct Past {
    tick: u64,
    input: PlayerInput,
    /// What was owned, once the tick had run.
    rows: Vec<(Entity, Row)>,
}

impl History {
    pub fn begin(&mut self, tick: u64, input: &PlayerInput) {
        self.ticks.push_back(Past { tick, input: input.clone(), rows: Vec::new() });
        self.ticks.drain(..self.ticks.len().saturating_sub(clock::MOST_LEAD as usize + 1));
    }

    pub fn end(&mut self, rows: Vec<(Entity, Row)>) {
        if let Some(past) = self.ticks.back_mut() {
            past.rows = rows;
        }
    }

    /// Goes on from `target`. The ticks from `server` on that are passed over have what is held now.
    pub fn jump(&mut self, server: u64, target: u64, input: &PlayerInput) {
        self.ticks.retain(|past| (server..target).contains(&past.tick));
        if self.ticks.front().is_some_and(|past| past.tick != server) {
            self.ticks.clear();
        }
        (self.ticks.back().map_or(server, |past| past.tick + 1)..target).for_each(|tick| self.begin(tick, input));
        self.is_broken = true;
    }
}

impl Client {
    /// Compares the newest state with what was predicted for its tick, and replays if they differ. A replay that
    /// fails is reported, and what is owned is then put where the server had it.
    pub fn reconcile(&mut self, world: &mut World, shadow: &mut dyn Shadow) {
        let (state, history) = (self.replica.newest(), &mut self.history);
        if !std::mem::take(&mut self.has_news) || history.ticks.front().is_some_and(|past| past.tick > state.tick) {
            return;
        }
        let localise =
            |(&id, row): (&u64, &std::sync::Arc<Row>)| self.replica.localise(world, &self.rules, id, (**row).clone());
        let owned = state.rows.iter().filter(|(_, row)| owner(row) == self.player);
        let (owned, mut predicted) = (owned.filter_map(localise).collect::<Vec<_>>(), Vec::new());
        while let Some(past) = history.ticks.pop_front_if(|past| past.tick < state.tick) {
            predicted = past.rows;
        }
        let mut is_wrong = std::mem::take(&mut history.is_broken);
        for (entity, row) in &owned {
            let guess = predicted.iter().find(|guess| guess.0 == *entity);
            let difference = guess.and_then(|guess| self.rules.layout.difference(row, &guess.1, SLACK));
            if let (Some((field, [server, client])), false) = (difference, is_wrong) {
                let entity = world.path(*entity);
                self.mispredictions.count += 1;
                self.mispredictions.first.get_or_insert(Difference { tick: state.tick, entity, field, server, client });
                is_wrong = true;
            }
            is_wrong |= guess.is_none();
        }
        if !is_wrong || owned.is_empty() {
            return;
        }
        let rows = self.replay(world, shadow).unwrap_or_else(|error| {
            self.complain(world, error);
            owned
        });
        for (entity, row) in rows {
            self.rules.layout.write(world, entity, &row).unwrap_or_else(|error| self.complain(world, error));
        }
    }

    fn replay(&mut self, world: &mut World, shadow: &mut dyn Shadow) -> Result<Vec<(Entity, Row)>> {
        world.snapshot_into(&mut self.history.snapshot)?;
        let (state, other) = (self.replica.newest(), shadow.world()?);
        other.recover(&self.history.snapshot)?;
        let net = other.resource_mut::<Net>()?;
        (net.side, net.player, net.players) = (Side::Replay, self.player, world.resource::<Net>()?.players.clone());
        let layout = Layout::new(other, &self.rules.settings)?;
        for (&id, row) in state.rows.iter() {
            if let Some((entity, row)) = self.replica.localise(other, &self.rules, id, (**row).clone()) {
                layout.write(other, entity, &row)?;
            }
        }
        clock::set(other, state.tick)?;
        let mut rows = self.replica.read_owned(other, &layout, self.player);
        for past in &mut self.history.ticks {
            let input = shadow.world()?.resource_mut::<Input>()?;
            [0, self.player].into_iter().for_each(|player| input.replace_player(player, past.input.clone()));
            shadow.step()?;
            rows = self.replica.read_owned(shadow.world()?, &layout, self.player);
            past.rows.clone_from(&rows);
        }
        Ok(rows)
    }
}
