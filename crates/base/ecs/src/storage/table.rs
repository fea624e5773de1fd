//! The rows of all entities that have the same components. A resource is a table of one row.
//!
//! Invariant: in every column, rows `0..len` hold values and have stamps. Only `push` and `move_to` break that, and
//! their caller mends it at once. Columns are sorted by id.
#![allow(unsafe_code)]

use std::sync::Arc;

use super::{Column, History, Tick, grown, stamps::Moves};
use crate::{
    ComponentId, Declaration, Entity,
    data::{Record, RecordMut, bytes::Reader},
};

#[doc(hidden)]
pub struct Table {
    entities: Vec<Entity>,
    columns: Box<[Column]>,
    capacity: usize,
    moves: Moves,
    /// The position of each component's column, by id.
    positions: Vec<Option<u16>>,
}

impl Table {
    pub(crate) fn new(components: impl IntoIterator<Item = (ComponentId, Arc<Declaration>)>) -> Self {
        let columns: Box<[_]> = components.into_iter().map(|(id, declaration)| Column::new(id, declaration)).collect();
        assert!(columns.is_sorted_by(|a, b| a.id < b.id) && columns.len() <= usize::from(u16::MAX));
        let mut positions = Vec::new();
        for (position, column) in columns.iter().enumerate() {
            *grown(&mut positions, column.id.index()) = Some(position as u16);
        }
        Self { entities: Vec::new(), columns, capacity: 0, moves: Moves::default(), positions }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    #[inline]
    pub(crate) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    #[inline]
    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    #[inline]
    pub(crate) fn position(&self, id: ComponentId) -> Option<usize> {
        self.positions.get(id.index())?.map(usize::from)
    }

    #[inline]
    pub(crate) fn column(&self, id: ComponentId) -> Option<&Column> {
        self.columns.get(self.position(id)?)
    }

    #[inline]
    pub(crate) fn history(&self, column: usize) -> History<'_> {
        History { stamps: &self.columns[column].stamps, moves: &self.moves, length: self.len() }
    }

    #[inline]
    pub(crate) fn has(&self, id: ComponentId) -> bool {
        self.position(id).is_some()
    }

