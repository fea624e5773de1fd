//! JSON as people save it, with comments, trailing commas or a byte-order mark.
//!
//! Invariant: every node knows its place, so whatever is wrong with a value is reported at its line and column.

mod xml;

use std::{
    collections::BTreeMap,
    fmt::Display,
    ops::{Range, RangeInclusive},
    path::Path,
    sync::Arc,
};

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};
use oriel_core::{Error, Place, Result, Value, codes};

use crate::files;

/// A JSON value and where it was written. The place of an object's member is that of its key.
#[derive(Clone, Debug)]
pub struct Node {
    /// The key of a member, or of the list that holds an item.
    key: Arc<str>,
    content: Content,
    file: Arc<str>,
    line: u32,
    column: u32,
    /// Where a string's text is, quotes included.
    span: Range<u32>,
}

#[derive(Clone, Debug)]
enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Object(Vec<Node>),
}

/// Reads a JSON file that a person may have written. An object with the same key twice is refused.
pub fn read_json(path: &Path) -> Result<Node> {
    let shown = path.display().to_string();
    Node::parse(&files::read(path, &shown)?, &shown, "JSON")?.without_repeats()
}

impl Node {
    /// `format` names what the file should have been.
    pub(crate) fn parse(bytes: &[u8], file: &str, format: &str) -> Result<Self> {
        let (text, damaged) = files::text(bytes);
        let mut cursor = Cursor { text: &text, file: file.into(), offset: 0, line: 1, column: 1 };
        let mut malformed = |offset: usize, reason: String| {
            let place = cursor.node(offset, "".into()).place();
            Err(Error::from(codes::FileMalformed { format: format.into(), reason }).at(&place))
        };
        if damaged {
            return malformed(text.find('\u{fffd}').unwrap_or(0), "these bytes are not UTF-8 text".into());
        }
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        match jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options).map(|parsed| parsed.value) {
            Ok(Some(value)) => cursor.convert(value.start(), "the file".into(), value),
            Ok(None) => malformed(0, "it is empty".into()),
            Err(error) => malformed(error.range().start, error.kind().to_string()),
        }
    }

    /// Reads one of Oriel's own files: an object whose `format` is 1, and whose other keys are among `fields`.
    pub(crate) fn parse_own(bytes: &[u8], file: &str, format: &str, fields: &[&str]) -> Result<Self> {
        let root = Self::parse(bytes, file, format)?;
        root.members()?;
        if let Some(node) = root.get("format") {
            match node.read::<u32>()?.into() {
                0 => return Err(node.invalid("1")),
                1 => {}
                found => return Err(node.blame(codes::FormatTooNew { format: format.into(), found, newest: 1 })),
            }
        }
        root.only(format, &[&["format", "$schema"], fields].concat())?;
        root.without_repeats()
    }

    fn without_repeats(self) -> Result<Self> {
        let mut waiting = vec![&self];
        while let Some(node) = waiting.pop() {
            let mut lines = BTreeMap::new();
            for member in node.children().iter().filter(|_| matches!(node.content, Content::Object(_))) {
                if let Some(first) = lines.insert(member.key(), member.line) {
                    return Err(member.blame(codes::KeyRepeated { key: member.key().into(), first }));
                }
            }
            waiting.extend(node.children().iter().filter(|node| node.scalar().is_none()));
        }
        Ok(self)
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
    pub(crate) fn children(&self) -> &[Node] {
        if let Content::List(nodes) | Content::Object(nodes) = &self.content { nodes } else { &[] }
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    pub(crate) fn scalar(&self) -> Option<&Value> {
        if let Content::Scalar(value) = &self.content { Some(value) } else { None }
    }

    pub(crate) fn need(&self, key: &str) -> Result<&Node> {
        self.get(key).ok_or_else(|| self.invalid(&format!("an object with `{key}`")))
    }

    /// The items of a member that may be absent.
    pub(crate) fn list(&self, key: &str) -> Result<&[Node]> {
        self.get(key).map_or(Ok(&[]), Self::items)
    }

    pub(crate) fn read<'a, T: Plain<'a>>(&'a self) -> Result<T> {
        T::from_node(self)
    }

    pub(crate) fn optional<'a, T: Plain<'a>>(&'a self, key: &str) -> Result<Option<T>> {
        self.get(key).map(Self::read).transpose()
    }

    pub(crate) fn or<'a, T: Plain<'a>>(&'a self, key: &str, default: T) -> Result<T> {
        Ok(self.optional(key)?.unwrap_or(default))
    }

    pub(crate) fn within<'a, T: Plain<'a> + PartialOrd + Display>(&'a self, range: RangeInclusive<T>) -> Result<T> {
        let number = Some(self.read()?).filter(|number| range.contains(number));
        number.ok_or_else(|| self.invalid(&format!("a number from {} to {}", range.start(), range.end())))
    }

    /// The choice whose label this string is.
    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let label: &str = self.read()?;
        choices.iter().find(|choice| choice.0 == label).map(|choice| choice.1).ok_or_else(|| {
            let labels: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.invalid(&format!("one of \"{}\"", labels.join("\", \""))).with_nearest(label, labels)
        })
    }

    /// Refuses a member whose key is not among `fields`.
    pub(crate) fn only(&self, owner: &str, fields: &[&str]) -> Result<()> {
        let Some(stranger) = self.members()?.iter().find(|member| !fields.contains(&member.key())) else {
            return Ok(());
        };
        let (owner, field) = (owner.into(), stranger.key().into());
        let error = codes::UnknownField { owner, field, fields: fields.iter().map(|&name| name.into()).collect() };
        Err(stranger.blame(error).with_nearest(stranger.key(), fields.iter().copied()))
    }

    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().at(&self.place())
    }

    #[cold]
    pub(crate) fn invalid(&self, wanted: &str) -> Error {
        let found = match &self.content {
            Content::Scalar(value) => value.to_string().chars().take(80).collect(),
            Content::List(items) => format!("a list of {}", items.len()),
            Content::Object(members) => format!("an object of {} members", members.len()),
        };
        self.blame(codes::InvalidValue { field: self.key().into(), wanted: wanted.into(), found })
    }
}

