//! The types that a field can have.
//!
//! Invariant: the code for a field type exists once, however many components use it.

use std::any::{Any, TypeId};

use oriel_core::{
    Asset, Color, Guid, Handle, Value,
    math::{Affine3A, IVec2, IVec3, Mat3, Mat4, Quat, UVec2, UVec3, Vec2, Vec3, Vec4},
    schema::{FieldType, float_value},
};

use super::bytes::{Reader, Writer};
use crate::Entity;

/// An enum without fields, stored by label. Use `#[derive(Label)]`.
pub trait Label: Send + Sync + Sized + 'static {
    /// The enum's name.
    const NAME: &'static str;
    /// Each variant's name in camelCase, in order.
    const LABELS: &'static [&'static str];

    /// The variant's position.
    fn index(&self) -> u8;

    /// The variant at this position.
    fn from_index(index: u8) -> Option<Self>;

    /// The variant's name in camelCase.
    fn label(&self) -> &'static str {
        Self::LABELS[usize::from(self.index())]
    }
}

/// A type that a field of a component, resource or event can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a component, resource or event",
    note = "use bool, u8, u16, u32, u64, i32, i64, f32, f64, a vector, Quat, Color, String, Entity, Option<Entity>, \
            a Handle, an enum with `#[derive(Label)]`, or an array or Vec of these"
)]
pub trait FieldValue: Erased + Sized {
    /// Whether it has no padding and any bytes are a value of it. Only this crate can name `Erased`, so only this
    /// crate can make that claim.
    #[doc(hidden)]
    const PLAIN: bool = false;

    #[doc(hidden)]
    fn field_type() -> FieldType;

    #[doc(hidden)]
    fn blank() -> Self;
}

/// What can be done with a field whose type is known only from its schema.
pub trait Erased: Any + Send + Sync {
    fn get(&self, ty: &FieldType) -> Value;

    /// Takes a value in canonical form.
    fn set(&mut self, ty: &FieldType, value: &Value);

    fn encode(&self, out: &mut Writer);

    fn decode(&mut self, input: &mut Reader) -> Option<()>;

    /// For an array or list, its length.
    fn item_count(&self) -> usize {
        0
    }

    /// For an array or list, sets items that it has.
    fn set_range(&mut self, _: &FieldType, _start: usize, _: &[Value]) {}
}

/// How to reach a field of one type through a pointer.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Codec {
    pub(super) field_type: fn() -> FieldType,
    pub(super) type_id: fn() -> TypeId,
    pub(super) cast: fn(*mut u8) -> *mut dyn Erased,
    pub(super) size: usize,
    pub(super) plain: bool,
}

impl Codec {
    pub const fn of<T: FieldValue>() -> Self {
        Self {
            field_type: T::field_type,
            type_id: TypeId::of::<T>,
            cast: |at| at.cast::<T>(),
            size: size_of::<T>(),
            plain: T::PLAIN,
        }
    }
}

/// The type of a list's items.
pub(super) fn item_type(ty: &FieldType) -> &FieldType {
    match ty {
        FieldType::Array(item, _) | FieldType::List(item) => item,
        other => other,
    }
}

macro_rules! field_value {
    ($({$($generics:tt)*})? $ty:ty, $plain:expr, $field_type:expr, $blank:expr) => {
        impl$(<$($generics)*>)? FieldValue for $ty {
            const PLAIN: bool = $plain;

            fn field_type() -> FieldType {
                $field_type
            }

            fn blank() -> Self {
                $blank
            }
        }
    };
}

/// JSON has no number for these, so they are shown, and saved, as words.
const NON_FINITE: [(&str, f64); 3] = [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];

pub(crate) fn non_finite(value: &Value) -> Option<f64> {
    NON_FINITE.iter().find(|(word, _)| value == word).map(|&(_, number)| number)
}

fn read_float(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| non_finite(value))
}

fn or_word(value: Value, number: f64) -> Value {
    let word = NON_FINITE.iter().find(|(_, other)| number == *other || number.is_nan());
    word.map_or(value, |&(word, _)| word.into())
}

macro_rules! numbers {
    ($($ty:ident $variant:ident $read:expr, $to_json:expr, $canonical:expr;)*) => {$(
        field_value!($ty, true, FieldType::$variant, 0 as $ty);

        impl Erased for $ty {
            fn get(&self, _: &FieldType) -> Value {
                $to_json(*self)
            }

            fn set(&mut self, _: &FieldType, value: &Value) {
                *self = $read(value).unwrap_or_default() as $ty;
            }

            fn encode(&self, out: &mut Writer) {
                out.put(if out.canonical { $canonical(*self) } else { *self });
            }

            fn decode(&mut self, input: &mut Reader) -> Option<()> {
                input.get().map(|value| *self = value)
            }
        }
    )*};
}

