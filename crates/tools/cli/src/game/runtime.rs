//! The prebuilt runtime, which plays TypeScript games.
//!
//! Invariant: it is made from the same sources as this command. Natively it is this very program; for the browser,
//! and for shipping, it is a folder that is named by those sources, so a stale one is never found.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    time::Duration,
};

use oriel_core::{Error, Result, codes, lean::COMMON};

use super::{
    bindings::{self, Names},
    build::{Build, Memory},
    engine, shipped,
};
use crate::{
    context::note,
    files::{self, Tree},
    session::workspace::stage,
};

/// Set for a copy of this program that is to be a game, not the command.
const AS_GAME: &str = "ORIEL_AS_GAME";
const PREVIEW: &str = "preview";
const CHANGED: &str = "build `oriel` again: its checkout has changed";
/// How long another version's runtime stays in the cache.
const KEPT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Starts the native runtime, which takes the arguments of a Rust game's `main`.
pub fn command() -> Result<Command> {
    let mut command = Command::new(this_program()?);
    command.env(AS_GAME, "1");
    Ok(command)
}

/// Like [`command`], for the engine alone, as a preview has it.
pub fn preview_command() -> Result<Command> {
    let mut command = command()?;
    command.env(AS_GAME, PREVIEW);
    Ok(command)
}

/// Is the native runtime or a preview, if one of those commands started this process.
pub fn play_if_asked() -> Option<ExitCode> {
    let role = env::var_os(AS_GAME)?;
    Some(oriel_native::main(if role == PREVIEW { stage::game } else { oriel_runtime::game }))
}

/// The folder of the web runtime, if it is beside this program or in the user's cache.
pub fn find_web(release: bool) -> Result<PathBuf> {
    find(web_variant(release))
}

/// Like [`find_web`], but builds one that is missing, if cargo and this program's sources are there.
pub fn web(release: bool) -> Result<PathBuf> {
    let build = Build { release: is_optimised(release), web: true };
    obtain(web_variant(release), |package| bindings::bind(&build.program(package, Memory::Own)?, Names::Kept))
}

/// Likewise, the folder of the runtime that a build holds, with its licences. Only a download is ever less than `whole`.
pub fn shipping(build: Build, whole: bool) -> Result<PathBuf> {
    let release = is_optimised(build.release);
    let (kind, words) = match (release, build.web && !whole) {
        (false, _) => ("-debug", shipped::ANYTHING),
        (true, false) => ("", shipped::ANYTHING),
        (true, true) => ("-common", COMMON),
    };
    obtain(&format!("ship-{}{kind}", if build.web { "web" } else { "native" }), |package| {
        shipped::compile(Build { release, ..build }, package, words, Memory::Own)
    })
}

fn find(variant: &str) -> Result<PathBuf> {
    let beside = this_program()?.with_file_name("oriel-runtime").join(name(variant));
    let places = [Some(beside.clone()), cached(variant)];
    let found = places.into_iter().flatten().find(|folder| folder.is_dir());
    found.ok_or_else(|| codes::RuntimeMissing { wanted: beside.display().to_string() }.into())
}

fn obtain(variant: &str, make: impl FnOnce(&Path) -> Result<Tree>) -> Result<PathBuf> {
    let missing = match find(variant) {
        Ok(folder) => return Ok(folder),
        Err(error) => error,
    };
    let lacking = |cause: Error| missing.clone().with_cause(cause);
    engine::restore().map_err(lacking)?;
    let outdated = || if engine::folder().exists() { missing.clone().with_hint(CHANGED) } else { missing.clone() };
    let folder = cached(variant).filter(|_| engine::is_unchanged()).ok_or_else(outdated)?;
    super::cargo_version(super::cargo()).map_err(lacking)?;

    note(format_args!("Building the `{variant}` runtime, which is needed only once"));
    let made = make(&engine::folder().join("crates/tools/runtime")).map_err(lacking)?;
    if !engine::is_unchanged() {
        return Err(outdated());
    }
    files::write_tree(&folder, &made)?;
    sweep(folder.parent().unwrap_or(&folder));
    Ok(folder)
}

/// An optimised command has only optimised runtimes.
fn is_optimised(release: bool) -> bool {
    release || !cfg!(debug_assertions)
}

fn web_variant(release: bool) -> &'static str {
    if is_optimised(release) { "release" } else { "dev" }
}

fn name(variant: &str) -> String {
    format!("{}-{variant}", env!("ORIEL_RUNTIME"))
}

fn cached(variant: &str) -> Option<PathBuf> {
    Some(super::build::user_cache()?.join("runtime").join(name(variant)))
}

fn this_program() -> Result<PathBuf> {
    env::current_exe().and_then(fs::canonicalize).map_err(|error| files::failure(Path::new("oriel"), &error))
}

/// Whatever cannot be deleted is only waste.
fn sweep(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        if entry
            .metadata()
            .and_then(|facts| facts.modified())
            .is_ok_and(|then| then.elapsed().is_ok_and(|age| age > KEPT))
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
