//! Everything that the World needs to know about one type: its schema, its memory and its rules.
//!
//! Invariant: each slot names a live field of its codec's type inside a value that `initialise` made, or inside any
//! value of the Rust type `type_id`. Nothing outside `data` can change slots, layout or type.
#![allow(unsafe_code)]

use std::{
    alloc::Layout,
    any::{TypeId, type_name},
    mem,
};

use oriel_core::{
    Color, Error, Guid, Result, at_most, codes, json,
    math::{Quat, Vec2, Vec3, Vec4},
    schema::{Field, FieldType, Schema},
};

use xxhash_rust::xxh64::xxh64;

use super::{
    Component, ComponentId, Record, RecordMut,
    bytes::Writer,
    field::{Codec, FieldValue, LabelIndex},
};
use crate::Entity;

/// The most bytes that a value declared at run time may take, not counting its lists and strings.
const LARGEST: usize = 1 << 20;

/// Makes or drops a value. The C calling convention turns a panic into an abort, so no table is left half built.
type InPlace = unsafe extern "C" fn(*mut u8);

/// Describes a component, resource or event. Derives make these; scripts use [`Declaration::from_schema`].
pub struct Declaration {
    pub(super) schema: Schema,
    pub(super) slots: Vec<Slot>,
    layout: Layout,
    type_id: Option<TypeId>,
    /// What makes a value, or each part of one, and at which offset.
    makers: Vec<(usize, InPlace)>,
    droppers: Vec<(usize, InPlace)>,
    pub(crate) rules: Rules,
}

#[derive(Default, PartialEq)]
pub(crate) struct Rules {
    pub engine: bool,
    /// Has no schema, so it stays out of hashes and snapshots.
    pub opaque: bool,
    pub sparse: bool,
    pub cascade: bool,
    pub limit: Option<u32>,
    pub requires: Vec<Reference>,
    /// For a relationship, the component that lists its sources on the target.
    pub list: Option<Reference>,
}

/// A component that may not be registered yet.
#[derive(Clone, Copy)]
pub enum Reference {
    Type(TypeId, fn() -> Declaration),
    Id(ComponentId),
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Type(a, _), Self::Type(b, _)) => a == b,
            (Self::Id(a), Self::Id(b)) => a == b,
            _ => false,
        }
    }
}

impl Reference {
    pub fn of<T: Component>() -> Self {
        Self::Type(TypeId::of::<T>(), T::declaration)
    }
}

pub(super) struct Slot {
    pub offset: usize,
    pub codec: Codec,
    /// For a fixed array declared at run time, its length; the codec is then that of one item.
    pub repeat: Option<usize>,
}

#[doc(hidden)]
pub struct FieldDeclaration {
    pub name: &'static str,
    pub doc: &'static str,
    pub unit: &'static str,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub derived: bool,
    pub offset: usize,
    pub codec: Codec,
}

/// Where a field lies in its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldLayout {
    /// Bytes from the start of the value.
    pub offset: usize,
    /// Its size in bytes.
    pub size: usize,
    /// Whether it is packed little-endian numbers, which may be read and written in place.
    pub plain: bool,
}

unsafe extern "C" fn make_default<T: Default>(at: *mut u8) {
    // SAFETY: the caller gives room for a `T`.
    unsafe { at.cast::<T>().write(T::default()) }
}

unsafe extern "C" fn make_blank<T: FieldValue>(at: *mut u8) {
    // SAFETY: the caller gives room for a `T`.
    unsafe { at.cast::<T>().write(T::blank()) }
}

unsafe extern "C" fn drop_value<T>(at: *mut u8) {
    // SAFETY: the caller gives up a `T`.
    unsafe { at.cast::<T>().drop_in_place() }
}

fn dropper<T>() -> Option<InPlace> {
    mem::needs_drop::<T>().then_some(drop_value::<T>)
}

impl Declaration {
    fn new(name: &str, layout: Layout, type_id: Option<TypeId>, drop: Option<InPlace>) -> Self {
        let (schema, droppers) = (Schema::new(name), drop.map(|drop| (0, drop)).into_iter().collect());
        Self { schema, slots: Vec::new(), layout, type_id, makers: Vec::new(), droppers, rules: Rules::default() }
    }

