//! Tells the command which web runtime is its own, and lists the manual's pages for it to hold.

use std::{env, fs, io, path::Path};

#[path = "src/game/fingerprint.rs"]
mod fingerprint;

const ENGINE: &str = "../../..";

fn main() -> io::Result<()> {
    let (engine, manual) = (Path::new(ENGINE), Path::new(ENGINE).join("docs"));
    for input in fingerprint::inputs(engine)?.iter().chain([&manual]) {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=ORIEL_RUNTIME={}", fingerprint::of(engine)?);

    let files = fingerprint::entries(&manual)?;
    let names = files.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".md"));
    let row = |name| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{ENGINE}/docs/{name}.md\"))),")
    };
    let rows: String = names.map(row).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("pages.rs"), format!("&[{rows}]"))
}