/// A type that a node can be read as.
pub(crate) trait Plain<'a>: Sized {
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

/// Turns offsets into places in one sweep: nodes are met in the order written.
struct Cursor<'a> {
    text: &'a str,
    file: Arc<str>,
    offset: usize,
    line: u32,
    column: u32,
}

impl Cursor<'_> {
    fn node(&mut self, offset: usize, key: Arc<str>) -> Node {
        for &byte in self.text.as_bytes().get(self.offset..offset).unwrap_or_default() {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.offset = offset;
        Node {
            key,
            content: Content::Scalar(Value::Null),
            file: self.file.clone(),
            line: self.line,
            column: self.column,
            span: 0..0,
        }
    }

    fn convert(&mut self, offset: usize, key: Arc<str>, value: ast::Value) -> Result<Node> {
        let mut node = self.node(offset, key);
        node.content = match value {
            ast::Value::NullKeyword(_) => return Ok(node),
            ast::Value::BooleanLit(flag) => Content::Scalar(flag.value.into()),
            ast::Value::StringLit(text) => {
                node.span = text.start() as u32..text.end() as u32;
                Content::Scalar(text.value.into())
            }
            ast::Value::NumberLit(number) => Content::Scalar(Value::Number(number.value.parse().map_err(|_| {
                let (field, found) = (node.key().into(), number.value.chars().take(80).collect());
                node.blame(codes::InvalidValue { field, wanted: "a finite number".into(), found })
            })?)),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter().map(|item| self.convert(item.start(), node.key.clone(), item));
                Content::List(items.collect::<Result<_>>()?)
            }
            ast::Value::Object(object) => {
                let members = object.properties.into_iter();
                let members =
                    members.map(|member| self.convert(member.start(), member.name.as_str().into(), member.value));
                Content::Object(members.collect::<Result<_>>()?)
            }
        };
        Ok(node)
    }
}
