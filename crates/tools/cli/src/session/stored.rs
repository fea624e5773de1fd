//! The files of snapshots and replays: one line of JSON, then the Worlds' bytes.

use std::{fs, io::Write, path::Path};

use oriel_app::{pack, unpack};
use oriel_core::{Error, Result, Value, codes};
use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Stored {
    format: u64,
    /// What the game said of the bytes.
    pub state: Value,
    /// The main World by name, unless it was very large. Unlike the bytes, it opens in another build.
    pub save: Value,
    /// In a replay, what was played from there.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub recording: Value,
    /// In a replay, the hash that it ended with.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub end: Value,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Stored {
    pub fn new((state, bytes): (Value, Vec<u8>), save: Value) -> Self {
        Self { format: FORMAT, state, save, bytes, ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let file = fs::read(path).map_err(|error| files::failure(path, &error))?;
        let malformed = |error: serde_json::Error| {
            Error::from(codes::FileMalformed { format: "snapshot or replay".into(), reason: error.to_string() })
                .in_file(path.display())
        };
        let (Version { format: found }, _) = unpack(&file).map_err(malformed)?;
        if found > FORMAT {
            let too_new = codes::FormatTooNew { format: "snapshot or replay".into(), found, newest: FORMAT };
            return Err(Error::from(too_new).in_file(path.display()));
        }
        unpack(&file).map(|(stored, bytes)| Self { bytes: bytes.into(), ..stored }).map_err(malformed)
    }

    /// Replaces the file in one step.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_privately(path, &pack(self, &self.bytes))
    }
}

/// Replaces a file in one step, with one that only the user can read.
pub fn write_privately(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        let mut file = fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder))?;
        file.write_all(contents)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| files::failure(path, &error))
}
