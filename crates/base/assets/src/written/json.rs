//! JSON as people save it, with comments, trailing commas or a byte-order mark.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};
use oriel_core::{Error, Result, Value, codes};

use super::{Content, Node};

/// UTF-8, or what a byte-order mark says. Bytes that are neither become U+FFFD, and the flag is set.
pub fn text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => {
            let text = String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
            let damaged = matches!(text, Cow::Owned(_));
            return (text, damaged);
        }
    };
    let (pairs, odd) = rest.as_chunks();
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    (String::from_utf16_lossy(&units).into(), !odd.is_empty() || char::decode_utf16(units).any(|c| c.is_err()))
}

impl Node {
    /// Reads JSON. `format` names what the file should have been.
    pub fn parse(bytes: &[u8], file: &str, format: &str) -> Result<Self> {
        let (text, damaged) = text(bytes);
        let mut cursor = Cursor::new(&text, file);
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
    pub fn parse_own(bytes: &[u8], file: &str, format: &str, fields: &[&str]) -> Result<Self> {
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

    /// Refuses an object that has the same key twice.
    pub fn without_repeats(self) -> Result<Self> {
        let mut waiting = vec![&self];
        while let Some(node) = waiting.pop() {
            let mut lines = BTreeMap::new();
            for member in node.children().iter().filter(|_| matches!(node.content, Content::Object(_))) {
                if let Some(first) = lines.insert(member.key(), member.line) {
                    return Err(member.blame(codes::DuplicateKey { key: member.key().into(), first }));
                }
            }
            waiting.extend(node.children().iter().filter(|node| node.scalar().is_none()));
        }
        Ok(self)
    }
}

/// Turns offsets into places in one sweep: nodes are met in the order written.
pub struct Cursor<'a> {
    text: &'a str,
    file: Arc<str>,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of a file's text.
    pub fn new(text: &'a str, file: &str) -> Self {
        Self { text, file: file.into(), offset: 0, line: 1, column: 1 }
    }

    /// A null at `offset`, which is not before the last.
    pub fn node(&mut self, offset: usize, key: Arc<str>) -> Node {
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
