//! The engine's sources, which Rust games depend on and runtimes are built from.
//!
//! Invariant: they are those that this program was built from: a checkout, or one revision of a repository.

use std::path::Path;

use oriel_core::{Result, codes};

use super::{build, fingerprint};
use crate::files;

/// The engine's versions of its libraries, which are known to work and are those in the build cache.
pub const LOCK: &str = include_str!("../../../../../Cargo.lock");
const MANIFEST: &str = include_str!("../../../../../Cargo.toml");

/// Where they were when this program was built.
pub fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("this crate is crates/tools/cli")
}

/// The address and revision, if `cargo install --git` built this program.
pub fn repository() -> Option<(&'static str, &'static str)> {
    env!("ORIEL_ORIGIN").split_once(' ')
}

pub fn is_unchanged() -> bool {
    fingerprint::of(folder()).is_ok_and(|now| now == env!("ORIEL_RUNTIME"))
}

/// Has cargo fetch a repository's checkout again, since it deletes those that have lain unused for a month.
pub fn restore() -> Result<()> {
    if repository().is_none() || folder().exists() {
        return Ok(());
    }
    let package = files::scratch()?;
    for (name, text) in [("Cargo.toml", &*manifest("sources")?), ("Cargo.lock", LOCK), ("src/main.rs", "")] {
        files::write(&package.path().join(name), text)?;
    }
    build::words(package.path()).map(drop)
}

/// A game's manifest, with the engine's own profiles, so that libraries built for one serve the other.
pub fn manifest(name: &str) -> Result<String> {
    let mut workspace: toml::Table = MANIFEST.parse().expect("cargo has read it");
    workspace.retain(|key, _| key == "profile");
    // Those for one package are for the tools' libraries, which cargo would warn that the game does not have.
    let profiles =
        workspace.get_mut("profile").and_then(toml::Value::as_table_mut).into_iter().flat_map(toml::Table::iter_mut);
    for packages in profiles.filter_map(|(_, profile)| profile.get_mut("package")?.as_table_mut()) {
        packages.retain(|name, _| name == "*");
    }
    // The prefix keeps any folder's name clear of keywords, leading digits and the engine's own libraries.
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let package = words.take(8).fold("game".to_owned(), |package, word| format!("{package}-{word:.16}")).to_lowercase();
    let (rust, source) = (env!("CARGO_PKG_RUST_VERSION"), dependency()?);
    Ok(format!(
        "[package]\nname = \"{package}\"\nedition = \"2024\"\nrust-version = \"{rust}\"\npublish = false\n\n\
         [dependencies]\noriel = {{ {source} }}\n\n[workspace]\nresolver = \"3\"\n\n{workspace}"
    ))
}

fn dependency() -> Result<String> {
    let path = folder().join("crates").join("oriel");
    match repository() {
        Some((address, revision)) => Ok(format!("git = {}, rev = \"{revision}\"", toml::Value::from(address))),
        None if path.is_dir() => Ok(format!("path = {}", toml::Value::from(&*path.to_string_lossy()))),
        None => Err(codes::NotAvailable {
            feature: "sources of the engine, which a Rust game needs".into(),
            instead: "use `--lang ts`, or install `oriel` with cargo: see `oriel docs installing`".into(),
        }
        .into()),
    }
}
