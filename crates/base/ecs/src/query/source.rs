//! Where the columns of a matching table are. Nothing here is generic.
//!
//! Invariant: a plan takes its addresses again whenever a row has moved, so those of a fresh plan are valid.
#![allow(unsafe_code)]

use std::{cell::Cell, ops::Range, ptr};

use crate::{
    Entity, World,
    storage::{Column, Tick},
};

/// Where a column and its rows are, all null if its table lacks it.
pub(super) struct Address {
    pub values: *mut u8,
    pub stamps: *const Cell<Tick>,
    column: *const Column,
}

// SAFETY: it stands for a `&Column`, which is `Send` and `Sync`.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub fn new(column: Option<&Column>) -> Self {
        let absent = Self { values: ptr::null_mut(), stamps: ptr::null(), column: ptr::null() };
        column.map_or(absent, |column| Self { values: column.at(0), stamps: column.stamps.rows().as_ptr(), column })
    }
}

/// One table that matches a query, with the columns that the query asked for.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Source<'w> {
    world: &'w World,
    table: usize,
    addresses: *const Address,
    pub(super) now: Tick,
}

impl<'w> Source<'w> {
    /// Only a fresh plan calls this, with its own addresses for that table.
    #[inline]
    pub(super) fn new(world: &'w World, table: usize, addresses: *const Address, now: Tick) -> Self {
        Self { world, table, addresses, now }
    }

    #[inline(always)]
    pub(super) fn address(self, place: usize) -> Option<&'w Address> {
        // SAFETY: the place came from this plan's terms, so the plan has an address there.
        Some(unsafe { &*self.addresses.add(place) }).filter(|address| !address.values.is_null())
    }

    #[inline]
    pub(super) fn entities(self) -> &'w [Entity] {
        self.world.tables[self.table].entities()
    }

    #[inline]
    pub(super) fn announce(self, place: usize, writing: Writing) {
        // SAFETY: the plan is fresh, so its columns are in place.
        let Some(stamps) = self.address(place).map(|address| unsafe { &(*address.column).stamps }) else { return };
        match writing {
            Writing::Row(row) => stamps.touch_row(row, self.now),
            Writing::Rows(rows) => stamps.touch(rows, self.now),
            Writing::Table => stamps.touch_all(self.now),
            Writing::Span(rows) => stamps.write(rows, self.now),
        }
    }
}

/// Which rows are about to be given out to write.
#[doc(hidden)]
#[derive(Clone)]
pub enum Writing {
    /// This one may be written.
    Row(usize),
    /// Each of these may be written.
    Rows(Range<usize>),
    /// Any row of the table may be written.
    Table,
    /// All of these count as written.
    Span(Range<usize>),
}

/// Asks for memory that will soon be needed. Any address will do.
#[inline(always)]
pub(super) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Asks for both ends of a value that is likely to cross a cache line.
#[inline(always)]
pub(super) fn prefetch_value<T>(value: *const T) {
    prefetch(value);
    if size_of::<T>() > 32 {
        prefetch(value.wrapping_add(1).wrapping_byte_sub(1));
    }
}
