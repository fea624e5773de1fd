//! When each row of a column was added and last changed.
//!
//! Invariant: a row last changed at the later of its own stamp and its block's `all`. Everything else here is a
//! summary, which is no earlier than what it sums up but may be later. So a reader skips what the summaries rule
//! out, and is still exact. Writes are summed up for each column; arrivals and departures once, for the table.

use std::{cell::Cell, ops::Range};

/// Rows in a block: one bit each in a mask.
pub(crate) const BLOCK: usize = 64;

/// A moment in the order of writes. Stamps start at 1, so a reader at 0 sees everything.
pub(crate) type Tick = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Changed,
    Added,
}

/// The writes to one block.
#[derive(Clone, Copy, Default)]
struct Writes {
    latest: Tick,
    /// The latest before that.
    previous: Tick,
    /// The rows that may have been written at `latest`.
    rows: u64,
}

/// Its lists are as long as the column's capacity. What a loop over rows needs comes first, to share a cache line.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Stamps {
    /// The latest write to any row.
    latest: Cell<Tick>,
    /// The latest moment at which every row may have been written, which `blocks` leaves out.
    wide: Cell<Tick>,
    changed: Vec<Cell<Tick>>,
    added: Vec<Tick>,
    /// Whether `all` has ever been used.
    shares: Cell<bool>,
    /// By block.
    all: Vec<Cell<Tick>>,
    blocks: Vec<Cell<Writes>>,
}

/// When rows last came to, or left, each block of a table.
#[derive(Default)]
pub(super) struct Moves {
    latest: Tick,
    blocks: Vec<Tick>,
}

fn blocks_of(rows: &Range<usize>) -> Range<usize> {
    rows.start / BLOCK..rows.end.div_ceil(BLOCK)
}

/// Makes stamps earlier by `shift`, but keeps them after a reader that has seen nothing.
fn shift_all<'a>(stamps: impl Iterator<Item = &'a mut Tick>, shift: Tick) {
    stamps.for_each(|stamp| *stamp = stamp.saturating_sub(shift).max(1));
}

impl Moves {
    pub fn grow(&mut self, capacity: usize) {
        self.blocks.resize(capacity.div_ceil(BLOCK), 0);
    }

    #[inline]
    pub fn note(&mut self, rows: impl IntoIterator<Item = usize>, now: Tick) {
        self.latest = now;
        rows.into_iter().for_each(|row| self.blocks[row / BLOCK] = now);
    }

    pub fn note_all(&mut self, rows: Range<usize>, now: Tick) {
        self.latest = now;
        self.blocks[blocks_of(&rows)].fill(now);
    }

    pub fn rebase(&mut self, shift: Tick) {
        shift_all(self.blocks.iter_mut().chain([&mut self.latest]), shift);
    }
}

impl Stamps {
    pub fn grow(&mut self, capacity: usize) {
        self.changed.resize(capacity, Cell::new(1));
        self.added.resize(capacity, 1);
        self.all.resize(capacity.div_ceil(BLOCK), Cell::new(0));
        self.blocks.resize(capacity.div_ceil(BLOCK), Cell::default());
    }

    /// When a row last changed, and when it was added.
    #[inline]
    pub fn get(&self, row: usize) -> (Tick, Tick) {
        (self.changed(row), self.added[row])
    }

    #[inline]
    fn changed(&self, row: usize) -> Tick {
        self.changed[row].get().max(if self.shares.get() { self.all[row / BLOCK].get() } else { 0 })
    }

    #[inline]
    pub fn is_after(&self, row: usize, change: Change, since: Tick) -> bool {
        since < if change == Change::Added { self.added[row] } else { self.changed(row) }
    }

    /// The changed and added stamps of the first row, unless rows may also have their block's.
    #[inline]
    pub(super) fn unshared(&mut self) -> Option<[*mut Tick; 2]> {
        (!self.shares.get()).then(|| [self.changed.as_mut_ptr().cast(), self.added.as_mut_ptr()])
    }

    /// Copies a row's stamps to a row of `target`, and then those of `last` to that row.
    #[inline(never)]
    pub(super) fn swap_out(&mut self, row: usize, last: usize, target: Option<(&mut Self, usize)>) {
        target.into_iter().for_each(|(target, new_row)| target.set(new_row, self.get(row)));
        self.set(row, self.get(last));
    }

    /// Stamps a row that has arrived.
    #[inline]
    pub fn set(&mut self, row: usize, (changed, added): (Tick, Tick)) {
        if self.shares.get() && self.all[row / BLOCK].get() > changed {
            self.spill(row / BLOCK);
        }
        self.changed[row].set(changed);
        self.added[row] = added;
    }

    /// Hands a block's shared stamp to its rows, so that one of them can have an earlier one.
    #[cold]
    fn spill(&mut self, block: usize) {
        let all = self.all[block].take();
        self.changed[block * BLOCK..].iter().take(BLOCK).for_each(|stamp| stamp.set(stamp.get().max(all)));
    }

    /// Stamps rows that have arrived, no earlier than any block's `all`.
    pub fn set_all(&mut self, rows: Range<usize>, (changed, added): (Tick, Tick)) {
        self.changed[rows.clone()].fill(Cell::new(changed));
        self.added[rows].fill(added);
    }

    /// Stamps runs of rows: how many, and the ranks of when they changed and were added, which count from `origin`.
    /// Every stamp here is from 1 to the first rank, so rows of that rank need none.
    pub fn load(&mut self, runs: &[[Tick; 3]], origin: Tick) {
        runs.iter().fold(0, |start, &[rows, changed, added]| {
            if changed > 1 {
                let stamps = (origin.saturating_add(changed), origin.saturating_add(added));
                self.set_all(start..start + rows as usize, stamps);
            }
            start + rows as usize
        });
    }

