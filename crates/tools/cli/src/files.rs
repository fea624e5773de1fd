//! Files, with coded errors.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use oriel_core::{Error, Place, Result, codes};
use tempfile::TempDir;

/// The coded form of a failure to use `path`.
pub fn failure(path: &Path, error: &io::Error) -> Error {
    let (file, reason) = (path.display().to_string(), error.to_string());
    match error.kind() {
        io::ErrorKind::NotFound => codes::FileNotFound { file }.into(),
        io::ErrorKind::InvalidData => {
            Error::from(codes::FileMalformed { format: "UTF-8".into(), reason }).in_file(file)
        }
        _ => codes::FileAccess { file, reason }.into(),
    }
}

/// The line and column of a byte of a file's text.
pub fn place(file: &Path, text: &str, offset: usize) -> Place {
    let before = &text[..text.floor_char_boundary(offset)];
    let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count());
    Place { file: file.display().to_string(), line: line as u32, column: column as u32 + 1 }
}

/// A file's text.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| failure(path, &error))
}

/// Writes a file, and makes the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, contents)).map_err(|error| failure(path, &error))
}

/// A path that means the same from any folder.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| failure(path, &error))
}

/// The one path of something that exists, with no links or dots in it.
pub fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| failure(path, &error))
}

/// A private folder that is removed when dropped.
pub fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("oriel-").map_err(|error| failure(&std::env::temp_dir(), &error))
}

/// The checkout that this program was built from, which Rust games depend on.
pub fn engine() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("this crate is crates/tools/cli")
}
