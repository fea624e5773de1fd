//! `oriel run`.

use std::path::{Path, PathBuf};

use oriel_app::{Launch, Outcome};
use oriel_core::{Error, Result, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_native::{Job, Request, write_png, write_wav};
use oriel_render::Picture;

use super::cook::cook;
use crate::{
    Context, Project,
    context::note,
    files,
    game::Game,
    input::Scripted,
    project::{LARGEST_SIDE, wish_workers},
    session::{Built, Plan, Player, Session},
};

arguments!(Run {
    /// Builds for the browser, serves the game on loopback and prints its address.
    web: bool = Parameter::flag(),
    /// Opens no window. With `--web`, plays in a headless Chromium.
    headless: bool = Parameter::flag(),
    /// Plays in the room at this link, in real time even with `--ticks`.
    join: Option<String> = Parameter::option("LINK", Kind::Text),
    /// Replaces the project's first scene, with a path under `assets/`.
    scene: Option<String> = Parameter::option("SCENE", Kind::Text),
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
    /// Saves all that was played, as it would be heard. It needs `--ticks`.
    wav: Option<PathBuf> = Parameter::option("WAV", Kind::Text),
    /// Replaces the project's viewport, in pixels.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// Replaces the project's wishes, as in `render=false,kernels=auto`.
    workers: Vec<String> = Parameter::option("WISHES", Kind::List),
    /// Simulates without drawing, so no GPU is needed. Implies `--headless`.
    no_gpu: bool = Parameter::flag(),
    /// Builds the game with all optimisations.
    release: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("run", "Cooks the project, builds its game and plays it.", run)
        .with_description(
            "The reply has `tick`, the state `hash`, the `errors` that the game survived, cooking's `warnings`, the \
             `picture`, how often each of its `sounds` was played, and `wav`, which is as the reply of `sound mix`. \
             With `--web` and no end, it has `address` instead, and comes as soon as the game is served. \
             A run with no end takes on saved edits.",
        )
        .with_example("oriel run --headless --ticks 600 --shot end.png")
}

fn run(context: &Context, run: Run) -> Result<Reply> {
    if run.no_gpu && run.shot.is_some() {
        let reason = "`--shot` needs a picture, but `--no-gpu` draws none".into();
        return Err(Error::from(codes::Usage { reason }).with_hint("leave out one of the two"));
    }
    if run.wav.is_some() && run.ticks.is_none() {
        let reason = "`--wav` needs a run that ends".into();
        return Err(Error::from(codes::Usage { reason }).with_hint("add `--ticks N`"));
    }
    let project = context.project()?;
    let job = run.job(&project)?;
    if !run.web && !job.launch.headless {
        // Said now, not after a build that may take minutes.
        super::doctor::display()?;
    }
    let play = if job.launch.ticks.is_some() { Run::play_ticks } else { Run::play_live };
    let (Outcome { tick, hash, errors, mut sound, .. }, warnings) = play(&run, context, project, &job)?;
    let score: Vec<u8> = serde_json::from_value(sound["score"].take()).unwrap_or_default();
    let wav = run.wav.as_deref().map(|path| write_wav(&files::absolute(path)?, &score, &job.cooked)).transpose()?;
    let mix = wav.as_ref().map(|wav| format!("\nSound: {wav}")).unwrap_or_default();
    let shot = job.shot.as_deref().map(Path::to_string_lossy);
    let picture = shot.as_ref().map(|shot| format!("\nPicture: {shot}")).unwrap_or_default();
    let text = format!("Tick {tick}, hash {hash}, errors: {}.{picture}{mix}", errors.len());
    Ok(Reply {
        value: json!({
            "tick": tick, "hash": hash, "errors": errors, "warnings": warnings, "picture": shot,
            "sounds": sound["played"], "wav": wav,
        }),
        text,
    })
}

impl Run {
    fn job(&self, project: &Project) -> Result<Job> {
        let mut job = project.job();
        if let Some(link) = &self.join {
            oriel_app::Invitation::parse(link, "")?;
            job.launch.room["link"] = link.as_str().into();
        }
        let launch = Launch {
            seed: self.seed.unwrap_or(job.launch.seed),
            scene: self.scene.clone().or(job.launch.scene.clone()),
            viewport: self.size.unwrap_or(job.launch.viewport),
            ticks: self.ticks.or(self.shot.as_ref().map(|_| 1)),
            threads: self.threads,
            workers: wish_workers(job.launch.workers, &self.workers)?,
            input: Scripted::read(project, self.input.as_deref(), None, &[])?.input,
            headless: self.headless || self.no_gpu,
            draw: !self.no_gpu,
            shot: self.shot.is_some(),
            mix: self.wav.is_some(),
            ..job.launch
        };
        Ok(Job { launch, shot: self.shot.as_deref().map(files::absolute).transpose()?, ..job })
    }

    /// A run that has an end. It gives cooking's warnings too.
    fn play_ticks(&self, context: &Context, project: Project, job: &Job) -> Result<(Outcome, Vec<Error>)> {
        let game = Game::new(&project, self.release);
        let warnings = cook(context, &game, false)?.warnings;
        if !self.web {
            return Ok((game.ask(context, &Request::Run(Box::new(job.clone())))?, warnings));
        }
        let mut player = Player::new(job.clone(), Some(context.json), None)?;
        player.launch(Built::new(&game, true, job)?)?;
        note(format_args!("Serving the game at {}", player.server.address()));
        let outcome = player.await_end()?;
        let shot = job.shot.as_ref().zip(Picture::from_readback(&outcome.picture));
        shot.map_or(Ok(()), |(path, picture)| write_png(path, &picture)).map(|()| (outcome, warnings))
    }

    /// A run that has none, and so takes on saved edits.
    fn play_live(&self, context: &Context, project: Project, job: &Job) -> Result<(Outcome, Vec<Error>)> {
        let plan = Plan { job: job.clone(), web: self.web, release: self.release, watch: true };
        let (session, warnings) = Session::start(context, project, plan, None)?;
        if self.web {
            let address = session.player().server.address();
            let text = format!("Serving the game at {address}");
            context.answer(Ok(&Reply { value: json!({ "address": address, "warnings": warnings }), text }));
        }
        Ok((session.play()?, warnings))
    }
}
