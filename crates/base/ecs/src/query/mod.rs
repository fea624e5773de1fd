//! Queries: typed access to every entity that has some components.
//!
//! Invariant: a `Query` exists only while its maker holds the access that its terms declare: the schedule for a
//! system, or a borrow of the World. It gives writes only through `&mut self`.
#![allow(unsafe_code)]

mod dynamic;
mod fetch;
mod filter;
mod groups;
mod iter;
mod plan;
mod search;
mod shards;
mod source;

use std::{any::type_name, marker::PhantomData};

use oriel_core::{Error, Result, codes};

pub use self::{
    dynamic::{DynamicQuery, QuerySpec, RawSpan},
    fetch::{Mut, QueryData, ReadOnlyData},
    filter::{Added, Changed, Or, QueryFilter, With, Without},
    iter::{Rows, Spans},
};
pub(crate) use self::{
    plan::{Plan, Terms},
    search::View,
};
use crate::{Entity, World};

/// The entities that have the components of `D` and pass the filter `F`. `Disabled` ones are left out, unless `D` or
/// `F` names it.
pub struct Query<'w, D: QueryData, F = ()> {
    view: View<'w>,
    ids: D::Ids,
    filter: PhantomData<fn() -> F>,
}

type Read<'w, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'w>;

impl<'w, D: QueryData, F> Query<'w, D, F> {
    /// # Safety
    /// The plan must be fresh and made with `ids`, and the caller must hold the access that it declares.
    #[inline]
    pub(crate) unsafe fn new(world: &'w World, plan: &'w Plan, ids: D::Ids, since: u64, now: u64) -> Self {
        Self { view: View::new(world, plan, since, now), ids, filter: PhantomData }
    }

    /// Each row, to read.
    #[inline]
    pub fn iter(&self) -> Rows<'_, D::ReadOnly> {
        Rows::new(self.view, self.ids)
    }

    /// Each row.
    #[inline]
    pub fn iter_mut(&mut self) -> Rows<'_, D> {
        Rows::new(self.view, self.ids)
    }

    /// One entity's row, to read.
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<Read<'_, D>> {
        self.find(entity).ok_or_else(|| mismatch(self.view.world, entity))
    }

    /// One entity's row.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>> {
        let world = self.view.world;
        self.find_mut(entity).ok_or_else(|| mismatch(world, entity))
    }

    /// Like [`Self::get`], where no match is an ordinary case: it builds no error.
    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<Read<'_, D>> {
        // SAFETY: it only reads, and `&self` bars this query's writes.
        unsafe { row::<D::ReadOnly>(self.view, self.ids, entity) }
    }

    /// Like [`Self::get_mut`], where no match is an ordinary case: it builds no error.
    #[inline(always)]
    pub fn find_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        // SAFETY: `&mut self` bars any other row of this query.
        unsafe { row::<D>(self.view, self.ids, entity) }
    }

    /// Asks for an entity's row to be brought from memory. Calling this well before each look-up of many lets the
    /// waits overlap.
    #[inline]
    pub fn prefetch(&self, entity: Entity) {
        let found = self.view.find(entity).and_then(|(source, row)| Some((D::fetch(self.ids, source)?, row)));
        found.into_iter().for_each(|(fetch, row)| D::prefetch(fetch, row));
    }

    /// Whether the entity matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.view.find(entity).is_some()
    }

    /// How many entities match.
    pub fn count(&self) -> usize {
        self.view.runs().map(|run| run.rows.len()).sum()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.view.runs().next().is_none()
    }

    /// The only row, to read.
    pub fn single(&self) -> Result<Read<'_, D>> {
        self.get(only(self.view, type_name::<(D, F)>())?)
    }

    /// The only row.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>> {
        self.get_mut(only(self.view, type_name::<(D, F)>())?)
    }

    /// Each run of matching rows as slices of the columns, to read.
    pub fn spans(&self) -> Result<Spans<'_, D::ReadOnly>> {
        self.view.plan.check_spans(self.view.world).map(|()| Spans::new(self.view, self.ids))
    }

    /// Each run of matching rows as slices of the columns. All of a `&mut` slice counts as changed.
    pub fn spans_mut(&mut self) -> Result<Spans<'_, D>> {
        self.view.plan.check_spans(self.view.world).map(|()| Spans::new(self.view, self.ids))
    }

    /// Calls `each` for every row, on many threads if there are many rows.
    pub fn par_for_each(&mut self, each: impl Fn(D::Item<'_>) + Sync) {
        shards::par_rows::<D>(self.view, self.ids, each);
    }

    /// Calls `kernel` for every span, on many threads if there are many rows. Long spans are cut into shards, at
    /// places that do not depend on the number of threads. All of a `&mut` slice counts as changed.
    pub fn par_spans(&mut self, kernel: impl Fn(D::Span<'_>) + Sync) -> Result<()> {
        self.view.plan.check_spans(self.view.world).map(|()| shards::par_spans::<D>(self.view, self.ids, kernel))
    }
}

/// # Safety
/// Nothing else may reach what `D` writes of this row during `'w`.
#[inline]
unsafe fn row<'w, D: QueryData>(view: View<'w>, ids: D::Ids, entity: Entity) -> Option<D::Item<'w>> {
    // SAFETY: as the caller says.
    view.find(entity).and_then(|(source, row)| unsafe { row_at::<D>(ids, source, row) })
}

