//! Moving a followed game through time.
//!
//! Invariant: a step is the same tick that `oriel run --ticks` runs, so both give one hash.

use oriel_app::AppState;
use oriel_core::{Code, Error, Map, Result, Value, codes, json};
use oriel_ecs::Entity;
use oriel_input::{InputEvent, ScriptedInput};

use super::{Guest, GuestOperation, condition::Condition, field::Subject};
use crate::{Kind, Parameter, arguments};

arguments!(Step {
    /// The most ticks to run.
    ticks: u64 = Parameter::positional("N", Kind::Whole(0, u64::MAX)),
    /// Input, as a list of `ScriptedInput`.
    input: Value = Parameter::option("JSON", Kind::Json),
    /// Presses that last until it stops, as a list of `InputEvent`.
    hold: Value = Parameter::option("JSON", Kind::Json),
    /// Stops after the first tick at which this holds.
    until: Option<String> = Parameter::option("EXPR", Kind::Text),
    /// Values to give at the end.
    report: Vec<String> = Parameter::option("FIELDS", Kind::List),
    /// Also gives them at the start, and after every so many ticks.
    every: Option<u64> = Parameter::option("N", Kind::Whole(1, u64::MAX)),
});

arguments!(Resume {
    /// Input, as a list of `ScriptedInput`.
    input: Value = Parameter::option("JSON", Kind::Json),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("step", "Runs ticks.", step),
        GuestOperation::new("status", "Says where the game is.", async |guest: &mut Guest, _: Nothing| {
            Ok(guest.status())
        }),
        GuestOperation::new("pause", "Stops time.", async |guest: &mut Guest, _: Nothing| {
            guest.frames.app.pause();
            guest.stalled = false;
            Ok(guest.status())
        }),
        GuestOperation::new("resume", "Lets time pass.", resume),
    ]
}

impl Guest {
    /// The tick, the hash, and whether time is passing.
    pub(super) fn status(&self) -> Value {
        let app = &self.frames.app;
        let state = match app.state() {
            _ if self.is_failed() => "failed",
            AppState::Running => "running",
            AppState::Stopped => "stopped",
            _ => "paused",
        };
        json!({ "tick": app.tick(), "hash": app.hash(), "state": state })
    }

    /// Fails with whatever stopped the main World, if something has.
    fn check_health(&self) -> Result<()> {
        self.frames.app.world()?.poison().map_or(Ok(()), |cause| {
            let error = Error::from(codes::WorldPoisoned {}).with_cause(cause.clone());
            Err(error.with_hint("save a fix, restore a snapshot, or run `oriel dev restart`"))
        })
    }

    /// Leaves it paused, and ready for a tick even if the game had stopped itself.
    pub(super) fn hold(&mut self) -> Result<()> {
        self.check_health()?;
        self.frames.app.start()?;
        self.frames.app.pause();
        Ok(())
    }

    /// Runs a tick, and says why no more should follow, if that is so.
    pub(super) async fn tick(&mut self) -> Option<&'static str> {
        if let Err(error) = self.frames.step().await {
            let is_news = error.code != Code::WorldPoisoned;
            self.survive(error);
            if is_news {
                return Some("error");
            }
        }
        (self.frames.app.state() == AppState::Stopped).then_some("game")
    }
}

async fn resume(guest: &mut Guest, Resume { input }: Resume) -> Result<Value> {
    let input: Option<Vec<ScriptedInput>> =
        serde_json::from_value(input).map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
    // Holding a game that is running would cost it the time since its last update.
    if guest.frames.app.state() != AppState::Running || guest.is_failed() {
        guest.hold()?;
        guest.frames.app.resume();
    }
    if let Some(input) = input.filter(|input| !input.is_empty()) {
        guest.frames.queue_input(input);
        guest.on_release("keys", |guest| {
            guest.frames.queue_input(vec![ScriptedInput { tick: 0, player: 0, event: InputEvent::Blur }]);
            Ok(())
        });
    }
    Ok(guest.status())
}

async fn step(guest: &mut Guest, step: Step) -> Result<Value> {
    let (input, hold): (Option<Vec<ScriptedInput>>, Option<Vec<InputEvent>>) =
        serde_json::from_value(json!([step.input, step.hold]))
            .map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
    let now = |event| ScriptedInput { tick: 0, player: 0, event };
    let names = guest.names()?;
    let until = step.until.map(|text| Condition::parse(&names, &text, false)).transpose()?;
    let subjects: Vec<_> = step.report.iter().map(|path| Subject::parse(&names, path, false)).collect::<Result<_>>()?;
    let read = |guest: &mut Guest| -> Result<Vec<Value>> {
        let names = guest.names()?;
        Ok(subjects.iter().map(|subject| subject.read(&names, Entity::NONE)).collect())
    };
    guest.hold()?;
    guest.frames.queue_input(input.unwrap_or_default());
    guest.frames.queue_input(hold.iter().flatten().cloned().map(now).collect());

    let (mut ran, mut stopped, mut samples) = (0, None, Vec::new());
    loop {
        let is_last = stopped.is_some() || ran == step.ticks;
        if step.every.is_some_and(|every| is_last || ran % every == 0) {
            samples.push(json!([guest.frames.app.tick(), read(guest)?]));
        }
        if is_last {
            break;
        }
        (stopped, ran) = (guest.tick().await, ran + 1);
        if let (None, Some(until)) = (stopped, &until) {
            stopped = until.holds(&guest.names()?, Entity::NONE).then_some("until");
        }
    }
    guest.frames.queue_input(hold.iter().flatten().filter_map(InputEvent::undone).map(now).collect());
    // As at the end of a run: what the last tick asked for is there to be looked at.
    guest.frames.app.settle().await.unwrap_or_else(|error| guest.survive(error));

    let app = &guest.frames.app;
    let mut reply = json!({ "tick": app.tick(), "hash": app.hash(), "stopped": stopped.unwrap_or("ticks") });
    if let (None, Some(until)) = (stopped, &until) {
        reply["unmet"] = until.unmet(&guest.names()?).into();
    }
    if step.every.is_some() {
        reply["samples"] = samples.into();
    } else if !subjects.is_empty() {
        reply["report"] = step.report.iter().cloned().zip(read(guest)?).collect::<Map<_, _>>().into();
    }
    Ok(reply)
}
