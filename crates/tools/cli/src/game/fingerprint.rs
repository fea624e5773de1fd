//! Names the web runtime by the sources that it is built from. The build script uses this file too.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

/// The files and folders of a checkout that go into the runtime.
pub fn inputs(engine: &Path) -> io::Result<Vec<PathBuf>> {
    let mut packages = vec![engine.join("crates/oriel"), engine.join("crates/tools/runtime")];
    for layer in entries(&engine.join("crates"))? {
        if layer.is_dir() && !layer.ends_with("tools") {
            packages.extend(entries(&layer)?.into_iter().filter(|package| package.join("Cargo.toml").exists()));
        }
    }
    let own = packages.iter().flat_map(|package| [package.join("Cargo.toml"), package.join("src")]);
    Ok(own.chain(["Cargo.toml", "Cargo.lock"].map(|name| engine.join(name))).collect())
}

/// Changes when any of those does. The hasher is the same for one compiler, which is all that compares these.
pub fn of(engine: &Path) -> io::Result<String> {
    let (mut hasher, mut waiting) = (DefaultHasher::new(), inputs(engine)?);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(entries(&path)?);
        } else {
            (path.file_name(), fs::read(&path)?).hash(&mut hasher);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// What a folder holds, in order, without what editors hide there.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}