numbers! {
    u8 U8 Value::as_u64, Value::from, std::convert::identity;
    u16 U16 Value::as_u64, Value::from, std::convert::identity;
    u32 U32 Value::as_u64, Value::from, std::convert::identity;
    u64 U64 Value::as_u64, Value::from, std::convert::identity;
    i32 I32 Value::as_i64, Value::from, std::convert::identity;
    i64 I64 Value::as_i64, Value::from, std::convert::identity;
    f32 F32 read_float, |number: f32| or_word(float_value(number), number.into()), |number: f32| if number.is_nan() { f32::from_bits(0x7fc0 << 16) } else { number };
    f64 F64 read_float, |number: f64| or_word(number.into(), number), |number: f64| if number.is_nan() { f64::from_bits(0x7ff8 << 48) } else { number };
}

/// Types that are read and written as an array of numbers.
macro_rules! vectors {
    ($($ty:ident: $parts:ty, $field_type:expr, $split:expr, $join:expr;)*) => {$(
        field_value!($ty, size_of::<$ty>() == size_of::<$parts>(), $field_type, Self::default());

        impl Erased for $ty {
            fn get(&self, ty: &FieldType) -> Value {
                Erased::get(&$split(self), ty)
            }

            fn set(&mut self, ty: &FieldType, value: &Value) {
                let mut parts = <$parts>::blank();
                parts.set(ty, value);
                *self = $join(parts);
            }

            fn encode(&self, out: &mut Writer) {
                $split(self).encode(out);
            }

            fn decode(&mut self, input: &mut Reader) -> Option<()> {
                input.get::<$parts>().map(|parts| *self = $join(parts))
            }

            fn item_count(&self) -> usize {
                $split(self).len()
            }

            fn set_range(&mut self, ty: &FieldType, start: usize, values: &[Value]) {
                let mut parts = $split(self);
                parts.set_range(ty, start, values);
                *self = $join(parts);
            }
        }
    )*};
}

vectors! {
    Vec2: [f32; 2], FieldType::Vec2, Self::to_array, Self::from;
    Vec3: [f32; 3], FieldType::Vec3, Self::to_array, Self::from;
    Vec4: [f32; 4], FieldType::Vec4, Self::to_array, Self::from;
    Quat: [f32; 4], FieldType::Quat, |it: &Self| it.to_array(), Self::from_array;
    Color: [f32; 4], FieldType::Color, |it: &Self| <[f32; 4]>::from(*it), Self::from;
    IVec2: [i32; 2], <[i32; 2]>::field_type(), Self::to_array, Self::from;
    IVec3: [i32; 3], <[i32; 3]>::field_type(), Self::to_array, Self::from;
    UVec2: [u32; 2], <[u32; 2]>::field_type(), Self::to_array, Self::from;
    UVec3: [u32; 3], <[u32; 3]>::field_type(), Self::to_array, Self::from;
    Mat3: [f32; 9], <[f32; 9]>::field_type(), Self::to_cols_array, |it| Self::from_cols_array(&it);
    Mat4: [f32; 16], <[f32; 16]>::field_type(), Self::to_cols_array, |it| Self::from_cols_array(&it);
    Affine3A: [f32; 12], <[f32; 12]>::field_type(), Self::to_cols_array, |it| Self::from_cols_array(&it);
}

/// A type given by how it turns into JSON and back, and into plain data and back.
macro_rules! scalar {
    ($({$($generics:tt)*})? $ty:ty, $get:expr, $set:expr, $encode:expr, $decode:expr) => {
        impl$(<$($generics)*>)? Erased for $ty {
            fn get(&self, ty: &FieldType) -> Value {
                ($get as fn(&Self, &FieldType) -> Value)(self, ty)
            }

            fn set(&mut self, ty: &FieldType, value: &Value) {
                *self = ($set as fn(&Value, &FieldType) -> Option<Self>)(value, ty).unwrap_or_else(Self::blank);
            }

            fn encode(&self, out: &mut Writer) {
                ($encode as fn(&Self, &mut Writer))(self, out);
            }

            fn decode(&mut self, input: &mut Reader) -> Option<()> {
                ($decode as fn(&mut Reader) -> Option<Self>)(input).map(|value| *self = value)
            }
        }
    };
}

field_value!(bool, false, FieldType::Bool, false);
scalar!(bool, |it, _| (*it).into(), |value, _| value.as_bool(), |it, out| out.put(u8::from(*it)), |input| input
    .get::<u8>()
    .map(|byte| byte != 0));

field_value!(String, false, FieldType::String, String::new());
scalar!(
    String,
    |it, _| it.as_str().into(),
    |value, _| value.as_str().map(String::from),
    |it, out| out.text(it),
    |input| input.text().map(String::from)
);

