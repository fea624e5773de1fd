//! What the renderer says back.

use oriel_core::{Error, Guid, lean::Tooled};
use serde::{Deserialize, Serialize};

/// News of one frame. Every frame gets a `Submitted` receipt and then a `Completed` one, drawn or not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameReceipt {
    /// The frame's number.
    pub frame: u64,
    /// How far it has come.
    pub stage: Stage,
    /// The assets that reached the GPU since the last receipt.
    pub resident: Vec<Guid>,
    /// How many assets are still on their way. What needs them is not drawn yet.
    pub pending: u32,
    /// Whether the renderer has lost track, and ignores frames until a baseline comes.
    pub needs_baseline: bool,
    /// What went wrong since the last receipt.
    pub errors: Vec<Error>,
    /// The work done for this frame.
    pub stats: FrameStats,
    /// On a `Submitted` receipt, how long the renderer took over the frame, by its host's clock.
    pub cpu_seconds: f64,
    /// On a `Completed` receipt, the GPU's time for each pass, if timing is on and the adapter can tell.
    pub passes: Vec<PassTime>,
    /// The shader and entry point of each pipeline that was built for this frame.
    pub pipelines: Vec<String>,
    /// What became of every effect, if that is news.
    pub effects: Option<Vec<EffectReport>>,
    /// The targets that hold a picture, if that is news.
    pub targets: Option<Vec<u64>>,
    /// On a `Completed` receipt, for each feature that gives feedback: its World, its entity, its tick, and then the
    /// bits of each `f64` of its buffer. Plain words add no reader to a game that has none.
    pub feedback: Vec<Vec<u64>>,
}

/// Whether an effect runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectReport {
    /// Its view, or 0 if it is of the whole frame.
    pub view: u64,
    /// Its component's name.
    pub name: String,
    /// If it does not run, why not and what to do.
    pub skipped: Option<[String; 2]>,
}

/// How far a frame has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// The GPU has its commands.
    #[default]
    Submitted,
    /// The GPU is done with it. This returns its credit.
    Completed,
}

/// Counts of the work in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameStats {
    /// Instances in the GPU scene.
    pub instances: u32,
    /// Bytes of instance data uploaded.
    pub instance_bytes: u64,
    /// Bytes uploaded in all.
    pub uploaded_bytes: u64,
    /// Draw calls.
    pub draws: u32,
}

/// The GPU's time for one pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassTime {
    /// The pass's name in the graph.
    pub name: String,
    /// Its time.
    pub seconds: f64,
}

/// Something to read from the last exact frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Readback {
    /// Its width and height as little-endian `u32`, then sRGB with straight alpha, top row first.
    Picture,
    /// The last one that a survey drew, as [`crate::sight::Samples`].
    Layer(crate::sight::Layer),
    /// What a target holds, whichever frame drew it, in the form of `Picture`.
    Target(u64),
    /// Not of a picture: what the profiler or a capture wants of the renderer.
    Tool(Tooled<crate::tools::Ask>),
}