    pub fn rebase(&mut self, shift: Tick) {
        let cells = self.changed.iter_mut().chain(&mut self.all).chain([&mut self.latest, &mut self.wide]);
        let blocks = self.blocks.iter_mut().map(Cell::get_mut).flat_map(|it| [&mut it.latest, &mut it.previous]);
        shift_all(cells.map(Cell::get_mut).chain(&mut self.added).chain(blocks), shift);
    }

    /// Each row's own stamp. Call `touch` before setting one.
    #[inline]
    pub fn rows(&self) -> &[Cell<Tick>] {
        &self.changed
    }

    #[inline]
    fn touch_block(&self, block: usize, rows: u64, now: Tick) {
        self.blocks[block].update(|old| match old.latest == now {
            true => Writes { rows: old.rows | rows, ..old },
            false => Writes { latest: now, previous: old.latest, rows },
        });
    }

    /// Says that this row may be written.
    #[inline]
    pub fn touch_row(&self, row: usize, now: Tick) {
        self.latest.set(now);
        self.touch_block(row / BLOCK, 1 << (row % BLOCK), now);
    }

    /// Says that these rows may be written.
    #[inline]
    pub fn touch(&self, rows: Range<usize>, now: Tick) {
        if rows.start + 1 == rows.end {
            return self.touch_row(rows.start, now);
        }
        self.latest.set(now);
        blocks_of(&rows).for_each(|block| self.touch_block(block, u64::MAX, now));
    }

    /// Says that any row may be written.
    #[inline]
    pub fn touch_all(&self, now: Tick) {
        self.latest.set(now);
        self.wide.set(now);
    }

    /// Says that all of these rows are written. Whole blocks take one stamp.
    pub fn write(&self, rows: Range<usize>, now: Tick) {
        self.touch(rows.clone(), now);
        if rows.start + 1 == rows.end {
            return self.changed[rows.start].set(now);
        }
        let start = rows.start.next_multiple_of(BLOCK).min(rows.end);
        let end = (rows.end / BLOCK * BLOCK).max(start);
        self.shares.set(self.shares.get() || start < end);
        let (before, after) = (&self.changed[rows.start..start], &self.changed[end..rows.end]);
        for stamps in [before, &self.all[start / BLOCK..end / BLOCK], after] {
            stamps.iter().for_each(|stamp| stamp.set(now));
        }
    }
}

/// What a reader asks of one column of a table.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    pub stamps: &'a Stamps,
    pub(super) moves: &'a Moves,
    pub length: usize,
}

impl<'a> History<'a> {
    /// When each row was added.
    pub fn added(self) -> &'a [Tick] {
        &self.stamps.added[..self.length]
    }

    /// When such a change, or a move, last happened in the column, or later.
    #[inline]
    pub fn latest(self, change: Change) -> Tick {
        self.moves.latest.max(if change == Change::Changed { self.stamps.latest.get() } else { 0 })
    }

    /// When anything last happened in the block, or later.
    pub fn touched(self, block: usize) -> Tick {
        self.moves.blocks[block].max(self.stamps.blocks[block].get().latest).max(self.stamps.wide.get())
    }

    /// The first of these blocks that may have such a change after `since`, or else their end.
    #[inline(always)]
    pub fn next_block(self, mut among: Range<usize>, change: Change, since: Tick) -> usize {
        if change == Change::Changed && self.stamps.latest.get() > since {
            if self.stamps.wide.get() > since {
                return among.start;
            }
            let written = |block: &Cell<Writes>| block.get().latest > since;
            among.end =
                self.stamps.blocks[among.clone()].iter().position(written).map_or(among.end, |at| among.start + at);
        }
        if self.moves.latest > since {
            let moved = self.moves.blocks[among.clone()].iter().position(|&moved| moved > since);
            among.end = moved.map_or(among.end, |at| among.start + at);
        }
        among.end
    }

    /// A bit for each row of the block with such a change after `since`. Bits past the last row mean nothing.
    #[inline(always)]
    pub fn mask(self, block: usize, change: Change, since: Tick) -> u64 {
        let (stamps, rows) = (self.stamps, block * BLOCK..self.length.min((block + 1) * BLOCK));
        let moved = self.moves.latest > since && self.moves.blocks[block] > since;
        if change == Change::Added {
            return if moved { later(stamps.added[rows].iter().copied(), since) } else { 0 };
        }
        let writes = stamps.blocks[block].get();
        if stamps.shares.get() && stamps.all[block].get() > since {
            u64::MAX
        } else if moved
            || stamps.wide.get().max(writes.previous) > since
            || writes.latest > since && !writes.rows.is_power_of_two()
        {
            later(stamps.changed[rows].iter().map(Cell::get), since)
        } else if writes.latest > since {
            // One row was touched, so the stamps of the others need not be fetched from memory.
            let row = rows.start + writes.rows.trailing_zeros() as usize;
            if stamps.changed[row].get() > since { writes.rows } else { 0 }
        } else {
            0
        }
    }
}

fn later(stamps: impl Iterator<Item = Tick>, since: Tick) -> u64 {
    // A byte for each row vectorises; a multiplication then gathers eight of them into bits.
    let mut bytes = [0u8; BLOCK];
    bytes.iter_mut().zip(stamps).for_each(|(byte, stamp)| *byte = u8::from(stamp > since));
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
