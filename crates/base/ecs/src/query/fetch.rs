//! The typed face of a query: from a table and a row to references.
//!
//! Invariant: every column that a type here reaches is one that its `terms` declared, with the same type.
#![allow(unsafe_code)]

use std::{
    cell::Cell,
    fmt,
    ops::{Deref, DerefMut, Range},
    slice,
};

use oriel_core::Result;

use super::{
    Terms,
    source::{Source, Writing, prefetch, prefetch_value},
};
use crate::{
    Component, Entity, World,
    storage::{Column, Tick},
};

/// What a query gives for each entity: `&T`, `&mut T`, `Entity`, an `Option` of these, or a tuple.
///
/// # Safety
/// `terms` must declare all that the other functions reach.
#[diagnostic::on_unimplemented(note = "ask for `&T`, `&mut T`, `Option<&T>` or `Entity`, or a tuple of them")]
pub unsafe trait QueryData {
    /// What one row gives.
    type Item<'w>;
    /// What a run of rows gives: a slice for each component.
    type Span<'w>;
    /// The same, with every `&mut` made `&`.
    type ReadOnly: ReadOnlyData<Ids = Self::Ids>;
    #[doc(hidden)]
    type Ids: Copy + Send + Sync + 'static;
    #[doc(hidden)]
    type Fetch: Copy;

    #[doc(hidden)]
    fn terms(world: &mut World, terms: &mut Terms) -> Result<Self::Ids>;

    /// Finds the columns, if the table has them.
    #[doc(hidden)]
    fn fetch(ids: Self::Ids, source: Source) -> Option<Self::Fetch>;

    /// Tells the columns that it writes.
    #[doc(hidden)]
    #[inline]
    fn announce(_: Self::Ids, _: Source, _: Writing) {}

    /// Asks for a row that will soon be needed. It need not exist.
    #[doc(hidden)]
    #[inline]
    fn prefetch(_: Self::Fetch, _row: usize) {}

    /// # Safety
    /// The row must exist and be announced, and nothing else may reach what is written of it during `'w`.
    #[doc(hidden)]
    unsafe fn item<'w>(fetch: Self::Fetch, row: usize) -> Self::Item<'w>;

    /// # Safety
    /// As for `item`, for each row.
    #[doc(hidden)]
    unsafe fn span<'w>(fetch: Self::Fetch, rows: Range<usize>) -> Self::Span<'w>;
}

/// Query data that writes nothing.
///
/// # Safety
/// It must write nothing.
pub unsafe trait ReadOnlyData: QueryData<ReadOnly = Self> {}

/// Leave to write one component or resource. Writing through it marks the value as changed; reading does not.
pub struct Mut<'w, T> {
    value: &'w mut T,
    stamp: &'w Cell<Tick>,
    now: Tick,
}

impl<'w, T> Mut<'w, T> {
    /// Writes `value` only if it differs, and returns whether it did.
    pub fn set_if_different(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let differs = *self.value != value;
        if differs {
            **self = value;
        }
        differs
    }

    /// Marks the value as changed, and gives a plain reference.
    #[inline]
    pub fn into_inner(self) -> &'w mut T {
        self.stamp.set(self.now);
        self.value
    }

    /// # Safety
    /// The row must hold a `T`, which nothing else reaches during `'w`.
    pub(crate) unsafe fn new(column: &'w Column, row: usize, now: Tick) -> Self {
        column.stamps.touch_row(row, now);
        // SAFETY: as the caller says.
        Self { stamp: &column.stamps.rows()[row], value: unsafe { &mut *column.at(row).cast() }, now }
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.stamp.set(self.now);
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)
    }
}

// SAFETY: it reads the one column that it declares.
unsafe impl<T: Component> QueryData for &T {
    type Item<'w> = &'w T;
    type Span<'w> = &'w [T];
    type ReadOnly = Self;
    type Ids = usize;
    type Fetch = *const T;

    fn terms(world: &mut World, terms: &mut Terms) -> Result<usize> {
        world.register::<T>().and_then(|id| terms.access(world, id, false))
    }

    #[inline(always)]
    fn fetch(place: usize, source: Source) -> Option<*const T> {
        Some(source.address(place)?.values.cast_const().cast())
    }

    #[inline]
    fn prefetch(values: *const T, row: usize) {
        prefetch_value(values.wrapping_add(row));
    }

    #[inline(always)]
    unsafe fn item<'w>(values: *const T, row: usize) -> &'w T {
        // SAFETY: the row exists.
        unsafe { &*values.add(row) }
    }

    #[inline(always)]
    unsafe fn span<'w>(values: *const T, rows: Range<usize>) -> &'w [T] {
        // SAFETY: the rows exist.
        unsafe { slice::from_raw_parts(values.add(rows.start), rows.len()) }
    }
}

// SAFETY: it only reads.
unsafe impl<T: Component> ReadOnlyData for &T {}

// SAFETY: it writes the one column that it declares.
unsafe impl<'a, T: Component> QueryData for &'a mut T {
    type Item<'w> = Mut<'w, T>;
    type Span<'w> = &'w mut [T];
    type ReadOnly = &'a T;
    type Ids = usize;
    type Fetch = (*mut T, *const Cell<Tick>, Tick);

    fn terms(world: &mut World, terms: &mut Terms) -> Result<usize> {
        world.register::<T>().and_then(|id| terms.access(world, id, true))
    }

