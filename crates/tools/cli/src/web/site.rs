//! The files of one run's page.
//!
//! Invariant: the only files read from disk on request are those inside the cooked folder.

use std::{borrow::Cow, collections::BTreeMap, fs, path::PathBuf};

use oriel_core::{Code, Map, Result, codes, json};
use oriel_native::Job;

use crate::{files, game::Bindings};

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../../web/src/", $name, ".ts")))),*] };
}

const PAGE: &str = include_str!("../../../../../web/index.html");
const MODULES: &[(&str, &str)] = &modules![
    "errors",
    "messages",
    "page/deadline",
    "page/input",
    "page/main",
    "page/terminal",
    "workers/engine",
    "workers/render",
    "workers/worker"
];

pub struct Site {
    /// Contents by relative path, with forward slashes.
    files: BTreeMap<String, Vec<u8>>,
    cooked: PathBuf,
}

impl Site {
    /// `token` is what the page must show to be heard. Other sites cannot read it.
    pub fn new(job: &Job, game: Bindings, token: &str) -> Result<Self> {
        let mut files: BTreeMap<_, _> = game.into_iter().map(|(name, bytes)| (format!("game/{name}"), bytes)).collect();
        files.insert("index.html".into(), PAGE.into());
        files.insert("site.js".into(), settings(job, token).into());
        for (name, source) in MODULES {
            files.insert(format!("{name}.js"), oriel_link::strip_types(&format!("{name}.ts"), source)?.into());
        }
        Ok(Self { files, cooked: files::canonical(&job.cooked)? })
    }

    /// The media type and bytes of the file at a relative path.
    pub fn get(&self, path: &str) -> Option<(&'static str, Cow<'_, [u8]>)> {
        let path = if path.is_empty() { "index.html" } else { path };
        let bytes = match path.strip_prefix("cooked/") {
            Some(name) => {
                let file = self.cooked.join(name).canonicalize().ok().filter(|file| file.starts_with(&self.cooked))?;
                fs::read(file).ok()?.into()
            }
            None => self.files.get(path)?.into(),
        };
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        Some((kind, bytes))
    }
}

/// The module that `web/src/site.d.ts` describes.
fn settings(job: &Job, token: &str) -> String {
    let raised = [Code::PageFailed, Code::WebgpuMissing, Code::ScriptTimeout];
    let rows = codes::TABLE.iter().flat_map(|(_, rows)| *rows);
    let codes: Map<_, _> = rows
        .filter(|row| raised.iter().any(|code| code.as_str() == row.code))
        .map(|row| (row.code.into(), json!({ "expected": row.expected, "hint": row.hint })))
        .collect();
    let launch = &job.launch;
    let settings = json!({
        "launch": json!(launch).to_string(),
        "title": launch.title,
        "live": !launch.headless && launch.ticks.is_none(),
        "draw": launch.draw,
        "token": token,
        "codes": codes,
    });
    format!("export default {settings};\n")
}
