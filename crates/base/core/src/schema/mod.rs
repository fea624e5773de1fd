//! What a component or resource is made of, as plain data.
//!
//! A schema says nothing of memory layout, so it can cross a process: the cooker checks scenes against the same
//! schemas that the World stores by.
//!
//! A field's value outside the World is JSON, in one canonical form: see [`FieldType`].

mod check;

#[doc(hidden)]
pub use check::{References, float_value};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The description of a component, a resource or an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    /// The name that scenes, scripts and commands use.
    pub name: String,
    /// Its doc comment.
    pub doc: String,
    /// Its fields, in the order declared.
    pub fields: Vec<Field>,
}

/// One field of a [`Schema`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name in camelCase.
    pub name: String,
    /// What it holds.
    #[serde(rename = "type")]
    pub ty: FieldType,
    /// Its value when none is given, in canonical form.
    pub default: Value,
    /// Its doc comment.
    pub doc: String,
    /// Its unit, such as `m` or `lx`; empty for none.
    pub unit: String,
    /// The least value of each of its numbers.
    pub min: Option<f64>,
    /// The greatest value of each of its numbers.
    pub max: Option<f64>,
    /// Whether the engine works it out from other state. Such a field stays out of hashes and saves.
    pub derived: bool,
}

/// What a field holds. Each variant gives its canonical JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum FieldType {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    U8,
    /// A whole number.
    U16,
    /// A whole number.
    U32,
    /// A whole number.
    U64,
    /// A whole number.
    I32,
    /// A whole number.
    I64,
    /// A finite number.
    F32,
    /// A finite number.
    F64,
    /// `[x, y]`.
    Vec2,
    /// `[x, y, z]`.
    Vec3,
    /// `[x, y, z, w]`.
    Vec4,
    /// `[x, y, z, w]`, of unit length.
    Quat,
    /// Linear `[r, g, b, a]`.
    Color,
    /// A string.
    String,
    /// One of these labels, as a string.
    Enum(Vec<String>),
    /// An entity's bits as a number, or null. In a cooked scene, the entity's position in that scene.
    Entity,
    /// The GUID of an asset of this kind as a string, or null.
    Asset(String),
    /// A list of exactly this length.
    Array(Box<FieldType>, u32),
    /// A list of any length.
    List(Box<FieldType>),
}

impl Schema {
    /// A schema with no fields yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets its doc comment.
    pub fn with_doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Adds a field.
    pub fn with_field(mut self, field: Field) -> Self {
        self.fields.push(field);
        self
    }
}

impl Field {
    /// A field whose default is its type's: zero, empty, none, white, the identity or the first label.
    pub fn new(name: impl Into<String>, ty: FieldType) -> Self {
        let (name, default) = (name.into(), ty.default_value());
        Self { name, ty, default, doc: String::new(), unit: String::new(), min: None, max: None, derived: false }
    }

    /// Sets its default.
    pub fn with_default(self, default: impl Into<Value>) -> Self {
        Self { default: default.into(), ..self }
    }

    /// Sets its doc comment.
    pub fn with_doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Sets its unit.
    pub fn with_unit(self, unit: impl Into<String>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Sets the range of each of its numbers.
    pub fn with_range(self, min: Option<f64>, max: Option<f64>) -> Self {
        Self { min, max, ..self }
    }

    /// Says whether the engine works it out from other state.
    pub fn with_derived(self, derived: bool) -> Self {
        Self { derived, ..self }
    }
}

impl FieldType {
    fn default_value(&self) -> Value {
        match self {
            Self::Bool => false.into(),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::I32 | Self::I64 => 0.into(),
            Self::F32 | Self::F64 => 0.0.into(),
            Self::Vec2 => vec![0.0; 2].into(),
            Self::Vec3 => vec![0.0; 3].into(),
            Self::Vec4 => vec![0.0; 4].into(),
            Self::Quat => vec![0.0, 0.0, 0.0, 1.0].into(),
            Self::Color => vec![1.0; 4].into(),
            Self::String => "".into(),
            Self::Enum(labels) => labels.first().cloned().into(),
            Self::Entity | Self::Asset(_) => Value::Null,
            Self::Array(item, length) => vec![item.default_value(); *length as usize].into(),
            Self::List(_) => Value::Array(Vec::new()),
        }
    }
}
