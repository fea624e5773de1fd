//! What an operation answers.
//!
//! Invariant: an [`envelope`] is one line, shorter than [`REPLY_LIMIT`], whatever it was given.

use oriel_core::{Result, Value, json};

/// The most bytes in a default reply.
pub const REPLY_LIMIT: usize = 8000;

/// An answer, for programs and for people.
#[derive(Clone, Debug)]
pub struct Reply {
    /// For programs.
    pub value: Value,
    /// For people.
    pub text: String,
}

impl Reply {
    /// A reply whose text is an outline of its value.
    pub fn of(value: Value) -> Self {
        let mut text = String::new();
        outline(&value, 0, &mut text);
        Self { text: text.trim_end().into(), value }
    }
}

/// A line for each key or item. What fits on one line is written as JSON.
fn outline(value: &Value, depth: usize, text: &mut String) {
    let entries: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (format!("{key}:"), value)).collect(),
        Value::Array(items) => items.iter().map(|item| ("-".into(), item)).collect(),
        _ => return *text += &value.to_string(),
    };
    for (label, value) in entries {
        let line = value.as_str().map_or_else(|| value.to_string(), String::from);
        if let Some(rows) = drawing(&label, value) {
            *text += &format!("{}{label}\n", "  ".repeat(depth));
            text.extend(rows.iter().map(|row| format!("{}{row}\n", "  ".repeat(depth + 1))));
        } else if line.len() > 140 && (value.is_object() || value.is_array()) {
            *text += &format!("{}{label}\n", "  ".repeat(depth));
            outline(value, depth + 1, text);
        } else {
            *text += &format!("{}{label} {line}\n", "  ".repeat(depth));
        }
    }
}

/// `rows` of text are a drawing, which can be read only with one under another.
fn drawing<'a>(label: &str, value: &'a Value) -> Option<Vec<&'a str>> {
    value.as_array().filter(|rows| label == "rows:" && !rows.is_empty())?.iter().map(Value::as_str).collect()
}

/// A result as the one line of JSON that programs read.
pub fn envelope(result: Result<&Value, &oriel_core::Error>) -> String {
    let envelope = match result {
        Ok(value) => json!({ "ok": true, "value": value }),
        Err(error) => json!({ "ok": false, "error": error }),
    };
    fitted(envelope, REPLY_LIMIT).to_string()
}

/// An object whose JSON is shorter than `limit`. One that was not has its longest texts and lists cut short, and is
/// marked `truncated`.
pub fn fitted(mut object: Value, limit: usize) -> Value {
    let mut room = limit;
    while room > 0 && object.to_string().len() >= limit {
        room = room * 3 / 4;
        shorten(&mut object, room);
        object["truncated"] = true.into();
    }
    object
}

/// Cuts every text to `room` characters, and every list and object in proportion.
fn shorten(value: &mut Value, room: usize) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(room) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => {
            items.truncate(room / 32 + 1);
            items.iter_mut().for_each(|item| shorten(item, room));
        }
        Value::Object(fields) => {
            *fields = std::mem::take(fields).into_iter().take(room / 32 + 32).collect();
            fields.values_mut().for_each(|field| shorten(field, room));
        }
        _ => {}
    }
}

/// The part of a list that starts at `cursor` and fills at most half a reply, as `{items, next}`.
pub fn page(items: impl IntoIterator<Item = Value>, cursor: usize) -> Value {
    let (items, next) = fill(items.into_iter().enumerate().skip(cursor), usize::MAX);
    json!({ "items": items, "next": next })
}

/// Takes items until there are `most` or they fill half a reply. Also gives the place of the first one left.
pub fn fill(placed: impl Iterator<Item = (usize, Value)>, most: usize) -> (Vec<Value>, Option<usize>) {
    let (mut taken, mut bytes) = (Vec::new(), 0);
    for (place, item) in placed {
        bytes += item.to_string().len() + 1;
        if (bytes > REPLY_LIMIT / 2 && !taken.is_empty()) || taken.len() == most {
            return (taken, Some(place));
        }
        taken.push(item);
    }
    (taken, None)
}