    pub(super) fn opaque<T: 'static>() -> Self {
        let mut this = Self::new(type_name::<T>(), Layout::new::<T>(), Some(TypeId::of::<T>()), dropper::<T>());
        this.rules.opaque = true;
        this
    }

    /// # Safety
    /// Each field's offset and codec must be those of a different field of `T`, and all of its fields must be listed.
    #[doc(hidden)]
    pub unsafe fn of<T: Default + 'static>(name: &str, doc: &str, engine: bool, fields: &[FieldDeclaration]) -> Self {
        let mut this = Self::new(name, Layout::new::<T>(), Some(TypeId::of::<T>()), dropper::<T>());
        let default = T::default();
        // SAFETY: `default` is a `T`, which the caller says has these fields.
        unsafe { this.describe(doc, engine, fields, make_default::<T>, (&raw const default).cast()) };
        this
    }

    /// # Safety
    /// `at` must hold a value of this type, with `fields` as [`Self::of`] asks, and `make` must make one.
    unsafe fn describe(&mut self, doc: &str, engine: bool, fields: &[FieldDeclaration], make: InPlace, at: *const u8) {
        (self.schema.doc, self.rules.engine, self.makers) = (doc.into(), engine, vec![(0, make)]);
        for (index, field) in fields.iter().enumerate() {
            let described = Field::new(field.name, (field.codec.field_type)()).with_doc(field.doc);
            let described = described.with_unit(field.unit).with_range(field.min, field.max);
            self.schema.fields.push(described.with_derived(field.derived));
            self.slots.push(Slot { offset: field.offset, codec: field.codec, repeat: None });
            // SAFETY: the caller gives a value of this type.
            self.schema.fields[index].default = unsafe { Record::new(self, at) }.get(index);
        }
    }

    /// Lays out a type that is known only at run time, as C would. An enum takes one byte, its label's position.
    pub fn from_schema(mut schema: Schema) -> Result<Self> {
        let mut this = Self::new(&schema.name, Layout::new::<()>(), None, None);
        if schema.name.is_empty() || schema.name.contains('.') {
            return Err(this.invalid("its name is empty or holds a `.`"));
        }
        for index in 0..schema.fields.len() {
            let field = &schema.fields[index];
            if schema.field_index(&field.name)? != index {
                return Err(this.invalid(&format!("it has two fields called `{}`", field.name)));
            }
            this.append(field)?;
            schema.fields[index].default = schema.check(&field.name, &field.default, &mut ())?;
        }
        Ok(Self { schema, layout: this.layout.pad_to_align(), ..this })
    }

    fn append(&mut self, field: &Field) -> Result<()> {
        let (item, repeat) = match &field.ty {
            FieldType::Array(item, length) => (&**item, Some(*length as usize)),
            other => (other, None),
        };
        let stored =
            if let FieldType::List(item) = item { Stored::find(item, true) } else { Stored::find(item, false) };
        let reason = format!("`{}` is a list of lists or arrays, or an enum without 1 to 256 labels", field.name);
        let Stored { codec, align, make, drop } = stored.ok_or_else(|| self.invalid(&reason))?;
        let offset = self.layout.size().next_multiple_of(align);
        let end = offset as u64 + codec.size as u64 * repeat.unwrap_or(1) as u64;
        at_most("bytes in a value", end, LARGEST)?;
        for at in (offset..end as usize).step_by(codec.size) {
            self.makers.push((at, make));
            self.droppers.extend(drop.map(|drop| (at, drop)));
        }
        self.layout = Layout::from_size_align(end as usize, self.layout.align().max(align)).expect("a small layout");
        self.slots.push(Slot { offset, codec, repeat });
        Ok(())
    }

    #[cold]
    pub(crate) fn invalid(&self, reason: &str) -> Error {
        codes::InvalidDeclaration { name: self.schema.name.clone(), reason: reason.into() }.into()
    }

    /// Its name, fields and documentation.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The size and alignment of one value. Its size is the stride of a column.
    #[doc(hidden)]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Where each field lies, in the schema's order.
    #[doc(hidden)]
    pub fn fields(&self) -> impl Iterator<Item = FieldLayout> {
        self.slots.iter().map(|Slot { offset, codec, repeat }| FieldLayout {
            offset: *offset,
            size: codec.size * repeat.unwrap_or(1),
            plain: codec.plain,
        })
    }

    /// Adds `T`, with its defaults, to every entity that is given this component and lacks it.
    pub fn requires<T: Component>(mut self) -> Self {
        self.rules.requires.push(Reference::of::<T>());
        self
    }

    /// Like [`Self::requires`], by id.
    #[doc(hidden)]
    pub fn requires_id(mut self, id: ComponentId) -> Self {
        self.rules.requires.push(Reference::Id(id));
        self
    }

    /// Keeps a tag beside the tables, so that adding and removing it moves no row.
    pub fn sparse(mut self) -> Self {
        self.rules.sparse = true;
        self
    }

    /// Lets at most this many entities hold it.
    pub fn limit(mut self, limit: u32) -> Self {
        self.rules.limit = Some(limit);
        self
    }

    /// Makes its first field, an `Entity`, the target of a relationship. The target's `List`, whose first field is a
    /// `Vec<Entity>`, then holds the sources.
    pub fn relationship<List: Component>(mut self) -> Self {
        self.rules.list = Some(Reference::of::<List>());
        self
    }

    /// Like [`Self::relationship`], by id.
    #[doc(hidden)]
    pub fn relationship_id(mut self, list: ComponentId) -> Self {
        self.rules.list = Some(Reference::Id(list));
        self
    }

    /// Despawns the sources of this relationship with their target.
    pub fn cascade(mut self) -> Self {
        self.rules.cascade = true;
        self
    }

    #[inline]
    pub(crate) fn rust_type(&self) -> Option<TypeId> {
        self.type_id
    }

    /// Whether a value is only plain fields, with no padding, so that it can be copied as bytes.
    pub(crate) fn is_plain(&self) -> bool {
        let size = self.fields().map(|field| field.plain.then_some(field.size)).sum::<Option<usize>>();
        size == Some(self.layout.size()) && !self.needs_drop()
    }

    /// Differs between two declarations whose values are written differently in a snapshot.
    pub(crate) fn fingerprint(&self) -> u64 {
        let (mut out, plain) = (Writer::default(), self.is_plain());
        out.put([plain, self.rules.sparse].map(u8::from));
        for (field, layout) in self.schema.fields.iter().zip(self.fields()) {
            out.text(&field.name);
            out.text(&json!(field.ty).to_string());
            out.count(if plain { layout.offset } else { 0 });
        }
        xxh64(&out.bytes, 0)
    }

    /// The offset of the first field, if it is a `T`.
    pub(crate) fn first_field<T: FieldValue>(&self) -> Option<usize> {
        let slot = self.slots.first().filter(|slot| slot.repeat.is_none())?;
        ((slot.codec.type_id)() == TypeId::of::<T>()).then_some(slot.offset)
    }

    /// Makes the default value.
    ///
    /// # Safety
    /// `at` must be aligned room for one value.
    pub(crate) unsafe fn initialise(&self, at: *mut u8) {
        assert!(!self.rules.opaque, "a type without a schema has no default");
        // SAFETY: each maker fills its own part of the value, and together they fill all of it.
        unsafe {
            self.makers.iter().for_each(|&(offset, make)| make(at.add(offset)));
            if self.type_id.is_none() {
                let mut record = RecordMut::new(self, at);
                self.schema.fields.iter().enumerate().for_each(|(index, field)| record.set(index, &field.default));
            }
        }
    }

    pub(crate) fn needs_drop(&self) -> bool {
        !self.droppers.is_empty()
    }

    /// # Safety
    /// `at` must hold a value, which is not used again.
    pub(crate) unsafe fn drop_value(&self, at: *mut u8) {
        // SAFETY: each dropper has its own part of the value.
        self.droppers.iter().for_each(|&(offset, drop)| unsafe { drop(at.add(offset)) });
    }
}

