//! Every voice and bus, as one sound that kira plays.
//!
//! Invariant: each strip comes before those that it feeds, and the last is what is heard. Whoever else locks the desk
//! only changes lists and numbers: decoding happens outside.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use kira::{
    Frame,
    info::Info,
    sound::{Sound, SoundData},
};
use oriel_frame::sound::Bus;

use crate::{
    ramp::Ramp,
    strip::{BLOCK, Strip},
    voice::Voice,
};

#[derive(Default)]
pub struct Desk {
    pub voices: Vec<Voice>,
    pub underruns: u64,
    strips: Vec<Strip>,
}

impl Desk {
    pub fn voice(&mut self, number: u32) -> Option<&mut Voice> {
        self.voices.iter_mut().find(|voice| voice.number == number)
    }

    /// A bus that stays keeps its echoes and its fades.
    pub fn route(&mut self, buses: Vec<Bus>) {
        let names: Vec<_> = buses.iter().map(|bus| bus.name.clone()).collect();
        let mut old = std::mem::take(&mut self.strips);
        for bus in buses {
            let kept = old.iter().position(|strip| strip.bus.name == bus.name).map(|at| old.swap_remove(at));
            let mut strip = kept.unwrap_or_else(|| Strip::new(bus.clone()));
            let mut was: Vec<_> = strip.bus.feeds.iter().map(|(name, _)| name).zip(strip.feeds.drain(..)).collect();
            let feed = |(name, volume): &(String, f32)| {
                let kept = was.iter().position(|(other, _)| *other == name).map(|at| was.remove(at).1.1);
                let mut ramp = kept.unwrap_or(Ramp::new(*volume));
                ramp.aim(*volume, bus.fade);
                (names.iter().position(|other| other == name).unwrap_or(names.len() - 1), ramp)
            };
            strip.feeds = bus.feeds.iter().map(feed).collect();
            strip.change(bus);
            self.strips.push(strip);
        }
    }

    fn mix(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let Some(master) = self.strips.len().checked_sub(1) else { return out.fill(Frame::ZERO) };
        for voice in &mut self.voices {
            let strip = self.strips.iter().position(|strip| strip.bus.name == voice.bus).unwrap_or(master);
            self.underruns += u64::from(voice.mix(&mut self.strips[strip].input[..out.len()], dt));
        }
        for place in 0..=master {
            self.strips[place].drain(out, dt, info);
            let mut feeds = std::mem::take(&mut self.strips[place].feeds);
            for (target, volume) in &mut feeds {
                let input = self.strips[*target].input.iter_mut();
                input.zip(&*out).for_each(|(input, frame)| *input += *frame * volume.step(dt));
            }
            self.strips[place].feeds = feeds;
        }
    }
}

#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<Desk>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sound for Shared {
    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let mut desk = self.lock();
        out.chunks_mut(BLOCK).for_each(|block| desk.mix(block, dt, info));
    }

    fn finished(&self) -> bool {
        false
    }
}

impl SoundData for Shared {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
