//! Finds a Rust toolchain that builds for the browser.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use etcetera::{BaseStrategy, base_strategy::Xdg};
use oriel_core::{Result, codes};

/// A `cargo` with no arguments yet, whose compiler has the target `wasm32-unknown-unknown`.
///
/// It can share a build folder with another version: cargo hashes the compiler's version into each artefact's name.
pub fn wasm_cargo() -> Result<Command> {
    if has_target(&env::var_os("RUSTC").map_or("rustc".into(), PathBuf::from)) {
        return Ok(Command::new("cargo"));
    }
    let cache = Xdg::new().map_or(".cache".into(), |folders| folders.cache_dir());
    let folder = cache.join("oriel/wasm-toolchain");
    let rustc = folder.join("bin/rustc");
    if !has_target(&rustc) {
        return Err(codes::WasmTargetMissing { folder: folder.display().to_string() }.into());
    }
    let mut cargo = Command::new(folder.join("bin/cargo"));
    // Cargo would take the PATH's compiler, and would replace the build folder's one note about the user's.
    cargo.env("RUSTC", rustc).env("CARGO_CACHE_RUSTC_INFO", "0");
    Ok(cargo)
}

fn has_target(rustc: &Path) -> bool {
    let asked = Command::new(rustc).args(["--print", "target-libdir", "--target", "wasm32-unknown-unknown"]).output();
    asked.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim_end()).is_dir())
}
