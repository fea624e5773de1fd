//! A quick ASTC encoder, for loading BC7 on a device that lacks it.
//!
//! Invariant: every block is of one kind, eight steps between two opaque 8-bit colours, so all its fields are plain
//! bits and nothing is searched for.

use oriel_core::math::{Mat3, Vec3};

/// A 4 by 4 grid of 3-bit weights, one partition, and endpoints that are direct RGB.
const HEADER: u128 = 0x53 | 8 << 13;
const HEADER_BITS: usize = 17;

pub fn encode(texels: [[u8; 4]; 16]) -> [u8; 16] {
    let colors = texels.map(|[red, green, blue, _]| Vec3::new(red.into(), green.into(), blue.into()));
    let mean = colors.iter().sum::<Vec3>() / 16.0;
    let offsets = colors.map(|color| color - mean);
    let spread: Mat3 = offsets.iter().map(|&by| Mat3::from_cols(by * by.x, by * by.y, by * by.z)).sum();
    // The line that fits best, by power iteration from the farthest colour.
    let farthest = offsets.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let axis = (0..3).fold(farthest.unwrap_or_default(), |axis, _| (spread * axis).normalize_or_zero());
    let along = offsets.map(|by| by.dot(axis));
    let mut ends = [f32::min, f32::max]
        .map(|end| (mean + axis * along.into_iter().fold(0.0, end)).round().clamp(Vec3::ZERO, Vec3::splat(255.0)));
    // The other order would ask for blue contraction.
    ends.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));

    let line = (ends[1] - ends[0]) * 7.0 / ends[0].distance_squared(ends[1]).max(1.0);
    let weight = |color: Vec3| u128::from((((color - ends[0]).dot(line) + 0.5) as u8).min(7));
    let weights: u128 = (0..16).map(|at| weight(colors[at]) << (at * 3)).sum();
    let endpoints: u128 = (0..6).map(|at| u128::from(ends[at % 2][at / 2] as u8) << (HEADER_BITS + at * 8)).sum();
    (HEADER | endpoints | weights.reverse_bits()).to_le_bytes()
}
