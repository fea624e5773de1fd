//! What the whole game shares.

use oriel::prelude::*;

#[derive(Label, Clone, Copy, Default, PartialEq)]
pub enum Screen {
    #[default]
    Title,
    Play,
    Pause,
    Won,
}

#[derive(Resource, Default)]
pub struct Run {
    /// How many have been gathered.
    pub coins: u32,
    /// How long this attempt has taken.
    pub seconds: f32,
    /// The quickest win, or 0 if there has been none.
    pub best: f32,
}

/// A sound for the bus that a pause holds.
pub fn effect(clip: Handle<Audio>) -> SoundCue {
    SoundCue::new(clip).with_bus("effects")
}
