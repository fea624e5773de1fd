//! Loops over a query: by row, by span, and in parallel.
//!
//! Invariant: runs never overlap, so no row is given twice. Whoever makes one of these holds the access that its
//! data needs, for as long as what it gives lives.
#![allow(unsafe_code)]

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    QueryData,
    plan::{Run, Runs, Shards, View},
};
use crate::{
    pool::{WORTH_A_LANE, lock},
    storage::BLOCK,
};

/// Announces a run's writes, and finds its columns.
#[inline]
fn open<D: QueryData>(view: View, ids: D::Ids, run: &Run, whole: bool) -> D::Fetch {
    D::announce(ids, &view.world.tables[run.table], run.rows.clone(), whole, view.now);
    columns::<D>(view, ids, run)
}

#[inline]
fn columns<D: QueryData>(view: View, ids: D::Ids, run: &Run) -> D::Fetch {
    D::fetch(ids, &view.world.tables[run.table], view.now).expect("a matching table has the columns")
}

/// The rows of a query.
pub struct Rows<'w, D: QueryData> {
    runs: Runs<'w>,
    ids: D::Ids,
    /// Set whenever `row < end`.
    fetch: MaybeUninit<D::Fetch>,
    row: usize,
    end: usize,
}

impl<'w, D: QueryData> Rows<'w, D> {
    #[inline]
    pub(super) fn new(view: View<'w>, ids: D::Ids) -> Self {
        Self { runs: view.runs(), ids, fetch: MaybeUninit::uninit(), row: 0, end: 0 }
    }
}

impl<'w, D: QueryData> Iterator for Rows<'w, D> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.row == self.end {
            std::hint::cold_path();
            // The search gets a copy, so that the address of `self` does not escape and the loop stays in registers.
            let mut runs = self.runs.clone();
            let run = runs.next();
            self.runs = runs;
            let run = run?;
            self.fetch.write(open::<D>(self.runs.view, self.ids, &run, false));
            (self.row, self.end) = (run.rows.start, run.rows.end);
        }
        self.row += 1;
        // SAFETY: the row is in an announced run, whose columns `fetch` holds, and is given once.
        Some(unsafe { D::item(self.fetch.assume_init(), self.row - 1) })
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut each: F) -> B {
        let mut rows = self.row..self.end;
        loop {
            // SAFETY: as in `next`.
            total = rows.fold(total, |total, row| each(total, unsafe { D::item(self.fetch.assume_init(), row) }));
            let Some(run) = self.runs.next() else { return total };
            self.fetch.write(open::<D>(self.runs.view, self.ids, &run, false));
            rows = run.rows;
        }
    }
}

/// The runs of a query, each as slices.
pub struct Spans<'w, D: QueryData> {
    runs: Runs<'w>,
    ids: D::Ids,
    data: PhantomData<D::Fetch>,
}

impl<'w, D: QueryData> Spans<'w, D> {
    pub(super) fn new(view: View<'w>, ids: D::Ids) -> Self {
        Self { runs: view.runs(), ids, data: PhantomData }
    }
}

impl<'w, D: QueryData> Iterator for Spans<'w, D> {
    type Item = D::Span<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let run = self.runs.next()?;
        // SAFETY: the run is announced, and is given once.
        Some(unsafe { D::span(open::<D>(self.runs.view, self.ids, &run, true), run.rows) })
    }
}

pub(super) fn par_rows<D: QueryData>(view: View, ids: D::Ids, each: impl Fn(D::Item<'_>) + Sync) {
    shard(view, &|run| _ = open::<D>(view, ids, run, false), &|run| {
        let fetch = columns::<D>(view, ids, run);
        // SAFETY: the run is announced, and only this task has its rows and their stamps.
        run.rows.clone().for_each(|row| each(unsafe { D::item(fetch, row) }));
    });
}

pub(super) fn par_spans<D: QueryData>(view: View, ids: D::Ids, each: impl Fn(D::Span<'_>) + Sync) {
    shard(view, &|run| _ = open::<D>(view, ids, run, true), &|run| {
        // SAFETY: the run is announced, and only this task has its rows.
        each(unsafe { D::span(columns::<D>(view, ids, run), run.rows.clone()) });
    });
}

/// Rows in one task. It does not depend on the number of threads, so neither do the spans that a kernel sees.
const SHARD: usize = WORTH_A_LANE / 2;
const _: () = assert!(SHARD.is_multiple_of(BLOCK));

/// Announces every run on this thread, because runs share block stamps, and then shares the work out.
fn shard(view: View, announce: &dyn Fn(&Run), work: &(dyn Fn(&Run) + Sync)) {
    let mut shards = lock(&view.plan.shards);
    let Shards { runs, tasks } = &mut *shards;
    runs.clear();
    tasks.clear();
    let mut rows_in_task = SHARD;
    for run in view.runs() {
        announce(&run);
        for start in run.rows.clone().step_by(SHARD) {
            let rows = start..run.rows.end.min(start + SHARD);
            if rows_in_task >= SHARD {
                tasks.push(runs.len()..runs.len());
                rows_in_task = 0;
            }
            rows_in_task += rows.len();
            runs.push(Run { table: run.table, rows });
            tasks.last_mut().into_iter().for_each(|task| task.end = runs.len());
        }
    }
    if tasks.len() * SHARD <= WORTH_A_LANE {
        return runs.iter().for_each(work);
    }
    view.world.pool.run(tasks.len(), &|task| runs[tasks[task].clone()].iter().for_each(work));
}
