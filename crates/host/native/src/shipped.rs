//! A shipped game's `main`.
//!
//! Invariant: it finds its files beside its program, whatever the current folder is.

use std::{env, ffi::OsString, fs, path::PathBuf, process::ExitCode};

use etcetera::BaseStrategy;
use oriel_app::{Launch, Outcome, ROOMS};
use oriel_core::{Error, Result, codes, file_error, json};
use oriel_plugin::Scope;

use crate::{Job, run};

/// The cooked folder's name, beside the program.
pub const DATA: &str = "data";
/// The file in it that holds the [`Launch`].
pub const LAUNCH: &str = "launch.json";
/// The folder of a server's web build, beside the program.
pub const SITE: &str = "site";

/// Plays the game in a window, or as the arguments say.
pub fn main(game: fn(&mut Scope) -> Result<()>) -> ExitCode {
    if let Some(status) = crate::rooms::room_if_asked(game) {
        return status;
    }
    let played = job().and_then(|(program, mut job)| {
        if ROOMS && env::args_os().nth(1).is_some_and(|word| word == "serve") {
            return crate::rooms::serve(&program, job);
        }
        take_all(&mut job)?;
        job.game = Some(game);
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

/// This program, and how it plays unless it is told otherwise.
fn job() -> Result<(PathBuf, Job)> {
    let program = env::current_exe().and_then(fs::canonicalize).map_err(|error| file_error(".", &error))?;
    let cooked = program.with_file_name(DATA);
    let file = cooked.join(LAUNCH);
    let bytes = fs::read(&file).map_err(|error| {
        let hint = "keep the `data` folder beside a shipped program; in a project, use `oriel run`, not `cargo run`";
        Error::from(codes::NotLaunched {}).with_hint(hint).with_cause(file_error(file.display(), &error))
    })?;
    let launch: Launch = serde_json::from_slice(&bytes).map_err(|error| {
        Error::from(codes::FileMalformed { format: "launch".into(), reason: error.to_string() }).in_file(file.display())
    })?;
    let name: String = launch.title.chars().map(|it| if it.is_alphanumeric() { it } else { '-' }).take(60).collect();
    let storage =
        etcetera::choose_base_strategy().ok().map(|user| user.data_dir().join("oriel").join(format!("game-{name}")));
    Ok((program, Job { launch, cooked, storage, ..Job::default() }))
}

fn take_all(job: &mut Job) -> Result<()> {
    let mut words = env::args_os().skip(1);
    while let Some(word) = words.next() {
        take(job, &word, &mut words).ok_or_else(|| {
            Error::from(codes::Usage { reason: format!("`{}` is unknown, or lacks its value", word.display()) })
                .with_hint("the game takes `--headless`, `--no-gpu`, `--ticks N`, `--shot PNG` and `--join LINK`")
        })?;
    }
    Ok(())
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
        "--join" if ROOMS => launch.room["link"] = rest.next()?.to_str()?.into(),
        "--ticks" => launch.ticks = Some(rest.next()?.to_str()?.parse().ok()?),
        "--shot" => (*shot, launch.shot, launch.ticks) = (Some(rest.next()?.into()), true, launch.ticks.or(Some(1))),
        _ => return None,
    }
    Some(())
}
