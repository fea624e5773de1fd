//! Replies that end in a list of like items, which people read as a table.

use oriel_core::Value;
use oriel_inspect::{Reply, fill};

/// A reply with the page of `items` that starts at `cursor`.
pub fn paged(reply: Value, items: Vec<Value>, cursor: usize) -> Value {
    top(reply, items, cursor, usize::MAX)
}

/// Likewise, with at most `most` items.
pub fn top(mut reply: Value, items: Vec<Value>, cursor: usize, most: usize) -> Value {
    let (items, next) = fill(items.into_iter().enumerate().skip(cursor), most);
    (reply["items"], reply["next"]) = (items.into(), next.into());
    reply
}

/// Its text is an outline of all but the items, then a row for each of those.
pub fn reply(value: Value) -> Reply {
    let (mut rest, items) = (value.clone(), value["items"].as_array().map_or(&[][..], Vec::as_slice));
    rest.as_object_mut().into_iter().for_each(|rest| rest.retain(|key, _| key != "items" && key != "next"));
    let keys: Vec<_> = items.first().and_then(Value::as_object).into_iter().flat_map(|item| item.keys()).collect();
    let columns = keys.iter().map(|&key| {
        let cells: Vec<_> = [key.clone()].into_iter().chain(items.iter().map(|item| cell(&item[key]))).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let is_numeric = items.iter().any(|item| item[key].is_number());
        cells.iter().map(|cell| if is_numeric { format!("{cell:>width$}") } else { format!("{cell:width$}") }).collect()
    });
    let columns: Vec<Vec<String>> = columns.collect();
    let row = |row: usize| columns.iter().map(|cells| cells[row].as_str()).collect::<Vec<_>>().join("  ");
    let rows: String = (0..=items.len()).map(|at| format!("\n{}", row(at).trim_end())).collect();
    let more = value["next"].as_u64().map(|next| format!("\nThere are more, from `--cursor {next}`."));
    let text = format!("{}\n{rows}{}", Reply::of(rest).text, more.unwrap_or_default()).trim().into();
    Reply { value, text }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => format!("{:.3}", number.as_f64().unwrap_or_default()),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            items.iter().map(cell).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
