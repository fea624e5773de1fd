//! The search for the rows that a plan matches. Nothing here is generic.
//!
//! Invariant: runs are never empty, never overlap, and come in the order of tables and then of rows.

use std::ops::Range;

use super::{
    plan::{BY_ROW, NO_MATCH, Plan, Run},
    source::{Address, Source},
};
use crate::{
    ComponentId, Entity, World,
    entity::Slots,
    storage::{BLOCK, Change, Table, Tick},
};

/// How many blocks a search looks ahead, so that a quiet list of them is not read again and again.
const STRIDE: usize = 256;

/// Takes the lowest run of bits out of a block's mask.
#[inline(always)]
fn take_run(mask: &mut u64, block: usize) -> Range<usize> {
    let skip = mask.trailing_zeros();
    let (start, length) = (block * BLOCK + skip as usize, (*mask >> skip).trailing_ones() as usize);
    *mask &= mask.wrapping_add(1 << skip);
    start..start + length
}

/// A plan, and the World and moments against which it is read.
#[derive(Clone, Copy)]
pub(crate) struct View<'w> {
    pub world: &'w World,
    pub plan: &'w Plan,
    pub since: Tick,
    pub now: Tick,
    /// Copies of what `find` reads, so that a loop need not load them again.
    slots: Slots<'w>,
    only: usize,
    addresses: &'w [Address],
}

impl<'w> View<'w> {
    /// The plan must be fresh.
    #[inline]
    pub fn new(world: &'w World, plan: &'w Plan, since: u64, now: u64) -> Self {
        let (since, now, slots) = (world.stamp(since), world.stamp(now), world.entities.slots());
        Self { world, plan, since, now, slots, only: plan.only, addresses: &plan.addresses }
    }

    /// The columns of a run's table.
    #[inline]
    pub fn source(self, table: usize) -> Source<'w> {
        self.source_from(table, self.plan.starts[table] % BY_ROW)
    }

    #[inline(always)]
    fn source_from(self, table: usize, start: u32) -> Source<'w> {
        Source::new(self.world, table, self.addresses.as_ptr().wrapping_add(start as usize), self.now)
    }

    #[inline(always)]
    pub fn find(self, entity: Entity) -> Option<(Source<'w>, usize)> {
        // An empty slot names no table, so looking the table up is also the test for life.
        let at = self.slots.find(entity)?;
        // Here the columns are known before the slot has come from memory, so many look-ups can be in flight.
        if at.table == self.only {
            return Some((self.source_from(at.table, 0), at.row));
        }
        let mut start = *self.plan.starts.get(at.table)?;
        if start >= BY_ROW {
            std::hint::cold_path();
            (start != NO_MATCH && Self::row_matches(self.world, self.plan, self.since, entity)).then_some(())?;
            start -= BY_ROW;
        }
        Some((self.source_from(at.table, start), at.row))
    }

    /// It takes the view apart, so that a caller that never filters by row need not keep one in memory.
    fn row_matches(world: &World, plan: &Plan, since: Tick, entity: Entity) -> bool {
        let Some(at) = world.entities.find(entity) else { return false };
        let changed = |&(id, change): &(ComponentId, Change)| {
            world.tables[at.table].column(id).is_some_and(|column| column.stamps.is_after(at.row, change, since))
        };
        plan.terms.tags_match(world, entity) && plan.terms.changes.iter().all(|group| group.iter().any(changed))
    }

    #[inline]
    pub fn runs(self) -> Runs<'w> {
        Runs { view: self, position: 0, next_block: 0, mask: 0 }
    }

    /// Appends every run. That is several times quicker than taking them one by one, if one change is asked for and
    /// the rows that have it are scattered.
    pub fn gather(self, runs: &mut Vec<Run>) {
        let (id, change) = match (&self.plan.terms.changes[..], &self.plan.terms.tags[..]) {
            ([group], []) if group.len() == 1 => group[0],
            _ => return self.runs().for_each(|run| runs.push(run)),
        };
        for &Run { table, .. } in &self.plan.tables {
            let found = &self.world.tables[table];
            let history = found.history(found.position(id).expect("a matching table has the column"));
            let blocks = if history.latest(change) > self.since { found.len().div_ceil(BLOCK) } else { 0 };
            let (mut block, mut visited) = (0, 0);
            while block < blocks {
                let limit = blocks.min(block + STRIDE);
                block = history.next_block(block..limit, change, self.since);
                if block == limit {
                    continue;
                }
                let live = u64::MAX >> ((block + 1) * BLOCK).saturating_sub(found.len());
                let mut mask = history.mask(block, change, self.since) & live;
                while mask != 0 {
                    let rows = take_run(&mut mask, block);
                    visited += rows.end - rows.start;
                    match runs.last_mut() {
                        Some(last) if last.rows.end == rows.start && last.table == table => last.rows.end = rows.end,
                        _ => runs.push(Run { table, rows }),
                    }
                }
                (block, visited) = (block + 1, visited + 1);
            }
            self.world.count_visits(visited);
        }
    }

    /// The first block from `from` on that has matching rows, and a bit for each of them.
    fn next_mask(self, table: &Table, mut from: usize) -> Option<(usize, u64)> {
        let changes = &self.plan.terms.changes;
        let stamps = |&(id, change): &(ComponentId, Change)| Some((table.history(table.position(id)?), change));
        loop {
            let mut block = from;
            if let Some(group) = changes.first() {
                // Each column is searched only as far as the best so far.
                block = table.len().div_ceil(BLOCK).min(from + STRIDE);
                for (stamps, change) in group.iter().filter_map(stamps) {
                    block = stamps.next_block(from.min(block)..block, change, self.since);
                }
            }
            let entities = table.entities().get(block * BLOCK..).filter(|rest| !rest.is_empty())?;
            let entities = &entities[..entities.len().min(BLOCK)];
            self.world.count_visits(1);
            let mut mask = u64::MAX >> (BLOCK - entities.len());
            for group in changes {
                let masks = group.iter().filter_map(stamps).map(|(it, change)| it.mask(block, change, self.since));
                mask &= masks.fold(0, |a, b| a | b);
            }
            if mask != 0 && !self.plan.terms.tags.is_empty() {
                mask &= entities
                    .iter()
                    .rev()
                    .fold(0, |mask, &entity| mask << 1 | u64::from(self.plan.terms.tags_match(self.world, entity)));
            }
            if mask != 0 {
                return Some((block, mask));
            }
            from = block + 1;
        }
    }

    /// Whether any row of the table can have the changes asked for.
    fn is_stirred(self, table: &Table) -> bool {
        let stirred = |&(id, change): &(ComponentId, Change)| {
            table.position(id).is_some_and(|column| table.history(column).latest(change) > self.since)
        };
        self.plan.terms.changes.iter().all(|group| group.iter().any(stirred))
    }
}

