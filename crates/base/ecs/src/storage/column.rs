//! Room for the values of one component in one table.
//!
//! Invariant: `data` is aligned for the component, even when nothing is allocated, and has room for `capacity`
//! values. Which of them are alive is the table's to know.
#![allow(unsafe_code)]

use std::{
    alloc::{self, Layout},
    mem::MaybeUninit,
    ops::Range,
    ptr,
    sync::Arc,
};

use super::stamps::Stamps;
use crate::{ComponentId, Declaration};

/// Its order keeps what a loop needs within one cache line.
#[repr(C, align(64))]
pub(crate) struct Column {
    data: *mut u8,
    size: usize,
    pub(crate) id: ComponentId,
    needs_drop: bool,
    pub(crate) stamps: Stamps,
    capacity: usize,
    pub(crate) declaration: Arc<Declaration>,
}

// SAFETY: components, resources and events are all `Send`.
unsafe impl Send for Column {}
// SAFETY: they are all `Sync`. Values and stamps are written through `&Column` only by a query or `ResMut` that has
// declared the write, and the schedule runs nothing else that reaches the column beside it.
unsafe impl Sync for Column {}

impl Column {
    pub fn new(id: ComponentId, declaration: Arc<Declaration>) -> Self {
        let (layout, needs_drop) = (declaration.layout(), declaration.needs_drop());
        let data = ptr::without_provenance_mut(layout.align());
        Self { data, size: layout.size(), capacity: 0, needs_drop, id, stamps: Stamps::default(), declaration }
    }

    fn layout(&self, capacity: usize) -> Layout {
        let size = self.size.checked_mul(capacity);
        let layout = size.and_then(|size| Layout::from_size_align(size, self.declaration.layout().align()).ok());
        layout.expect("a column that fits in memory")
    }

    pub(super) fn grow(&mut self, capacity: usize) {
        assert!(capacity > self.capacity);
        let (old, new) = (self.layout(self.capacity), self.layout(capacity));
        if new.size() > 0 {
            // SAFETY: the new size is not zero, and `data` was allocated with `old` unless that is empty.
            let data =
                unsafe { if old.size() == 0 { alloc::alloc(new) } else { alloc::realloc(self.data, old, new.size()) } };
            if data.is_null() {
                alloc::handle_alloc_error(new);
            }
            self.data = data;
        }
        self.capacity = capacity;
        self.stamps.grow(capacity);
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn at(&self, row: usize) -> *mut u8 {
        self.data.wrapping_add(row * self.size)
    }

    /// Moves values into these rows, without dropping what was there.
    ///
    /// # Safety
    /// The rows must be within capacity, and `from` must hold other values, `stride` apart, aligned or not.
    #[inline(always)]
    pub(super) unsafe fn write_many(&self, rows: Range<usize>, from: *const u8, stride: usize) {
        let (to, size) = (self.at(rows.start), self.size);
        let pair = |index| (from.wrapping_add(index * stride), to.wrapping_add(index * size));
        // SAFETY: as the caller says.
        unsafe { copy_each(size, (0..rows.end - rows.start).map(pair)) }
    }

    /// Like `write_many`, for one row.
    #[inline]
    pub(super) unsafe fn write(&self, row: usize, from: *const u8) {
        // SAFETY: as the caller says.
        unsafe { self.write_many(row..row + 1, from, 0) }
    }

    /// Moves a row's value to a row of `target`, or drops it, and then moves the value of `last` into its place.
    ///
    /// # Safety
    /// `row` and `last` must hold values. The target must be of the same type, with room at its row.
    #[inline(always)]
    pub(super) unsafe fn swap_out(&mut self, row: usize, last: usize, target: Option<(&mut Self, usize)>) {
        let (hole, filler) = (self.at(row), self.at(last).cast_const());
        // SAFETY: as the caller says, and stamps have the column's capacity. Copying a row onto itself does no harm.
        unsafe {
            let Some((target, new_row)) = target else {
                self.drop_rows(row..row + 1);
                self.write(row, filler);
                return match self.stamps.unshared() {
                    Some(lists) => lists.into_iter().for_each(|list| *list.add(row) = *list.add(last)),
                    None => self.stamps.swap_out(row, last, None),
                };
            };
            copy_each(self.size, [(hole.cast_const(), target.at(new_row)), (filler, hole)].into_iter());
            let Some((own, theirs)) = self.stamps.unshared().zip(target.stamps.unshared()) else {
                return self.stamps.swap_out(row, last, Some((&mut target.stamps, new_row)));
            };
            for (own, theirs) in own.into_iter().zip(theirs) {
                (*theirs.add(new_row), *own.add(row)) = (*own.add(row), *own.add(last));
            }
        }
    }

    /// # Safety
    /// Each row must hold a value, which is not used again.
    #[inline]
    pub(super) unsafe fn drop_rows(&self, rows: Range<usize>) {
        if self.needs_drop {
            // SAFETY: as the caller says.
            rows.for_each(|row| unsafe { self.declaration.drop_value(self.at(row)) });
        }
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        let layout = self.layout(self.capacity);
        if layout.size() > 0 {
            // SAFETY: `grow` allocated it with this layout.
            unsafe { alloc::dealloc(self.data, layout) }
        }
    }
}

/// Copies `size` bytes for each pair. Common sizes are copied inline, which is far quicker than a call.
///
/// # Safety
/// Both places of each pair must have that many bytes, and either be the same or not overlap.
#[inline(always)]
unsafe fn copy_each(size: usize, pairs: impl Iterator<Item = (*const u8, *mut u8)>) {
    #[inline(always)]
    unsafe fn piece<const N: usize>((from, to): (*const u8, *mut u8), offset: usize) {
        // SAFETY: the piece lies within both places.
        unsafe { *to.add(offset).cast() = *from.add(offset).cast::<MaybeUninit<[u8; N]>>() }
    }
    // SAFETY: the pieces of each arm cover `size` bytes and no more.
    unsafe {
        match size {
            0 => {}
            4 => pairs.for_each(|pair| piece::<4>(pair, 0)),
            8 => pairs.for_each(|pair| piece::<8>(pair, 0)),
            12 => pairs.for_each(|pair| piece::<12>(pair, 0)),
            16..=32 => pairs.for_each(|pair| [0, size - 16].into_iter().for_each(|offset| piece::<16>(pair, offset))),
            33..=64 => pairs.for_each(|pair| [0, size - 32].into_iter().for_each(|offset| piece::<32>(pair, offset))),
            _ => pairs.for_each(|(from, to)| ptr::copy(from, to, size)),
        }
    }
}
