//! Runs frames with a clock lent to every World and to the renderer, and lists the schedule.
//!
//! Invariant: the ticks are those that `step` or play would have run, so the hash is too. The clock is taken back
//! however they end.

use oriel_app::{App, AppState};
use oriel_core::{
    Result, Value, codes, json,
    spans::{self, Clock, Label, Spans},
};
use oriel_frame::tools::{Ask, Timings};
use oriel_input::{InputEvent, ScriptedInput};
use oriel_profile::{Profile, Run, Turn};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Take {
    /// The most frames.
    frames: usize = Parameter::option("N", Kind::Whole(1, u32::MAX.into())),
    /// The most events.
    events: usize = Parameter::option("N", Kind::Whole(1, u32::MAX.into())),
    /// Input, as a list of `ScriptedInput`.
    input: Value = Parameter::option("JSON", Kind::Json),
    /// Presses that last until it stops, as a list of `InputEvent`.
    hold: Value = Parameter::option("JSON", Kind::Json),
    /// What the profile calls its host.
    host: String = Parameter::option("HOST", Kind::Text),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("profile-frames", "Runs frames, and gives their profile.", profile),
        GuestOperation::new(
            "staged-systems",
            "Lists every system's stage and access.",
            async |guest: &mut Guest, _: Nothing| Ok(guest.world()?.list_systems()?.into()),
        ),
    ]
}

async fn profile(guest: &mut Guest, take: Take) -> Result<Value> {
    let clock = guest.frames.host.clock().ok_or_else(|| codes::NotAvailable {
        feature: "clock in this host".into(),
        instead: "profile a session that `oriel dev start` began".into(),
    })?;
    let (input, hold): (Option<Vec<ScriptedInput>>, Option<Vec<InputEvent>>) =
        serde_json::from_value(json!([take.input, take.hold]))
            .map_err(|error| codes::RequestMalformed { reason: error.to_string() })?;
    let (is_playing, draws) = (guest.frames.app.state() == AppState::Running, guest.frames.launch.draw);
    if !is_playing {
        guest.hold()?;
    }
    if draws {
        // The first frame after a picture builds the graph again, which is no cost of play.
        guest.frames.await_credit().await?;
        guest.frames.live_frame()?;
        guest.ask_renderer(Ask::Time).await?;
    }
    let now = |event| ScriptedInput { tick: 0, player: 0, event };
    guest.frames.queue_input(input.unwrap_or_default());
    guest.frames.queue_input(hold.iter().flatten().cloned().map(now).collect());

    let (spans, mut turns) = (Spans::new(clock, take.events), Vec::new());
    let stopped = loop {
        if turns.len() == take.frames {
            break Ok("frames");
        }
        // A World may have been added by the last update.
        guest.lend(Some(&spans));
        let (start, ran) = (clock(), guest.frame(&spans, is_playing).await);
        let (end, tick) = (clock(), guest.frames.app.tick());
        match (ran, spans.take()) {
            (Err(error), _) => break Err(error),
            (_, None) => break Ok("events"),
            (Ok((frame, stopped)), Some(spans)) => {
                turns.push(Turn { tick, frame, start, end, spans });
                if let Some(why) = stopped {
                    break Ok(why);
                }
            }
        }
    };
    guest.lend(None);
    guest.frames.queue_input(hold.iter().flatten().filter_map(InputEvent::undone).map(now).collect());
    let timings = if draws { Some(guest.ask_renderer(Ask::Timings).await) } else { None };
    let (stopped, timings) = (stopped?, timings.transpose()?);
    let timings: Option<Timings> =
        timings.map(|bytes| serde_json::from_slice(&bytes).expect("both ends are one build"));

    let run = Run { host: take.host, resolution: resolution(clock), stopped, most_events: take.events, turns, timings };
    guest.bytes = Profile::of(run)?.encode();
    Ok(json!({ "tick": guest.frames.app.tick(), "hash": guest.frames.app.hash() }))
}

impl Guest {
    fn lend(&mut self, spans: Option<&Spans>) {
        for (name, world) in self.frames.app.worlds_mut() {
            world.set_spans(spans.map(|spans| spans.for_world(if name == App::MAIN { "" } else { name })));
        }
    }

    /// Runs one frame. Gives its number if it was published, and why no more should follow if that is so.
    async fn frame(&mut self, spans: &Spans, is_playing: bool) -> Result<(Option<u64>, Option<&'static str>)> {
        let open = |kind, name| spans.open(Label::new(kind, name));
        let waiting = open(spans::Kind::Wait, "GPU");
        self.frames.await_credit().await?;
        drop(waiting);
        let stopped = if is_playing {
            let waiting = open(spans::Kind::Wait, "display");
            if !self.frames.await_beat().await? {
                return Ok((None, Some("game")));
            }
            drop(waiting);
            let _update = open(spans::Kind::Phase, "update");
            let failed = self.frames.advance().map_err(|error| self.survive(error)).err();
            failed.map(|()| "error").or((self.frames.app.state() != AppState::Running).then_some("game"))
        } else {
            let loading = open(spans::Kind::Phase, "load");
            self.frames.app.settle().await.unwrap_or_else(|error| self.survive(error));
            drop(loading);
            let _update = open(spans::Kind::Phase, "update");
            self.tick().await
        };
        let _publish = open(spans::Kind::Phase, "publish");
        Ok((self.frames.live_frame()?, stopped))
    }
}

/// The least step that the clock is seen to take.
fn resolution(clock: Clock) -> f64 {
    let step = |_| {
        let start = clock();
        (0..1_000_000).map(|_| clock() - start).find(|step| *step > 0.0)
    };
    (0..4).filter_map(step).reduce(f64::min).unwrap_or(0.0)
}
