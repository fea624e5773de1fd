//! Sets of components that are added together.
//!
//! Invariant: a bundle is never taken apart by generic code. It says where each component lies in it, once, and the
//! World copies from there.
#![allow(unsafe_code)]

use std::{
    mem::{ManuallyDrop, MaybeUninit, offset_of},
    sync::Arc,
};

use super::{Component, ComponentId, Declaration, RecordMut, declaration::Reference};
use crate::storage::Table;

/// Lists a bundle's components and their offsets, given the bundle's own offset.
pub(crate) type Parts = fn(usize, &mut Vec<(Reference, usize)>);

/// A component, or a tuple of bundles.
///
/// # Safety
/// `parts` must list everything that the value holds, each at its offset.
#[diagnostic::on_unimplemented(note = "a bundle is a type with `#[derive(Component, Default)]`, or a tuple of bundles")]
pub unsafe trait Bundle: Send + Sync + 'static {
    #[doc(hidden)]
    fn parts(offset: usize, parts: &mut Vec<(Reference, usize)>);
}

// SAFETY: a component is all of itself.
unsafe impl<T: Component> Bundle for T {
    fn parts(offset: usize, parts: &mut Vec<(Reference, usize)>) {
        parts.push((Reference::of::<T>(), offset));
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        // SAFETY: a tuple holds its elements and nothing else.
        unsafe impl<$($name: Bundle),*> Bundle for ($($name,)*) {
            fn parts(_offset: usize, _parts: &mut Vec<(Reference, usize)>) {
                $($name::parts(_offset + offset_of!(Self, $index), _parts);)*
            }
        }
    };
}
crate::for_tuples!(tuple);

/// One component of a bundle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub id: ComponentId,
    pub offset: usize,
}

/// A bundle put together at run time, each component in a table of one row.
#[derive(Default)]
pub(crate) struct Loose(Vec<Table>);

impl Loose {
    /// Adds a component with its defaults.
    pub fn push(&mut self, id: ComponentId, declaration: &Arc<Declaration>) -> RecordMut<'_> {
        let table = self.0.push_mut(Table::new([(id, declaration.clone())]));
        table.push_default(crate::Entity::NONE, 0);
        table.record_mut(0, 0, 0)
    }

    /// A copy of the components' bytes, end to end. It owns nothing.
    pub fn packed(&self) -> (Vec<Part>, Vec<MaybeUninit<u8>>) {
        let (mut parts, mut bytes) = (Vec::new(), Vec::new());
        for column in self.0.iter().flat_map(Table::columns) {
            parts.push(Part { id: column.id, offset: bytes.len() });
            // SAFETY: the table has one row, and `MaybeUninit` allows for its padding.
            bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(column.at(0).cast(), column.size()) });
        }
        (parts, bytes)
    }

    /// Offers the packed components to `take`, which owns them if it succeeds.
    pub fn hand_over<T, E>(self, take: impl FnOnce(Vec<Part>, *const u8) -> Result<T, E>) -> Result<T, E> {
        let (parts, bytes) = self.packed();
        // If a hook panics, the values have moved already, and must not be dropped here too.
        let tables = ManuallyDrop::new(self.0);
        let outcome = take(parts, bytes.as_ptr().cast());
        for mut table in ManuallyDrop::into_inner(tables) {
            if outcome.is_ok() {
                table.forget_rows();
            }
        }
        outcome
    }
}
