//! How a feature outside this crate gets channels of its own in a frame.

use oriel_core::Result;
use oriel_ecs::World;
use oriel_frame::{FrameWriter, channels::View};

use super::Mirror;

/// Tells a renderer of one feature. It is made anew for each baseline, so it knows only what that renderer was told.
pub trait Describer {
    /// Gathers what has changed in one World. Bad input is reported to that World.
    fn describe(&mut self, seen: Seen) -> Result<()>;

    /// Writes what was gathered from all Worlds.
    fn write(&mut self, frame: &mut FrameWriter);
}

/// One World, once its scene has been described.
pub struct Seen<'a> {
    /// The World.
    pub world: &'a mut World,
    /// Its place among the Worlds, which lasts until the next baseline.
    pub index: usize,
    /// Where its meshes are drawn.
    pub mirror: &'a Mirror,
    /// Whether it is in the picture.
    pub drawn: bool,
    /// The views so far.
    pub views: &'a [View],
    /// The picture's width and height in pixels.
    pub size: [u32; 2],
}
