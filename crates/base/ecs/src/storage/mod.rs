//! Untyped tables of rows, and the record of when each row changed.

mod column;
mod stamps;
mod table;
mod tags;

pub use self::table::Table;
pub(crate) use self::{
    column::Column,
    stamps::{BLOCK, Change, History, Tick},
    tags::Tags,
};

/// The item at `index`, after growing the list to hold it.
pub(crate) fn grown<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
