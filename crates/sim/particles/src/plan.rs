//! When an effect's emitters give particles.
//!
//! Invariant: an emitter's slots are a ring, and a tick's particles take the next of them. So the kernel needs no list
//! of free slots, and the same ticks give the same particles on any GPU.

use oriel_assets::written::Node;
use oriel_core::{Error, Result};
use oriel_feature::FromFacts;

/// The numbers of `data` that each emitter has, as `simulate` in `emitter.wgsl` reads them.
const ROW: usize = 4;

pub struct Plan {
    /// None if it is endless.
    duration: Option<f32>,
    loops: bool,
    emitters: Vec<Emitter>,
}

struct Emitter {
    capacity: u32,
    rate: f32,
    /// The seconds of its rate that its first tick gives, or 0 for those of the tick.
    prewarm: f32,
    /// Each time and count.
    bursts: Vec<[f32; 2]>,
}

impl FromFacts for Plan {
    fn read(facts: &Node) -> Result<Self> {
        let effect = facts.need("particles")?;
        let emitters = effect.need("emitters")?.members()?.iter().map(|it| {
            Ok::<_, Error>(Emitter {
                capacity: it.need("capacity")?.within(1..=u32::MAX)?,
                rate: it.or("rate", 0.0)?,
                prewarm: it.or("prewarm", 0.0)?,
                bursts: it.or("bursts", Vec::new())?,
            })
        });
        let emitters = emitters.collect::<Result<_>>()?;
        Ok(Self { duration: effect.optional("duration")?, loops: effect.or("loop", false)?, emitters })
    }
}

fn ticks(seconds: f32, delta: f32) -> u32 {
    (seconds / delta).round() as u32
}

impl Plan {
    /// How many ticks one playing takes. One that does not loop lasts through the tick of its last burst.
    fn length(&self, delta: f32) -> Option<u32> {
        let bursts = self.emitters.iter().flat_map(|it| &it.bursts).filter(|_| !self.loops);
        let least = bursts.map(|[time, _]| ticks(*time, delta).saturating_add(1)).max().unwrap_or(1);
        self.duration.map(|duration| ticks(duration, delta).max(least))
    }

    pub fn is_over(&self, played: u32, delta: f32) -> bool {
        !self.loops && self.length(delta).is_some_and(|length| played >= length)
    }

    /// Replaces the last tick's `data` with this one's. `clock` is how many ticks came before it, if it plays.
    pub fn emit(&self, clock: Option<u32>, rate: f32, more: u32, delta: f32, owed: &mut Vec<f32>, data: &mut Vec<f32>) {
        owed.resize(self.emitters.len(), 0.0);
        data.resize(self.emitters.len() * ROW, 0.0);
        let within = |tick: u32| self.length(delta).map_or(tick, |length| tick % length);
        for ((emitter, owed), row) in self.emitters.iter().zip(owed).zip(data.as_chunks_mut::<ROW>().0) {
            let span = if clock == Some(0) { emitter.prewarm.max(delta) } else { delta };
            let wanted = clock.map_or(0.0, |_| *owed + emitter.rate * rate * span);
            // A rate that is not a number gives none.
            let wanted = if wanted > 0.0 { wanted.min(emitter.capacity as f32) } else { 0.0 };
            *owed = wanted.fract();
            let due = emitter.bursts.iter().filter(|[time, _]| Some(within(ticks(*time, delta))) == clock.map(within));
            let sudden = due.fold(more, |sum, [_, count]| sum.saturating_add(*count as u32)).min(emitter.capacity);
            let steady = (wanted as u32).min(emitter.capacity - sudden);
            let first = (row[0] + row[1] + row[2]) as u32 % emitter.capacity;
            *row = [first as f32, steady as f32, sudden as f32, span];
        }
    }
}
