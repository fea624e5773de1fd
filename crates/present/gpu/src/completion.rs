//! Tells when a submission is done, and how long its passes took.
//!
//! Invariant: each submission ends by writing a small buffer, its fence, which holds the timestamps if there are any.
//! So that buffer can be mapped exactly when the GPU is done.

use std::{
    cell::{Cell, RefCell},
    sync::{Arc, Mutex},
};

use oriel_core::{Error, lean::Tooled, spans::Clock};
use wgpu::BufferUsages;

use crate::{Gpu, MaybeSend, waiting::lock};

/// How many passes of one submission, or of one timed frame, can be timed.
const TIMED_PASSES: u32 = 128;
const FENCE_BYTES: u64 = TIMED_PASSES as u64 * 16;

/// Work that the GPU has been given.
#[must_use = "pass it to `Gpu::when_done`"]
pub struct Submission(pub(crate) Fence);

/// How a [`Submission`] ended.
pub struct Completion {
    /// Each pass's name and its seconds on the GPU; empty unless passes are timed.
    pub passes: Vec<(&'static str, f64)>,
    /// The device's fault, if it has one by now.
    pub fault: Option<Error>,
}

/// A frame that is timed across all of its submissions, between which queries keep their values.
pub struct TimedFrame {
    clock: Clock,
    /// Each pass that ran, whether or not it could be timed.
    pub passes: Vec<&'static str>,
    /// The start and end of each call in which a driver may wait for the GPU or the display.
    pub waits: Vec<[f64; 2]>,
}

pub(crate) struct Fence {
    buffer: wgpu::Buffer,
    timed: Vec<&'static str>,
}

pub(crate) struct Fences {
    /// The queries, and the buffer that they resolve to.
    timer: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    is_timing: Cell<bool>,
    frame: Tooled<RefCell<Option<TimedFrame>>>,
    seconds_per_tick: f64,
    spare: Arc<Mutex<Vec<Fence>>>,
}

impl Fences {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let timer = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let queries =
                wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: TIMED_PASSES * 2 };
            (device.create_query_set(&queries), buffer(device, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC))
        });
        let (is_timing, seconds_per_tick) = (timer.is_some().into(), f64::from(queue.get_timestamp_period()) * 1e-9);
        Self { timer, is_timing, frame: Tooled::default(), seconds_per_tick, spare: Arc::default() }
    }

    pub fn take(&self, device: &wgpu::Device) -> Fence {
        let spare = lock(&self.spare).pop();
        let mut fence = spare.unwrap_or_else(|| Fence {
            buffer: buffer(device, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            timed: Vec::new(),
        });
        self.in_frame(|frame| fence.timed.extend(frame.passes.iter().take(TIMED_PASSES as usize)));
        fence
    }

    /// Says whether a whole frame is being timed.
    #[inline(always)]
    fn in_frame(&self, with: impl FnOnce(&mut TimedFrame)) -> bool {
        self.frame.get().is_some_and(|frame| frame.borrow_mut().as_mut().map(with).is_some())
    }

    /// Makes a call in which the driver may wait.
    #[inline(always)]
    pub fn in_driver<T>(&self, call: impl FnOnce() -> T) -> T {
        self.in_frame(|frame| frame.waits.push([(frame.clock)(); 2]));
        let result = call();
        self.in_frame(|frame| frame.waits.last_mut().into_iter().for_each(|[_, end]| *end = (frame.clock)()));
        result
    }

    /// The first of two queries for a pass, if it can be timed.
    pub fn time(&self, fence: &mut Fence, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let is_timing = self.in_frame(|frame| frame.passes.push(name)) || self.is_timing.get();
        let pass = fence.timed.len() as u32;
        let (queries, _) = self.timer.as_ref().filter(|_| is_timing && pass < TIMED_PASSES)?;
        fence.timed.push(name);
        Some((queries, pass * 2))
    }

    pub fn signal(&self, encoder: &mut wgpu::CommandEncoder, fence: &Fence) {
        match &self.timer {
            Some((queries, resolved)) if !fence.timed.is_empty() => {
                encoder.resolve_query_set(queries, 0..fence.timed.len() as u32 * 2, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, &fence.buffer, 0, FENCE_BYTES);
            }
            _ => encoder.clear_buffer(&fence.buffer, 0, None),
        }
    }
}

impl Fence {
    /// Takes the passes' times from the mapped buffer, which leaves the fence ready for use.
    fn read(&mut self, seconds_per_tick: f64) -> Vec<(&'static str, f64)> {
        let times = self.buffer.get_mapped_range(..).map(|bytes| {
            let spans = bytes.as_chunks::<8>().0.as_chunks().0.iter().map(|pair| pair.map(u64::from_le_bytes));
            let seconds = spans.map(|[start, end]| end.saturating_sub(start) as f64 * seconds_per_tick);
            self.timed.iter().copied().zip(seconds).collect()
        });
        self.buffer.unmap();
        self.timed.clear();
        times.unwrap_or_default()
    }
}

impl Gpu {
    /// Switches the timing of passes, which starts on if the device has timestamps.
    pub fn time_passes(&self, on: bool) {
        self.fences.is_timing.set(on);
    }

    /// Times a frame of many submissions: from now on, each one's [`Completion`] has the passes of those before it too.
    pub fn begin_timed_frame(&self, clock: Clock) {
        let new = TimedFrame { clock, passes: Vec::new(), waits: Vec::new() };
        self.fences.frame.get().inspect(|frame| drop(frame.replace(Some(new))));
    }

    /// Ends that, if it was begun.
    pub fn end_timed_frame(&self) -> Option<TimedFrame> {
        self.fences.frame.get()?.take()
    }

    /// Calls `done` when the GPU has finished `submission`, or never will. Calls keep their order; natively they
    /// are made on another thread.
    pub fn when_done(&self, submission: Submission, done: impl FnOnce(Completion) + MaybeSend + 'static) {
        let Submission(mut fence) = submission;
        let (spare, fault, seconds_per_tick) =
            (self.fences.spare.clone(), self.fault.clone(), self.fences.seconds_per_tick);
        self.when_mapped(&fence.buffer.clone(), move |mapped| {
            let passes = if mapped { fence.read(seconds_per_tick) } else { Vec::new() };
            lock(&spare).extend(mapped.then_some(fence));
            done(Completion { passes, fault: fault.get().cloned() });
        });
    }
}

fn buffer(device: &wgpu::Device, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("fence"),
        size: FENCE_BYTES,
        usage,
        mapped_at_creation: false,
    })
}
