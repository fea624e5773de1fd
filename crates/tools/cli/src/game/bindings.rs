//! Binds a game's WebAssembly to JavaScript.
//!
//! Invariant: a folder of bindings is whole, and is named by what it was made from.

use std::{collections::BTreeMap, fs, io, path::Path};

use oriel_core::{Error, Result, codes};
use tempfile::TempDir;
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

use crate::files;

/// `game.js`, `game_bg.wasm` and any snippets that they import, by path. They are held in memory, so that a later
/// build does not take them from under a page that is still served.
pub type Bindings = BTreeMap<String, Vec<u8>>;

/// The bindings of a Rust game. `cache` keeps those of the latest build.
pub fn generate(wasm: &Path, cache: &Path) -> Result<Bindings> {
    let bytes = fs::read(wasm).map_err(|error| files::failure(wasm, &error))?;
    let folder = cache.join(blake3::hash(&bytes).to_string());
    if !folder.exists() {
        bind(wasm, &folder)?;
        for other in fs::read_dir(cache).into_iter().flatten().flatten() {
            if other.path() != folder && !other.file_name().to_string_lossy().starts_with('.') {
                let _ = fs::remove_dir_all(other.path());
            }
        }
    }
    read(&folder)
}

/// Makes a folder of bindings, in one step.
pub fn bind(wasm: &Path, folder: &Path) -> Result<()> {
    let bytes = fs::read(wasm).map_err(|error| files::failure(wasm, &error))?;
    let above = folder.parent().unwrap_or(folder);
    let draft = fs::create_dir_all(above).and_then(|()| TempDir::with_prefix_in(".", above));
    let draft = draft.map_err(|error| files::failure(above, &error))?;
    let bound = Bindgen::new().input_bytes("game", bytes).web(true).and_then(|bindgen| bindgen.generate(&draft));
    bound.map_err(|error| Error::from(codes::WasmInvalid { reason: format!("{error:#}") }).in_file(wasm.display()))?;
    // Another command may have made the same folder meanwhile. Any other failure shows when it is read.
    let _ = fs::rename(&draft, folder);
    Ok(())
}

pub fn read(folder: &Path) -> Result<Bindings> {
    let read_all = || -> io::Result<_> {
        let mut found = Bindings::new();
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            if let (true, Ok(name)) = (path.is_file(), path.strip_prefix(folder)) {
                found.insert(name.to_string_lossy().replace('\\', "/"), fs::read(&path)?);
            }
        }
        Ok(found)
    };
    read_all().map_err(|error| files::failure(folder, &error))
}
