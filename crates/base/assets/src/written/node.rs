//! A value that someone wrote.
//!
//! Invariant: every node knows its place, so whatever is wrong with a value is reported at its line and column.

use std::{
    fmt::Display,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use oriel_core::{Error, Place, Result, Value, codes};

/// A JSON value and where it was written. The place of an object's member is that of its key.
#[derive(Clone, Debug)]
pub struct Node {
    /// The key of a member, or of the list that holds an item.
    pub(super) key: Arc<str>,
    pub(super) content: Content,
    pub(super) file: Arc<str>,
    pub(super) line: u32,
    pub(super) column: u32,
    /// Where a string's text is, quotes included.
    pub(super) span: Range<u32>,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Content {
    /// Null, a flag, a number or a string.
    Scalar(Value),
    /// Items.
    List(Vec<Node>),
    /// Members, whose keys may repeat.
    Object(Vec<Node>),
}

impl Node {
    /// A value that code made, all of which is at `place`.
    pub fn from_value(key: &str, value: Value, place: &Place) -> Self {
        let (content, file) = (Content::Scalar(Value::Null), place.file.as_str().into());
        Self { key: key.into(), content, file, line: place.line, column: place.column, span: 0..0 }.holding(value)
    }

    /// Another value under its key, at its place.
    pub fn holding(&self, value: Value) -> Self {
        let member = |(key, value): (String, _)| Self { key: key.into(), ..self.clone_place() }.holding(value);
        self.with_content(match value {
            Value::Array(items) => Content::List(items.into_iter().map(|item| self.holding(item)).collect()),
            Value::Object(members) => Content::Object(members.into_iter().map(member).collect()),
            scalar => Content::Scalar(scalar),
        })
    }

    /// Other content under its key, at its place.
    pub fn with_content(&self, content: Content) -> Self {
        Self { content, ..self.clone_place() }
    }

    fn clone_place(&self) -> Self {
        let (key, file, content) = (self.key.clone(), self.file.clone(), Content::Scalar(Value::Null));
        Self { key, content, file, line: self.line, column: self.column, span: 0..0 }
    }

    /// Where it is.
    pub fn place(&self) -> Place {
        Place { file: self.file.to_string(), line: self.line, column: self.column }
    }

    /// Its key, if it is a member of an object.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// It, as plain JSON.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Object(members) => members.iter().map(|member| (member.key(), member.to_value())).collect(),
        }
    }

    /// Its items. An error if it is not a list.
    pub fn items(&self) -> Result<&[Node]> {
        if let Content::List(items) = &self.content { Ok(items) } else { Err(self.invalid("a list")) }
    }

    /// Its members, in the order written. An error if it is not an object.
    pub fn members(&self) -> Result<&[Node]> {
        if let Content::Object(members) = &self.content { Ok(members) } else { Err(self.invalid("an object")) }
    }

    /// Its member with this key, unless that is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Content::Object(members) = &self.content else { return None };
        members.iter().rfind(|member| member.key() == key).filter(|member| member.scalar() != Some(&Value::Null))
    }

    /// Its items or its members, or none.
    pub fn children(&self) -> &[Node] {
        if let Content::List(nodes) | Content::Object(nodes) = &self.content { nodes } else { &[] }
    }

    /// Where its text is, if it is a string.
    pub fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    /// Its value, unless it is a list or an object.
    pub fn scalar(&self) -> Option<&Value> {
        if let Content::Scalar(value) = &self.content { Some(value) } else { None }
    }

    /// A member that must be there.
    pub fn need(&self, key: &str) -> Result<&Node> {
        self.get(key).ok_or_else(|| self.invalid(&format!("an object with `{key}`")))
    }

    /// The items of a member that may be absent.
    pub fn list(&self, key: &str) -> Result<&[Node]> {
        self.get(key).map_or(Ok(&[]), Self::items)
    }

    /// It, as a plain type.
    pub fn read<'a, T: Plain<'a>>(&'a self) -> Result<T> {
        T::from_node(self)
    }

    /// A member that may be absent, as a plain type.
    pub fn optional<'a, T: Plain<'a>>(&'a self, key: &str) -> Result<Option<T>> {
        self.get(key).map(Self::read).transpose()
    }

    /// A member as a plain type, or else `default`.
    pub fn or<'a, T: Plain<'a>>(&'a self, key: &str, default: T) -> Result<T> {
        Ok(self.optional(key)?.unwrap_or(default))
    }

    /// It, as a number in a range.
    pub fn within<'a, T: Plain<'a> + PartialOrd + Display>(&'a self, range: RangeInclusive<T>) -> Result<T> {
        let number = Some(self.read()?).filter(|number| range.contains(number));
        number.ok_or_else(|| self.invalid(&format!("a number from {} to {}", range.start(), range.end())))
    }

    /// The choice whose label this string is.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let label: &str = self.read()?;
        choices.iter().find(|choice| choice.0 == label).map(|choice| choice.1).ok_or_else(|| {
            let labels: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.invalid(&format!("one of \"{}\"", labels.join("\", \""))).with_nearest(label, labels)
        })
    }

    /// Refuses a member whose key is not among `fields`.
    pub fn only(&self, owner: &str, fields: &[&str]) -> Result<()> {
        let Some(stranger) = self.members()?.iter().find(|member| !fields.contains(&member.key())) else {
            return Ok(());
        };
        let (owner, field) = (owner.into(), stranger.key().into());
        let error = codes::UnknownField { owner, field, fields: fields.iter().map(|&name| name.into()).collect() };
        Err(stranger.blame(error).with_nearest(stranger.key(), fields.iter().copied()))
    }

    /// Puts an error at its place.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().at(&self.place())
    }

    /// Says that it is not what was `wanted`.
    #[cold]
    pub fn invalid(&self, wanted: &str) -> Error {
        let found = match &self.content {
            Content::Scalar(value) => value.to_string().chars().take(80).collect(),
            Content::List(items) => format!("a list of {}", items.len()),
            Content::Object(members) => format!("an object of {} members", members.len()),
        };
        self.blame(codes::InvalidValue { field: self.key().into(), wanted: wanted.into(), found })
    }
}

/// A type that a node can be read as.
pub trait Plain<'a>: Sized {
    /// Reads it, or says what the node should have been.
    fn from_node(node: &'a Node) -> Result<Self>;
}

macro_rules! scalars {
    ($($ty:ty, $wanted:literal, $read:expr;)*) => {$(
        impl<'a> Plain<'a> for $ty {
            fn from_node(node: &'a Node) -> Result<Self> {
                node.scalar().and_then($read).ok_or_else(|| node.invalid($wanted))
            }
        }
    )*};
}

scalars! {
    bool, "true or false", Value::as_bool;
    &'a str, "a string", Value::as_str;
    f64, "a number", Value::as_f64;
    i32, "a whole number", |value| value.as_i64().and_then(|number| number.try_into().ok());
    f32, "a finite number", |value| value.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
    u32, "a whole number that is not negative", whole;
    usize, "a whole number that is not negative", |value| whole(value).map(|number| number as usize);
}

fn whole(value: &Value) -> Option<u32> {
    value.as_f64().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
}

impl<'a, T: Plain<'a>> Plain<'a> for Vec<T> {
    fn from_node(node: &'a Node) -> Result<Self> {
        node.items()?.iter().map(Node::read).collect()
    }
}

impl<const N: usize> Plain<'_> for [f32; N] {
    fn from_node(node: &Node) -> Result<Self> {
        node.read::<Vec<f32>>()?.try_into().map_err(|_| node.invalid(&format!("a list of {N} numbers")))
    }
}