field_value!(Entity, true, FieldType::Entity, Entity::NONE);
scalar!(
    Entity,
    |it, _| (*it != Entity::NONE).then(|| it.to_bits()).into(),
    |value, _| value.as_u64().map(Entity::from_bits),
    |it, out| out.put(*it),
    |input| input.get()
);

field_value!(Option<Entity>, false, FieldType::Entity, None);
scalar!(
    Option<Entity>,
    |it, _| it.map(Entity::to_bits).into(),
    |value, _| Some(value.as_u64().map(Entity::from_bits)),
    |it, out| out.put(it.unwrap_or_default()),
    |input| input.get().map(|entity| (entity != Entity::NONE).then_some(entity))
);

field_value!(Guid, true, FieldType::Asset("any".into()), Guid::NONE);
scalar!(
    Guid,
    |it, _| (!it.is_none()).then(|| it.to_string()).into(),
    |value, _| value.as_str().and_then(Guid::parse),
    |it, out| out.put(*it),
    |input| input.get()
);

field_value!({T: Asset} Handle<T>, true, FieldType::Asset(T::KIND.into()), Handle::NONE);
scalar!(
    {T: Asset} Handle<T>,
    |it, ty| it.guid().get(ty),
    |value, _| value.as_str().and_then(Guid::parse).map(Handle::new),
    |it, out| out.put(it.guid()),
    |input| input.get().map(Handle::new)
);

field_value!(
    {T: Label} T,
    false,
    FieldType::Enum(T::LABELS.iter().map(|&label| label.into()).collect()),
    T::from_index(0).expect("a label has a variant")
);
scalar!(
    {T: Label} T,
    |it, _| it.label().into(),
    |value, _| T::from_index(T::LABELS.iter().position(|label| value == label)? as u8),
    |it, out| out.put(it.index()),
    |input| T::from_index(input.get()?)
);

/// A label of an enum that was declared at run time.
#[repr(transparent)]
pub(super) struct LabelIndex(u8);

fn labels(ty: &FieldType) -> &[String] {
    if let FieldType::Enum(labels) = ty { labels } else { &[] }
}

field_value!(LabelIndex, true, FieldType::U8, Self(0));
scalar!(
    LabelIndex,
    |it, ty| labels(ty).get(usize::from(it.0)).cloned().into(),
    |value, ty| labels(ty).iter().position(|label| value == label).map(|index| Self(index as u8)),
    |it, out| out.put(it.0),
    |input| input.get().map(Self)
);

field_value!(
    {T: FieldValue, const N: usize} [T; N],
    T::PLAIN,
    FieldType::Array(Box::new(T::field_type()), N as u32),
    std::array::from_fn(|_| T::blank())
);

impl<T: FieldValue, const N: usize> Erased for [T; N] {
    fn get(&self, ty: &FieldType) -> Value {
        get_items(self, ty)
    }

    fn set(&mut self, ty: &FieldType, value: &Value) {
        self.set_range(ty, 0, value.as_array().map_or(&[], Vec::as_slice));
    }

    fn encode(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(&mut self, input: &mut Reader) -> Option<()> {
        self.iter_mut().try_for_each(|item| item.decode(input))
    }

    fn item_count(&self) -> usize {
        self.len()
    }

    fn set_range(&mut self, ty: &FieldType, start: usize, values: &[Value]) {
        self[start..].iter_mut().zip(values).for_each(|(item, value)| item.set(item_type(ty), value));
    }
}

field_value!({T: FieldValue} Vec<T>, false, FieldType::List(Box::new(T::field_type())), Vec::new());

impl<T: FieldValue> Erased for Vec<T> {
    fn get(&self, ty: &FieldType) -> Value {
        get_items(self, ty)
    }

    fn set(&mut self, ty: &FieldType, value: &Value) {
        self.resize_with(value.as_array().map_or(0, Vec::len), T::blank);
        self.set_range(ty, 0, value.as_array().map_or(&[], Vec::as_slice));
    }

    fn encode(&self, out: &mut Writer) {
        out.count(self.len());
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(&mut self, input: &mut Reader) -> Option<()> {
        self.resize_with(input.count()?, T::blank);
        self.iter_mut().try_for_each(|item| item.decode(input))
    }

    fn item_count(&self) -> usize {
        self.len()
    }

    fn set_range(&mut self, ty: &FieldType, start: usize, values: &[Value]) {
        self[start..].iter_mut().zip(values).for_each(|(item, value)| item.set(item_type(ty), value));
    }
}

fn get_items<T: FieldValue>(items: &[T], ty: &FieldType) -> Value {
    Value::Array(items.iter().map(|item| item.get(item_type(ty))).collect())
}
