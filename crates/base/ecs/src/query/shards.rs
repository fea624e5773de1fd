//! Loops over a query that threads share.
//!
//! Invariant: every run is announced on the caller's thread, because runs share block stamps. Each row then belongs to
//! one task. Where tasks are cut does not depend on the number of threads, so neither do the spans that a kernel sees.
#![allow(unsafe_code)]

use std::{ops::Range, slice};

use super::{
    Query, QueryData,
    iter::{columns, open},
    plan::Run,
    search::View,
};
use crate::{
    pool::{WORTH_A_LANE, lock},
    storage::BLOCK,
};

/// Rows in one task, of a game's work and of the engine's, which takes a few nanoseconds a row.
const SHARD: usize = WORTH_A_LANE / 2;
const LIGHT_SHARD: usize = 8 * SHARD;
const _: () = assert!(SHARD.is_multiple_of(BLOCK));

/// How many runs ahead a loop over scattered rows asks for memory.
const LEAD: usize = 12;

/// Runs, and the groups of them that each task takes.
#[derive(Default)]
pub(super) struct Shards {
    found: Vec<Run>,
    /// Those, cut to no longer than a task.
    runs: Vec<Run>,
    /// Each with how many rows come before it.
    tasks: Vec<(Range<usize>, usize)>,
}

impl Shards {
    /// Finds and announces the runs, and says how many rows they have.
    fn cut(&mut self, view: View, shard: usize, announce: &dyn Fn(&Run)) -> usize {
        let Self { found, runs, tasks } = self;
        found.clear();
        runs.clear();
        tasks.clear();
        view.gather(found);
        let (mut rows, mut first_run, mut first_row) = (0, 0, 0);
        for run in &*found {
            announce(run);
            let mut start = run.rows.start;
            while start < run.rows.end {
                let end = run.rows.end.min(start + shard);
                runs.push(Run { table: run.table, rows: start..end });
                (rows, start) = (rows + end - start, end);
                if rows - first_row >= shard {
                    tasks.push((first_run..runs.len(), first_row));
                    (first_run, first_row) = (runs.len(), rows);
                }
            }
        }
        if first_row < rows {
            tasks.push((first_run..runs.len(), first_row));
        }
        rows
    }

    /// Calls `work` with groups of runs, each with how many rows come before it.
    fn share(&self, view: View, work: &(dyn Fn(&[Run], usize) + Sync)) {
        if self.tasks.len() <= WORTH_A_LANE / SHARD {
            return work(&self.runs, 0);
        }
        view.world.pool.run(self.tasks.len(), &|task| work(&self.runs[self.tasks[task].0.clone()], self.tasks[task].1));
    }
}

pub(super) fn par_rows<D: QueryData>(view: View, ids: D::Ids, each: impl Fn(D::Item<'_>) + Sync) {
    let mut shards = lock(&view.plan.shards);
    shards.cut(view, SHARD, &|run| _ = open::<D>(view, ids, run, false));
    shards.share(view, &|runs, _| {
        for run in runs {
            let fetch = columns::<D>(view, ids, run.table);
            // SAFETY: the run is announced, and only this task has its rows and their stamps.
            run.rows.clone().for_each(|row| each(unsafe { D::item(fetch, row) }));
        }
    });
}

pub(super) fn par_spans<D: QueryData>(view: View, ids: D::Ids, each: impl Fn(D::Span<'_>) + Sync) {
    let mut shards = lock(&view.plan.shards);
    shards.cut(view, SHARD, &|run| _ = open::<D>(view, ids, run, true));
    shards.share(view, &|runs, _| {
        for run in runs {
            // SAFETY: the run is announced, and only this task has its rows.
            each(unsafe { D::span(columns::<D>(view, ids, run.table), run.rows.clone()) });
        }
    });
}

/// The start of a list of which each task writes a part.
struct Output<T>(*mut T);

// SAFETY: it stands for a `&mut [T]`, whose parts are sent to the tasks.
unsafe impl<T: Send> Sync for Output<T> {}

impl<D: QueryData, F> Query<'_, D, F> {
    /// Like [`Self::par_spans`], for light work with a result for each row. `room` is told how many rows there are.
    /// It gives that many items, of which each span is lent its own, in order; or else it gives none.
    #[doc(hidden)]
    pub fn map_spans<'a, T: Send + 'a>(
        &mut self,
        room: impl FnOnce(usize) -> &'a mut [T],
        kernel: impl Fn(D::Span<'_>, &mut [T]) + Sync,
    ) {
        let (view, ids) = (self.view, self.ids);
        let mut shards = lock(&view.plan.shards);
        let rows = shards.cut(view, LIGHT_SHARD, &|run| _ = open::<D>(view, ids, run, true));
        let items = room(rows);
        assert!(items.len() == rows || items.is_empty());
        let (each, output) = (usize::from(!items.is_empty()), &Output(items.as_mut_ptr()));
        shards.share(view, &move |runs, mut before| {
            let mut at = 0;
            while at < runs.len() {
                let (table, rows) = (runs[at].table, runs[at].rows.start..runs[at].rows.end);
                let (fetch, length) = (columns::<D>(view, ids, table), rows.end - rows.start);
                if at + LEAD < runs.len() {
                    D::prefetch(fetch, runs[at + LEAD].rows.start);
                }
                // SAFETY: the run is announced, and only this task has its rows, and the items at their places.
                unsafe {
                    kernel(D::span(fetch, rows), slice::from_raw_parts_mut(output.0.add(before * each), length * each))
                };
                (at, before) = (at + 1, before + length);
            }
        });
    }

    /// As [`World::share`](crate::World::share), for a system that does not have the World.
    #[doc(hidden)]
    pub fn share(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        self.view.world.pool.run(count, task);
    }
}
