//! Every touch of the file system that can fail, with its coded error.
//!
//! Invariant: a file is replaced by renaming a finished one over it, so a reader or a crash never meets half of one.

use std::{
    borrow::Cow,
    fs, io,
    path::{Component, Path, PathBuf},
};

pub use oriel_assets::written::text;
use oriel_core::{Error, Result, at_most, codes, file_error};

/// The size of the largest source.
const MOST_BYTES: u64 = 2 << 30;
/// How the text starts that a clone has in a large file's place, until Git LFS has fetched that.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Describes a failure to read or write the file that the user knows as `shown`.
pub fn failure(shown: impl AsRef<Path>) -> impl Fn(io::Error) -> Error {
    move |error| file_error(shown.as_ref().display(), &error)
}

/// The facts of a file that is safe to read whole: a pipe or a device might never end.
pub fn examine(file: &Path, shown: &str) -> Result<fs::Metadata> {
    let metadata = fs::metadata(file).map_err(failure(shown))?;
    if !metadata.is_file() {
        return Err(codes::FileAccess { file: shown.into(), reason: "it is not an ordinary file".into() }.into());
    }
    at_most("bytes in a source", metadata.len(), MOST_BYTES).map_err(|error| error.in_file(shown))?;
    Ok(metadata)
}

pub fn read(file: &Path, shown: &str) -> Result<Vec<u8>> {
    examine(file, shown)?;
    let bytes = fs::read(file).map_err(failure(shown))?;
    if bytes.starts_with(LFS_POINTER) {
        let error = codes::FileMalformed { format: "source".into(), reason: "it is only a Git LFS pointer".into() };
        return Err(Error::from(error).with_hint("install Git LFS, and run `git lfs pull`").in_file(shown));
    }
    Ok(bytes)
}

/// Replaces a file in one step. The caller holds the cook's lock, so no other process writes the same draft.
pub fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    // Two threads may finish equal packs at once.
    let draft = file.with_file_name(format!(".{name}.{}.tmp", rayon::current_thread_index().map_or(0, |at| at + 1)));
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, file)).map_err(failure(file))
}

/// Like [`replace`], but leaves a file that has these bytes alone, so that nothing watching it wakes. Says whether
/// it wrote.
pub fn update(file: &Path, bytes: &[u8]) -> Result<bool> {
    let differs = fs::read(file).ok().as_deref() != Some(bytes);
    if differs { replace(file, bytes).map(|()| true) } else { Ok(false) }
}

/// An absolute path with no `.` or `..`, worked out without following links.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The path from the folder `from` to `to`, with `/` between its parts. Both are tidy.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Cow::from(".."));
    up.chain(to.iter().skip(shared).map(|part| part.to_string_lossy())).collect::<Vec<_>>().join("/")
}
