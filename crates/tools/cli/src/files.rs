//! Files, with coded errors.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use oriel_assets::written;
use oriel_core::{Error, Place, Result, codes, file_error};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Files in memory: contents by relative path, with forward slashes.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// The coded form of a failure to use `path`.
pub fn failure(path: &Path, error: &io::Error) -> Error {
    file_error(path.display(), error)
}

/// The line and column of a byte of a file's text.
pub fn place(file: &Path, text: &str, offset: usize) -> Place {
    let before = &text[..text.floor_char_boundary(offset)];
    let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count());
    Place { file: file.display().to_string(), line: line as u32, column: column as u32 + 1 }
}

/// A file's text, in UTF-8 or as its byte-order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(|error| failure(path, &error))?;
    let (text, is_damaged) = written::text(&bytes);
    if is_damaged {
        let malformed =
            codes::FileMalformed { format: "UTF-8".into(), reason: "these bytes are not UTF-8 text".into() };
        return Err(Error::from(malformed).at(&place(path, &text, text.find('\u{fffd}').unwrap_or(0))));
    }
    Ok(text.into())
}

/// Writes a file, and makes the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, contents)).map_err(|error| failure(path, &error))
}

/// Every file under a folder.
pub fn read_tree(folder: &Path) -> Result<Tree> {
    let read_all = || -> io::Result<_> {
        let mut found = Tree::new();
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            if path.is_file() {
                found.insert(name_under(folder, &path), fs::read(&path)?);
            }
        }
        Ok(found)
    };
    read_all().map_err(|error| failure(folder, &error))
}

/// Makes a folder that is named by its contents, in one step.
pub fn write_tree(folder: &Path, tree: &Tree) -> Result<()> {
    let above = folder.parent().unwrap_or(folder);
    let draft = fs::create_dir_all(above).and_then(|()| TempDir::with_prefix_in(".", above));
    let draft = draft.map_err(|error| failure(above, &error))?;
    tree.iter().try_for_each(|(path, bytes)| write(&draft.path().join(path), bytes))?;
    // Another command may have made the same folder meanwhile. Any other failure shows when it is read.
    let _ = fs::rename(&draft, folder);
    Ok(())
}

/// The key that a file under a folder has in a [`Tree`].
pub fn name_under(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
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
