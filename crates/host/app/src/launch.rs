//! What a run is asked to do, and what came of it. Both cross a process or a worker as JSON.

use oriel_core::{Error, Result, Value, codes};
use oriel_input::ScriptedInput;
use serde::{Deserialize, Serialize};

use crate::{AppSettings, Measure, Measured};

/// How to run a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Launch {
    /// The window's or page's title.
    pub title: String,
    /// Seeds every random stream.
    pub seed: u64,
    /// The fixed step, in seconds.
    pub fixed_step: f64,
    /// The picture's size at the start. A stepped run keeps it.
    pub viewport: [u32; 2],
    /// The catalog path of the first scene.
    pub scene: Option<String>,
    /// Makes it a stepped run: this many ticks, then one exact frame.
    pub ticks: Option<u64>,
    /// How many threads the World may use; all of them by default.
    pub threads: Option<usize>,
    /// Input to play, beside any real input.
    pub input: Vec<ScriptedInput>,
    /// Whether nobody is watching. A stepped run then draws only its last frame, and does not wait for the clock.
    pub headless: bool,
    /// Whether there is a renderer.
    pub draw: bool,
    /// Whether the last picture will be read. Whatever spoils it then fails the run.
    pub shot: bool,
    /// Whether its outcome has all that a mix of its sound needs.
    pub mix: bool,
    /// Makes it a benchmark.
    pub measure: Option<Measure>,
    /// If a tool follows the game, a number that tells this run's entities from another's. The game then takes
    /// requests, and outlives a failed system.
    pub followed: Option<u16>,
    /// Whether it is a session, which starts paused. A headless one draws only when asked.
    pub session: bool,
    /// Whether the engine's fixture plays, in place of the game.
    pub fixture: bool,
    /// What the game's `Page` is started with.
    pub data: Value,
    /// The values that a playtest's storage starts with, by key.
    pub storage: Value,
    /// The project's actions and axes.
    pub bindings: Value,
    /// Its part in a room: the `link` to join and the seat's `key`, or how many `clients` a session has; and the digest
    /// of a Rust game's `code`.
    pub room: Value,
    /// What gets a worker or a thread of its own.
    pub workers: Workers,
    /// Seconds between checkpoints in live play; 0 for none but after a failure.
    pub checkpoint_seconds: f64,
    /// Whether live play always goes on from its last checkpoint, and not only after a failure.
    pub resume: bool,
    /// A renderer that completes no frame for this many seconds is replaced.
    pub frame_seconds: Option<f64>,
}

/// Whether each part must have a worker or a thread of its own, must not, or with none has one if it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workers {
    /// The simulation.
    pub engine: Option<bool>,
    /// The renderer.
    pub render: Option<bool>,
    /// Parallel work.
    pub kernels: Option<bool>,
}

impl Workers {
    /// Fails if a part must have a worker, and the engine, whose child that would be, must not.
    pub fn check(self) -> Result<()> {
        let children = [("render", self.render), ("kernels", self.kernels)];
        match children.into_iter().find(|(_, wish)| *wish == Some(true) && self.engine == Some(false)) {
            Some((worker, _)) => {
                Err(codes::WorkerUnavailable { worker: worker.into(), missing: "the engine worker".into() }.into())
            }
            None => Ok(()),
        }
    }
}

/// How a run ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// How many fixed steps the main World took.
    pub tick: u64,
    /// The state hash.
    pub hash: String,
    /// What went wrong without ending the run; the first hundred.
    pub errors: Vec<Error>,
    /// How often each clip was `played` and, if the launch asked for a mix, the encoded `score`.
    #[serde(default)]
    pub sound: Value,
    /// A benchmark's figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
    /// The last picture as `Readback::Picture` gives it, if the launch asked for one.
    #[serde(skip)]
    pub picture: Vec<u8>,
}

impl Default for Launch {
    fn default() -> Self {
        let AppSettings { seed, fixed_step, viewport, threads, scene, data, .. } = AppSettings::default();
        Self {
            title: "Oriel".into(),
            seed,
            fixed_step,
            viewport,
            scene,
            ticks: None,
            threads,
            input: Vec::new(),
            headless: false,
            draw: true,
            shot: false,
            mix: false,
            measure: None,
            followed: None,
            session: false,
            fixture: false,
            data,
            storage: Value::Null,
            bindings: Value::Null,
            room: Value::Null,
            workers: Workers::default(),
            checkpoint_seconds: 5.0,
            resume: false,
            frame_seconds: None,
        }
    }
}

impl Launch {
    /// Whether it is a player's. A run that must repeat keeps its own size, and its storage is in memory.
    pub fn is_live(&self) -> bool {
        self.ticks.is_none() && self.measure.is_none() && !self.session
    }

    /// Whether the renderer is to time each pass.
    pub fn times_passes(&self) -> bool {
        self.measure.is_some_and(|measure| measure.time_passes)
    }
}
