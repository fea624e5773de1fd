//! Records and times frames for a tool.
//!
//! Invariant: until a tool asks, a frame reads no clock and records nothing, and a shipped game has none of this.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oriel_assets::Digest;
use oriel_core::{Error, Result, codes, lean::Tooled, spans::Clock};
use oriel_frame::{
    FrameReceipt,
    tools::{Ask, Timed, Timings},
};
use oriel_gpu::{Gpu, Texture, tape::Capture};

#[derive(Default)]
pub struct Tools(Tooled<State>);

#[derive(Default)]
struct State {
    clock: Option<Clock>,
    /// If the next frame is to be recorded, the limit on its contents.
    armed: Option<u64>,
    capture: Option<Result<Capture>>,
    /// While a profile is taken, its frames so far. The thread that sees completions shares it.
    timed: Option<Arc<Mutex<Vec<Timed>>>>,
}

/// Times one frame, while a profile is taken.
pub struct Stopwatch(Tooled<Option<Laps>>);

struct Laps {
    clock: Clock,
    last: f64,
    phases: Vec<(String, [f64; 2])>,
    passes: u32,
    waits: Vec<[f64; 2]>,
    timed: Arc<Mutex<Vec<Timed>>>,
}

impl Tools {
    /// Takes the host's clock, if a tool follows the game. Passes are then timed only when that asks.
    pub fn lend(&mut self, gpu: &Gpu, clock: Option<Clock>, always_times: bool) {
        if let Some(state) = self.0.get_mut().filter(|_| clock.is_some()) {
            state.clock = clock;
            gpu.time_passes(always_times);
        }
    }

    #[inline(always)]
    pub fn begin_frame(&mut self, gpu: &Gpu) -> Stopwatch {
        Stopwatch(Tooled::new(|| {
            let state = self.0.get_mut()?;
            state.armed.inspect(|&limit| gpu.begin_tape(limit));
            let (timed, clock) = (state.timed.clone()?, state.clock?);
            gpu.begin_timed_frame(clock);
            Some(Laps { clock, last: clock(), phases: Vec::new(), passes: 0, waits: Vec::new(), timed })
        }))
    }

    /// `picture` is where the frame was drawn, if not only to the screen.
    #[inline(always)]
    pub fn end_frame(&mut self, gpu: &Gpu, picture: Option<&Texture>, stopwatch: &mut Stopwatch) {
        if let Some(Some(laps)) = stopwatch.0.get_mut()
            && let Some(frame) = gpu.end_timed_frame()
        {
            (laps.passes, laps.waits) = (frame.passes.len() as u32, frame.waits);
        }
        if let Some(state) = self.0.get_mut()
            && state.armed.take().is_some()
        {
            state.capture = gpu.end_tape(picture);
        }
    }

    pub async fn answer(&mut self, gpu: &Gpu, ask: Ask) -> Result<Vec<u8>> {
        let Some(state) = self.0.get_mut().filter(|state| state.clock.is_some()) else {
            let (feature, instead) = ("tools in this run".into(), "start a session with `oriel dev start`".into());
            return Err(codes::NotAvailable { feature, instead }.into());
        };
        match ask {
            Ask::Record(limit) => (state.armed, state.capture) = (Some(limit), None),
            Ask::Release => (state.armed, state.capture) = (None, None),
            Ask::Recorded => {
                return serde_json::to_vec(&state.capture(gpu)?.frame).map_err(|error| lost(&error.to_string()));
            }
            Ask::Chunk(number) => {
                let chunk = state.capture(gpu)?.chunk(gpu, number).await?;
                return Ok([Digest::of(&chunk).to_string().as_bytes(), &chunk].concat());
            }
            Ask::Time => state.timed = Some(Arc::default()),
            Ask::Timings => {
                let frames = state.timed.take().map(|timed| std::mem::take(&mut *lock(&timed))).unwrap_or_default();
                let adapter = format!("{} ({})", gpu.adapter().name, gpu.adapter().backend).trim().into();
                let timings = Timings { adapter, timestamps: gpu.features().timestamps, frames };
                return Ok(serde_json::to_vec(&timings).expect("timings are plain data"));
            }
        }
        Ok(Vec::new())
    }
}

impl State {
    fn capture(&self, gpu: &Gpu) -> Result<&Capture> {
        match (gpu.fault(), &self.capture) {
            (Some(fault), _) | (_, Some(Err(fault))) => Err(fault.clone()),
            (_, Some(Ok(capture))) => Ok(capture),
            (_, None) => Err(lost("its renderer was replaced")),
        }
    }
}

impl Stopwatch {
    /// Ends a phase, and starts the next.
    #[inline(always)]
    pub fn lap(&mut self, phase: &str) {
        if let Some(Some(laps)) = self.0.get_mut() {
            let now = (laps.clock)();
            laps.phases.push((phase.into(), [std::mem::replace(&mut laps.last, now), now]));
        }
    }

    /// Keeps the frame's times with the receipt of its completion.
    #[inline(always)]
    pub fn complete(mut self, receipt: &FrameReceipt) {
        if let Some(Laps { clock, phases, passes, waits, timed, .. }) = self.0.get_mut().and_then(Option::take) {
            lock(&timed).push(Timed { phases, passes, waits, completed: clock(), receipt: receipt.clone() });
        }
    }
}

fn lock(timed: &Mutex<Vec<Timed>>) -> MutexGuard<'_, Vec<Timed>> {
    timed.lock().unwrap_or_else(PoisonError::into_inner)
}

fn lost(reason: &str) -> Error {
    codes::CaptureLost { reason: reason.into() }.into()
}
