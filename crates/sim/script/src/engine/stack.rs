//! Turns what a script threw into an error that names the game's own files and lines.

use std::sync::Arc;

use oriel_assets::{Digest, Script};
use oriel_core::{Error, Place, codes};
use serde::Deserialize;

/// The longest message that is kept, in characters.
const LONGEST: usize = 2000;

/// A thrown value, as text.
#[derive(Default, Deserialize)]
pub(crate) struct Thrown {
    pub message: String,
    pub stack: String,
    /// For an `OrielError`, its JSON.
    pub coded: Option<String>,
}

/// A script, and what stacks call it.
pub(crate) struct Sources {
    pub(super) name: String,
    pub(super) script: Arc<Script>,
}

impl Sources {
    pub(super) fn new(script: Arc<Script>) -> Self {
        Self { name: format!("oriel-script-{}", Digest::of(script.text.as_bytes())), script }
    }

    /// The places in a stack that are not the engine's, innermost first.
    pub fn frames(&self, stack: &str) -> impl Iterator<Item = Place> {
        let frame = |line: &str| {
            let mut numbers = line.split_once(&self.name)?.1.trim_end_matches(')').split(':').skip(1);
            let mut next = || numbers.next()?.parse().ok();
            self.script.locate(next()?, next()?)
        };
        stack.lines().filter_map(frame).filter(|place| !place.file.starts_with("oriel:"))
    }

    pub fn place(&self, error: Error, thrown: &Thrown) -> Error {
        self.frames(&thrown.stack).take(1).fold(error, |error, place| error.at(&place))
    }

    pub fn explain(&self, thrown: Thrown) -> Error {
        // The linker renames what a script may not see.
        let message = thrown.message.replace("$absent", "").chars().take(LONGEST).collect();
        let stack = self.frames(&thrown.stack).map(|it| format!("{}:{}:{}", it.file, it.line, it.column)).collect();
        let mut error = self.place(codes::ScriptThrew { message, stack }.into(), &thrown);
        if thrown.message.starts_with("ReferenceError") && thrown.message.contains("$absent") {
            error = error.with_hint("declare or import it; a script has no clock, timer, locale, file or network");
        } else if thrown.message.contains("not extensible") {
            // A view takes no new member, and QuickJS does not name the one that was written.
            error = error.with_hint("correct the field's name; `oriel components NAME` lists a component's fields");
        }
        let cause = thrown.coded.and_then(|json| serde_json::from_str(&json).ok());
        cause.into_iter().fold(error, Error::with_cause)
    }
}
