//! The frames between simulation and the GPU, and the life of the renderer that draws them.
//!
//! Invariant: at most [`CREDITS`] frames hold a credit. Frames are numbered from 1 and retire in order, so a repeated
//! receipt, a stray one, or one from an earlier renderer frees nothing. A new renderer counts once it completes a frame.

use std::collections::VecDeque;

use oriel_core::{Error, Value, json};
use oriel_frame::FrameStats;
use serde::Serialize;

pub const CREDITS: u64 = 2;
/// How many frames may run ahead of a GPU that tells of their completion late.
const MOST_AHEAD: u64 = 16;
const MOST_EVENTS: usize = 64;
const MOST_HITCHES: usize = 16;

/// Where a renderer is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum RendererState {
    /// It has yet to complete its first frame.
    #[default]
    Starting,
    Alive,
    /// Its device is gone, and no other will be tried.
    Lost,
    /// A replacement has yet to complete its first frame.
    Recovering,
    /// It failed in a way that another would too.
    Faulted,
    /// There is none: the surface was released, the run draws nothing, or it has ended.
    Disposed,
}

#[derive(Default)]
pub struct Pipeline {
    pub state: RendererState,
    /// How many renderers have completed a frame.
    pub generation: u32,
    pub losses: u32,
    pub sent: u64,
    /// The last frame that was sent to an earlier renderer.
    abandoned: u64,
    credited: u64,
    retired: u64,
    /// When the renderer last did something that was being waited for.
    pub heard_at: f64,
    submitted: u64,
    completed: u64,
    high_water: u64,
    pub skipped: u64,
    /// Those of the last frame submitted.
    pub stats: FrameStats,
    last_submitted: u64,
    events: VecDeque<Value>,
    fault: Option<Value>,
    /// How many of the GPU's pipelines were built for a renderer's first frame, and how many after it.
    built: [usize; 2],
    /// The latest of the second kind.
    hitches: VecDeque<Value>,
}

impl Pipeline {
    pub fn is_drawing(&self) -> bool {
        matches!(self.state, RendererState::Starting | RendererState::Alive | RendererState::Recovering)
    }

    pub fn has_credit(&self) -> bool {
        self.sent - self.credited < CREDITS
    }

    /// Whether the GPU is done with every frame.
    pub fn is_drained(&self) -> bool {
        self.sent == self.retired
    }

    /// Whether a frame was sent to the present renderer.
    pub fn owns(&self, frame: u64) -> bool {
        (self.abandoned + 1..=self.sent).contains(&frame)
    }

    pub fn send(&mut self, now: f64) {
        if self.is_drained() {
            self.heard_at = now;
        }
        self.sent += 1;
        self.high_water = self.high_water.max(self.sent - self.credited);
    }

    /// Notes that the GPU has a frame, and says whether that is news.
    pub fn submit(&mut self, frame: u64) -> bool {
        let is_news = self.owns(frame) && frame > self.last_submitted;
        if is_news {
            (self.last_submitted, self.submitted) = (frame, self.submitted + 1);
        }
        is_news
    }

    /// Returns the credit of the frames that have been submitted, before their completion is known.
    pub fn credit_early(&mut self) {
        if self.state == RendererState::Alive {
            self.credited = self.credited.max(self.last_submitted.min(self.retired + MOST_AHEAD));
        }
    }

    /// Notes that the GPU is done with a frame, and says whether that is news.
    pub fn complete(&mut self, frame: u64, now: f64) -> bool {
        let is_news = (self.retired + 1..=self.sent).contains(&frame);
        if is_news {
            (self.retired, self.credited, self.heard_at) = (frame, self.credited.max(frame), now);
            self.completed += 1;
        }
        is_news
    }

    /// Gives up on all that the present renderer has.
    pub fn abandon(&mut self, next: RendererState) {
        (self.abandoned, self.credited, self.retired, self.state) = (self.sent, self.sent, self.sent, next);
    }

    /// Adds to the history of graphics events.
    pub fn note(&mut self, now: f64, event: &str, detail: Value) {
        self.events.drain(..(self.events.len() + 1).saturating_sub(MOST_EVENTS));
        self.events.push_back(json!({ "seconds": now, "event": event, "frame": self.sent, "detail": detail }));
    }

    /// Counts the GPU's pipelines that were built for a frame.
    pub fn note_built(&mut self, frame: u64, names: &[String]) {
        let is_in_play = self.state == RendererState::Alive;
        self.built[usize::from(is_in_play)] += names.len();
        self.hitches.extend(names.iter().filter(|_| is_in_play).map(|name| json!({ "frame": frame, "name": name })));
        self.hitches.drain(..self.hitches.len().saturating_sub(MOST_HITCHES));
    }

    /// Keeps an error as the last fault, with the stage that it came in.
    pub fn note_fault(&mut self, error: &Error) -> &'static str {
        let stage = match self.state {
            RendererState::Starting => "start",
            RendererState::Recovering => "recovery",
            _ => "frame",
        };
        self.fault = Some(json!({ "stage": stage, "error": error }));
        stage
    }

    /// Its part of the execution report.
    pub fn describe(&self, report: &mut Value) {
        let Self { state, generation, losses, submitted, completed, high_water, skipped, .. } = self;
        report["renderer"] = json!({ "state": state, "generation": generation, "losses": losses });
        report["frames"] = json!({
            "submitted": submitted, "completed": completed, "inFlight": self.sent - self.credited,
            "highWater": high_water, "skipped": skipped,
        });
        report["lastFrame"] = json!(self.stats);
        report["pipelines"] = json!({ "ahead": self.built[0], "duringPlay": self.built[1], "latest": self.hitches });
        (report["events"], report["fault"]) = (json!(self.events), json!(self.fault));
    }
}
