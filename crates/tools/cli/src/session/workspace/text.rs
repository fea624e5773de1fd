//! Edits JSON as a person would.
//!
//! Invariant: only the text of what changes is touched. Order, comments, line ends and the way that commas are used
//! stay, and a new member is laid out like the one before it.

use std::ops::Range;

use jsonc_parser::{
    CollectOptions, ParseOptions,
    ast::{self, Object, ObjectProp},
    common::Ranged,
};
use oriel_core::{Value, json};

type Changes = Vec<(Range<usize>, String)>;

/// A text that holds a valid JSON object.
pub struct Document<'a> {
    text: &'a str,
    root: Object<'a>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
        let Ok(Some(ast::Value::Object(root))) = parsed.map(|parsed| parsed.value) else {
            unreachable!("a draft has been read as a scene")
        };
        Self { text, root }
    }

    fn object(&self, path: &[&str]) -> Option<&Object<'a>> {
        path.iter().try_fold(&self.root, |object, key| object.get(key)?.value.as_object())
    }

    /// Whether there is an object at this path.
    pub fn has(&self, path: &[&str]) -> bool {
        self.object(path).is_some()
    }

    /// The text with a value at a path. An object is merged into one that is there, and those above it are made.
    pub fn put(&self, path: &[&str], value: Value) -> String {
        let (whole, mut changes) = (path.iter().rev().fold(value, |inner, &key| json!({ key: inner })), Vec::new());
        self.merge(&self.root, &whole, 0, &mut changes);
        self.with(changes)
    }

    /// The text without some members of the object at a path.
    pub fn remove(&self, path: &[&str], goes: impl Fn(&str) -> bool) -> String {
        let Some(object) = self.object(path) else { return self.text.into() };
        let (gone, kept): (Vec<_>, Vec<_>) = object.properties.iter().partition(|it| goes(it.name.as_str()));
        let mut changes = Vec::from_iter(gone.iter().map(|member| (self.extent(member), String::new())));
        // Where the last member had no comma, the new last one has none.
        if let (Some(last), Some(new)) = (gone.last(), kept.last())
            && self.comma_after(last).is_none()
        {
            changes.extend(self.comma_after(new).map(|comma| (comma..comma + 1, String::new())));
        }
        let inside = object.start() + 1..object.end() - 1;
        if kept.is_empty() && !gone.is_empty() && !self.text[inside.clone()].contains(['\n', '*']) {
            changes = vec![(inside, String::new())];
        }
        self.with(changes)
    }

    /// The text with another key for a member of the object at `path`. So are the strings that hold its key, where
    /// `names` says of their member's path that they mean it.
    pub fn rename(&self, path: &[&str], old: &str, new: &str, names: impl Fn(&[&str]) -> bool) -> String {
        let member = self.object(path).and_then(|object| object.get(old));
        let mut spans = Vec::from_iter(member.map(|member| span(&member.name)));
        let mut waiting = Vec::from_iter(self.root.properties.iter().map(|it| (vec![it.name.as_str()], &it.value)));
        while let Some((path, value)) = waiting.pop() {
            match value {
                ast::Value::StringLit(text) if text.value == old && names(&path) => spans.push(span(text)),
                ast::Value::Array(list) => waiting.extend(list.elements.iter().map(|item| (path.clone(), item))),
                ast::Value::Object(object) => waiting
                    .extend(object.properties.iter().map(|it| ([&path[..], &[it.name.as_str()]].concat(), &it.value))),
                _ => {}
            }
        }
        self.with(spans.into_iter().map(|span| (span, json!(new).to_string())).collect())
    }

    fn with(&self, mut changes: Changes) -> String {
        changes.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut end) = (String::with_capacity(self.text.len()), 0);
        for (span, new) in changes {
            edited += &self.text[end..span.start.max(end)];
            edited += &new;
            end = span.end.max(end);
        }
        edited + &self.text[end..]
    }

    fn merge(&self, object: &Object, members: &Value, depth: usize, changes: &mut Changes) {
        let mut added = Vec::new();
        for (key, value) in members.as_object().into_iter().flatten() {
            match (object.get(key).map(|member| &member.value), value) {
                (Some(ast::Value::Object(inner)), Value::Object(_)) => self.merge(inner, value, depth + 1, changes),
                (Some(old), _) => self.replace(old, value, changes),
                (None, _) => added.push(member(key, value)),
            }
        }
        if !added.is_empty() {
            self.append(object, &added, depth == 1, changes);
        }
    }

    /// What is equal stays as it was written, also within a list.
    fn replace(&self, old: &ast::Value, new: &Value, changes: &mut Changes) {
        if let (Some(list), Some(items)) = (old.as_array(), new.as_array())
            && list.elements.len() == items.len()
        {
            return list.elements.iter().zip(items).for_each(|(old, new)| self.replace(old, new, changes));
        }
        let written = serde_json::from_str::<Value>(&self.text[span(old)]);
        if !written.is_ok_and(|old| {
            old == *new || (old.is_f64() != new.is_f64() && old.is_number() && old.as_f64() == new.as_f64())
        }) {
            changes.push((span(old), inline(new)));
        }
    }

    /// `is_long` objects have a line for each member from their first.
    fn append(&self, object: &Object, members: &[String], is_long: bool, changes: &mut Changes) {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut insert = |at: usize, text: String| changes.push((at..at, text));
        let Some(last) = object.properties.last() else {
            let (start, indent) = (object.start() + 1, self.indent(object.start()));
            let (inside, inner) = (&self.text[start..object.end() - 1], format!("{newline}{indent}  "));
            let lines = format!("{inner}{}", members.join(&format!(",{inner}")));
            return match (self.line_end(start), is_long) {
                (Some(end), _) => insert(end, lines),
                (None, true) => insert(start, format!("{lines}{newline}{indent}")),
                (None, false) => {
                    insert(start, format!(" {}{}", members.join(", "), if inside.is_empty() { " " } else { "" }))
                }
            };
        };
        if !self.starts_line(last) {
            return insert(last.end(), format!(", {}", members.join(", ")));
        }
        let (comma, gap) = (self.comma_after(last), format!("{newline}{}", self.indent(last.start())));
        let after = comma.map_or(last.end(), |comma| comma + 1);
        let lines = format!("{gap}{}{}", members.join(&format!(",{gap}")), if comma.is_some() { "," } else { "" });
        if comma.is_none() {
            insert(after, ",".into());
        }
        insert(self.line_end(after).unwrap_or(after), lines);
    }

    /// A member with its comma, and with its line if it has that to itself.
    fn extent(&self, member: &ObjectProp) -> Range<usize> {
        let (comma, before) = (self.comma_after(member), self.text[..member.start()].trim_end_matches([' ', '\t']));
        let after = comma.map_or(member.end(), |comma| comma + 1);
        match (self.line_end(after), before.strip_suffix('\n')) {
            (Some(end), Some(above)) => above.strip_suffix('\r').unwrap_or(above).len()..end,
            (None, _) if comma.is_some() => {
                member.start()..self.text.len() - self.text[after..].trim_start_matches(' ').len()
            }
            _ => before.len()..after,
        }
    }

    fn starts_line(&self, member: &ObjectProp) -> bool {
        self.text[..member.start()].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    /// The indentation of the line that a byte is in.
    fn indent(&self, at: usize) -> &str {
        let line = &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The end of a line, if only spaces and comments come before that.
    fn line_end(&self, from: usize) -> Option<usize> {
        let mut rest = self.text[from..].trim_start_matches([' ', '\t']);
        while let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1.trim_start_matches([' ', '\t']);
        }
        let length = rest.find(['\r', '\n']).filter(|&length| length == 0 || rest.starts_with("//"))?;
        Some(self.text.len() - rest.len() + length)
    }

    fn comma_after(&self, member: &ObjectProp) -> Option<usize> {
        let mut rest = self.text[member.end()..].trim_start();
        while let Some(comment) = rest.strip_prefix('/') {
            rest = comment[1..].split_once(if comment.starts_with('*') { "*/" } else { "\n" })?.1.trim_start();
        }
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn member(key: &str, value: &Value) -> String {
    format!("{}: {}", json!(key), inline(value))
}

/// On one line, with spaces.
fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(members) if !members.is_empty() => {
            format!("{{ {} }}", Vec::from_iter(members.iter().map(|(key, value)| member(key, value))).join(", "))
        }
        _ => value.to_string(),
    }
}
