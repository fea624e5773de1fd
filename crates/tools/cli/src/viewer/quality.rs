//! The settings that bring a picture nearest to the truth, whatever they cost.
//!
//! Invariant: they are components that any game may use, and depend on nothing of the subject but its size.

use oriel::prelude::*;

/// Gives them to a camera. An exact frame then settles for `samples` frames.
pub fn apply(world: &mut World, camera: Entity, samples: u32) -> Result<()> {
    world.insert(camera, Taa::default().with_samples(samples))
}
