//! Ends a room's process if its game stops coming back.
//!
//! Invariant: it counts its own wakings, not the clock, so a machine that was suspended ends no room.

use std::{
    os::unix::net::UnixStream,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use oriel_core::{Error, codes};
use oriel_ecs::SystemProbe;

use crate::control::Report;

const GLANCE: Duration = Duration::from_millis(250);
/// The least seconds that a game is given to load and to run `Startup`.
const START: f64 = 60.0;

#[derive(Default)]
pub struct Watchdog {
    ticks: AtomicU64,
    probe: OnceLock<SystemProbe>,
}

impl Watchdog {
    pub fn start(seconds: f64, control: Arc<UnixStream>) -> Arc<Self> {
        let this = Arc::new(Self::default());
        let watching = this.clone();
        thread::spawn(move || {
            super::tell(&control, &Report::Failed(watching.watch(seconds)));
            std::process::exit(1)
        });
        this
    }

    fn watch(&self, seconds: f64) -> Error {
        let (mut seen, mut stuck) = (0, 0.0);
        loop {
            thread::sleep(GLANCE);
            let ticks = self.ticks.load(Relaxed);
            stuck = if std::mem::replace(&mut seen, ticks) == ticks { stuck + GLANCE.as_secs_f64() } else { 0.0 };
            let (phase, seconds) = if ticks == 0 { ("start", seconds.max(START)) } else { ("tick", seconds) };
            if stuck > seconds {
                let late = Error::from(codes::DeadlineExceeded { phase: phase.into(), seconds });
                let late = late.with_hint("look for a loop that never ends, or raise `--tick-seconds`");
                let system = self.probe.get().and_then(SystemProbe::running);
                return system.map_or(late.clone(), |system| Error::from(system).with_cause(late));
            }
        }
    }

    pub fn name_systems(&self, probe: SystemProbe) {
        let _ = self.probe.set(probe);
    }

    pub fn feed(&self) {
        self.ticks.fetch_add(1, Relaxed);
    }
}
