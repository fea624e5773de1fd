//! Counts and boxes of pixels.

use std::collections::BTreeMap;

use oriel_frame::sight::{Sample, Samples};

/// Some pixels of a picture.
#[derive(Clone, Copy)]
pub struct Patch {
    pub pixels: u64,
    least: [u32; 2],
    most: [u32; 2],
}

impl Default for Patch {
    fn default() -> Self {
        Self { pixels: 0, least: [u32::MAX; 2], most: [0; 2] }
    }
}

impl Patch {
    /// The pixels that pass a test, which is given each one's place in the picture.
    pub fn of(samples: &Samples, passes: impl Fn(usize, Sample) -> bool) -> Self {
        let mut patch = Self::default();
        let passed = samples.pixels.iter().enumerate().filter(|&(at, &sample)| passes(at, sample));
        passed.for_each(|(at, _)| patch.join(Self::one(samples, at)));
        patch
    }

    fn one(samples: &Samples, at: usize) -> Self {
        let pixel = [at as u32 % samples.size[0], at as u32 / samples.size[0]];
        Self { pixels: 1, least: pixel, most: pixel }
    }

    pub fn join(&mut self, other: Self) {
        self.pixels += other.pixels;
        self.least = [0, 1].map(|axis| self.least[axis].min(other.least[axis]));
        self.most = [0, 1].map(|axis| self.most[axis].max(other.most[axis]));
    }

    /// The left, top, width and height of the box around them, if there are any.
    pub fn area(&self) -> Option<[u32; 4]> {
        let ([left, top], [right, bottom]) = (self.least, self.most);
        (self.pixels > 0).then(|| [left, top, right - left + 1, bottom - top + 1])
    }
}

/// The pixels of each slot that has any.
pub fn patches(samples: &Samples) -> BTreeMap<u32, Patch> {
    let mut all = BTreeMap::<_, Patch>::new();
    for (at, slot) in samples.pixels.iter().enumerate().filter_map(|(at, sample)| Some((at, sample.slot()?))) {
        all.entry(slot).or_default().join(Patch::one(samples, at));
    }
    all
}
