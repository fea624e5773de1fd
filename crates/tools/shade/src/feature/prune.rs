//! Cuts a composed module down to what one pass reaches.
//!
//! Invariant: every edit keeps each byte where it was, and each line on its number, so errors still lead back to the
//! game's files.

use std::{collections::BTreeMap, ops::Range};

use crate::module::{Module, Role};

pub struct Pruned {
    module: Module,
    bytes: Vec<u8>,
    /// The tokens of each declaration that was kept, with its attributes, by its name.
    kept: BTreeMap<String, Range<usize>>,
}

impl Pruned {
    /// Keeps what `entries` may name. Unless `writes`, buffers can only be read, as a vertex shader requires.
    pub fn new(module: Module, entries: &[String], writes: bool) -> Self {
        let names: BTreeMap<_, _> = module.declared.iter().map(|(name, &at)| (at, name.as_str())).collect();
        let (mut left, mut waiting, mut start, mut at) = (BTreeMap::new(), Vec::new(), 0, 0);
        while at < module.tokens.len() {
            let is_last = matches!(module.word(at), ";" | "{");
            at = module.after(at);
            if is_last {
                // The renderer may set any override.
                match names.range(start..at).next().filter(|it| module.before(*it.0) != "override") {
                    Some((_, &name)) => _ = left.insert(name, start..at),
                    None => waiting.push(start..at),
                }
                start = at;
            }
        }
        let mut kept = BTreeMap::new();
        let mut reach = |name: &str| left.remove(name).inspect(|tokens| _ = kept.insert(name.into(), tokens.clone()));
        waiting.extend(entries.iter().filter_map(|name| reach(name)));
        while let Some(tokens) = waiting.pop() {
            waiting.extend(tokens.filter(|&at| module.roles[at] == Role::Name).filter_map(|at| reach(module.word(at))));
        }
        let unreached = Vec::from_iter(left.into_values().flatten());
        let mut this = Self { bytes: module.text.clone().into_bytes(), module, kept };
        unreached.into_iter().for_each(|at| this.replace(at, ""));

        let buffers = Vec::from_iter(this.kept.keys().filter(|name| this.find(name, "999").is_some()).cloned());
        for (number, name) in buffers.iter().enumerate() {
            this.bind(name, number);
            this.find(name, "read_write").filter(|_| !writes).into_iter().for_each(|at| this.replace(at, "read"));
        }
        this
    }

    /// Gives a variable a binding that has no more digits than its first had.
    pub fn bind(&mut self, name: &str, number: usize) {
        self.find(name, "binding").into_iter().for_each(|at| self.replace(at + 2, &number.to_string()));
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// Its text without the blanks that pruning left.
    pub fn squeezed(&self) -> String {
        let text = self.text();
        Vec::from_iter(text.split('\n').map(|line| Vec::from_iter(line.split_whitespace()).join(" "))).join("\n")
    }

    /// A word that comes before the name in a declaration.
    fn find(&self, name: &str, word: &str) -> Option<usize> {
        (self.kept.get(name)?.start..self.module.declared[name]).find(|&at| {
            self.module.word(at) == word && (word != "999" || self.module.word(at.wrapping_sub(2)) == "binding")
        })
    }

    fn replace(&mut self, at: usize, text: &str) {
        let token = self.module.tokens[at];
        let padded = text.bytes().chain(std::iter::repeat(b' '));
        self.bytes[token.start..token.end].iter_mut().zip(padded).for_each(|(byte, new)| *byte = new);
    }
}
