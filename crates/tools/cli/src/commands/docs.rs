//! `oriel docs`.

use oriel_core::{Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{
    Context,
    manual::{self, Entry},
};

/// How many matches one reply has.
const SHOWN: usize = 8;

arguments!(Docs {
    /// What to look for, or the `name` of a match to read it whole. Without any, the manual's pages are listed.
    words: Vec<String> = Parameter::positional("WORDS", Kind::Words),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

pub fn operation() -> Operation<Context> {
    Operation::new("docs", "Searches the manual, components, commands and error codes.", docs)
        .with_description(
            "It needs no network and no project. Each item has `kind` and `name`. The best match has its whole `text`, \
             and the others an `excerpt`.",
        )
        .with_example("oriel docs point light range")
}

fn docs(_: &Context, Docs { words, cursor }: Docs) -> Result<Reply> {
    let (entries, words) = (manual::entries()?, words.join(" "));
    let brief = |entry: &Entry, excerpt: &str| {
        (json!({ "kind": entry.kind, "name": entry.name, "excerpt": excerpt }), format!("{}: {excerpt}", entry.name))
    };
    if words.trim().is_empty() {
        let title = |page| brief(page, page.text.lines().next().unwrap_or_default().trim_start_matches("# "));
        return Ok(reply(entries.iter().filter(|entry| entry.kind == "page").map(title), None));
    }
    let found = manual::search(&entries, &words);
    let items = found.iter().enumerate().skip(cursor).take(SHOWN).map(|(rank, entry)| match rank {
        0 => {
            let Entry { kind, name, text } = entry;
            (
                json!({ "kind": kind, "name": name, "text": text.trim() }),
                format!("{name} ({kind})\n\n{}\n", text.trim()),
            )
        }
        _ => brief(entry, &manual::excerpt(&entry.text, &words)),
    });
    Ok(reply(items, Some(cursor + SHOWN).filter(|&next| next < found.len())))
}

fn reply(items: impl Iterator<Item = (Value, String)>, next: Option<usize>) -> Reply {
    let (items, mut lines): (Vec<_>, Vec<_>) = items.unzip();
    let help = if items.is_empty() {
        "Nothing matches. `oriel docs` lists the pages."
    } else {
        "`oriel docs NAME` gives one whole."
    };
    lines.push(help.into());
    Reply { value: json!({ "items": items, "next": next }), text: lines.join("\n") }
}
