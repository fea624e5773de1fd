//! The files that a session serves besides its game: the editor's page, and what operations write.
//!
//! Invariant: the page is part of this program. So is its library, unless cargo built the program with no npm packages.

use std::{borrow::Cow, env, fs, path::PathBuf, process::Command};

use oriel_core::{Error, Result, Value, codes};

use super::preact;
use crate::{
    context::note,
    game::user_cache,
    server::{Files, Served, token},
};

/// Each file's name and text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/editor.rs"));
/// Names a folder whose files are served in place of those that were built in, for working on the editor.
const SOURCES: &str = "ORIEL_EDITOR_SOURCES";

pub struct Editor;

/// The pictures and sounds in a project's cache.
pub struct Outputs(pub PathBuf);

/// Has npm fetch the page's library into the user's cache, if this program was built without it.
pub fn check() -> Result<()> {
    let Some((package, folder)) = library().filter(|_| source("preact.mjs").is_none()) else { return Ok(()) };
    let missing = |reason: String| {
        let install = "install Node.js with npm, which fetches the editor's library once".into();
        Error::from(codes::ToolMissing { tool: "npm".into(), reason, install })
    };
    note(format_args!("Fetching {package}, which is needed only once"));
    let mut npm = Command::new(which::which("npm").map_err(|error| missing(error.to_string()))?);
    npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", &package, "--prefix"]).arg(folder);
    let done = npm.output().map_err(|error| missing(error.to_string()))?;
    source("preact.mjs").map(drop).ok_or_else(|| missing(String::from_utf8_lossy(&done.stderr).trim().into()))
}

/// Its name and version for npm, and where it is fetched to.
fn library() -> Option<(String, PathBuf)> {
    let manifest: Value = include_str!("../../../../../../package.json").parse().ok()?;
    let package = format!("preact@{}", manifest["devDependencies"]["preact"].as_str()?);
    Some((package.clone(), user_cache()?.join(package)))
}

fn source(name: &str) -> Option<Cow<'static, str>> {
    let folder = env::var_os(SOURCES).filter(|_| !name.contains(['/', '\\']));
    let edited = folder.and_then(|folder| fs::read_to_string(PathBuf::from(folder).join(name)).ok());
    let own = edited.map(Cow::from).or_else(|| FILES.iter().find(|file| file.0 == name).map(|file| file.1.into()));
    own.or_else(|| {
        let (_, path) = preact::FILES.iter().find(|file| file.0 == name)?;
        fs::read_to_string(library()?.1.join("node_modules/preact").join(path)).ok().map(Cow::from)
    })
}

impl Files for Editor {
    fn get(&self, path: &str) -> Option<Served<'_>> {
        let (nonce, stem) = (token(), path.strip_suffix(".js"));
        let text = match stem {
            Some(stem) => {
                let mut names = [format!("{stem}.ts"), format!("{stem}.tsx")].into_iter();
                let (text, name) = names.find_map(|name| Some((source(&name)?, name)))?;
                oriel_link::strip_types(&name, &text).map_err(note).ok()?
            }
            None => source(path)?.replace("{nonce}", &nonce),
        };
        let headers = format!("Content-Security-Policy: script-src 'self' 'nonce-{nonce}'; frame-ancestors 'none'\r\n");
        Some(Served { headers, body: text.into_bytes().into() })
    }
}

impl Files for Outputs {
    fn get(&self, path: &str) -> Option<Served<'_>> {
        let (cache, file) = (self.0.canonicalize().ok()?, self.0.join(path).canonicalize().ok()?);
        let is_output = ["pictures", "sounds"].iter().any(|folder| file.starts_with(cache.join(folder)));
        let bytes = is_output.then(|| fs::read(file).ok())??;
        Some(Served { headers: String::new(), body: bytes.into() })
    }
}
