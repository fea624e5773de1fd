//! Tells one version of a Rust game's code from another, so that a room can refuse the other.

use std::{fs, path::Path};

use walkdir::WalkDir;

/// A digest of the Rust under a project's `src/`, however its lines end. None if there is none.
pub fn digest(root: &Path) -> Option<String> {
    let entries = WalkDir::new(root.join("src")).sort_by_file_name().into_iter().flatten();
    let rust = entries.filter(|entry| entry.path().extension().is_some_and(|ending| ending == "rs"));
    let mut hasher = blake3::Hasher::new();
    for mut bytes in rust.filter_map(|entry| fs::read(entry.path()).ok()) {
        bytes.retain(|&byte| byte != b'\r');
        hasher.update(&bytes);
    }
    (hasher.count() > 0).then(|| hasher.finalize().to_hex()[..16].into())
}
