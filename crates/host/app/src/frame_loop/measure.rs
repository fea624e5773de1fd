//! A benchmark's run: every tick is drawn, as fast as credits allow.
//!
//! Invariant: the GPU is idle when the clock starts and when it stops. Shipped games have this too, so that what is
//! measured is what players get.

use oriel_core::Result;
use oriel_frame::{FrameReceipt, FrameStats, PassTime, Stage};
use serde::{Deserialize, Serialize};

use super::FrameLoop;

/// What to measure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    /// Frames before timing starts.
    pub warmup: u64,
    /// Frames timed.
    pub frames: u64,
    /// Whether the GPU times each pass, which has a cost.
    pub time_passes: bool,
}

/// A benchmark's figures, each a mean over its frames unless it says otherwise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measured {
    /// Wall time, ending in a wait for the GPU.
    pub seconds_per_frame: f64,
    /// The 99th percentile of the time between completed frames.
    pub p99_seconds: f64,
    /// Wall time to update the World, to publish its frame, and for the renderer to submit that.
    pub cpu_seconds: [f64; 3],
    /// Each pass, if they were timed and the adapter can tell.
    pub passes: Vec<PassTime>,
    /// The last frame's counts.
    pub stats: FrameStats,
}

/// Sums over the frames so far.
#[derive(Default)]
pub(super) struct Tally {
    sums: Measured,
    /// When the last frame completed, or the clock started.
    last: f64,
    /// The nanoseconds between completions.
    intervals: Vec<u64>,
    /// How many frames had the times of their passes.
    timed: f64,
}

impl Tally {
    pub fn hear(&mut self, receipt: &FrameReceipt, now: f64) {
        if receipt.stage == Stage::Submitted {
            self.sums.cpu_seconds[2] += receipt.cpu_seconds;
            return;
        }
        self.intervals.push(((now - std::mem::replace(&mut self.last, now)) * 1e9) as u64);
        self.sums.stats = receipt.stats;
        self.timed += f64::from(!receipt.passes.is_empty());
        for pass in &receipt.passes {
            match self.sums.passes.iter_mut().find(|sum| sum.name == pass.name) {
                Some(sum) => sum.seconds += pass.seconds,
                None => self.sums.passes.push(pass.clone()),
            }
        }
    }

    fn means(self, start: f64) -> Measured {
        let Self { mut sums, last, mut intervals, timed } = self;
        let count = intervals.len();
        intervals.sort_unstable();
        sums.p99_seconds = intervals.get(count.saturating_sub(count / 100 + 1)).map_or(0.0, |&it| it as f64 / 1e9);
        sums.seconds_per_frame = (last - start) / count as f64;
        sums.cpu_seconds = sums.cpu_seconds.map(|sum| sum / count as f64);
        sums.passes.iter_mut().for_each(|pass| pass.seconds /= timed);
        sums
    }
}

impl FrameLoop {
    pub(super) async fn measure(&mut self, Measure { warmup, frames, .. }: Measure) -> Result<Measured> {
        self.draw_ticks(warmup).await?;
        let start = self.host.now();
        self.tally = Some(Tally { last: start, ..Tally::default() });
        self.draw_ticks(frames).await?;
        Ok(self.tally.take().unwrap_or_default().means(start))
    }

    async fn draw_ticks(&mut self, count: u64) -> Result<()> {
        for _ in 0..count {
            self.credit().await?;
            let start = self.host.now();
            self.step().await?;
            let stepped = self.host.now();
            self.present()?;
            if let Some(Tally { sums, .. }) = &mut self.tally {
                sums.cpu_seconds[0] += stepped - start;
                sums.cpu_seconds[1] += self.host.now() - stepped;
            }
        }
        self.drain().await
    }
}
