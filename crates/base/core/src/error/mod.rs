//! The one shape of every failure.
//!
//! Invariant: an error starts as a row of the table in [`codes`], so its code is documented and its detail has the
//! fields and types that the row declares.

pub mod codes;
mod common;
mod table;

use std::{fmt, ops::Deref};

pub use common::{at_most, file_error};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub use table::{Code, CodeInfo, DetailInfo};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Programs match on `code` and read `detail`; people read `expected` and `hint`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Failure>);

/// The fields of an [`Error`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// Stable for good.
    pub code: Code,
    /// What should have been true.
    pub expected: String,
    /// What to do next.
    pub hint: String,
    /// The fields that the code declares, and `file`, `line` and `column` where a file is at fault.
    pub detail: Map<String, Value>,
    /// The failure that led to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Error>,
}

/// A place in a source file. Lines and columns count from 1; 0 means unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The path as the user knows it.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

impl Error {
    /// A failure in a game's own rules, with the code `game-error`.
    pub fn game(message: impl fmt::Display) -> Self {
        codes::GameError { message: message.to_string() }.into()
    }

    /// Replaces what was expected with something more exact.
    pub fn with_expected(mut self, expected: impl Into<String>) -> Self {
        self.0.expected = expected.into();
        self
    }

    /// Replaces the hint with a more exact one.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
        self
    }

    /// Records the failure that led to this one.
    pub fn with_cause(mut self, cause: Error) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// Offers the real name nearest to a misspelt one, in the hint and as `detail.nearest`.
    pub fn with_nearest<'a>(mut self, name: &str, real: impl IntoIterator<Item = &'a str>) -> Self {
        if let Some(nearest) = nearest(name, real) {
            self.0.hint = format!("did you mean `{nearest}`? If not, {}", self.hint);
            self.0.detail.insert("nearest".into(), nearest.into());
        }
        self
    }

    /// Names the file at fault, unless one is named already.
    #[doc(hidden)]
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        self.at(&Place { file: file.to_string(), line: 0, column: 0 })
    }

    /// Names the place at fault, unless a file is named already.
    #[doc(hidden)]
    pub fn at(mut self, place: &Place) -> Self {
        let detail = &mut self.0.detail;
        if !detail.contains_key("file") {
            detail.insert("file".into(), place.file.as_str().into());
            if place.line > 0 {
                detail.insert("line".into(), place.line.into());
                detail.insert("column".into(), place.column.into());
            }
        }
        self
    }
}

/// The name in `real` that `name` is most likely a misspelling of, if any is near.
pub fn nearest<'a>(name: &str, real: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(256).map(|letter| letter.to_ascii_lowercase()).collect();
    let unlikeness = |candidate: &str| {
        let candidate = candidate.to_ascii_lowercase();
        let edits = strsim::osa_distance(&name, &candidate) * 100 / name.len().max(candidate.len()).max(1);
        // `fov` for `fovDegrees`, or `Fox.glb` for `models/Fox.glb`, is many edits away but plainly meant.
        let part = name.len().min(candidate.len()) >= 3 && (candidate.contains(&name) || name.contains(&candidate));
        if part { edits / 2 } else { edits }
    };
    let scored = real.into_iter().map(|candidate| (unlikeness(candidate), candidate));
    scored.min().filter(|&(score, _)| score <= 50).map(|(_, candidate)| candidate)
}

impl Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: expected {}", self.code, self.expected)?;
        if let Some(Value::String(file)) = self.detail.get("file") {
            write!(f, "\n  at: {file}")?;
            for number in ["line", "column"].iter().filter_map(|key| self.detail.get(*key)) {
                write!(f, ":{number}")?;
            }
        }
        for (key, value) in &self.detail {
            match (key.as_str(), value) {
                ("file" | "line" | "column" | "nearest", _) | (_, Value::Null) => {}
                (_, Value::Array(items)) if items.is_empty() => {}
                (_, Value::String(text)) => write!(f, "\n  {key}: {text}")?,
                _ => write!(f, "\n  {key}: {value}")?,
            }
        }
        write!(f, "\n  hint: {}", self.hint)?;
        self.cause.iter().try_for_each(|cause| write!(f, "\ncaused by {cause}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_ref().map(|cause| cause as _)
    }
}
