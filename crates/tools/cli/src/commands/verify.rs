//! `oriel verify`.

use std::path::PathBuf;

use oriel_app::{Launch, Outcome};
use oriel_core::{Result, codes, json};
use oriel_input::ScriptedInput;
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_native::{Job, Request};

use super::cook::cook;
use crate::{
    Context, Project,
    game::Game,
    input::Scripted,
    playtest::{self, Suite},
    ship::host::{SETTINGS, Shipped},
};

/// How long the game plays on after its input.
const TAIL: u64 = 60;

arguments!(Verify {
    /// What `oriel build --web` wrote: a zip or a folder.
    zip: PathBuf = Parameter::positional("ZIP", Kind::Path).required(),
    /// The input to replay. The default is the first `tests/*.input.json`, or else the input of the first playtest.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// How many ticks to play. The default is 60 more than the input takes.
    ticks: Option<u64> = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
});

pub fn operation() -> Operation<Context> {
    Operation::new("verify", "Plays a web build as hosts would serve it, and compares it with a native run.", verify)
        .with_description(
            "Headless Chromium opens the build under a sub-path and in another site's iframe, each with and without \
             cross-origin isolation. The reply has `tick`, `hash`, the `input` file, and the `runs`.",
        )
        .with_example("oriel verify game.zip")
}

fn verify(context: &Context, Verify { zip, input, ticks }: Verify) -> Result<Reply> {
    let build = Shipped::open(&zip)?;
    let project = context.project()?;
    let (file, input, length) = input_of(context, &project, input)?;
    let ticks = ticks.unwrap_or(length.saturating_add(TAIL));
    let job = project.job();
    let job = Job { launch: Launch { ticks: Some(ticks), input, headless: true, ..job.launch }, ..job };

    let game = Game::new(&project, false);
    cook(context, &game, false)?;
    let undrawn = Job { launch: Launch { draw: false, ..job.launch.clone() }, ..job.clone() };
    let Outcome { tick, hash, errors, .. } = game.ask(context, &Request::Run(Box::new(undrawn)))?;

    let (mut runs, mut text) = (Vec::new(), format!("Natively: tick {tick}, hash {hash}."));
    for setting in SETTINGS {
        let played = build.play(setting, &job, context.json)?;
        // One that the native run survived too is the game's, and says nothing of the build.
        if let Some(error) = played.errors.iter().find(|new| errors.iter().all(|known| known.code != new.code)) {
            return Err(error.clone());
        } else if played.hash != hash {
            return Err(codes::HashMismatch { setting: setting.to_string(), native: hash, found: played.hash }.into());
        }
        text += &format!("\nThe same {setting}.");
        runs.push(json!({ "iframe": setting.iframe, "isolated": setting.isolated, "hash": played.hash }));
    }
    Ok(Reply { value: json!({ "tick": tick, "hash": hash, "input": file, "runs": runs }), text })
}

/// Where the input comes from, its events, and how many ticks it takes.
fn input_of(
    context: &Context,
    project: &Project,
    given: Option<PathBuf>,
) -> Result<(Option<String>, Vec<ScriptedInput>, u64)> {
    let tests = project.root.join("tests").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(file) = given.or_else(|| tests.filter(|file| file.to_string_lossy().ends_with(".input.json")).min()) {
        let input = Scripted::read(project, Some(&file), None, &[])?.input;
        let length = input.iter().map(|event| event.tick).max().unwrap_or(0);
        return Ok((Some(file.display().to_string()), input, length));
    }
    let Some(file) = playtest::files(project).into_iter().next() else { return Ok((None, Vec::new(), 0)) };
    let (input, length) = Suite::load(project, &file)?.first_input(context, project)?;
    Ok((Some(file), input, length))
}
