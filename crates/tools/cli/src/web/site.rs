//! The files of one run's page.
//!
//! Invariant: the only files read from disk on request are those inside the cooked folder.

use std::{borrow::Cow, collections::BTreeMap, fs, path::PathBuf};

use oriel_app::Launch;
use oriel_core::{Code, Map, Result, codes, json};
use oriel_native::Session;

use crate::files;

/// Contents by relative path, with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../../web/src/", $name, ".ts")))),*] };
}

const PAGE: &str = include_str!("../../../../../web/index.html");
const MODULES: &[(&str, &str)] = &modules![
    "errors",
    "page/input",
    "page/main",
    "page/terminal",
    "workers/engine",
    "workers/render",
    "workers/worker"
];

pub struct Site {
    /// What the page must show to send a result. Other sites cannot read it.
    pub token: String,
    files: Files,
    cooked: PathBuf,
}

/// Whether a person plays this launch, with the page's own size and input.
pub fn is_live(launch: &Launch) -> bool {
    !launch.headless && launch.ticks.is_none() && launch.measure.is_none()
}

impl Site {
    /// `game` holds the game's bindings.
    pub fn new(session: &Session, game: Files) -> Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).expect("the system gives random bytes");
        let token = format!("{:032x}", u128::from_le_bytes(secret));

        let mut files: Files = game.into_iter().map(|(name, bytes)| (format!("game/{name}"), bytes)).collect();
        files.insert("index.html".into(), PAGE.into());
        files.insert("site.js".into(), settings(session, &token).into());
        for (name, source) in MODULES {
            files.insert(format!("{name}.js"), oriel_link::strip_types(&format!("{name}.ts"), source)?.into());
        }
        Ok(Self { token, files, cooked: files::canonical(&session.cooked)? })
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
fn settings(session: &Session, token: &str) -> String {
    let raised = [Code::PageFailed, Code::WebgpuMissing];
    let rows = codes::TABLE.iter().flat_map(|(_, rows)| *rows);
    let codes: Map<_, _> = rows
        .filter(|row| raised.iter().any(|code| code.as_str() == row.code))
        .map(|row| (row.code.into(), json!({ "expected": row.expected, "hint": row.hint })))
        .collect();
    let launch = &session.launch;
    let settings = json!({
        "launch": json!(launch).to_string(),
        "title": launch.title,
        "live": is_live(launch),
        "shot": session.shot.is_some(),
        "draw": launch.draw,
        "token": token,
        "codes": codes,
    });
    format!("export default {settings};\n")
}
