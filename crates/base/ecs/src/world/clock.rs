//! The clock that orders writes against reads, and the start of a new epoch.
//!
//! Invariant: the clock only rises, even across a restore. Cursors hold it whole; stamps hold 32 bits of it, counted from a
//! base that moves up before they run out. A cursor older than the base sees every row as changed.

use std::sync::atomic::Ordering::Relaxed;

use super::World;
use crate::{
    Buffers,
    data::Role,
    storage::{Table, Tick},
};

/// The stamp at which the base moves, and how far back stamps stay exact after that.
const LAST_STAMP: u64 = 3 << 30;
const MEMORY: u64 = 1 << 31;

impl World {
    /// Rises whenever the whole state is replaced, as by a restore. Anything may have changed since another epoch.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Changes whenever a row may have moved in memory.
    #[doc(hidden)]
    pub fn layout_version(&self) -> u64 {
        self.entities.moves()
    }

    #[inline]
    pub(crate) fn clock(&self) -> u64 {
        self.clock.load(Relaxed)
    }

    /// Ends the present moment, and returns it. Every later write is after it.
    pub(crate) fn advance(&self) -> u64 {
        self.clock.fetch_add(1, Relaxed)
    }

    /// The stamp of a write made now.
    #[inline]
    pub(crate) fn now(&self) -> Tick {
        (self.clock() - self.clock_base) as Tick
    }

    #[inline]
    pub(crate) fn stamp(&self, moment: u64) -> Tick {
        moment.saturating_sub(self.clock_base).min(Tick::MAX.into()) as Tick
    }

    /// Moves the clock on as this many runs of systems would, so that a test need not take days.
    #[doc(hidden)]
    pub fn age(&mut self, runs: u32) {
        *self.clock.get_mut() += u64::from(runs);
        self.rebase();
    }

    pub(crate) fn rebase(&mut self) {
        let stamp = self.clock() - self.clock_base;
        if stamp > LAST_STAMP {
            let shift = stamp - MEMORY;
            self.clock_base += shift;
            let tables = self.tables.iter_mut().chain(self.singles.iter_mut().flatten());
            tables.for_each(|table| table.rebase(shift.min(Tick::MAX.into()) as Tick));
        }
    }

    /// Starts an epoch with no rows, events or unfinished work. Returns the old tables, for their memory.
    /// The caller must reset the entities next.
    pub(crate) fn wipe(&mut self) -> Vec<Table> {
        self.rebase();
        self.epoch += 1;
        self.graph.forget_tables();
        self.hashes = Default::default();
        self.deferred.clear();
        self.applying = false;
        self.schedules.reset();
        for extras in &mut self.extras {
            extras.tags.0.clear();
            extras.departures.log.clear();
        }
        let is_event = |table: &&mut Table| self.registry[table.columns()[0].id].role == Role::Event;
        self.singles.iter_mut().flatten().filter(is_event).for_each(Table::clear);
        self.resource_mut::<Buffers>().into_iter().for_each(Buffers::free_all);
        std::mem::replace(&mut self.tables, vec![Table::new([])])
    }

    /// Makes room on the clock for moments of rank 1 to `ranks`, after a wipe, and returns the moment that they count
    /// from. Rank 1 is no earlier than any stamp so far. Readers of events and removals have seen all of them, and
    /// queries nothing.
    pub(crate) fn restart_clock(&mut self, ranks: Tick) -> u64 {
        let origin = self.clock() - 1;
        let last = origin + u64::from(ranks);
        (*self.clock.get_mut(), self.trimmed) = (last + 1, 0);
        self.extras.iter().for_each(|extras| extras.readers.move_to(last));
        for (_, unit) in self.schedules.units() {
            unit.last_run.store(0, Relaxed);
            unit.access.turn.store(last, Relaxed);
        }
        origin
    }
}
