//! The errors that many crates raise in the same way.

use std::{fmt::Display, io};

use super::{Error, Result, codes};

/// Refuses more than `limit` of `what`.
pub fn at_most(what: &str, found: impl TryInto<u64>, limit: impl TryInto<u64>) -> Result<()> {
    let (found, limit) = (found.try_into().unwrap_or(u64::MAX), limit.try_into().unwrap_or(u64::MAX));
    if found > limit { Err(codes::LimitExceeded { what: what.into(), found, limit }.into()) } else { Ok(()) }
}

/// Describes a failure to read or write the file that the user knows as `file`.
#[cold]
pub fn file_error(file: impl Display, error: &io::Error) -> Error {
    let file = file.to_string();
    match error.kind() {
        io::ErrorKind::NotFound => codes::FileNotFound { file }.into(),
        _ => codes::FileAccess { file, reason: error.to_string() }.into(),
    }
}
