//! Safe access to a value whose type is known only from its declaration.
//!
//! Invariant: a record points at a value of its declaration's type, borrowed as `&` or `&mut` would borrow it.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};

use oriel_core::{Map, Value};

use super::{
    Declaration,
    bytes::{Reader, Writer},
    field::{Erased, item_type},
};

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    declaration: &'a Declaration,
    at: *const u8,
}

pub(crate) struct RecordMut<'a> {
    declaration: &'a Declaration,
    at: *mut u8,
}

/// The one value of a field, or each item of a fixed array declared at run time.
fn items(declaration: &Declaration, at: *mut u8, field: usize) -> impl Iterator<Item = *mut dyn Erased> {
    let slot = &declaration.slots[field];
    let item = move |index| (slot.codec.cast)(at.wrapping_add(slot.offset + index * slot.codec.size));
    (0..slot.repeat.unwrap_or(1)).map(item)
}

impl<'a> Record<'a> {
    /// # Safety
    /// `at` must hold a value of the declared type, which nothing writes during `'a`.
    #[inline]
    pub unsafe fn new(declaration: &'a Declaration, at: *const u8) -> Self {
        Self { declaration, at }
    }

    #[inline]
    pub fn downcast<T: 'static>(self) -> &'a T {
        assert!(self.declaration.rust_type() == Some(TypeId::of::<T>()));
        // SAFETY: the assert fixes the type, and the record is a shared borrow.
        unsafe { &*self.at.cast() }
    }

    fn items(self, field: usize) -> impl Iterator<Item = &'a dyn Erased> {
        // SAFETY: a slot names a live field of the value, which is borrowed shared.
        items(self.declaration, self.at.cast_mut(), field).map(|item| unsafe { &*item })
    }

    /// The first field, which must be a `T`.
    pub fn first<T: 'static>(self) -> &'a T {
        self.items(0).next().and_then(|item| (item as &dyn Any).downcast_ref()).expect("checked when declared")
    }

    pub fn get(self, field: usize) -> Value {
        let ty = &self.declaration.schema.fields[field].ty;
        match self.declaration.slots[field].repeat {
            Some(_) => Value::Array(self.items(field).map(|item| item.get(item_type(ty))).collect()),
            None => self.items(field).next().map(|item| item.get(ty)).unwrap_or_default(),
        }
    }

    /// The bytes of a field, if it is plain.
    pub fn plain(self, field: usize) -> Option<&'a [u8]> {
        let layout = self.declaration.fields().nth(field).filter(|layout| layout.plain)?;
        // SAFETY: the field lies within the value, and has no padding.
        Some(unsafe { std::slice::from_raw_parts(self.at.add(layout.offset), layout.size) })
    }

    /// The length of an array field.
    pub fn item_count(self, field: usize) -> usize {
        self.declaration.slots[field].repeat.unwrap_or_else(|| self.items(field).map(Erased::item_count).sum())
    }

    /// Every field by name.
    pub fn to_map(self) -> Map<String, Value> {
        let fields = self.declaration.schema.fields.iter().enumerate();
        fields.map(|(index, field)| (field.name.clone(), self.get(index))).collect()
    }

    /// Writes every field, or for a canonical writer those that are not derived.
    pub fn encode(self, out: &mut Writer) {
        for (index, field) in self.declaration.schema.fields.iter().enumerate() {
            if !(out.canonical && field.derived) {
                self.items(index).for_each(|item| item.encode(out));
            }
        }
    }
}

impl<'a> RecordMut<'a> {
    /// # Safety
    /// `at` must hold a value of the declared type, which nothing else reaches during `'a`.
    #[inline]
    pub unsafe fn new(declaration: &'a Declaration, at: *mut u8) -> Self {
        Self { declaration, at }
    }

    #[inline]
    pub fn downcast<T: 'static>(self) -> &'a mut T {
        assert!(self.declaration.rust_type() == Some(TypeId::of::<T>()));
        // SAFETY: the assert fixes the type, and the record, an exclusive borrow, is given up.
        unsafe { &mut *self.at.cast() }
    }

    fn items(&mut self, field: usize) -> impl Iterator<Item = &mut dyn Erased> {
        // SAFETY: a slot's items are live, do not overlap, and are borrowed exclusively through `self`.
        items(self.declaration, self.at, field).map(|item| unsafe { &mut *item })
    }

    /// The first field, which must be a `T`.
    pub fn first<T: 'static>(&mut self) -> &mut T {
        self.items(0).next().and_then(|item| (item as &mut dyn Any).downcast_mut()).expect("checked when declared")
    }

    /// The bytes of a field, if it is plain.
    pub fn plain(self, field: usize) -> Option<&'a mut [u8]> {
        let layout = self.declaration.fields().nth(field).filter(|layout| layout.plain)?;
        // SAFETY: the field lies within the value, any bytes are a value of it, and the record is given up.
        Some(unsafe { std::slice::from_raw_parts_mut(self.at.add(layout.offset), layout.size) })
    }

    /// Takes a value in canonical form.
    pub fn set(&mut self, field: usize, value: &Value) {
        let ty = &self.declaration.schema.fields[field].ty;
        match self.declaration.slots[field].repeat {
            Some(_) => self.items(field).enumerate().for_each(|(index, item)| item.set(item_type(ty), &value[index])),
            None => self.items(field).for_each(|item| item.set(ty, value)),
        }
    }

    /// Sets items that an array field has, to values in canonical form.
    pub fn set_range(&mut self, field: usize, start: usize, values: &[Value]) {
        let ty = &self.declaration.schema.fields[field].ty;
        match self.declaration.slots[field].repeat {
            Some(_) => {
                self.items(field).skip(start).zip(values).for_each(|(item, value)| item.set(item_type(ty), value))
            }
            None => self.items(field).for_each(|list| list.set_range(ty, start, values)),
        }
    }

    pub fn decode(&mut self, input: &mut Reader) -> Option<()> {
        (0..self.declaration.slots.len())
            .try_for_each(|field| self.items(field).try_for_each(|item| item.decode(input)))
    }
}

/// An event's name, and every field of it by name.
#[doc(hidden)]
pub fn event_fields<E: super::Event>(event: &E) -> (String, Map<String, Value>) {
    let declaration = E::declaration();
    assert!(declaration.rust_type() == Some(TypeId::of::<E>()), "a type must give its own declaration");
    // SAFETY: the assert fixes the type, and the event is borrowed shared.
    let fields = unsafe { Record::new(&declaration, std::ptr::from_ref(event).cast()) }.to_map();
    (declaration.schema.name, fields)
}
