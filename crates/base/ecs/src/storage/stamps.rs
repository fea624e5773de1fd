//! When each row of a column was added and last changed.
//!
//! Invariant: a row last changed at the later of its own stamp and its block's `all`. A block's `any`, and the
//! column's `latest`, are no earlier than any write, arrival or departure in them; they may be later. So a reader
//! skips what they rule out, and is still exact.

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

#[derive(Clone, Default)]
struct Block {
    any: Cell<Tick>,
    all: Cell<Tick>,
    added: Tick,
}

#[derive(Default)]
pub(crate) struct Stamps {
    changed: Vec<Cell<Tick>>,
    added: Vec<Tick>,
    blocks: Vec<Block>,
    latest: Cell<Tick>,
    latest_added: Tick,
}

impl Stamps {
    pub fn reserve(&mut self, capacity: usize) {
        self.changed.reserve_exact(capacity - self.changed.len());
        self.added.reserve_exact(capacity - self.added.len());
        self.blocks.resize(capacity.div_ceil(BLOCK), Block::default());
    }

    /// When a row last changed, and when it was added.
    #[inline]
    pub fn get(&self, row: usize) -> (Tick, Tick) {
        (self.changed[row].get().max(self.blocks[row / BLOCK].all.get()), self.added[row])
    }

    #[inline]
    pub fn push(&mut self, (changed, added): (Tick, Tick), now: Tick) {
        self.admit(self.changed.len(), (changed, added), now);
        self.changed.push(Cell::new(changed));
        self.added.push(added);
    }

    /// Moves the last row's stamps to `row`, and returns those that were there.
    #[inline]
    pub fn swap_remove(&mut self, row: usize, now: Tick) -> (Tick, Tick) {
        let (last, removed) = (self.changed.len() - 1, self.get(row));
        if row != last {
            let moved = self.get(last);
            self.admit(row, moved, now);
            self.changed[row].set(moved.0);
            self.added[row] = moved.1;
        }
        self.touch_row(last, now);
        self.changed.pop();
        self.added.pop();
        removed
    }

    /// Makes the summaries true for a row that is about to get these stamps.
    #[inline]
    fn admit(&mut self, row: usize, (changed, added): (Tick, Tick), now: Tick) {
        let block = &mut self.blocks[row / BLOCK];
        if block.all.get() > changed {
            spill(block, &self.changed[row / BLOCK * BLOCK..]);
        }
        block.any.set(now);
        block.added = block.added.max(added);
        self.latest.set(now);
        self.latest_added = self.latest_added.max(added);
    }

    pub fn clear(&mut self) {
        self.changed.clear();
        self.added.clear();
        self.blocks.fill(Block::default());
    }

    /// Replaces all stamps with runs of rows: how many, when changed, and when added.
    pub fn load(&mut self, runs: &[[Tick; 3]], now: Tick) {
        self.clear();
        runs.iter().for_each(|&[rows, changed, added]| self.extend(rows as usize, (changed, added)));
        (*self.latest.get_mut(), self.latest_added) = (now, now);
    }

    /// Adds rows with the same stamps, which are no earlier than any block's `all`.
    pub fn extend(&mut self, count: usize, (changed, added): (Tick, Tick)) {
        let rows = self.added.len()..self.added.len() + count;
        self.changed.resize(rows.end, Cell::new(changed));
        self.added.resize(rows.end, added);
        for block in &mut self.blocks[rows.start / BLOCK..rows.end.div_ceil(BLOCK)] {
            (*block.any.get_mut(), block.added) = (block.any.get().max(changed), block.added.max(added));
        }
        (*self.latest.get_mut(), self.latest_added) = (self.latest.get().max(changed), self.latest_added.max(added));
    }

    /// Forgets the first rows of a column that only ever grows at its end.
    pub fn drop_front(&mut self, count: usize) {
        self.changed.drain(..count);
        self.added.drain(..count);
        self.touch(0..self.added.len(), self.latest.get());
    }

