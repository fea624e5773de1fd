//! One bus: what has reached it, and its effects.
//!
//! Invariant: an effect is made when it is first asked for, so a plain bus costs one multiplication a frame.

use std::time::Duration;

use kira::{
    Frame, Mix, Tween,
    effect::{
        Effect, EffectBuilder,
        filter::{FilterBuilder, FilterHandle, FilterMode},
        reverb::{ReverbBuilder, ReverbHandle},
    },
    info::Info,
};
use oriel_core::math::pow;
use oriel_frame::sound::{Bus, OPEN};

use crate::ramp::{Ramp, SMOOTH};

/// The most frames that are mixed at once.
pub const BLOCK: usize = 128;
/// The resonance at which kira's filter has no bump, as a browser's has none.
const FLAT: f64 = (2.0 - std::f64::consts::SQRT_2) / 1.9;
/// Seconds for which kira's reverberation holds a frame before feeding it back, on average.
const COMB: f32 = 0.031;

pub struct Strip {
    pub bus: Bus,
    pub input: [Frame; BLOCK],
    /// The place of each strip that it feeds, and the factor.
    pub feeds: Vec<(usize, Ramp)>,
    volume: Ramp,
    filters: [Option<Stage<FilterHandle>>; 2],
    echo: (Vec<Frame>, usize),
    reverb: Option<Stage<ReverbHandle>>,
}

struct Stage<Handle> {
    effect: Box<dyn Effect>,
    handle: Handle,
    /// The rate that it is ready for.
    rate: u32,
}

impl<Handle> Stage<Handle> {
    fn new(builder: impl EffectBuilder<Handle = Handle>) -> Self {
        let (effect, handle) = builder.build();
        Self { effect, handle, rate: 0 }
    }

    fn apply(&mut self, frames: &mut [Frame], dt: f64, info: &Info) {
        let rate = (1.0 / dt).round() as u32;
        if std::mem::replace(&mut self.rate, rate) != rate {
            self.effect.init(rate, BLOCK);
        }
        self.effect.on_start_processing();
        self.effect.process(frames, dt, info);
    }
}

impl Strip {
    pub fn new(bus: Bus) -> Self {
        let (volume, (feeds, filters, echo, reverb)) = (Ramp::new(bus.volume), Default::default());
        let mut strip = Self { bus: bus.clone(), input: [Frame::ZERO; BLOCK], feeds, volume, filters, echo, reverb };
        strip.change(bus);
        strip
    }

    /// All but what it feeds. An effect that is new starts from the last values, and so fades in.
    pub fn change(&mut self, bus: Bus) {
        let old = std::mem::replace(&mut self.bus, bus);
        let (new, tween) = (&self.bus, Tween::default());
        let tween = Tween { duration: Duration::from_secs_f32(new.fade.max(SMOOTH)), ..tween };
        self.volume.aim(new.volume, new.fade);
        let passes = [
            (FilterMode::HighPass, old.high_pass, new.high_pass, 0.0),
            (FilterMode::LowPass, old.low_pass, new.low_pass, OPEN),
        ];
        for (filter, (mode, old, new, none)) in self.filters.iter_mut().zip(passes) {
            if new != none && filter.is_none() {
                *filter = Some(Stage::new(FilterBuilder::new().mode(mode).cutoff(f64::from(old)).resonance(FLAT)));
            }
            if let Some(filter) = filter.as_mut().filter(|_| new != old) {
                filter.handle.set_cutoff(f64::from(new), tween);
            }
        }
        let [share, seconds] = new.reverb;
        let feedback = f64::from(pow(0.001, COMB / seconds));
        if share > 0.0 && self.reverb.is_none() {
            self.reverb =
                Some(Stage::new(ReverbBuilder::new().damping(0.3).feedback(feedback).mix(Mix(old.reverb[0]))));
        }
        if let Some(reverb) = self.reverb.as_mut().filter(|_| new.reverb != old.reverb) {
            reverb.handle.set_feedback(feedback, tween);
            reverb.handle.set_mix(Mix(share), tween);
        }
    }

    /// Moves the first frames of its input to `out`, through its effects.
    pub fn drain(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        out.copy_from_slice(&self.input[..out.len()]);
        self.input.fill(Frame::ZERO);
        self.filters.iter_mut().flatten().for_each(|filter| filter.apply(out, dt, info));
        let ([echo, seconds], (ring, at)) = (self.bus.echo, &mut self.echo);
        ring.resize(if echo > 0.0 { (f64::from(seconds) / dt).round() as usize } else { 0 }, Frame::ZERO);
        for frame in out.iter_mut().take(if ring.is_empty() { 0 } else { BLOCK }) {
            *at = (*at + 1) % ring.len();
            *frame += ring[*at] * echo;
            ring[*at] = *frame;
        }
        self.reverb.iter_mut().for_each(|reverb| reverb.apply(out, dt, info));
        out.iter_mut().for_each(|frame| *frame *= self.volume.step(dt));
    }
}
