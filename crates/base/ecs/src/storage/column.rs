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

pub(crate) struct Column {
    data: *mut u8,
    size: usize,
    capacity: usize,
    needs_drop: bool,
    pub id: ComponentId,
    pub stamps: Stamps,
    pub declaration: Arc<Declaration>,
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
        self.stamps.reserve(capacity);
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn at(&self, row: usize) -> *mut u8 {
        self.data.wrapping_add(row * self.size)
    }

    /// Moves a value in, without dropping what was there.
    ///
    /// # Safety
    /// `row` must be within capacity, and `from` another place that holds a value, aligned or not.
    #[inline]
    pub(super) unsafe fn write(&self, row: usize, from: *const u8) {
        // SAFETY: as the caller says.
        unsafe { self.write_many(row..row + 1, from, 0) }
    }

    /// Like `write`, for values that lie `stride` apart.
    #[inline(always)]
    pub(super) unsafe fn write_many(&self, rows: Range<usize>, from: *const u8, stride: usize) {
        /// Copies from `N` to `2 * N` bytes as two pieces that may overlap, which is far quicker than a call.
        #[inline(always)]
        unsafe fn ends<const N: usize>((from, to): (*const u8, *mut u8), size: usize) {
            for offset in [0, size - N] {
                // SAFETY: both pieces lie within `size` bytes.
                unsafe { *to.add(offset).cast() = *from.add(offset).cast::<MaybeUninit<[u8; N]>>() };
            }
        }
        let (to, size) = (self.at(rows.start), self.size);
        // SAFETY: both places of each pair have `size` bytes, and differ.
        unsafe {
            let pairs = (0..rows.end - rows.start).map(|index| (from.add(index * stride), to.add(index * size)));
            match size {
                0 => {}
                4..8 => pairs.for_each(|pair| ends::<4>(pair, size)),
                8..=16 => pairs.for_each(|pair| ends::<8>(pair, size)),
                17..=32 => pairs.for_each(|pair| ends::<16>(pair, size)),
                33..=64 => pairs.for_each(|pair| ends::<32>(pair, size)),
                _ => pairs.for_each(|(from, to)| ptr::copy_nonoverlapping(from, to, size)),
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
