//! Keys that survive a new export.

use std::collections::{BTreeMap, BTreeSet};

/// Hands out names, each only once. A name that is asked for again gets a count, so adding or removing something
/// with another name changes no key.
#[derive(Default)]
pub struct Keys {
    counts: BTreeMap<String, u32>,
    taken: BTreeSet<String>,
}

impl Keys {
    /// `/`, `#` and `@` separate the parts of paths and keys. With no name, the count alone is the key.
    pub fn next(&mut self, name: &str) -> String {
        let name: String =
            name.chars().take(200).map(|c| if "/#@".contains(c) || c.is_control() { '_' } else { c }).collect();
        let count = self.counts.entry(name.clone()).or_default();
        loop {
            let key = match (name.as_str(), *count) {
                ("", count) => count.to_string(),
                (name, 0) => name.into(),
                (name, count) => format!("{name}.{count}"),
            };
            *count += 1;
            if self.taken.insert(key.clone()) {
                return key;
            }
        }
    }
}
