//! Binds a game's WebAssembly to JavaScript.
//!
//! Invariant: a folder of bindings is whole, and is named by what it was made from.

use std::{collections::BTreeMap, fs, path::Path};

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

/// What becomes of the names of functions and imports, which only a stack trace shows.
#[derive(PartialEq)]
pub enum Names {
    Kept,
    Dropped,
}

pub fn bind(wasm: &Path, names: Names) -> Result<Bindings> {
    let (bytes, folder) = (fs::read(wasm).map_err(|error| files::failure(wasm, &error))?, files::scratch()?);
    let (mut bindgen, bare) = (Bindgen::new(), names == Names::Dropped);
    bindgen.input_bytes("game", bytes).remove_name_section(bare).remove_producers_section(bare);
    let mut renamed = BTreeMap::new();
    let bound = bindgen.web(true).and_then(Bindgen::generate_output).and_then(|mut output| {
        // Each import's name ends in a hash, which does not compress.
        for import in output.wasm_mut().imports.iter_mut().filter(|import| bare && import.name.starts_with("__wbg_")) {
            let short = format!("_{}", renamed.len());
            renamed.insert(std::mem::replace(&mut import.name, short.clone()), short);
        }
        output.emit(&folder)
    });
    bound.map_err(|error| Error::from(codes::InvalidWasm { reason: format!("{error:#}") }).in_file(wasm.display()))?;
    let mut made = files::read_tree(folder.path())?;
    let glue = made.get_mut("game.js").expect("it is named after its input");
    let words = glue.chunk_by(|a, b| is_in_name(a) == is_in_name(b));
    let renamed = |word| str::from_utf8(word).ok().and_then(|name| renamed.get(name)).map_or(word, String::as_bytes);
    *glue = words.flat_map(renamed).copied().collect();
    Ok(made)
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