/// The Rust type that stores a field declared at run time.
struct Stored {
    codec: Codec,
    align: usize,
    make: InPlace,
    drop: Option<InPlace>,
}

impl Stored {
    fn of<T: FieldValue>() -> Self {
        Self { codec: Codec::of::<T>(), align: align_of::<T>(), make: make_blank::<T>, drop: dropper::<T>() }
    }

    fn find(item: &FieldType, list: bool) -> Option<Self> {
        fn either<T: FieldValue>(list: bool) -> Option<Stored> {
            Some(if list { Stored::of::<Vec<T>>() } else { Stored::of::<T>() })
        }
        match item {
            FieldType::Bool => either::<bool>(list),
            FieldType::U8 => either::<u8>(list),
            FieldType::U16 => either::<u16>(list),
            FieldType::U32 => either::<u32>(list),
            FieldType::U64 => either::<u64>(list),
            FieldType::I32 => either::<i32>(list),
            FieldType::I64 => either::<i64>(list),
            FieldType::F32 => either::<f32>(list),
            FieldType::F64 => either::<f64>(list),
            FieldType::Vec2 => either::<Vec2>(list),
            FieldType::Vec3 => either::<Vec3>(list),
            FieldType::Vec4 => either::<Vec4>(list),
            FieldType::Quat => either::<Quat>(list),
            FieldType::Color => either::<Color>(list),
            FieldType::String => either::<String>(list),
            FieldType::Enum(labels) if (1..=256).contains(&labels.len()) => either::<LabelIndex>(list),
            FieldType::Entity => either::<Entity>(list),
            FieldType::Asset(_) => either::<Guid>(list),
            _ => None,
        }
    }
}
