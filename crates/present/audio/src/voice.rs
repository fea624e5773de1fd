//! One clip as it plays: its speed, its volume and its side.

use std::{collections::VecDeque, f32::consts::FRAC_PI_4, sync::Arc};

use kira::{Frame, interpolate_frame};
use oriel_core::math::{cos, sin};
use oriel_frame::sound::{Start, Tone};

use crate::ramp::Ramp;

pub enum Frames {
    /// All of a clip, and the place of the next.
    Whole(Arc<[Frame]>, usize),
    /// Those that have been decoded ahead, and whether no more will come.
    Stream(VecDeque<Frame>, bool),
}

pub struct Voice {
    pub number: u32,
    pub bus: String,
    pub frames: Frames,
    /// Of its clip's frames, how many it takes in a second.
    pub speed: f64,
    rate: f64,
    looping: bool,
    /// The frames around its position, which is `fraction` past the second.
    window: [Frame; 4],
    fraction: f64,
    /// How many frames it has taken from past its end.
    beyond: u8,
    volume: Ramp,
    ears: Option<[Ramp; 2]>,
    stopping: bool,
    starved: bool,
}

fn ears([gain, pan]: [f32; 2]) -> [f32; 2] {
    let angle = (pan + 1.0) * FRAC_PI_4;
    [gain * cos(angle), gain * sin(angle)]
}

impl Voice {
    pub fn new(Start { voice, bus, looping, tone, .. }: Start, frames: Frames, rate: u32) -> Self {
        let mut voice = Self {
            number: voice,
            bus,
            frames,
            speed: 0.0,
            rate: rate.into(),
            looping,
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            beyond: 0,
            volume: Ramp::new(if tone.fade > 0.0 { 0.0 } else { tone.volume }),
            ears: tone.place.map(|place| ears(place).map(Ramp::new)),
            stopping: false,
            starved: false,
        };
        voice.change(tone);
        voice
    }

    pub fn change(&mut self, tone: Tone) {
        self.speed = self.rate * f64::from(tone.pitch);
        self.volume.aim(tone.volume, tone.fade);
        for (ear, gain) in self.ears.iter_mut().flatten().zip(tone.place.map(ears).unwrap_or_default()) {
            ear.aim(gain, 0.0);
        }
    }

    pub fn stop(&mut self, fade: f32) {
        self.stopping = true;
        self.volume.aim(0.0, fade);
    }

    pub fn is_over(&self) -> bool {
        self.beyond > 3 || (self.stopping && self.volume.is_silent())
    }

    /// Adds itself to `out`, whose frames are `dt` seconds apart. Says whether its stream has newly run dry.
    pub fn mix(&mut self, out: &mut [Frame], dt: f64) -> bool {
        for out in out {
            while self.fraction >= 1.0 {
                let Some(next) = self.next() else { return !std::mem::replace(&mut self.starved, true) };
                self.window = [self.window[1], self.window[2], self.window[3], next];
                self.fraction -= 1.0;
            }
            let [a, b, c, d] = self.window;
            let frame = interpolate_frame(a, b, c, d, self.fraction as f32) * self.volume.step(dt);
            self.fraction += self.speed * dt;
            *out += match &mut self.ears {
                Some([left, right]) => Frame::new(left.step(dt), right.step(dt)) * frame.as_mono().left,
                None => frame,
            };
        }
        self.starved = false;
        false
    }

    /// None if its stream is dry.
    #[inline]
    fn next(&mut self) -> Option<Frame> {
        let next = match &mut self.frames {
            Frames::Whole(frames, at) => {
                let place = if self.looping && *at >= frames.len() { 0 } else { *at };
                *at = place.saturating_add(1);
                frames.get(place).copied()
            }
            Frames::Stream(queue, false) => Some(queue.pop_front()?),
            Frames::Stream(queue, true) => queue.pop_front(),
        };
        self.beyond = self.beyond.saturating_add(next.is_none().into());
        Some(next.unwrap_or_default())
    }
}
