//! Loops over a query: by row, and by span.
//!
//! Invariant: runs never overlap, so no row is given twice. Whoever makes one of these holds the access that its
//! data needs, for as long as what it gives lives.
#![allow(unsafe_code)]

use std::{marker::PhantomData, mem::MaybeUninit};

use super::{
    QueryData,
    plan::Run,
    search::{Runs, View},
    source::Writing,
};

/// Announces a run's writes, and finds its columns.
#[inline]
pub(super) fn open<D: QueryData>(view: View, ids: D::Ids, run: &Run, as_span: bool) -> D::Fetch {
    let writing = match (as_span, view.plan.by_row) {
        (true, _) => Writing::Span(run.rows.clone()),
        (false, true) => Writing::Rows(run.rows.clone()),
        (false, false) => Writing::Table,
    };
    D::announce(ids, view.source(run.table), writing);
    columns::<D>(view, ids, run.table)
}

#[inline(always)]
pub(super) fn columns<D: QueryData>(view: View, ids: D::Ids, table: usize) -> D::Fetch {
    D::fetch(ids, view.source(table)).expect("a matching table has the columns")
}

/// How many rows ahead a loop asks for memory. In a table not much longer, it asks for the next table's instead.
const LEAD: usize = 128;

/// The rows of a query.
pub struct Rows<'w, D: QueryData> {
    runs: Runs<'w>,
    ids: D::Ids,
    /// The columns of this run, and those to prefetch. Set whenever `row < end`.
    fetches: MaybeUninit<[D::Fetch; 2]>,
    lead: usize,
    row: usize,
    end: usize,
}

impl<'w, D: QueryData> Rows<'w, D> {
    #[inline]
    pub(super) fn new(view: View<'w>, ids: D::Ids) -> Self {
        Self { runs: view.runs(), ids, fetches: MaybeUninit::uninit(), lead: 0, row: 0, end: 0 }
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<()> {
        // The search gets a copy, so that the address of `self` does not escape and the loop stays in registers.
        let mut runs = self.runs.clone();
        let run = runs.next();
        self.runs = runs;
        let (run, view) = (run?, self.runs.view);
        let fetch = open::<D>(view, self.ids, &run, false);
        let next = self.runs.next_table().filter(|_| run.rows.end < 4 * LEAD);
        self.fetches.write([fetch, next.map_or(fetch, |table| columns::<D>(view, self.ids, table))]);
        (self.row, self.end, self.lead) =
            (run.rows.start, run.rows.end, if next.is_some() || view.plan.by_row { 0 } else { LEAD });
        Some(())
    }

    /// # Safety
    /// The row must be in the present run, and be given only once.
    #[inline(always)]
    unsafe fn item(&self, row: usize) -> D::Item<'w> {
        // SAFETY: the run is announced, and `fetches` has its columns.
        unsafe {
            let [fetch, ahead] = self.fetches.assume_init();
            D::prefetch(ahead, row.wrapping_add(self.lead));
            D::item(fetch, row)
        }
    }
}

impl<'w, D: QueryData> Iterator for Rows<'w, D> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.row == self.end {
            std::hint::cold_path();
            self.next_run()?;
        }
        self.row += 1;
        // SAFETY: the row is in the run, which has moved past it.
        Some(unsafe { self.item(self.row - 1) })
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut each: F) -> B {
        loop {
            // SAFETY: these are the rows of the run that have not been given.
            total = (self.row..self.end).fold(total, |total, row| each(total, unsafe { self.item(row) }));
            if self.next_run().is_none() {
                return total;
            }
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
