//! Binds a game's WebAssembly to JavaScript.
//!
//! Invariant: a folder of bindings is whole, and is named by what it was made from.

use std::{fs, path::Path};

use oriel_core::{Error, Result, codes};
use wasm_bindgen_cli_support::Bindgen;

use crate::files;

/// `game.js`, `game_bg.wasm` and any snippets that they import, by path. They are held in memory, so that a later
/// build does not take them from under a page that is still served.
pub type Bindings = files::Tree;

/// The bindings of a Rust game. `cache` keeps those of the latest build.
pub fn generate(wasm: &Path, cache: &Path) -> Result<Bindings> {
    let bytes = fs::read(wasm).map_err(|error| files::failure(wasm, &error))?;
    let folder = cache.join(blake3::hash(&bytes).to_string());
    if !folder.exists() {
        files::write_tree(&folder, &bind(wasm, Names::Kept)?)?;
        for other in fs::read_dir(cache).into_iter().flatten().flatten() {
            if other.path() != folder && !other.file_name().to_string_lossy().starts_with('.') {
                let _ = fs::remove_dir_all(other.path());
            }
        }
    }
    files::read_tree(&folder)
}

/// What becomes of the names of functions, which only a stack trace shows.
#[derive(PartialEq)]
pub enum Names {
    Kept,
    Dropped,
}

pub fn bind(wasm: &Path, names: Names) -> Result<Bindings> {
    let (bytes, folder) = (fs::read(wasm).map_err(|error| files::failure(wasm, &error))?, files::scratch()?);
    let (mut bindgen, bare) = (Bindgen::new(), names == Names::Dropped);
    bindgen.input_bytes("game", bytes).remove_name_section(bare).remove_producers_section(bare);
    let bound = bindgen.web(true).and_then(|bindgen| bindgen.generate(&folder));
    bound.map_err(|error| Error::from(codes::WasmInvalid { reason: format!("{error:#}") }).in_file(wasm.display()))?;
    files::read_tree(folder.path())
}