/// The matching rows, as the longest runs.
#[derive(Clone)]
pub(crate) struct Runs<'w> {
    pub view: View<'w>,
    /// Into the plan's tables.
    position: usize,
    next_block: usize,
    /// The matching rows of the block before `next_block` that have not been given yet.
    mask: u64,
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let run = if self.view.plan.by_row {
            self.next_filtered()?
        } else {
            self.position += 1;
            self.view.plan.tables.get(self.position - 1)?.clone()
        };
        self.view.world.count_visits(run.rows.end - run.rows.start);
        Some(run)
    }
}

impl Runs<'_> {
    /// The table of the next run, where that is known without searching.
    #[inline]
    pub fn next_table(&self) -> Option<usize> {
        self.view.plan.tables.get(self.position).filter(|_| !self.view.plan.by_row).map(|run| run.table)
    }

    fn next_filtered(&mut self) -> Option<Run> {
        loop {
            let index = self.view.plan.tables.get(self.position)?.table;
            let table = &self.view.world.tables[index];
            if (self.next_block > 0 || self.view.is_stirred(table)) && self.load(table) {
                let mut rows = self.take();
                while rows.end.is_multiple_of(BLOCK) && self.load(table) && self.start() == rows.end {
                    rows.end = self.take().end;
                }
                return Some(Run { table: index, rows });
            }
            (self.position, self.next_block) = (self.position + 1, 0);
        }
    }

    /// Makes sure that the mask has a row, and returns false if the table has no more.
    fn load(&mut self, table: &Table) -> bool {
        if self.mask == 0 {
            let (block, mask) = self.view.next_mask(table, self.next_block).unwrap_or((table.len() / BLOCK, 0));
            (self.next_block, self.mask) = (block + 1, mask);
        }
        self.mask != 0
    }

    fn start(&self) -> usize {
        (self.next_block - 1) * BLOCK + self.mask.trailing_zeros() as usize
    }

    fn take(&mut self) -> Range<usize> {
        take_run(&mut self.mask, self.next_block - 1)
    }
}
