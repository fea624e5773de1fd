//! What the profiler and a capture ask of a renderer, and what they are told.

use serde::{Deserialize, Serialize};

use crate::FrameReceipt;

/// One question or order. It is answered with no bytes, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ask {
    /// To record the next frame, without the contents of whatever has more bytes than this.
    Record(u64),
    /// For the frame that was recorded, as JSON.
    Recorded,
    /// For one chunk of its contents, after the 64 hexadecimal digits of that chunk's digest.
    Chunk(u64),
    /// To free what was recorded.
    Release,
    /// To time the frames that follow.
    Time,
    /// To stop that, and for its [`Timings`] as JSON.
    Timings,
}

/// The frames that one renderer timed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timings {
    /// Its adapter's name and back end.
    pub adapter: String,
    /// Whether that can time passes.
    pub timestamps: bool,
    /// In the order drawn.
    pub frames: Vec<Timed>,
}

/// One frame in the renderer. Times are on the host's clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timed {
    /// Each phase, with its start and end.
    pub phases: Vec<(String, [f64; 2])>,
    /// Within those, the start and end of each call in which the driver may have waited.
    pub waits: Vec<[f64; 2]>,
    /// How many passes ran, timed or not.
    pub passes: u32,
    /// When the renderer heard that the GPU was done.
    pub completed: f64,
    /// Its `Completed` receipt.
    pub receipt: FrameReceipt,
}
