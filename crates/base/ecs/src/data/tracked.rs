//! A list that remembers which of its items were written.
//!
//! Invariant: the log holds the latest writes to this very list, none skipped. A version of any other list, or one
//! from before the log's start, gets "whole".

use std::{
    collections::VecDeque,
    ops::{Deref, Range},
    sync::Arc,
};

use oriel_core::{Error, Result, Value, codes, schema::FieldType};

use super::{
    FieldValue,
    bytes::{Reader, Writer},
    field::Erased,
};

/// A growable array field whose reader can ask which ranges changed, so that writing one item of a million costs
/// both of them one item. Outside the World it is a plain list.
#[derive(Debug)]
pub struct TrackedList<T> {
    items: Vec<T>,
    log: VecDeque<Range<usize>>,
    version: ListVersion,
}

/// One moment in the life of one [`TrackedList`]. The default is of no list.
#[derive(Clone, Debug, Default)]
pub struct ListVersion {
    /// Its address tells lists apart, and cannot be reused while a version holds it.
    list: Arc<()>,
    writes: u64,
}

impl<T> TrackedList<T> {
    /// Replaces the items from `start` on. It may run past the end, but may leave no gap.
    pub fn write(&mut self, start: usize, items: impl IntoIterator<Item = T>) -> Result<()> {
        if start > self.items.len() {
            return Err(out_of_range("a list", start, self.items.len()));
        }
        let (mut items, mut end) = (items.into_iter(), start);
        for (old, new) in self.items[start..].iter_mut().zip(&mut items) {
            (*old, end) = (new, end + 1);
        }
        let length = self.items.len();
        self.items.extend(items);
        self.record(start..end + self.items.len() - length);
        Ok(())
    }

    /// One item, which is marked as written.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.range_mut(index..index.checked_add(1)?)?.first_mut()
    }

    /// Some items, which are marked as written.
    pub fn range_mut(&mut self, range: Range<usize>) -> Option<&mut [T]> {
        self.items.get(range.clone())?;
        self.record(range.clone());
        self.items.get_mut(range)
    }

    /// Adds an item at the end.
    pub fn push(&mut self, item: T) {
        self.items.push(item);
        self.record(self.items.len() - 1..self.items.len());
    }

    /// Removes an item, and puts the last in its place.
    pub fn swap_remove(&mut self, index: usize) -> Option<T> {
        self.get_mut(index)?;
        Some(self.items.swap_remove(index))
    }

    /// Drops the items from `length` on.
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// The present moment, to ask `changed_since` about later.
    pub fn version(&self) -> ListVersion {
        self.version.clone()
    }

    /// The ranges written since `version`, which may overlap, or `None` if the whole list must be read again. A list
    /// that has shrunk says so only by its length.
    pub fn changed_since(&self, version: &ListVersion) -> Option<impl Iterator<Item = Range<usize>>> {
        let writes = self.version.writes.checked_sub(version.writes)?;
        let known = Arc::ptr_eq(&self.version.list, &version.list) && writes <= self.log.len() as u64;
        let ranges = known.then(|| self.log.range(self.log.len() - writes as usize..))?;
        Some(ranges.map(|range| range.start..range.end.min(self.items.len())).filter(|range| !range.is_empty()))
    }

    fn record(&mut self, range: Range<usize>) {
        // Past this many writes, reading the whole list is about as cheap.
        if self.log.len() >= 64.max(self.items.len() / 8) {
            self.log.pop_front();
        }
        self.log.push_back(range);
        self.version.writes += 1;
    }

    /// The items, after making every earlier version get "whole".
    fn whole(&mut self) -> &mut Vec<T> {
        self.log.clear();
        self.version.writes += 1;
        &mut self.items
    }
}

#[cold]
pub(crate) fn out_of_range(field: &str, index: usize, length: usize) -> Error {
    let wanted = format!("a range within its {length} items");
    codes::InvalidValue { field: field.into(), wanted, found: format!("one that reaches {index}") }.into()
}

impl<T> Deref for TrackedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> From<Vec<T>> for TrackedList<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, log: VecDeque::new(), version: ListVersion::default() }
    }
}

impl<T> FromIterator<T> for TrackedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Default for TrackedList<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Clone> Clone for TrackedList<T> {
    fn clone(&self) -> Self {
        self.items.clone().into()
    }
}

impl<T: PartialEq> PartialEq for TrackedList<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: FieldValue> FieldValue for TrackedList<T> {
    fn field_type() -> FieldType {
        Vec::<T>::field_type()
    }

    fn blank() -> Self {
        Self::default()
    }
}

impl<T: FieldValue> Erased for TrackedList<T> {
    fn get(&self, ty: &FieldType) -> Value {
        Erased::get(&self.items, ty)
    }

    fn set(&mut self, ty: &FieldType, value: &Value) {
        self.whole().set(ty, value);
    }

    fn encode(&self, out: &mut Writer) {
        self.items.encode(out);
    }

    fn decode(&mut self, input: &mut Reader) -> Option<()> {
        self.whole().decode(input)
    }

    fn item_count(&self) -> usize {
        self.items.len()
    }

    fn set_range(&mut self, ty: &FieldType, start: usize, values: &[Value]) {
        self.record(start..start + values.len());
        self.items.set_range(ty, start, values);
    }
}
