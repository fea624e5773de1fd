//! Joins what the engine and the renderer noted into one profile.
//!
//! Invariant: a frame is there whole or not at all, and the renderer's part of it is found by its receipt's number.

use oriel_core::{
    Error, Result, codes,
    spans::{Kind, Label, Span},
};
use oriel_frame::tools::{Timed, Timings};

use crate::{
    Profile,
    format::{ENGINE, Event, FORMAT, Frame, RENDER, Receipt},
    rounded,
};

/// All that was noted. Times are seconds on the host's clock.
pub struct Run {
    /// What the game ran in.
    pub host: String,
    /// The least step of the clock.
    pub resolution: f64,
    /// Why it ended.
    pub stopped: &'static str,
    /// The most events and passes that the profile may have.
    pub most_events: usize,
    /// The engine's frames.
    pub turns: Vec<Turn>,
    /// The renderer's, if there is one.
    pub timings: Option<Timings>,
}

/// One frame in the engine.
pub struct Turn {
    /// The tick at its end.
    pub tick: u64,
    /// Its number, if it was published.
    pub frame: Option<u64>,
    /// When it began.
    pub start: f64,
    /// When it ended.
    pub end: f64,
    /// What the engine's thread and its lanes did.
    pub spans: Vec<Span>,
}

impl Profile {
    /// The profile of as many of a run's frames as its limit has room for.
    pub fn of(Run { host, resolution, mut stopped, most_events, turns, timings }: Run) -> Result<Self> {
        let origin = turns.first().map_or(0.0, |turn| turn.start);
        let ms = |seconds: f64| rounded((seconds - origin) * 1e3);
        let drawn = timings.as_ref().map_or(&[][..], |timings| &timings.frames);
        let (mut frames, mut events, mut untimed) = (Vec::new(), 0usize, 0);
        for turn in turns {
            let place = turn.frame.and_then(|number| drawn.binary_search_by_key(&number, |it| it.receipt.frame).ok());
            let timed = place.map(|place| &drawn[place]);
            let frame = frame(turn, timed, &ms);
            events += frame.count();
            if events > most_events {
                stopped = "events";
                break;
            }
            untimed += timed
                .zip(frame.passes())
                .map_or(0, |(timed, passes)| (timed.passes as usize).saturating_sub(passes.len()));
            frames.push(frame);
        }
        if frames.is_empty() {
            let (found, limit) = (events.max(most_events + 1) as u64, most_events as u64);
            let error = Error::from(codes::LimitExceeded { what: "events in the first frame".into(), found, limit });
            return Err(error.with_hint("raise `--events`"));
        }
        let last = frames.iter().flat_map(|frame| &frame.events).map(|event| event.thread).fold(RENDER, usize::max);
        let lanes = (1..last).map(|lane| format!("lane {lane}"));
        Ok(Self {
            format: FORMAT,
            engine: env!("CARGO_PKG_VERSION").into(),
            host,
            resolution: rounded(resolution * 1e3),
            stopped: stopped.into(),
            missing: missing(&frames, timings.as_ref(), untimed),
            adapter: timings.map(|timings| timings.adapter),
            threads: ["engine", "render"].map(String::from).into_iter().chain(lanes).collect(),
            frames,
        })
    }
}

fn frame(Turn { tick, start, end, spans, .. }: Turn, timed: Option<&Timed>, ms: &impl Fn(f64) -> f64) -> Frame {
    let own = spans.into_iter().filter_map(|Span { thread, label, start, end }| {
        let thread = if thread == 0 { ENGINE } else { RENDER + thread };
        Some(Event { thread, label, start: ms(start), end: ms(end?) })
    });
    let event = |label, [start, end]: [f64; 2]| Event { thread: RENDER, label, start: ms(start), end: ms(end) };
    let phases = timed.iter().flat_map(|it| &it.phases).map(|(name, span)| event(Label::new(Kind::Phase, name), *span));
    let waits = timed.iter().flat_map(|it| &it.waits).map(|span| event(Label::new(Kind::Wait, "driver"), *span));
    let mut drawing = Vec::from_iter(phases.chain(waits));
    // On a coarse clock, what starts together is in order only with the longest first.
    drawing.sort_by(|one, other| one.start.total_cmp(&other.start).then(other.end.total_cmp(&one.end)));
    let receipt = timed.map(|Timed { phases, completed, receipt, .. }| {
        // A device that withholds its timestamps gives zeros.
        let is_timed = receipt.passes.iter().any(|pass| pass.seconds > 0.0);
        let passes = receipt.passes.iter().map(|pass| (pass.name.clone(), rounded(pass.seconds * 1e3)));
        Receipt {
            frame: receipt.frame,
            submitted: ms(phases.last().map_or(*completed, |(_, [_, end])| *end)),
            completed: ms(*completed),
            draws: receipt.stats.draws,
            uploaded_bytes: receipt.stats.uploaded_bytes,
            passes: is_timed.then(|| passes.collect()),
        }
    });
    Frame { tick, start: ms(start), end: ms(end), events: own.chain(drawing).collect(), receipt }
}

fn missing(frames: &[Frame], timings: Option<&Timings>, untimed: usize) -> Vec<String> {
    let Some(timings) = timings else { return vec!["the renderer and the GPU: the session has neither".into()] };
    let undrawn = frames.iter().filter(|frame| frame.receipt.is_none()).count();
    let blank = frames.iter().filter(|frame| frame.passes().is_none()).count() - undrawn;
    let reasons = [
        (
            undrawn > 0,
            format!("the renderer and the GPU in {undrawn} frames: they were not drawn, or the renderer was replaced"),
        ),
        (!timings.timestamps, "the GPU: its adapter has no timestamps".into()),
        (timings.timestamps && blank > 0, format!("the GPU in {blank} frames: it gave no timestamps")),
        (untimed > 0, format!("{untimed} passes: they were past the most that are timed in a frame")),
    ];
    reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
}