/// # Safety
/// The row must exist, and nothing else may reach what `D` writes of it during `'w`.
#[inline]
unsafe fn row_at<'w, D: QueryData>(ids: D::Ids, source: source::Source<'w>, row: usize) -> Option<D::Item<'w>> {
    D::announce(ids, source, source::Writing::Row(row));
    // SAFETY: the row exists and is announced; the caller says the rest.
    Some(unsafe { D::item(D::fetch(ids, source)?, row) })
}

#[cold]
fn mismatch(world: &World, entity: Entity) -> Error {
    if world.contains(entity) { codes::QueryMismatch { entity: entity.to_string() }.into() } else { entity.stale() }
}

fn only(view: View, query: &str) -> Result<Entity> {
    let mut runs = view.runs();
    match (runs.next(), runs.next()) {
        (Some(run), None) if run.rows.len() == 1 => Ok(view.world.tables[run.table].entities()[run.rows.start]),
        _ => {
            let found = view.runs().map(|run| run.rows.len() as u64).sum();
            Err(codes::QueryNotSingle { query: crate::schedule::without_paths(query), found }.into())
        }
    }
}

impl<'a, D: QueryData, F> IntoIterator for &'a Query<'_, D, F> {
    type Item = Read<'a, D>;
    type IntoIter = Rows<'a, D::ReadOnly>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = Rows<'a, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'w, D: QueryData, F> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = Rows<'w, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        Rows::new(self.view, self.ids)
    }
}

pub(crate) fn prepare<D: QueryData, F: QueryFilter>(world: &mut World) -> Result<(Plan, D::Ids)> {
    let mut terms = Terms::default();
    let ids = D::terms(world, &mut terms)?;
    F::terms(world, &mut terms)?;
    Ok((Plan::new(world, terms), ids))
}

/// A query that lives outside any system, with its own record of the changes that it has seen. On its first turn,
/// and its first after a restore, every row counts as added and changed.
pub struct QueryState<D: QueryData, F = ()> {
    plan: Plan,
    ids: D::Ids,
    seen: u64,
    filter: PhantomData<fn() -> F>,
}

impl<D: QueryData, F: QueryFilter> QueryState<D, F> {
    /// Prepares the query for this World.
    pub fn new(world: &mut World) -> Result<Self> {
        prepare::<D, F>(world).map(|(plan, ids)| Self { plan, ids, seen: 0, filter: PhantomData })
    }

    /// Takes a turn.
    ///
    /// # Panics
    /// If the World is not the one that it was prepared for.
    pub fn query<'w>(&'w mut self, world: &'w mut World) -> Query<'w, D, F> {
        let since = self.plan.turn(world, &mut self.seen);
        // SAFETY: the plan is fresh, and the World is borrowed exclusively.
        unsafe { Query::new(world, &self.plan, self.ids, since, self.seen) }
    }

    /// Takes a turn that only reads, so that others can read the World beside it.
    ///
    /// # Panics
    /// If the World is not the one that it was prepared for.
    pub fn read<'w>(&'w mut self, world: &'w World) -> Query<'w, D::ReadOnly, F> {
        let since = self.plan.turn(world, &mut self.seen);
        // SAFETY: the plan is fresh, and nothing writes while the World is borrowed.
        unsafe { Query::new(world, &self.plan, self.ids, since, self.seen) }
    }
}

impl World {
    /// A query for one use, to which every row counts as added and changed.
    #[inline]
    pub fn query<D: QueryData, F: QueryFilter>(&mut self) -> Result<Query<'_, D, F>> {
        let (mut plan, ids) = prepare::<D, F>(self)?;
        plan.refresh(self);
        self.one_off = Some(plan);
        let plan = self.one_off.as_ref().expect("just set");
        // SAFETY: the plan is fresh, and the World is borrowed exclusively.
        Ok(unsafe { Query::new(self, plan, ids, 0, self.clock()) })
    }
}