    #[inline]
    pub(crate) fn record(&self, column: usize, row: usize) -> Record<'_> {
        assert!(row < self.len());
        let column = &self.columns[column];
        // SAFETY: the row holds a value. Code that writes through `&Table` has declared it, which bars this read.
        unsafe { Record::new(&column.declaration, column.at(row)) }
    }

    /// Marks the value as changed.
    #[inline]
    pub(crate) fn record_mut(&mut self, column: usize, row: usize, now: Tick) -> RecordMut<'_> {
        assert!(row < self.len());
        let column = &self.columns[column];
        column.stamps.rows()[row].set(now);
        column.stamps.touch_row(row, now);
        // SAFETY: the row holds a value, and the table is borrowed exclusively.
        unsafe { RecordMut::new(&column.declaration, column.at(row)) }
    }

    #[cold]
    pub(crate) fn reserve(&mut self, more: usize) {
        if self.len() + more > self.capacity {
            self.capacity = (self.len() + more).max(self.capacity * 2);
            self.entities.reserve_exact(self.capacity - self.len());
            self.moves.grow(self.capacity);
            self.columns.iter_mut().for_each(|column| column.grow(self.capacity));
        }
    }

    /// Starts a row.
    ///
    /// # Safety
    /// The caller must `fill` every column next.
    #[inline]
    pub(crate) unsafe fn push(&mut self, entity: Entity, now: Tick) -> usize {
        if self.len() == self.capacity {
            self.reserve(1);
        }
        self.moves.note([self.len()], now);
        self.entities.push(entity);
        self.len() - 1
    }

    /// Gives the last row a new value, moved from `from` or else the default.
    ///
    /// # Safety
    /// The column must lack that row, and `from` must hold a value of its type, which is not used again.
    #[inline(always)]
    pub(crate) unsafe fn fill(&mut self, column: usize, from: Option<*const u8>, now: Tick) {
        let (row, column) = (self.len() - 1, &mut self.columns[column]);
        // SAFETY: `push` made room for the row.
        unsafe {
            match from {
                Some(from) => column.write(row, from),
                None => column.declaration.initialise(column.at(row)),
            }
        }
        column.stamps.set(row, (now, now));
    }

    /// Starts many rows.
    ///
    /// # Safety
    /// The caller must `fill_many` every column next.
    #[inline]
    pub(crate) unsafe fn extend(&mut self, entities: impl ExactSizeIterator<Item = Entity>, now: Tick) {
        self.reserve(entities.len());
        self.moves.note_all(self.len()..self.len() + entities.len(), now);
        self.entities.extend(entities);
    }

    /// Like `fill`, for the rows from `first` on, whose values lie `stride` apart.
    pub(crate) unsafe fn fill_many(
        &mut self,
        column: usize,
        first: usize,
        from: Option<*const u8>,
        stride: usize,
        now: Tick,
    ) {
        let (rows, column) = (first..self.len(), &mut self.columns[column]);
        column.stamps.set_all(rows.clone(), (now, now));
        // SAFETY: `extend` made room for the rows.
        unsafe {
            match from {
                Some(from) => column.write_many(rows, from, stride),
                None => rows.for_each(|row| column.declaration.initialise(column.at(row))),
            }
        }
    }

    pub(crate) fn push_default(&mut self, entity: Entity, now: Tick) {
        // SAFETY: every column is filled.
        unsafe {
            self.push(entity, now);
            (0..self.columns.len()).for_each(|column| self.fill(column, None, now));
        }
    }

    /// Says when a value last changed and was added, in a row that has just arrived.
    pub(crate) fn restamp(&mut self, column: usize, row: usize, stamps: (Tick, Tick)) {
        self.columns[column].stamps.set(row, stamps);
    }

    /// Replaces a value, or adds a row, in a table of one column.
    pub(crate) fn put<T: 'static>(&mut self, row: usize, value: T, now: Tick) {
        assert!(
            self.columns.len() == 1 && self.columns[0].declaration.rust_type() == Some(std::any::TypeId::of::<T>())
        );
        if row < self.len() {
            return *self.record_mut(0, row, now).downcast() = value;
        }
        let value = std::mem::ManuallyDrop::new(value);
        // SAFETY: the one column is filled with a value of its type, which is given up.
        unsafe {
            self.push(Entity::NONE, now);
            self.fill(0, Some((&raw const value).cast()), now);
        }
    }

    /// Moves the value out of a table of one column and at most one row.
    pub(crate) fn take_only<T: 'static>(&mut self) -> Option<T> {
        let value: *const T = (self.len() == 1).then(|| self.record(0, 0).downcast::<T>())?;
        self.forget_rows();
        // SAFETY: it pointed at a value, which the table no longer owns and has not touched.
        Some(unsafe { value.read() })
    }

    /// # Safety
    /// `from` must hold a value of the column's type, which is not used again.
    #[inline]
    pub(crate) unsafe fn replace(&mut self, column: usize, row: usize, from: *const u8, now: Tick) {
        self.record_mut(column, row, now);
        // SAFETY: the row holds a value, as `record_mut` checked, and holds one again afterwards.
        unsafe {
            self.columns[column].drop_rows(row..row + 1);
            self.columns[column].write(row, from);
        }
    }

    /// Takes a row out, moving its values to `target` where that has their columns and dropping the rest. The last
    /// row takes its place, and that row's entity is returned.
    ///
    /// # Safety
    /// The caller must next `fill` the target's other columns. Both tables must be of one World.
    #[inline(always)]
    pub(crate) unsafe fn move_to(&mut self, row: usize, mut target: Option<&mut Self>, now: Tick) -> Option<Entity> {
        let entity = self.entities.swap_remove(row);
        let last = self.len();
        self.moves.note([row, last], now);
        // SAFETY: `row` and `last` hold values, `push` made room in the target, and one id means one type.
        unsafe {
            let new_row = target.as_mut().map_or(0, |target| target.push(entity, now));
            let mut others = target.map_or(&mut [][..], |target| &mut target.columns);
            for column in &mut self.columns {
                // Both lists are sorted, so one pass pairs them.
                while others.first().is_some_and(|other| other.id < column.id) {
                    others = &mut others[1..];
                }
                let other = others.first_mut().filter(|other| other.id == column.id);
                column.swap_out(row, last, other.map(|other| (other, new_row)));
            }
        }
        self.entities.get(row).copied()
    }

    /// Drops a row. The last row takes its place, and that row's entity is returned.
    pub(crate) fn swap_remove(&mut self, row: usize, now: Tick) -> Option<Entity> {
        // SAFETY: there is no target to fill.
        unsafe { self.move_to(row, None, now) }
    }

    /// The values of a table of one column.
    pub(crate) fn values<T: 'static>(&self) -> &[T] {
        assert!(self.columns[0].declaration.rust_type() == Some(std::any::TypeId::of::<T>()));
        // SAFETY: the assert fixes the type, and the rows hold values.
        unsafe { std::slice::from_raw_parts(self.columns[0].at(0).cast(), self.len()) }
    }

    /// Drops the first rows, and keeps the order of the rest.
    pub(crate) fn drop_front(&mut self, count: usize) {
        self.entities.drain(..count);
        for column in &mut self.columns {
            // SAFETY: the first rows hold values, and those that remain are moved over them.
            unsafe {
                column.drop_rows(0..count);
                column.at(0).copy_from(column.at(count), self.entities.len() * column.size());
            }
            (0..self.entities.len()).for_each(|row| column.stamps.set(row, column.stamps.get(row + count)));
        }
    }

    /// The rows of a column from `first` on, if its values can be copied as bytes.
    pub(crate) fn plain_bytes(&self, column: usize, first: usize) -> Option<&[u8]> {
        let column = Some(&self.columns[column]).filter(|column| column.declaration.is_plain())?;
        // SAFETY: the rows hold values, and a plain value has no padding.
        Some(&unsafe { std::slice::from_raw_parts(column.at(0), self.len() * column.size()) }[first * column.size()..])
    }

    /// Replaces all rows. Each column has its values as a snapshot writes them, and runs of stamps for every row.
    pub(crate) fn load(
        &mut self,
        entities: impl ExactSizeIterator<Item = Entity>,
        columns: &[(&[u8], Vec<[Tick; 3]>)],
        (origin, now): (Tick, Tick),
    ) -> Option<()> {
        self.clear();
        let rows = entities.len();
        let stamped = |runs: &[[Tick; 3]]| runs.iter().map(|run| run[0] as usize).sum::<usize>() == rows;
        assert!(columns.len() == self.columns.len() && columns.iter().all(|(_, runs)| stamped(runs)));
        // SAFETY: every column is filled below.
        unsafe { self.extend(entities, now) };
        let mut whole = true;
        for (column, (bytes, runs)) in self.columns.iter_mut().zip(columns) {
            let (declaration, mut input) = (&*column.declaration, Reader(bytes));
            if declaration.is_plain() && bytes.len() == rows * column.size() {
                // SAFETY: there is room, and any bytes are plain values.
                unsafe { column.at(0).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
            } else {
                for row in 0..rows {
                    // SAFETY: there is room, and the row holds a value before it is read into, whatever the bytes.
                    whole &= unsafe {
                        declaration.initialise(column.at(row));
                        RecordMut::new(declaration, column.at(row)).decode(&mut input).is_some()
                    };
                }
                whole &= input.0.is_empty();
            }
            column.stamps.load(runs, origin);
        }
        whole.then_some(())
    }

    pub(crate) fn rebase(&mut self, shift: Tick) {
        self.moves.rebase(shift);
        self.columns.iter_mut().for_each(|column| column.stamps.rebase(shift));
    }

    pub(crate) fn clear(&mut self) {
        // SAFETY: the rows hold values, and are forgotten next.
        self.columns.iter().for_each(|column| unsafe { column.drop_rows(0..self.len()) });
        self.forget_rows();
    }

    /// Empties the table without dropping its values.
    pub(crate) fn forget_rows(&mut self) {
        self.entities.clear();
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.clear();
    }
}
