//! Where a profile's time went.
//!
//! Invariant: a cost has a time for every frame in which it could have been measured, which is zero if it did not run.

use std::collections::BTreeMap;

use oriel_core::{
    Result, Value, codes, json,
    spans::{Kind, Label},
};
use serde::Serialize;

use crate::{
    Profile,
    format::{ENGINE, Frame, RENDER},
    rounded,
};

/// The figures that stand for a whole frame.
pub const TOTALS: [&str; 4] = ["frame", "engine", "render", "gpu"];

/// How a time varied from frame to frame. Percentiles are by nearest rank, so each was measured.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

pub struct Cost {
    pub runs: usize,
    pub spread: Spread,
}

impl Spread {
    fn of(mut times: Vec<f64>) -> Option<Self> {
        times.sort_by(f64::total_cmp);
        let max = rounded(*times.last()?);
        let [p50, p95, p99] = [50, 95, 99].map(|percent| rounded(times[(times.len() * percent).div_ceil(100) - 1]));
        Some(Self { mean: rounded(times.iter().sum::<f64>() / times.len() as f64), p50, p95, p99, max })
    }
}

impl Frame {
    fn timed(&self) -> impl Iterator<Item = (usize, &Label, f64)> {
        let own = self.own_times().expect("a profile keeps its rules");
        self.events.iter().zip(own).map(|(event, ms)| (event.thread, &event.label, ms))
    }

    /// In the order of [`TOTALS`].
    fn totals(&self) -> [Option<f64>; 4] {
        let busy = |thread| self.timed().filter(|it| it.0 == thread && it.1.kind != Kind::Wait).map(|it| it.2).sum();
        let gpu = self.passes().map(|passes| passes.iter().map(|pass| pass.1).sum());
        [Some(self.end - self.start), Some(busy(ENGINE)), self.receipt.as_ref().map(|_| busy(RENDER)), gpu]
            .map(|total: Option<f64>| total.map(rounded))
    }
}

impl Profile {
    pub(crate) fn totals(&self) -> [Option<Spread>; 4] {
        let all: Vec<_> = self.frames.iter().map(Frame::totals).collect();
        [0, 1, 2, 3].map(|which| Spread::of(all.iter().filter_map(|totals| totals[which]).collect()))
    }

    pub(crate) fn all_costs(&self) -> BTreeMap<Label, Cost> {
        let count = |has: fn(&Frame) -> bool| self.frames.iter().filter(|frame| has(frame)).count();
        let (drawn, timed) = (count(|frame| frame.receipt.is_some()), count(|frame| frame.passes().is_some()));
        // Each with its runs, its time in each frame that it ran in, and how many frames could have had it.
        let mut all = BTreeMap::<Label, (usize, BTreeMap<usize, f64>, usize)>::new();
        for (number, frame) in self.frames.iter().enumerate() {
            let events = frame.timed().map(|(thread, label, ms)| {
                (label.clone(), ms, if thread == RENDER { drawn } else { self.frames.len() })
            });
            let passes = frame.passes().unwrap_or_default().iter();
            for (label, ms, frames) in events.chain(passes.map(|(name, ms)| (Label::new(Kind::Pass, name), *ms, timed)))
            {
                let (runs, times, among) = all.entry(label).or_default();
                (*runs, *among) = (*runs + 1, frames);
                *times.entry(number).or_default() += ms;
            }
        }
        let costs = all.into_iter().filter_map(|(label, (runs, times, among))| {
            let mut times = Vec::from_iter(times.into_values());
            times.resize(among.max(times.len()), 0.0);
            Some((label, Cost { runs, spread: Spread::of(times)? }))
        });
        costs.collect()
    }

    /// What it is a profile of, and what it lacks.
    pub fn about(&self) -> Value {
        json!({
            "frames": self.frames.len(), "events": self.frames.iter().map(Frame::count).sum::<usize>(),
            "stopped": self.stopped, "host": self.host, "adapter": self.adapter, "threads": self.threads,
            "resolution": self.resolution, "missing": self.missing,
        })
    }

    /// That, and how long its frames took.
    pub fn summary(&self) -> Value {
        let mut summary = self.about();
        TOTALS.into_iter().zip(self.totals()).for_each(|(name, spread)| summary[name] = json!(spread));
        let lengths = self.frames.iter().map(|frame| frame.end - frame.start).enumerate();
        summary["slowest"] = json!(lengths.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(number, _)| number));
        summary
    }

    /// The costs of one kind, or of all but waiting, the highest mean first.
    pub fn costs(&self, kind: Option<Kind>) -> Vec<Value> {
        let mut costs = Vec::from_iter(self.all_costs());
        costs.retain(|(label, _)| kind.map_or(label.kind != Kind::Wait, |kind| label.kind == kind));
        costs.sort_by(|one, other| other.1.spread.mean.total_cmp(&one.1.spread.mean));
        let item = |(Label { kind, name, within }, Cost { runs, spread: Spread { mean, p50, p95, p99, max } })| {
            json!({
                "kind": kind, "name": name, "within": within, "runs": runs,
                "mean": mean, "p50": p50, "p95": p95, "p99": p99, "max": max,
            })
        };
        costs.into_iter().map(item).collect()
    }

    /// An item for each frame.
    pub fn frame_items(&self) -> Vec<Value> {
        let item = |(number, frame): (usize, &Frame)| {
            let [ms, engine, render, gpu] = frame.totals();
            json!({
                "frame": number, "tick": frame.tick, "start": frame.start, "ms": ms, "engine": engine, "render": render,
                "gpu": gpu, "receipt": frame.receipt.as_ref().map(|receipt| receipt.frame),
            })
        };
        self.frames.iter().enumerate().map(item).collect()
    }

    /// An item for each event and pass of one frame.
    pub fn event_items(&self, number: usize) -> Result<Vec<Value>> {
        let frame = self.frames.get(number).ok_or_else(|| codes::InvalidValue {
            field: "frame".into(),
            wanted: format!("a number below {}", self.frames.len()),
            found: number.to_string(),
        })?;
        let item = |thread: &str, Label { kind, name, within }: &Label, start: Option<f64>, ms: f64| json!({ "thread": thread, "kind": kind, "name": name, "within": within, "start": start, "ms": rounded(ms) });
        let events =
            frame.events.iter().map(|it| item(&self.threads[it.thread], &it.label, Some(it.start), it.end - it.start));
        let passes = frame.passes().unwrap_or_default().iter();
        Ok(events.chain(passes.map(|(name, ms)| item("gpu", &Label::new(Kind::Pass, name), None, *ms))).collect())
    }
}
