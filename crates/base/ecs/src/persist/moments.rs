//! The clock as a snapshot holds it.
//!
//! Invariant: a stamp matters only through the systems' cursors that it is after. So each moment is stored as its
//! rank among those cursors, which is the same however often hashes and outside readers have moved the clock.

use std::sync::atomic::Ordering::Relaxed;

use crate::{
    ComponentId, World,
    data::bytes::{Reader, Writer},
    storage::{BLOCK, Change, History, Tick},
};

pub(super) struct Moments<'w> {
    world: &'w World,
    /// The cursors of all systems, in order, each once.
    cursors: Vec<u64>,
}

impl<'w> Moments<'w> {
    pub fn new(world: &'w World) -> Self {
        let cursors = world.schedules.units().flat_map(|(_, unit)| [&unit.last_run, &*unit.access.turn]);
        let cursors = cursors.map(|cursor| cursor.load(Relaxed)).filter(|&cursor| cursor > 0);
        let mut ordered = Vec::new();
        for cursor in cursors {
            if let Err(at) = ordered.binary_search(&cursor) {
                ordered.insert(at, cursor);
            }
        }
        Self { world, cursors: ordered }
    }

    /// The rank of a cursor, or of the moment of a write. Zero, which is before everything, stays zero.
    pub fn rank(&self, moment: u64) -> u32 {
        self.cursors.partition_point(|&cursor| cursor < moment) as u32 + u32::from(moment > 0)
    }

    fn rank_stamp(&self, stamp: Tick) -> Tick {
        self.cursors.partition_point(|&cursor| self.world.stamp(cursor) < stamp) as Tick + 1
    }

    /// The earliest turn of a system that reads these events or removals.
    pub fn earliest_turn(&self, id: ComponentId) -> u64 {
        let readers = self.world.schedules.units().filter(|(_, unit)| unit.access.logs.contains(&id));
        readers.map(|(_, unit)| unit.access.turn.load(Relaxed)).min().unwrap_or(u64::MAX)
    }

    /// The stamp up to which every system that watches this component has seen its changes.
    pub fn seen_by_all(&self, id: ComponentId) -> Tick {
        let watchers = self.world.schedules.units().filter(|(_, unit)| unit.access.watches(id));
        let cursors = watchers.map(|(_, unit)| unit.last_run.load(Relaxed)).filter(|&cursor| cursor > 0);
        cursors.min().map_or(Tick::MAX, |cursor| self.world.stamp(cursor))
    }

    /// Writes the stamps of the rows from `first` on, as runs of rows with the same ranks.
    pub fn write_stamps(&self, out: &mut Writer, history: History, first: usize, seen: Tick) {
        let rank = |stamp| if stamp > seen { self.rank_stamp(stamp) } else { 1 };
        let (mut row, rows) = (first, history.length);
        let (mut length, mut ranks, mut raw) = (0, [0, 0], None);
        while row < rows {
            let quiet = history.latest(Change::Changed) <= seen || history.touched(row / BLOCK) <= seen;
            let count = if quiet { (BLOCK - row % BLOCK).min(rows - row) } else { 1 };
            let these = if quiet { (0, 0) } else { history.stamps.get(row) };
            if raw.replace(these) != Some(these) && ranks != [rank(these.0), rank(these.1)] {
                if length > 0 {
                    out.put([length, ranks[0], ranks[1]]);
                }
                (length, ranks) = (0, [rank(these.0), rank(these.1)]);
            }
            (length, row) = (length + count as u32, row + count);
        }
        if length > 0 {
            out.put([length, ranks[0], ranks[1]]);
        }
    }
}

/// Reads the runs that `write_stamps` wrote for `rows` rows.
pub(super) fn read_stamps(input: &mut Reader, rows: usize) -> Option<Vec<[u32; 3]>> {
    let (mut runs, mut left) = (Vec::new(), rows);
    while left > 0 {
        left = left.checked_sub(runs.push_mut(input.get::<[u32; 3]>()?)[0] as usize)?;
    }
    Some(runs)
}