    #[inline(always)]
    fn fetch(place: usize, source: Source) -> Option<Self::Fetch> {
        source.address(place).map(|address| (address.values.cast(), address.stamps, source.now))
    }

    #[inline]
    fn prefetch((values, stamps, _): Self::Fetch, row: usize) {
        prefetch_value(values.wrapping_add(row));
        prefetch(stamps.wrapping_add(row));
    }

    #[inline]
    fn announce(place: usize, source: Source, writing: Writing) {
        source.announce(place, writing);
    }

    #[inline(always)]
    unsafe fn item<'w>((values, stamps, now): Self::Fetch, row: usize) -> Mut<'w, T> {
        // SAFETY: the row exists, and is the caller's alone.
        unsafe { Mut { value: &mut *values.add(row), stamp: &*stamps.add(row), now } }
    }

    #[inline(always)]
    unsafe fn span<'w>((values, ..): Self::Fetch, rows: Range<usize>) -> &'w mut [T] {
        // SAFETY: the rows exist, and are the caller's alone.
        unsafe { slice::from_raw_parts_mut(values.add(rows.start), rows.len()) }
    }
}

// SAFETY: it reads only the table's entities, which no system can write.
unsafe impl QueryData for Entity {
    type Item<'w> = Entity;
    type Span<'w> = &'w [Entity];
    type ReadOnly = Self;
    type Ids = ();
    type Fetch = *const Entity;

    fn terms(_: &mut World, _: &mut Terms) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn fetch((): (), source: Source) -> Option<*const Entity> {
        Some(source.entities().as_ptr())
    }

    #[inline(always)]
    unsafe fn item<'w>(entities: *const Entity, row: usize) -> Self::Item<'w> {
        // SAFETY: the row exists.
        unsafe { *entities.add(row) }
    }

    #[inline(always)]
    unsafe fn span<'w>(entities: *const Entity, rows: Range<usize>) -> &'w [Entity] {
        // SAFETY: the rows exist.
        unsafe { slice::from_raw_parts(entities.add(rows.start), rows.len()) }
    }
}

// SAFETY: it only reads.
unsafe impl ReadOnlyData for Entity {}

// SAFETY: it declares the access of `D`, and drops only the demand that the columns be there.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type Span<'w> = Option<D::Span<'w>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Ids = D::Ids;
    type Fetch = Option<D::Fetch>;

    fn terms(world: &mut World, terms: &mut Terms) -> Result<D::Ids> {
        let required = terms.with.len();
        D::terms(world, terms).inspect(|_| terms.with.truncate(required))
    }

    #[inline(always)]
    fn fetch(ids: D::Ids, source: Source) -> Option<Self::Fetch> {
        Some(D::fetch(ids, source))
    }

    #[inline]
    fn announce(ids: D::Ids, source: Source, writing: Writing) {
        if D::fetch(ids, source).is_some() {
            D::announce(ids, source, writing);
        }
    }

    #[inline]
    fn prefetch(fetch: Self::Fetch, row: usize) {
        fetch.into_iter().for_each(|fetch| D::prefetch(fetch, row));
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: Self::Fetch, row: usize) -> Self::Item<'w> {
        // SAFETY: as the caller says.
        fetch.map(|fetch| unsafe { D::item(fetch, row) })
    }

    #[inline(always)]
    unsafe fn span<'w>(fetch: Self::Fetch, rows: Range<usize>) -> Self::Span<'w> {
        // SAFETY: as the caller says.
        fetch.map(|fetch| unsafe { D::span(fetch, rows) })
    }
}

// SAFETY: `D` only reads.
unsafe impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        // SAFETY: it declares what each element does, and `Terms` refuses elements that overlap.
        unsafe impl<$($name: QueryData),*> QueryData for ($($name,)*) {
            type Item<'w> = ($($name::Item<'w>,)*);
            type Span<'w> = ($($name::Span<'w>,)*);
            type ReadOnly = ($($name::ReadOnly,)*);
            type Ids = ($($name::Ids,)*);
            type Fetch = ($($name::Fetch,)*);

            fn terms(world: &mut World, terms: &mut Terms) -> Result<Self::Ids> {
                Ok(($($name::terms(world, terms)?,)*))
            }

            #[inline(always)]
            fn fetch(ids: Self::Ids, source: Source) -> Option<Self::Fetch> {
                Some(($($name::fetch(ids.$index, source)?,)*))
            }

            #[inline]
            fn announce(ids: Self::Ids, source: Source, writing: Writing) {
                $($name::announce(ids.$index, source, writing.clone());)*
            }

            #[inline]
            fn prefetch(fetch: Self::Fetch, row: usize) {
                $($name::prefetch(fetch.$index, row);)*
            }

            #[inline(always)]
            unsafe fn item<'w>(fetch: Self::Fetch, row: usize) -> Self::Item<'w> {
                // SAFETY: as the caller says.
                unsafe { ($($name::item(fetch.$index, row),)*) }
            }

            #[inline(always)]
            unsafe fn span<'w>(fetch: Self::Fetch, rows: Range<usize>) -> Self::Span<'w> {
                // SAFETY: as the caller says.
                unsafe { ($($name::span(fetch.$index, rows.clone()),)*) }
            }
        }

        // SAFETY: each element only reads.
        unsafe impl<$($name: ReadOnlyData),*> ReadOnlyData for ($($name,)*) {}
    };
}
crate::for_tuples!(tuple);
