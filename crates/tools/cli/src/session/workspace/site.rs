//! The files that a session serves besides its game: the editor's page, and what operations write.
//!
//! Invariant: the page is part of this program, library and all, so it needs no other tool and no network.

use std::{borrow::Cow, env, fs, path::PathBuf};

use oriel_core::{Result, codes};

use crate::{
    context::note,
    server::{Files, Served, token},
};

/// Each file's name and text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/editor.rs"));
/// Names a folder whose files are served in place of those that were built in, for working on the editor.
const SOURCES: &str = "ORIEL_EDITOR_SOURCES";

pub struct Editor;

/// The pictures and sounds in a project's cache.
pub struct Outputs(pub PathBuf);

/// Fails if this program was built without the page's library.
pub fn check() -> Result<()> {
    let (feature, instead) = ("editor".into(), "run `npm ci` in the engine's checkout, and build `oriel` again".into());
    source("preact.mjs").map(drop).ok_or(codes::NotAvailable { feature, instead }.into())
}

fn source(name: &str) -> Option<Cow<'static, str>> {
    let folder = env::var_os(SOURCES).filter(|_| !name.contains(['/', '\\']));
    let edited = folder.and_then(|folder| fs::read_to_string(PathBuf::from(folder).join(name)).ok());
    edited.map(Cow::from).or_else(|| FILES.iter().find(|file| file.0 == name).map(|file| file.1.into()))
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
