//! `oriel verify`.

use std::path::PathBuf;

use oriel_app::{Launch, Outcome};
use oriel_core::{Result, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_native::{Job, Request};

use super::cook::cook;
use crate::{
    Context, Project,
    game::Game,
    input::Scripted,
    ship::host::{SETTINGS, Shipped},
};

/// How long the game plays on after the last event of its input.
const TAIL: u64 = 60;

arguments!(Verify {
    /// What `oriel build --web` wrote: a zip or a folder.
    zip: PathBuf = Parameter::positional("ZIP", Kind::Path).required(),
    /// The input to replay. The default is the first `tests/*.input.json` by name, if there is one.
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
    let file = input.or_else(|| first_input(&project));
    let input = Scripted::read(file.as_deref(), None, &[])?.input;
    let ticks = ticks.or(input.iter().map(|event| event.tick.saturating_add(TAIL)).max()).unwrap_or(TAIL);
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
    let input = file.as_deref().map(|file| file.to_string_lossy());
    Ok(Reply { value: json!({ "tick": tick, "hash": hash, "input": input, "runs": runs }), text })
}

fn first_input(project: &Project) -> Option<PathBuf> {
    let files = project.root.join("tests").read_dir().ok()?.flatten().map(|entry| entry.path());
    files.filter(|file| file.to_string_lossy().ends_with(".input.json")).min()
}
