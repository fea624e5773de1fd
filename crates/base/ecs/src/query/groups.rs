//! Rows in groups: batches, and combinations.
//!
//! Invariant: the rows of one combination are distinct, because each cursor is strictly past the one before it.
#![allow(unsafe_code)]

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::{
    Query, QueryData, Read,
    plan::Run,
    search::{Runs, View},
};

/// Every matching row, as its table and its place there.
#[derive(Clone)]
struct Places<'w> {
    runs: Runs<'w>,
    run: Run,
}

impl Iterator for Places<'_> {
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        if self.run.rows.is_empty() {
            self.run = self.runs.next()?;
        }
        Some((self.run.table, self.run.rows.next()?))
    }
}

/// Each choice of `K` places, in order.
fn choices<const K: usize>(view: View) -> impl Iterator<Item = [(usize, usize); K]> {
    const { assert!(K > 0, "a combination has at least one row") };
    let mut cursors: [_; K] = std::array::from_fn(|_| Places { runs: view.runs(), run: Run { table: 0, rows: 0..0 } });
    let (mut choice, mut depth) = ([(0, 0); K], 0);
    std::iter::from_fn(move || {
        loop {
            let Some(place) = cursors[depth].next() else {
                depth = depth.checked_sub(1)?;
                continue;
            };
            choice[depth] = place;
            if depth == K - 1 {
                return Some(choice);
            }
            cursors[depth + 1] = cursors[depth].clone();
            depth += 1;
        }
    })
}

/// # Safety
/// The place must match the view, and nothing else may reach what `D` writes of it during `'w`.
unsafe fn item<'w, D: QueryData>(view: View<'w>, ids: D::Ids, (table, row): (usize, usize)) -> D::Item<'w> {
    // SAFETY: as the caller says.
    unsafe { super::row_at::<D>(ids, view.source(table), row) }.expect("a matching table has the columns")
}

impl<D: QueryData, F> Query<'_, D, F> {
    /// The rows, to read, gathered `N` at a time. Unlike spans, batches are full however scattered the rows are,
    /// and serve queries with sparse tags.
    pub fn batches<const N: usize>(&self) -> impl Iterator<Item = impl Deref<Target = [Read<'_, D>]>> {
        const { assert!(N > 0, "a batch has at least one row") };
        let mut rows = self.iter();
        std::iter::from_fn(move || Some(rows.by_ref().take(N).collect::<ArrayVec<_, N>>()).filter(|it| !it.is_empty()))
    }

    /// Every set of `K` different rows, once each, to read.
    pub fn combinations<const K: usize>(&self) -> impl Iterator<Item = [Read<'_, D>; K]> {
        let (view, ids) = (self.view, self.ids);
        // SAFETY: it only reads, and `&self` bars this query's writes.
        choices(view).map(move |choice| choice.map(|place| unsafe { item::<D::ReadOnly>(view, ids, place) }))
    }

    /// Calls `each` with every set of `K` different rows, once each.
    pub fn for_each_combination<const K: usize>(&mut self, mut each: impl FnMut([D::Item<'_>; K])) {
        // SAFETY: the rows differ, and `each` cannot keep them past its call.
        choices(self.view)
            .for_each(|choice| each(choice.map(|place| unsafe { item::<D>(self.view, self.ids, place) })));
    }
}
