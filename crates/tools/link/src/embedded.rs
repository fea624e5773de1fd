//! The engine's own modules, which are part of this program.
//!
//! Invariant: they import only each other, so no project can change what they mean.

use std::{collections::BTreeSet, sync::LazyLock};

use oriel_assets::Digest;

/// How their names start, in errors and stacks.
pub const PREFIX: &str = "oriel:";

/// The module that runs first in every script, and the only one that sees the host's globals as they are.
pub const REALM: &str = "oriel:oriel/realm.ts";

/// Raise this when the same sources link into another text.
const REVISION: u32 = 2;

/// The engine's TypeScript: each file's path under `web/src`, and its text.
pub const ENGINE_SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Changes when the engine's modules do, or the way of linking them.
pub fn engine_digest() -> Digest {
    static DIGEST: LazyLock<Digest> = LazyLock::new(|| {
        let parts: Vec<_> = ENGINE_SOURCES.iter().flat_map(|&(path, text)| [path, text]).collect();
        Digest::of(format!("{REVISION}\0{}", parts.join("\0")).as_bytes())
    });
    *DIGEST
}

/// The row of [`ENGINE_SOURCES`] that has this name.
pub fn row(name: &str) -> usize {
    let is_named = |(path, _): &(&str, _)| name.strip_prefix(PREFIX) == Some(path);
    ENGINE_SOURCES.iter().position(is_named).expect("the engine has this file")
}

/// The globals that every host has, and that give the same results in each.
pub static STANDARD: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    serde_json::from_str(ENGINE_SOURCES[row("oriel:oriel/realm.json")].1).expect("it is a list of names")
});

/// Whether a specifier is `oriel`, or under it.
pub fn is_named_by(specifier: &str) -> bool {
    specifier == "oriel" || specifier.starts_with("oriel/")
}

/// The row of [`ENGINE_SOURCES`] that `oriel` or `oriel/NAME` means.
pub fn by_name(specifier: &str) -> Option<usize> {
    let folder = specifier.strip_prefix("oriel/").unwrap_or(specifier);
    ENGINE_SOURCES.iter().position(|(path, _)| path.strip_suffix("/index.ts") == Some(folder))
}

/// The row that another means by a relative path.
pub fn beside(row: usize, specifier: &str) -> Option<usize> {
    let mut parts: Vec<_> = ENGINE_SOURCES[row].0.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    let path = parts.join("/");
    let stem = path.strip_suffix(".js").unwrap_or(&path);
    let meant = |rest: &str| ["", ".ts", "/index.ts"].contains(&rest);
    ENGINE_SOURCES.iter().position(|(path, _)| path.strip_prefix(stem).is_some_and(meant))
}
