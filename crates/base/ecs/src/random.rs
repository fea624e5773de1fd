//! Seeded random numbers.
//!
//! Invariant: a stream depends only on the seed, its name and how much has been drawn from it. So a new use of
//! randomness, in its own stream, disturbs no other.

use std::ops::Range;

use xxhash_rust::xxh64::xxh64;

use crate::Resource;

/// Named streams of random numbers, which repeat for the same seed.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Random {
    /// What every stream starts from.
    seed: u64,
    /// The streams used so far, in order of name.
    names: Vec<String>,
    /// The state of each.
    states: Vec<u64>,
}

impl Random {
    /// Streams that start from `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// What every stream starts from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The stream with this name.
    pub fn stream(&mut self, name: &str) -> Stream<'_> {
        // A tool may have written one list without the other.
        self.states.resize(self.names.len(), self.seed);
        let at = self.names.binary_search_by(|other| other.as_str().cmp(name)).unwrap_or_else(|at| {
            self.names.insert(at, name.into());
            self.states.insert(at, xxh64(name.as_bytes(), self.seed));
            at
        });
        Stream(&mut self.states[at])
    }
}

/// One stream of [`Random`]: SplitMix64. Not for secrets.
pub struct Stream<'a>(&'a mut u64);

/// Spreads every bit of a word over all of the result.
#[inline]
pub(crate) fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Stream<'_> {
    /// Any 64 bits.
    pub fn u64(&mut self) -> u64 {
        *self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(*self.0)
    }

    /// From 0 up to, but not including, 1.
    pub fn f32(&mut self) -> f32 {
        (self.u64() >> 40) as f32 / (1u32 << 24) as f32
    }

    /// From 0 up to, but not including, 1.
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number between the range's ends.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.f32()
    }

    /// A whole number from 0 up to, but not including, `count`; 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.u64()) * u128::from(count)) >> 64) as u32
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    /// One of the items, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}
