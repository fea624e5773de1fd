//! Tells the command which web runtime is its own.

use std::path::Path;

#[path = "src/game/fingerprint.rs"]
mod fingerprint;

fn main() -> std::io::Result<()> {
    let engine = Path::new("../../..");
    for input in fingerprint::inputs(engine)? {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=ORIEL_RUNTIME={}", fingerprint::of(engine)?);
    Ok(())
}