    /// Makes every stamp earlier by `shift`, but keeps it after a reader that has seen nothing.
    pub fn rebase(&mut self, shift: Tick) {
        let rows = self.changed.iter_mut().map(Cell::get_mut).chain(&mut self.added);
        let blocks =
            self.blocks.iter_mut().flat_map(|block| [block.any.get_mut(), block.all.get_mut(), &mut block.added]);
        for stamp in rows.chain(blocks).chain([self.latest.get_mut(), &mut self.latest_added]) {
            *stamp = stamp.saturating_sub(shift).max(1);
        }
    }

    /// When each row was added.
    pub fn added(&self) -> &[Tick] {
        &self.added
    }

    /// Each row's own stamp. Call `touch` before setting one.
    #[inline]
    pub fn rows(&self) -> &[Cell<Tick>] {
        &self.changed
    }

    #[inline]
    pub fn touch_row(&self, row: usize, now: Tick) {
        self.blocks[row / BLOCK].any.set(now);
        self.latest.set(now);
    }

    /// Says that these rows may be written.
    #[inline]
    pub fn touch(&self, rows: Range<usize>, now: Tick) {
        self.blocks[rows.start / BLOCK..rows.end.div_ceil(BLOCK)].iter().for_each(|block| block.any.set(now));
        self.latest.set(now);
    }

    /// Says that all of these rows are written. Whole blocks take one stamp.
    pub fn write(&self, rows: Range<usize>, now: Tick) {
        self.touch(rows.clone(), now);
        let start = rows.start.next_multiple_of(BLOCK).min(rows.end);
        let end = (rows.end / BLOCK * BLOCK).max(start);
        self.blocks[start / BLOCK..end / BLOCK].iter().for_each(|block| block.all.set(now));
        self.changed[rows.start..start].iter().for_each(|stamp| stamp.set(now));
        self.changed[end..rows.end].iter().for_each(|stamp| stamp.set(now));
    }

    #[inline]
    pub fn is_after(&self, row: usize, change: Change, since: Tick) -> bool {
        let (changed, added) = self.get(row);
        since < if change == Change::Added { added } else { changed }
    }

    /// The first of these blocks that may have such a change after `since`.
    #[inline]
    pub fn next_block(&self, among: Range<usize>, change: Change, since: Tick) -> Option<usize> {
        let mut blocks = self.blocks.get(among.clone()).filter(|_| self.latest(change) > since)?.iter();
        let skipped = match change {
            Change::Changed => blocks.position(|block| block.any.get() > since),
            Change::Added => blocks.position(|block| block.added > since),
        };
        skipped.map(|skipped| among.start + skipped)
    }

    /// A bit for each row of the block with such a change after `since`. Bits past the last row mean nothing.
    pub fn mask(&self, index: usize, change: Change, since: Tick) -> u64 {
        let (block, rows) = (&self.blocks[index], index * BLOCK..self.changed.len().min((index + 1) * BLOCK));
        match change {
            Change::Changed if block.all.get() > since => u64::MAX,
            Change::Changed if block.any.get() > since => later(self.changed[rows].iter().map(Cell::get), since),
            Change::Added if block.added > since => later(self.added[rows].iter().copied(), since),
            _ => 0,
        }
    }

    /// When anything last happened in the block, or later.
    pub fn touched(&self, block: usize) -> Tick {
        self.blocks[block].any.get()
    }

    /// When such a change last happened in the column, or later.
    #[inline]
    pub fn latest(&self, change: Change) -> Tick {
        if change == Change::Added { self.latest_added } else { self.latest.get() }
    }
}

/// Hands a block's shared stamp to its rows, so that one of them can have an earlier one.
#[cold]
fn spill(block: &Block, rows: &[Cell<Tick>]) {
    let all = block.all.take();
    rows.iter().take(BLOCK).for_each(|stamp| stamp.set(stamp.get().max(all)));
}

#[inline]
fn later(stamps: impl Iterator<Item = Tick>, since: Tick) -> u64 {
    // A byte for each row vectorises; a multiplication then gathers eight of them into bits.
    let mut bytes = [0u8; BLOCK];
    bytes.iter_mut().zip(stamps).for_each(|(byte, stamp)| *byte = u8::from(stamp > since));
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
