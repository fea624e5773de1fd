//! The server's recent states, and the entities that stand for the server's here.
//!
//! Invariant: after each tick, the marked entities here are exactly those of the state that is shown, and those that
//! the player does not own have its values. So whatever the game's systems did to them here is undone.

use std::collections::VecDeque;

use oriel_core::{Error, Result, SortedMap, SortedSet};
use oriel_ecs::{Entity, World};

use crate::{
    Replicated,
    layout::{Layout, Row, owner},
    rules::{Rules, replicated},
    state::State,
    wire::RowChange,
};

const MOST_STATES: usize = 64;
/// Further than this many ticks behind where it should be, what is shown jumps there.
const MOST_LAG: f64 = 30.0;

pub struct Replica {
    /// Never empty. The first is the last at or before `shown`.
    states: VecDeque<State>,
    shown: f64,
    /// By the bits of the server's entities.
    entities: SortedMap<u64, Entity>,
}

impl Default for Replica {
    fn default() -> Self {
        Self { states: [State::default()].into(), shown: 0.0, entities: SortedMap::new() }
    }
}

impl Replica {
    pub fn newest(&self) -> &State {
        &self.states[self.states.len() - 1]
    }

    pub fn shown_tick(&self) -> u64 {
        self.states[0].tick
    }

    /// The next update is a baseline.
    pub fn start_over(&mut self) {
        self.states = [State::default()].into();
    }

    pub fn push(&mut self, tick: u64, gone: &[u64], rows: Vec<(u64, RowChange)>, layout: &Layout) -> Option<()> {
        let mut state = State { tick, rows: self.newest().rows.clone() };
        state.apply(gone, rows, layout)?;
        if self.newest().rows.is_empty() || tick <= self.newest().tick {
            self.states.clear();
            self.shown = tick as f64;
        }
        self.states.push_back(state);
        self.states.drain(..self.states.len().saturating_sub(MOST_STATES));
        Some(())
    }

    /// Moves on by about a tick, leaning towards `delay` ticks behind the newest state.
    pub fn advance(&mut self, delay: f64) {
        let newest = self.newest().tick as f64;
        let lag = newest - delay - self.shown;
        self.shown += if lag > MOST_LAG { lag } else { 1.0 + (lag * 0.03).clamp(-0.5, 0.25) };
        self.shown = self.shown.min(newest).max(self.shown_tick() as f64);
        while self.states.get(1).is_some_and(|next| next.tick as f64 <= self.shown) {
            self.states.pop_front();
        }
    }

    /// The bits of the entity here that stands for one of the server's.
    pub fn local(&self, world: &World, rules: &Rules, bits: u64) -> Option<u64> {
        let common = Some(Entity::from_bits(bits)).filter(|&entity| rules.is_common(entity));
        self.entities.get(&bits).copied().or(common).filter(|&entity| world.contains(entity)).map(Entity::to_bits)
    }

    /// The other way round.
    pub fn remote(&self, rules: &Rules, bits: u64) -> Option<u64> {
        let found = self.entities.iter().find(|(_, entity)| entity.to_bits() == bits).map(|(&bits, _)| bits);
        found.or(Some(bits).filter(|&bits| rules.is_common(Entity::from_bits(bits))))
    }

    /// One of the server's rows as it would be here, with its entity: none for the resources.
    pub fn localise(&self, world: &World, rules: &Rules, id: u64, row: Row) -> Option<(Entity, Row)> {
        let entity = if id == 0 { Entity::NONE } else { *self.entities.get(&id).filter(|it| world.contains(**it))? };
        Some((entity, rules.layout.mapped(row, &|bits| self.local(world, rules, bits))))
    }

    /// The rows, as they are in this World, of what the player owns.
    pub fn read_owned(&self, world: &World, layout: &Layout, player: u32) -> Vec<(Entity, Row)> {
        let owned = self.states[0].rows.iter().filter(|(_, row)| owner(row) == player);
        let entities = owned.filter_map(|(id, _)| self.entities.get(id)).filter(|entity| world.contains(**entity));
        entities.map(|&entity| (entity, layout.read(world, entity))).collect()
    }

    /// Makes the World as the shown moment has it, and gives what could not be written.
    pub fn show(&mut self, world: &mut World, rules: &Rules, player: u32) -> Result<Vec<Error>> {
        let (from, to) = (&self.states[0], self.states.get(1));
        if from.rows.is_empty() {
            return Ok(Vec::new());
        }
        self.entities.retain(|id, entity| from.rows.contains_key(id) && world.contains(*entity));
        let mut new = SortedSet::new();
        for &id in from.rows.keys().filter(|&&id| id != 0) {
            if !self.entities.contains_key(&id) {
                let common = Some(Entity::from_bits(id)).filter(|&it| rules.is_common(it) && world.contains(it));
                self.entities.insert(id, common.map_or_else(|| world.spawn(Replicated::default()), Ok)?);
                new.insert(id);
            }
        }
        let mut faults = Vec::new();
        for (id, row) in from.rows.iter() {
            let is_predicted = owner(row) == player && !new.contains(id);
            let here = self.entities.get(id).and_then(|&entity| world.try_get::<Replicated>(entity));
            if is_predicted && here.is_some_and(|mark| mark.owner == player) {
                continue;
            }
            let share = |to: &State| ((self.shown - from.tick as f64) / (to.tick - from.tick) as f64).clamp(0.0, 1.0);
            let blended = to.and_then(|to| Some(rules.layout.blend(row, to.rows.get(id)?, share(to))));
            if let Some((entity, row)) = self.localise(world, rules, *id, blended.unwrap_or_else(|| (**row).clone())) {
                faults.extend(rules.layout.write(world, entity, &row).err());
            }
        }
        // Last, so that a child which has found another parent does not go with its old one.
        let wanted: SortedSet<_> = self.entities.values().copied().collect();
        for entity in replicated(world)?.into_iter().filter(|entity| !wanted.contains(entity)) {
            if world.contains(entity) {
                world.despawn(entity)?;
            }
        }
        Ok(faults)
    }
}
