//! The files of a game's site, as a run serves them and as a build ships them.
//!
//! Invariant: the engine's and the game's code is all in one folder, and the only files read from disk on request are
//! those inside the cooked folder.

use std::{fs, path::PathBuf};

use oriel_app::{FIXTURE_RUN, Launch, fixture_hash};
use oriel_core::{Code, Map, Result, codes, json};
use oriel_link::PAGE_ENGINE;
use oriel_native::Job;

use super::{Page, page::clash};
use crate::{
    files::{self, Tree},
    game::{Bindings, SHARED},
    server::{Files, Served},
};

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../../web/src/", $name, ".ts")))),*] };
}

const PAGE: &str = include_str!("../../../../../web/index.html");
const DIAGNOSTICS: &str = include_str!("../../../../../web/diagnostics.html");
/// The folder of code. In a build, a hash of its contents follows.
const CODE: &str = "oriel";
const COOKED: &str = "cooked/";
/// The page's line to this command, which a build does without.
const TERMINAL: &str = "page/terminal.js";
const ISOLATING: &str = "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp\r\n";
const MODULES: &[(&str, &str)] = &modules![
    "errors",
    "messages",
    "page/app",
    "page/checkpoints",
    "page/deadline",
    "page/diagnostics",
    "page/download",
    "page/input",
    "page/main",
    "page/overlay",
    "page/pads",
    "page/placement",
    "page/project",
    "page/run",
    "page/side",
    "page/sound/bus",
    "page/sound/mixer",
    "page/sound/voice",
    "page/store",
    "page/surface",
    "page/terminal",
    "page/typing",
    "workers/engine",
    "workers/main",
    "workers/render",
    "workers/worker"
];

const COPYING_LANES: &[(&str, &str)] = &modules!["workers/hire", "workers/lane", "workers/lanes", "workers/pipe"];
const ROOM: &[(&str, &str)] = &modules!["room"];
const SHARED_LANES: &[(&str, &str)] = &modules!["workers/hire", "workers/thread", "workers/threads"];
const FILM: &[(&str, &str)] = &modules!["workers/film"];

pub struct Site {
    files: Tree,
    cooked: PathBuf,
    /// Whether its pages are cross-origin isolated, as lanes need. Most hosts of games do not do that.
    isolated: bool,
}

impl Site {
    /// `token` is what the page must show to be heard. Other sites cannot read it.
    pub fn new(job: &Job, game: Bindings, page: Page, token: &str) -> Result<Self> {
        let code = code(settings(&job.launch, &game, COOKED, Some(token)), game, &page)?;
        let (mut files, code) = arrange(page, code, CODE)?;
        files.extend(code);
        Ok(Self { files, cooked: files::canonical(&job.cooked)?, isolated: job.launch.workers.kernels == Some(true) })
    }

    /// A build's files that keep their names, and those that are named by their contents. `cooked` is the path of
    /// the catalog, up to its usual name.
    pub fn shipped(launch: &Launch, game: Bindings, page: Page, cooked: &str) -> Result<(Tree, Tree)> {
        let mut code = code(settings(launch, &game, cooked, None), game, &page)?;
        code.remove(TERMINAL);
        let mut hasher = blake3::Hasher::new();
        for (path, bytes) in &mut code {
            if path.ends_with(".js") {
                *bytes = oriel_link::compact(path, &String::from_utf8_lossy(bytes))?.into();
            }
            hasher.update(path.as_bytes()).update(blake3::hash(bytes).as_bytes());
        }
        arrange(page, code, &format!("{CODE}-{:.16}", hasher.finalize().to_hex().as_str()))
    }
}

impl Files for Site {
    fn get(&self, path: &str) -> Option<Served<'_>> {
        let body = match path.strip_prefix(COOKED) {
            Some(name) => {
                let file = self.cooked.join(name).canonicalize().ok().filter(|file| file.starts_with(&self.cooked))?;
                fs::read(file).ok()?.into()
            }
            None => self.files.get(path)?.into(),
        };
        let isolating = if self.isolated { ISOLATING } else { "" };
        Some(Served { headers: format!("{isolating}Cross-Origin-Resource-Policy: same-origin\r\n"), body })
    }
}

