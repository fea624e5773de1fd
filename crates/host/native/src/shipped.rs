//! A shipped game's `main`.
//!
//! Invariant: it finds its files beside its program, whatever the current folder is.

use std::{env, ffi::OsString, fs, path::Path, process::ExitCode};

use etcetera::BaseStrategy;
use oriel_app::{Launch, Outcome};
use oriel_core::{Error, Result, codes, json};
use oriel_plugin::Scope;

use crate::{Job, files::file_error, run};

/// The cooked folder's name, beside the program.
pub const DATA: &str = "data";
/// The file in it that holds the [`Launch`].
pub const LAUNCH: &str = "launch.json";

/// Plays the game in a window, or as the arguments say.
pub fn main(game: fn(&mut Scope) -> Result<()>) -> ExitCode {
    let played = job().and_then(|job| {
        let Outcome { tick, hash, errors, measured, .. } = run(&job, game)?;
        if measured.is_some() {
            println!("{}", json!({ "measured": measured, "errors": errors }));
        } else if job.launch.ticks.is_some() {
            println!("Tick {tick}, hash {hash}, errors: {}.", errors.len());
        }
        Ok(())
    });
    played.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn job() -> Result<Job> {
    let program = env::current_exe().and_then(fs::canonicalize).map_err(|error| file_error(Path::new("."), error))?;
    let cooked = program.with_file_name(DATA);
    let file = cooked.join(LAUNCH);
    let bytes = fs::read(&file).map_err(|error| {
        let hint = "keep the `data` folder beside a shipped program; in a project, use `oriel run`, not `cargo run`";
        Error::from(codes::NotLaunched {}).with_hint(hint).with_cause(file_error(&file, error))
    })?;
    let launch: Launch = serde_json::from_slice(&bytes).map_err(|error| {
        Error::from(codes::FileMalformed { format: "launch".into(), reason: error.to_string() }).in_file(file.display())
    })?;
    let name: String = launch.title.chars().map(|it| if it.is_alphanumeric() { it } else { '-' }).take(60).collect();
    let storage =
        etcetera::choose_base_strategy().ok().map(|user| user.data_dir().join("oriel").join(format!("game-{name}")));
    let mut job = Job { launch, cooked, storage, ..Job::default() };
    let mut words = env::args_os().skip(1);
    while let Some(word) = words.next() {
        take(&mut job, &word, &mut words).ok_or_else(|| {
            Error::from(codes::Usage { reason: format!("`{}` is unknown, or lacks its value", word.display()) })
                .with_hint("the game takes `--headless`, `--no-gpu`, `--ticks N` and `--shot PNG`")
        })?;
    }
    Ok(job)
}

/// Applies one of the options that `oriel run` has too, so that a build can be tried with no display.
fn take(
    Job { launch, shot, .. }: &mut Job,
    option: &OsString,
    rest: &mut impl Iterator<Item = OsString>,
) -> Option<()> {
    match option.to_str()? {
        "--headless" => launch.headless = true,
        "--no-gpu" => (launch.headless, launch.draw) = (true, false),
        "--ticks" => launch.ticks = Some(rest.next()?.to_str()?.parse().ok()?),
        "--shot" => (*shot, launch.shot, launch.ticks) = (Some(rest.next()?.into()), true, launch.ticks.or(Some(1))),
        _ => return None,
    }
    Some(())
}
