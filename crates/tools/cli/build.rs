//! Tells the command which web runtime is its own, and lists the manual's pages and the editor's files for it to hold.

use std::{env, fs, io, path::Path};

#[path = "src/game/fingerprint.rs"]
mod fingerprint;
#[path = "src/game/origin.rs"]
mod origin;
#[path = "src/session/workspace/preact.rs"]
mod preact;

const ENGINE: &str = "../../..";
const EDITOR: &str = "web/editor";

fn main() -> io::Result<()> {
    let (engine, manual) = (Path::new(ENGINE), Path::new(ENGINE).join("docs"));
    for input in fingerprint::inputs(engine)?.iter().chain([&manual]) {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=ORIEL_RUNTIME={}", fingerprint::of(engine)?);
    println!("cargo::rustc-env=ORIEL_ORIGIN={}", origin::of(engine).unwrap_or_default());

    let files = fingerprint::entries(&manual)?;
    let names = files.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".md"));
    let row = |name| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{ENGINE}/docs/{name}.md\"))),")
    };
    let rows: String = names.map(row).collect();
    write_list("pages.rs", &rows)?;
    write_list("editor.rs", &editor_rows(engine)?)
}

fn write_list(file: &str, rows: &str) -> io::Result<()> {
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join(file), format!("&[{rows}]"))
}

/// Without the npm packages the command still builds, and `oriel editor` fetches what it lacks.
fn editor_rows(engine: &Path) -> io::Result<String> {
    println!("cargo::rerun-if-changed={ENGINE}/{EDITOR}");
    println!("cargo::rerun-if-changed={ENGINE}/node_modules/.package-lock.json");
    let files = fingerprint::entries(&engine.join(EDITOR))?;
    let names = files.iter().filter_map(|file| file.file_name()?.to_str()).filter(|name| !name.ends_with(".json"));
    let own = names.map(|name| (name, format!("{EDITOR}/{name}")));
    let all = own.chain(preact::FILES.map(|(name, path)| (name, format!("node_modules/preact/{path}"))));
    let row = |(name, path)| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{ENGINE}/{path}\"))),")
    };
    Ok(all.filter(|(_, path)| engine.join(path).is_file()).map(row).collect())
}
