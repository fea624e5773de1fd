//! How a feature outside this crate gets channels of its own in a frame.

use oriel_core::Result;
use oriel_ecs::World;
use oriel_frame::{FrameWriter, channels::View};

use super::{Mirror, Occupant, models::Models};

/// Tells a renderer of one feature. It is made anew for each baseline, so it knows only what that renderer was told.
pub trait Describer {
    /// Gathers what has changed in one World. Bad input is reported to that World.
    fn describe(&mut self, seen: Seen) -> Result<()>;

    /// Writes what was gathered from all Worlds.
    fn write(&mut self, frame: &mut FrameWriter);

    /// What it has that a survey can find, each under a number that no instance's slot reaches.
    fn occupants(&self) -> Vec<(u32, Occupant)> {
        Vec::new()
    }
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
    /// Whether a tool has had the UI left out.
    pub hides_ui: bool,
    /// The views so far.
    pub views: &'a [View],
    /// The picture's width and height in pixels.
    pub size: [u32; 2],
    /// Those that the renderer holds.
    pub textures: HeldTextures<'a>,
}

/// Has the renderer hold textures that no material names. A baseline lets go of them all.
pub struct HeldTextures<'a>(pub(super) &'a mut Models);

impl HeldTextures<'_> {
    /// Holds one, and each later version of it, for one more user.
    pub fn hold(&mut self, world: &World, texture: oriel_core::Guid) -> Result<()> {
        self.0.hold::<oriel_assets::Texture>(texture, world.resource::<crate::Assets>()?.known())
    }

    /// Likewise, an asset of any kind, with those that it names.
    pub fn hold_of<T: oriel_core::Asset>(&mut self, world: &World, asset: oriel_core::Guid) -> Result<()> {
        self.0.hold::<T>(asset, world.resource::<crate::Assets>()?.known())
    }

    /// Undoes one [`Self::hold`].
    pub fn let_go(&mut self, texture: oriel_core::Guid) {
        self.0.let_go(texture);
    }
}
