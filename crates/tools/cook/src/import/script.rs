//! TypeScript and JavaScript: a project's game, and its plugins.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use oriel_assets::{Digest, Script};
use oriel_core::{Result, json};
use oriel_link::{Linker, engine_digest};
use serde::{Deserialize, Serialize};

use super::{Import, Importer, Run};
use crate::{files, source::SourceFile};

/// Any other script under `assets/` is only a module that one of these may import.
pub const IMPORTER: Importer = Importer::new(&[".plugin.ts", ".plugin.js"], Run::Alone(import));

/// Everything that linking a source depended on. Packages may lie outside the project.
#[derive(Clone, Serialize, Deserialize)]
pub struct Modules {
    engine: Digest,
    /// By path from the project. None for a file that was looked for, and missing.
    files: BTreeMap<String, Option<Digest>>,
}

fn import(import: &mut Import, _: &[u8]) -> Result<()> {
    let source = import.source;
    let script = link(import, &source.file)?;
    import.add("", &script, json!({ "modules": script.files.len(), "bytes": script.text.len() })).map(drop)
}

/// Links a file for the source that is being imported, and records what that read.
pub fn link(import: &mut Import, entry: &Path) -> Result<Script> {
    let root = root(import.source);
    let mut linker = Linker::new(&root);
    let script = linker.file(entry)?;
    let modules = import.modules.get_or_insert_with(|| Modules { engine: engine_digest(), files: BTreeMap::new() });
    modules.files.extend(linker.inputs().iter().map(|(file, &digest)| (files::relative(&root, file), digest)));
    Ok(script)
}

impl Modules {
    /// The files that were read, by path from the project.
    pub fn found(&self) -> impl Iterator<Item = &String> {
        self.files.iter().filter(|(_, digest)| digest.is_some()).map(|(path, _)| path)
    }

    /// Why linking would not give the same again, if it would not.
    pub fn change(&self, source: &SourceFile, digest: impl Fn(&Path) -> Option<Digest>) -> Option<String> {
        if self.engine != engine_digest() {
            return Some("the engine changed".into());
        }
        let root = root(source);
        let (path, _) = self.files.iter().find(|&(path, &before)| digest(&root.join(path)) != before)?;
        Some(format!("`{path}` changed"))
    }
}

/// The project's folder with no links in it, as the linker's paths have it.
fn root(source: &SourceFile) -> PathBuf {
    let root = source.project.as_ref().unwrap_or(&source.root);
    root.canonicalize().unwrap_or_else(|_| root.clone())
}
