//! `oriel run`.

use std::path::{Path, PathBuf};

use oriel_app::{Launch, Outcome};
use oriel_core::{Error, Result, codes, json};
use oriel_input::ScriptedInput;
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_native::{Request, Session};

use super::cook::cook;
use crate::{Context, Project, context::note, files, game::Game, project::LARGEST_SIDE, web};

arguments!(Run {
    /// Builds for the browser, serves the game on loopback and prints its address.
    web: bool = Parameter::flag(),
    /// Opens no window. With `--web`, plays in a headless Chromium.
    headless: bool = Parameter::flag(),
    /// Replaces the project's seed.
    seed: Option<u64> = Parameter::option("N", Kind::Whole(0, u64::MAX)),
    /// Runs this many ticks, as fast as it can, and stops.
    ticks: Option<u64> = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
    /// How many threads the simulation may use. The result is the same.
    threads: Option<usize> = Parameter::option("N", Kind::Whole(1, 256)),
    /// Plays a JSON list such as `[{"tick":0,"press":"KeyW"},{"tick":30,"release":"KeyW"}]`.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Text),
    /// Saves the last picture. Without `--ticks`, that is after one tick.
    shot: Option<PathBuf> = Parameter::option("PNG", Kind::Text),
    /// Replaces the project's viewport, in pixels.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// Simulates without drawing, so no GPU is needed. Implies `--headless`.
    no_gpu: bool = Parameter::flag(),
    /// Builds the game with all optimisations.
    release: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("run", "Cooks the project, builds its game and plays it.", run)
        .with_description(
            "The reply has `tick`, the state `hash`, the `errors` that the game survived, cooking's `warnings`, and `shot`. \
             With `--web` and no end, it has `address` instead, and comes as soon as the game is served.",
        )
        .with_example("oriel run --headless --ticks 600 --shot end.png")
}

fn run(context: &Context, run: Run) -> Result<Reply> {
    if run.no_gpu && run.shot.is_some() {
        let reason = "`--shot` needs a picture, but `--no-gpu` draws none".into();
        return Err(Error::from(codes::Usage { reason }).with_hint("leave out one of the two"));
    }
    let project = context.project()?;
    let session = run.session(&project)?;
    if !run.web && !session.launch.headless {
        // Said now, not after a build that may take minutes.
        super::doctor::display()?;
    }
    let game = Game::new(&project, run.release);
    let warnings = cook(context, &game, false)?.warnings;

    let Outcome { tick, hash, errors, .. } = if run.web {
        web::run(game.bindings()?, &session, |address| {
            let text = format!("Serving the game at {address}");
            match session.launch.ticks {
                Some(_) => note(text),
                None => context.answer(Ok(&Reply { value: json!({ "address": address, "warnings": warnings }), text })),
            }
        })?
    } else {
        game.ask(context, &Request::Run(Box::new(session.clone())))?
    };
    let shot = session.shot.as_deref().map(Path::to_string_lossy);
    let picture = shot.as_ref().map(|shot| format!("\nPicture: {shot}")).unwrap_or_default();
    let text = format!("Tick {tick}, hash {hash}, errors: {}.{picture}", errors.len());
    Ok(Reply {
        value: json!({ "tick": tick, "hash": hash, "errors": errors, "warnings": warnings, "shot": shot }),
        text,
    })
}

impl Run {
    fn session(&self, project: &Project) -> Result<Session> {
        let settings = &project.settings;
        let launch = Launch {
            title: settings.name.clone(),
            seed: self.seed.unwrap_or(settings.seed),
            fixed_step: settings.fixed_step,
            viewport: self.size.unwrap_or(settings.viewport),
            scene: Some(settings.scene.clone()).filter(|scene| !scene.is_empty()),
            ticks: self.ticks.or(self.shot.as_ref().map(|_| 1)),
            threads: self.threads,
            input: self.input.as_deref().map(read_input).transpose()?.unwrap_or_default(),
            headless: self.headless || self.no_gpu,
            draw: !self.no_gpu,
            shot: self.shot.is_some(),
            ..Launch::default()
        };
        Ok(Session { launch, cooked: project.cooked(), shot: self.shot.as_deref().map(files::absolute).transpose()? })
    }
}

fn read_input(path: &Path) -> Result<Vec<ScriptedInput>> {
    let list = oriel_cook::read_json(path)?;
    let mut script = Vec::new();
    for item in list.items()? {
        script.extend(ScriptedInput::from_json(&item.to_value()).map_err(|error| error.at(&item.place()))?);
    }
    Ok(script)
}
