//! Lists the engine's TypeScript modules, for `embedded.rs` to hold.

use std::{env, fs, io, path::Path};

const SOURCES: &str = "../../../web/src";
/// The folders of `oriel`, `oriel/pack` and `oriel/test`.
const FOLDERS: [&str; 3] = ["oriel", "pack", "test"];

fn main() -> io::Result<()> {
    let mut paths = Vec::new();
    for folder in FOLDERS {
        if Path::new(SOURCES).join(folder).exists() {
            println!("cargo::rerun-if-changed={SOURCES}/{folder}");
            list(folder, &mut paths)?;
        } else {
            println!("cargo::rerun-if-changed={SOURCES}");
        }
    }
    paths.sort();
    let row = |path| format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{SOURCES}/{path}\"))),");
    let rows: String = paths.iter().map(row).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("embedded.rs"), format!("&[{rows}]"))
}

fn list(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new(SOURCES).join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&path, paths)?;
        } else if path.ends_with(".ts") || path.ends_with(".json") {
            paths.push(path);
        }
    }
    Ok(())
}
