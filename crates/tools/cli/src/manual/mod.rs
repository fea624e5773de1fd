//! Everything that `oriel docs` can find: the manual's sections, components, commands and error codes.
//!
//! Invariant: all of it is inside this program, so it describes this very version and needs no network.

mod search;

use oriel_core::{CodeInfo, Result, codes, json, schema::Schema};
pub use search::{excerpt, search};

use crate::registry;

/// Each page's name and text.
const PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));
/// What follows this in a page is a table of commands or codes, which are entries of their own.
const GENERATED: &str = "<!-- The rest is written by";

pub struct Entry {
    pub kind: &'static str,
    /// Finds it again: `PAGE`, `PAGE#SECTION`, `oriel COMMAND`, a component or a code.
    pub name: String,
    pub text: String,
}

pub fn entries() -> Result<Vec<Entry>> {
    let mut all: Vec<_> = PAGES.iter().flat_map(|(page, text)| sections(page, text)).collect();
    all.extend(oriel_app::builtin_types()?.iter().map(|(role, schema)| described(role, schema)));
    all.extend(codes::TABLE.iter().flat_map(|(_, rows)| *rows).map(error));
    all.extend(registry().operations().iter().map(|command| {
        let arguments: String = command.parameters.iter().map(|it| format!("\n  {}: {}", it.usage(), it.doc)).collect();
        let (usage, summary, description) = (command.usage(), command.summary, command.description);
        let text = format!("{summary} {description}\n{usage}{arguments}\nExample: {}", command.example);
        Entry { kind: "command", name: format!("oriel {}", command.name), text }
    }));
    Ok(all)
}

/// A page's opening, which also names its sections, and then each of those.
fn sections(page: &str, text: &str) -> Vec<Entry> {
    let mut entries = vec![Entry { kind: "page", name: page.into(), text: String::new() }];
    let mut in_code = false;
    for line in text.lines().take_while(|line| !line.starts_with(GENERATED)) {
        in_code ^= line.starts_with("```");
        if line.starts_with("##") && !in_code {
            let words = line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
            let name = format!("{page}#{}", words.collect::<Vec<_>>().join("-").to_lowercase());
            entries.push(Entry { kind: "section", name, text: String::new() });
        }
        entries.last_mut().expect("the opening is there").text += &format!("{line}\n");
    }
    let names: Vec<_> = entries[1..].iter().map(|entry| entry.name.as_str()).collect();
    let list = if names.is_empty() { String::new() } else { format!("Sections: {}", names.join(", ")) };
    entries[0].text += &list;
    entries
}

fn described(role: &'static str, schema: &Schema) -> Entry {
    let fields = schema.fields.iter().map(|field| {
        let unit = if field.unit.is_empty() { String::new() } else { format!(" {}", field.unit) };
        let bound = |word, bound: Option<f64>| bound.map(|bound| format!(", {word} {bound}")).unwrap_or_default();
        let (ty, range) = (json!(field.ty).to_string(), bound("at least", field.min) + &bound("at most", field.max));
        format!("\n  {}: {} = {}{unit}{range}. {}", field.name, ty.trim_matches('"'), field.default, field.doc)
    });
    Entry { kind: role, name: schema.name.clone(), text: schema.doc.clone() + &fields.collect::<String>() }
}

fn error(row: &CodeInfo) -> Entry {
    let detail: Vec<_> = row.detail.iter().map(|field| field.name).collect();
    let hint = row.hint.replace("{{", "{").replace("}}", "}");
    let text = format!("{}\nWhat to do: {hint}.\nDetail: {}", row.doc.trim(), detail.join(", "));
    Entry { kind: "error", name: row.code.into(), text }
}
