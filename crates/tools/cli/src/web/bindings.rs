//! Binds a game's WebAssembly to JavaScript.
//!
//! Invariant: a folder in the cache is whole, and is named by the hash of what it was made from.

use std::{fs, path::Path};

use oriel_core::{Error, Result, codes};
use tempfile::TempDir;
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

use super::site::Files;
use crate::files;

/// `game.js`, `game_bg.wasm` and any snippets that they import. `cache` keeps those of the latest build.
pub fn generate(wasm: &Path, cache: &Path) -> Result<Files> {
    let bytes = fs::read(wasm).map_err(|error| files::failure(wasm, &error))?;
    let folder = cache.join(blake3::hash(&bytes).to_string());
    if !folder.exists() {
        let draft = fs::create_dir_all(cache).and_then(|()| TempDir::with_prefix_in(".", cache));
        let draft = draft.map_err(|error| files::failure(cache, &error))?;
        let bound = Bindgen::new().input_bytes("game", bytes).web(true).and_then(|bindgen| bindgen.generate(&draft));
        bound.map_err(|error| {
            Error::from(codes::WasmInvalid { reason: format!("{error:#}") }).in_file(wasm.display())
        })?;
        // Another command may have made the same folder meanwhile. Any other failure shows when it is read.
        let _ = fs::rename(&draft, &folder);
        for other in fs::read_dir(cache).into_iter().flatten().flatten() {
            if other.path() != folder && !other.file_name().to_string_lossy().starts_with('.') {
                let _ = fs::remove_dir_all(other.path());
            }
        }
    }
    // Held in memory, so that a later build does not take them from under a page that is still served.
    read_all(&folder).map_err(|error| files::failure(&folder, &error))
}

fn read_all(folder: &Path) -> std::io::Result<Files> {
    let mut found = Files::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if let (true, Ok(name)) = (path.is_file(), path.strip_prefix(folder)) {
            found.insert(name.to_string_lossy().replace('\\', "/"), fs::read(&path)?);
        }
    }
    Ok(found)
}
