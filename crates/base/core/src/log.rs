//! A line of a game's log.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Place;

/// Something that a game printed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    /// How much it matters.
    pub level: LogLevel,
    /// What it says.
    pub text: String,
    /// The code that printed it, if that is known.
    pub place: Option<Place>,
}

/// How much a [`LogLine`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LogLevel {
    /// `console.debug`.
    Debug,
    /// `console.log`, and a Rust game's standard output.
    Info,
    /// `console.warn`, and a Rust game's standard error.
    Warn,
    /// `console.error`, and coded errors.
    Error,
}

impl fmt::Display for LogLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{}:{}: ", place.file, place.line))?;
        match self.level {
            LogLevel::Debug | LogLevel::Info => f.write_str(&self.text),
            LogLevel::Warn => write!(f, "warning: {}", self.text),
            LogLevel::Error => write!(f, "error: {}", self.text),
        }
    }
}
