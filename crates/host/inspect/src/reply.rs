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

/// A result as the one line of JSON that programs read. One that is too long has its longest texts and lists cut
/// short, and is marked `truncated`.
pub fn envelope(result: Result<&Value, &oriel_core::Error>) -> String {
    let mut envelope = match result {
        Ok(value) => json!({ "ok": true, "value": value }),
        Err(error) => json!({ "ok": false, "error": error }),
    };
    let mut room = REPLY_LIMIT;
    loop {
        let line = envelope.to_string();
        if line.len() < REPLY_LIMIT || room == 0 {
            return line;
        }
        room = room * 3 / 4;
        shorten(&mut envelope, room);
        envelope["truncated"] = true.into();
    }
}

/// Cuts every text to `room` characters, and every list in proportion.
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
        Value::Object(fields) => fields.values_mut().for_each(|field| shorten(field, room)),
        _ => {}
    }
}

/// The part of a list that starts at `cursor` and fills at most half a reply, as `{items, next}`.
pub fn page(items: impl IntoIterator<Item = Value>, cursor: usize) -> Value {
    let (mut taken, mut bytes) = (Vec::new(), 0);
    for item in items.into_iter().skip(cursor) {
        bytes += item.to_string().len() + 1;
        if bytes > REPLY_LIMIT / 2 && !taken.is_empty() {
            return json!({ "items": taken, "next": cursor + taken.len() });
        }
        taken.push(item);
    }
    json!({ "items": taken, "next": null })
}
