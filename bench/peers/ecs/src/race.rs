//! Times several ways of doing one piece of work.
//!
//! Invariant: every side does the work equally often, in turn, and must end with the same result as Oriel's.

use std::time::{Duration, Instant};

use oriel_core::{Value, json};

pub const ORIEL: &str = "oriel";
pub const BEVY: &str = "bevy_ecs";
pub const HECS: &str = "hecs";
pub const PLAIN: &str = "plain";

/// Each side runs twice in a round, so that its second run finds its own data in the caches.
const ROUNDS: usize = 20;

trait Side {
    fn time(&mut self) -> Duration;

    fn result(&mut self) -> f64;
}

impl<S, T: FnMut(&mut S) -> Duration, R: FnMut(&mut S) -> f64> Side for (S, T, R) {
    fn time(&mut self) -> Duration {
        self.1(&mut self.0)
    }

    fn result(&mut self) -> f64 {
        self.2(&mut self.0)
    }
}

struct Entrant {
    library: &'static str,
    form: &'static str,
    side: Box<dyn Side>,
    best: Duration,
}

pub struct Race {
    unit: &'static str,
    /// Nanoseconds of one run that make one unit.
    scale: f64,
    /// How far, as a fraction, a result may be from Oriel's.
    pub tolerance: f64,
    entrants: Vec<Entrant>,
}

/// The time that `work` takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

impl Race {
    pub fn per_entity(entities: usize) -> Self {
        Self { unit: "ns/entity", scale: entities as f64, tolerance: 0.0, entrants: Vec::new() }
    }

    pub fn in_microseconds() -> Self {
        Self { unit: "us", ..Self::per_entity(1000) }
    }

    /// Adds a side. `time` does the work once and says how long it took; `result` sums up what it computed.
    pub fn add<S: 'static>(
        &mut self,
        (library, form): (&'static str, &'static str),
        state: S,
        time: impl FnMut(&mut S) -> Duration + 'static,
        result: impl FnMut(&mut S) -> f64 + 'static,
    ) {
        self.entrants.push(Entrant { library, form, side: Box::new((state, time, result)), best: Duration::MAX });
    }

    pub fn run(mut self, workload: &str) -> Vec<Value> {
        for _ in 0..ROUNDS {
            self.entrants.iter_mut().for_each(|it| it.best = it.best.min(it.side.time()).min(it.side.time()));
        }
        let figure = |entrant: &Entrant| entrant.best.as_nanos() as f64 / self.scale;
        let expected = self.entrants[0].side.result();
        for entrant in &mut self.entrants {
            let (name, result) = (format!("{}, {}", entrant.library, entrant.form), entrant.side.result());
            let agrees = (result - expected).abs() <= self.tolerance * expected.abs();
            assert!(agrees, "{workload}: {name} computed {result}, not {expected}");
            eprintln!("{workload:14} {name:44} {:10.3} {}", figure(entrant), self.unit);
        }
        let fastest = |library| self.entrants.iter().filter(|it| it.library == library).min_by_key(|it| it.best);
        let ours = fastest(ORIEL).map(figure).expect("Oriel takes part");
        let peers = self.entrants.iter().filter(|it| fastest(it.library).is_some_and(|best| best.form == it.form));
        let row = |peer: &Entrant| {
            json!({
                "workload": workload, "unit": self.unit, "oriel": ours, "peer": figure(peer),
                "peerName": peer.library, "peerForm": peer.form, "ratio": figure(peer) / ours,
            })
        };
        peers.filter(|peer| peer.library != ORIEL).map(row).collect()
    }
}