/// Whether a game's WebAssembly uses this global.
fn calls(game: &Bindings, global: &str) -> bool {
    game.get("game.js").is_some_and(|glue| String::from_utf8_lossy(glue).contains(global))
}

/// The kind of lanes that a game's kernels can have, and their modules.
fn lanes(game: &Bindings) -> (Option<&'static str>, &'static [(&'static str, &'static str)]) {
    if game.keys().any(|path| path.starts_with(SHARED)) {
        (Some("shared"), SHARED_LANES)
    } else if calls(game, "orielLanes") {
        (Some("copying"), COPYING_LANES)
    } else {
        (None, &[])
    }
}

/// The files of the folder of code.
fn code(settings: String, game: Bindings, page: &Page) -> Result<Tree> {
    let (_, lanes) = lanes(&game);
    let film = if calls(&game, "orielFilm") { FILM } else { &[] };
    let room = if calls(&game, "orielDial") { ROOM } else { &[] };
    let mut files: Tree = game.into_iter().map(|(name, bytes)| (format!("game/{name}"), bytes)).collect();
    files.insert("site.js".into(), settings.into());
    let plugin = match page.files.contains_key("plugin.js") {
        true => "export { default } from '../plugin.js';\n",
        false => "export default () => {};\n",
    };
    files.insert("plugin.js".into(), plugin.into());
    for (name, source) in MODULES.iter().chain(lanes).chain(film).chain(room) {
        files.insert(format!("{name}.js"), oriel_link::strip_types(&format!("{name}.ts"), source)?.into());
    }
    // Here and not in its source, so that a game with no video pays nothing.
    if let Some(render) = files.get_mut("workers/render.js").filter(|_| !film.is_empty()) {
        render.extend(b"\nimport './film.js';\n");
    }
    Ok(files)
}

/// Puts the code in a folder, and gives the page what leads there.
fn arrange(mut page: Page, code: Tree, folder: &str) -> Result<(Tree, Tree)> {
    if let Some(path) = page.files.keys().find(|path| path.starts_with(COOKED) || path.starts_with(&format!("{CODE}/")))
    {
        return Err(clash(path));
    }
    page.add(PAGE_ENGINE.into(), format!("export * from './{folder}/page/app.js';\n").into())?;
    for (name, html) in [("index.html", PAGE), ("diagnostics.html", DIAGNOSTICS)] {
        page.files.entry(name.into()).or_insert(html.replace("\"page/", &format!("\"{folder}/page/")).into());
    }
    Ok((page.files, code.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()))
}

/// The module that `web/src/site.d.ts` describes.
fn settings(launch: &Launch, game: &Bindings, cooked: &str, token: Option<&str>) -> String {
    let raised = [
        Code::PageFailed,
        Code::WebgpuMissing,
        Code::ScriptTimeout,
        Code::FetchFailed,
        Code::WorkerUnavailable,
        Code::DeadlineExceeded,
        Code::StorageFailed,
        Code::AppDisposed,
        Code::InvalidValue,
        Code::NoSoundDevice,
        Code::SoundFailed,
    ];
    let rows = codes::TABLE.iter().flat_map(|(_, rows)| *rows);
    let codes: Map<_, _> = rows
        .filter(|row| raised.iter().any(|code| code.as_str() == row.code))
        .map(|row| (row.code.into(), json!({ "expected": row.expected, "hint": row.hint })))
        .collect();
    let (ticks, viewport) = FIXTURE_RUN;
    let settings = json!({
        "launch": json!(launch).to_string(),
        "title": launch.title,
        "version": env!("CARGO_PKG_VERSION"),
        "fixture": { "ticks": ticks, "viewport": viewport, "hash": fixture_hash().expect("it has no input") },
        "game": "game/game.js",
        "wasmBytes": game.get("game_bg.wasm").map(Vec::len),
        "wasm": "game/game_bg.wasm",
        "lanes": lanes(game).0,
        "cooked": format!("../{cooked}"),
        "token": token,
        "codes": codes,
    });
    match calls(game, "orielDial") {
        false => format!("export default {settings};\n"),
        true => format!("import room from './room.js';\nexport default {{ ...{settings}, room }};\n"),
    }
}
