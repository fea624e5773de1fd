//! Finds the repository that `cargo install --git` took a checkout from. Only the build script uses this file.

use std::{fs, path::Path};

/// Its address and revision, parted by a space. None for any other checkout.
///
/// Cargo tells a build neither, so they are read from `git/checkouts/NAME/REVISION` and from `git/db/NAME`.
pub fn of(engine: &Path) -> Option<String> {
    let checkout = engine.canonicalize().ok().filter(|folder| folder.join(".cargo-ok").exists())?;
    let database = checkout.ancestors().nth(3)?.join("db").join(checkout.parent()?.file_name()?);
    let fetched = fs::read_to_string(database.join("FETCH_HEAD")).ok()?;
    let address = fetched.lines().next()?.split_whitespace().last()?;
    let read = |name: &str| fs::read_to_string(checkout.join(".git").join(name.trim())).ok();
    let head = read("HEAD")?;
    let revision = head.strip_prefix("ref:").map_or(Some(head.clone()), read)?;
    Some(format!("{address} {}", revision.trim()))
}
