//! Playtests: scripts in this process that drive a private session of the game.
//!
//! Invariant: each test has a script realm and a game of its own, so neither their order nor a failure changes another.

mod drive;
mod input;
mod picture;
mod twin;

use std::{fs, path::PathBuf};

use oriel_assets::Script;
use oriel_core::{Code, Error, Map, Result, Value, codes};
use oriel_link::Linker;
use oriel_script::Limits;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use self::drive::Drive;
use crate::{Context, Project, files, session::Plan};

/// How to run them.
pub struct Options {
    pub web: bool,
    pub draw: bool,
    pub release: bool,
    pub determinism: bool,
    /// Whether pictures are written instead of compared.
    pub update: bool,
    /// The most that one test may take.
    pub seconds: f64,
}

/// One call of `test`.
#[derive(Deserialize)]
pub struct Test {
    pub name: String,
    seed: Option<u64>,
    scene: Option<String>,
    clients: Option<u8>,
    storage: Option<Map<String, Value>>,
}

/// Why a test failed, and what it left. A game that has died leaves less.
#[derive(Serialize)]
pub struct Failure {
    pub error: Error,
    pub picture: Option<String>,
    /// Its name, for `oriel snapshot restore`.
    pub snapshot: Option<String>,
    pub replay: Option<String>,
    /// The last lines that the game printed, oldest first.
    pub log: Vec<String>,
}

/// A file of tests, linked.
pub struct Suite {
    script: Script,
    pub tests: Vec<Test>,
}

/// The files of tests, by their paths from the project.
pub fn files(project: &Project) -> Vec<String> {
    let entries = WalkDir::new(project.root.join("tests")).sort_by_file_name().into_iter().flatten();
    let paths =
        entries.filter_map(|entry| Some(entry.path().strip_prefix(&project.root).ok()?.to_str()?.replace('\\', "/")));
    paths.filter(|path| path.ends_with(".test.ts") && !path.contains("/.")).collect()
}

/// Where failures leave their pictures and replays. It is emptied, so that nothing in it is from an earlier run.
pub fn fresh_results(project: &Project) -> Result<PathBuf> {
    let folder = project.cache().join("test-results");
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(|error| files::failure(&folder, &error))?;
    }
    Ok(folder)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, picture: None, snapshot: None, replay: None, log: Vec::new() }
    }
}

impl Suite {
    pub fn load(project: &Project, file: &str) -> Result<Self> {
        let script = Linker::new(&project.root).file(file.as_ref())?;
        let misuse = |wanted: String| Error::from(codes::ScriptMisuse { wanted }).in_file(file);
        let mut tests = Vec::new();
        if script.files.iter().any(|name| name == "oriel:test/index.ts") {
            // What the file's top level prints is shown when its tests run.
            let listed =
                oriel_script::converse(&script, Limits::default(), ("listTests", ""), &mut |_, _| Ok(Value::Null));
            tests = serde_json::from_value(listed.map_err(unwrapped)?).map_err(|error| {
                misuse(format!("whole `seed` and `clients`, a path for `scene` and an object for `storage`: {error}"))
            })?;
        }
        if tests.iter().any(|test: &Test| test.clients.is_some_and(|clients| !(1..=16).contains(&clients))) {
            return Err(misuse("from 1 to 16 `clients`".into()));
        } else if tests.is_empty() {
            return Err(misuse("at least one call of `test`, from `oriel/test`".into()));
        }
        Ok(Self { script, tests })
    }

    /// Runs one test. `stem` is the path of what a failure leaves, without its ending. The outer error is that of a
    /// game that does not start.
    pub fn run(
        &self,
        context: &Context,
        project: &Project,
        options: &Options,
        test: &Test,
        stem: PathBuf,
    ) -> Result<Option<Failure>> {
        let plan = |draw| {
            let mut plan = Plan { web: options.web, release: options.release, ..Plan::session(project) };
            let launch = &mut plan.job.launch;
            (launch.seed, launch.draw) = (test.seed.unwrap_or(launch.seed), draw);
            launch.scene = test.scene.clone().or(launch.scene.take());
            launch.storage = test.storage.clone().into();
            test.clients.into_iter().for_each(|clients| launch.room["clients"] = clients.into());
            plan
        };
        // A copy goes on from snapshots, which a room has none of.
        let twin = (options.determinism && test.clients.is_none()).then(|| plan(false));
        let mut drive = Drive::start(context, project, plan(options.draw), twin, options.update, stem)?;
        let limits = Limits { seconds: options.seconds, ..Limits::default() };
        let outcome = drive.check_start().and_then(|()| {
            let mut answer = |operation: &str, arguments| drive.answer(operation, arguments);
            oriel_script::converse(&self.script, limits, ("runTest", &test.name), &mut answer).map_err(unwrapped)
        });
        Ok(outcome.err().map(|error| drive.leave_evidence(error)))
    }
}

/// An engine's error that a test let pass is the failure itself, at the test's line unless it has its own.
fn unwrapped(error: Error) -> Error {
    let Some(cause) = error.cause.clone().filter(|_| error.code == Code::ScriptThrew) else { return error };
    serde_json::from_value(error.detail.clone().into()).iter().fold(cause, Error::at)
}
