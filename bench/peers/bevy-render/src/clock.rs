//! Times frames where they end, on Bevy's render thread.
//!
//! Invariant: the GPU is idle when the clock starts and when it stops, and no pipeline is waiting.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Instant,
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        extract_resource::{ExtractResource, ExtractResourcePlugin},
        render_resource::{PipelineCache, PollType},
        renderer::{RenderDevice, RenderQueue},
    },
};
use serde_json::{Value, json};

use crate::workload::{Workload, cpu_seconds};

/// As many as a triple-buffered window allows. With no limit, a frame's interval would not show the GPU's time.
const FRAMES_IN_FLIGHT: usize = 3;

/// The number of the workload's frame. Absent while pipelines are being made.
#[derive(Resource, Clone, ExtractResource)]
pub struct Frame(pub u64);

/// What the render thread tells the main one.
#[derive(Default)]
pub struct Shared {
    /// Frames in a row with no pipeline waiting.
    settled: AtomicU32,
    /// When the last warm-up frame ended, and then each timed one.
    ends: Mutex<Vec<Instant>>,
    /// Processor time at the first and the last of those.
    cpu: Mutex<Vec<Option<f64>>>,
}

pub fn add(app: &mut App, workload: &Workload, shared: Arc<Shared>) {
    let (first, last) = (workload.warmup, workload.warmup + workload.frames);
    let (mut in_flight, mut previous) = (VecDeque::new(), 0);
    let end_frame = move |frame: Option<Res<Frame>>,
                          pipelines: Res<PipelineCache>,
                          device: Res<RenderDevice>,
                          queue: Res<RenderQueue>| {
        let wait = |submission_index| device.poll(PollType::Wait { submission_index, timeout: None }).unwrap();
        in_flight.push_back(queue.submit([]));
        if in_flight.len() == FRAMES_IN_FLIGHT {
            wait(in_flight.pop_front());
        }
        let is_settled = pipelines.waiting_pipelines().next().is_none();
        shared.settled.store(if is_settled { shared.settled.load(Relaxed) + 1 } else { 0 }, Relaxed);

        let frame = frame.map_or(0, |frame| frame.0);
        if frame == std::mem::replace(&mut previous, frame) || frame < first {
            return;
        }
        assert!(is_settled, "a pipeline was still waiting in a timed frame");
        if frame == first || frame == last {
            wait(None);
            shared.cpu.lock().unwrap().push(cpu_seconds());
        }
        shared.ends.lock().unwrap().push(Instant::now());
    };
    app.add_plugins(ExtractResourcePlugin::<Frame>::default());
    app.sub_app_mut(RenderApp).add_systems(Render, end_frame.in_set(RenderSystems::Cleanup));
}

impl Shared {
    /// The scene has changed, so Bevy may ask for pipelines again.
    pub fn unsettle(&self) {
        self.settled.store(0, Relaxed);
    }

    /// Whether Bevy has stopped asking for pipelines.
    pub fn is_ready(&self) -> bool {
        self.settled.load(Relaxed) >= 12
    }

    /// Seconds per frame: the mean, the 99th percentile, and processor time.
    pub fn figures(&self) -> Value {
        let (ends, cpu) = (self.ends.lock().unwrap(), self.cpu.lock().unwrap());
        let mut intervals: Vec<f64> = ends.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect();
        intervals.sort_by(f64::total_cmp);
        let frames = intervals.len() as f64;
        json!({
            "frame": intervals.iter().sum::<f64>() / frames,
            "p99": intervals[(intervals.len() * 99).div_ceil(100) - 1],
            "cpu": cpu[0].zip(cpu[1]).map(|(start, end)| (end - start) / frames),
        })
    }
}
