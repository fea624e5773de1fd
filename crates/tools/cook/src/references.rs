//! Which file a source means by a path or a URL that is written in it.
//!
//! Invariant: a file is located only inside the project of the source that names it.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
};

use oriel_core::{Result, codes};

use crate::{files, source::SourceFile};

/// The last part of a path or a URL.
pub fn file_name(reference: &str) -> &str {
    let path = if reference.contains("://") { reference.split(['?', '#']).next() } else { None };
    path.unwrap_or(reference).rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The name that a file has for its author, for the key of what is made from it.
pub fn decoded_name(reference: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(file_name(reference)).decode_utf8_lossy()
}

pub fn is_absolute(reference: &str) -> bool {
    reference.starts_with(['/', '\\']) || reference.split(['/', '\\']).next().is_some_and(|first| first.contains(':'))
}

/// What `reference` may mean from a folder: percent-decoded, or as written. An absolute path or a URL means its file
/// name, in that folder.
pub fn readings(folder: &Path, reference: &str) -> [PathBuf; 2] {
    [&*percent_encoding::percent_decode_str(reference).decode_utf8_lossy(), reference].map(|spelling| {
        let path = spelling.replace('\\', "/");
        files::tidy(&folder.join(if is_absolute(&path) { file_name(&path) } else { &path }))
    })
}

/// The file that a source means by `reference`.
pub fn locate(source: &SourceFile, reference: &str) -> Result<Option<PathBuf>> {
    locate_from(source, source.folder(), reference)
}

/// Likewise, for a reference that starts from another folder.
pub fn locate_from(source: &SourceFile, folder: &Path, reference: &str) -> Result<Option<PathBuf>> {
    for file in readings(folder, reference) {
        confine(source, &file, reference)?;
        if let Some(file) = in_any_case(&file).filter(|file| file.is_file()) {
            return confine(source, &file, reference).map(|()| Some(file));
        }
    }
    Ok(None)
}

/// A name as Windows and macOS compare it: in any case, however its accents are composed.
pub fn folded(name: impl AsRef<Path>) -> String {
    unicode_normalization::UnicodeNormalization::nfc(&*name.as_ref().to_string_lossy().to_lowercase()).collect()
}

fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.into());
    }
    let name = folded(path.file_name()?);
    // No real reference is this deep, and each part costs a call.
    let folder = in_any_case(path.parent().filter(|folder| folder.iter().count() < 128)?)?;
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries.filter(|entry| folded(entry.file_name()) == name).map(|entry| entry.path()).min()
}

/// Refuses a file outside the source's project, whether `..` or a link leads there. A linked folder that holds the
/// source itself counts as inside.
pub fn confine(source: &SourceFile, file: &Path, reference: &str) -> Result<()> {
    let Some(project) = &source.project else { return Ok(()) };
    let homes = source.folder().ancestors().take_while(|folder| folder.starts_with(project));
    let at_home = |real: PathBuf| homes.flat_map(Path::canonicalize).any(|home| real.starts_with(home));
    if file.starts_with(project) && file.canonicalize().map_or(true, at_home) {
        return Ok(());
    }
    Err(codes::ReferenceOutside { reference: reference.into() }.into())
}

/// The ways to read `name` as a file and a key inside it. A file's own name may hold a `#`.
pub fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let at_marks = name.match_indices('#').take(8).map(|(at, _)| (&name[..at], &name[at + 1..]));
    [(name, "")].into_iter().chain(at_marks)
}

pub fn named_file(base: &Path, path: &str) -> PathBuf {
    files::tidy(&base.join(path.replace('\\', "/").trim_start_matches('/')))
}
