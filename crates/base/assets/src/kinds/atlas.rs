//! Frames of textures, for sprites and for tiles. Lengths are in texels, with +Y down.

use oriel_core::{
    Asset, Guid, Handle, Map, Value,
    math::{Vec2, Vec4},
};
use serde::{Deserialize, Serialize};

use super::scene::as_text;
use crate::{
    Cooked, Texture,
    cooked::{finite, require},
};

/// Numbered parts of textures, and clips of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Atlas {
    /// Texels in a metre.
    pub pixels_per_unit: f32,
    /// Whether enlarged texels stay square.
    pub pixelated: bool,
    /// They count from 0.
    pub frames: Vec<AtlasFrame>,
    /// Each has a name of its own.
    pub clips: Vec<AtlasClip>,
}

/// One picture of an [`Atlas`], and what it does as a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AtlasFrame {
    /// With none, it draws nothing.
    pub texture: Handle<Texture>,
    /// Its x, y, width and height there.
    pub region: Vec4,
    /// Moves it as a tile.
    pub offset: Vec2,
    /// The place of the clip that is shown for it as a tile.
    pub clip: Option<u32>,
    /// What it stops as a tile.
    pub collision: TileCollision,
    /// What the game calls its sort.
    pub class: String,
    /// What else its author said of it.
    #[serde(with = "as_text")]
    pub properties: Map<String, Value>,
}

/// What a tile stops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TileCollision {
    /// Nothing.
    #[default]
    None,
    /// All of its cell is solid.
    Solid,
    /// The top of its cell stops what comes from above.
    OneWay,
    /// These closed outlines are solid. They are measured from the frame's top left.
    Shapes(Vec<Vec<Vec2>>),
}

/// Frames of an [`Atlas`] that are shown in turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AtlasClip {
    /// Its name.
    pub name: String,
    /// Each frame, and for how many seconds. There is at least one.
    pub frames: Vec<(u32, f32)>,
    /// Whether it starts again at its end.
    pub looping: bool,
}

impl Atlas {
    /// The most frames.
    pub const MOST_FRAMES: u32 = 1 << 18;
    /// Texels in a metre, where nothing says otherwise.
    pub const PIXELS_PER_UNIT: f32 = 100.0;

    /// The clip with this name.
    pub fn clip(&self, name: &str) -> Option<&AtlasClip> {
        self.clips.iter().find(|clip| clip.name == name)
    }
}

impl AtlasClip {
    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.frames.iter().map(|frame| frame.1).sum()
    }

    /// The frame that it shows this many seconds after its start.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        let mut left = if self.looping { seconds.rem_euclid(self.duration().into()) } else { seconds };
        let shown = self.frames.iter().find(|frame| {
            left -= f64::from(frame.1);
            // So that rounding does not hold a frame for a tick more than its length.
            left < -1e-5
        });
        shown.or(if self.looping { self.frames.first() } else { self.frames.last() }).map_or(0, |frame| frame.0)
    }
}

impl Asset for Atlas {
    const KIND: &'static str = "atlas";
}

impl Cooked for Atlas {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        let mut all = Vec::from_iter(self.frames.iter().map(|frame| frame.texture.guid()).filter(|it| !it.is_none()));
        all.dedup();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn check(&self) -> Result<(), String> {
        require((1e-3..=1e6).contains(&self.pixels_per_unit), "`pixelsPerUnit` outside 0.001 to 1,000,000")?;
        require(self.frames.len() <= Self::MOST_FRAMES as usize, "more than 262,144 frames")?;
        for frame in &self.frames {
            let shapes = if let TileCollision::Shapes(shapes) = &frame.collision { &shapes[..] } else { &[] };
            let is_near = |point: &Vec2| point.abs().cmple(Vec2::splat(1e5)).all();
            require(finite(&[frame.region]), "a frame that is not finite")?;
            require(shapes.iter().flatten().chain([&frame.offset]).all(is_near), "a point over 100,000 texels away")?;
            require(frame.clip.is_none_or(|clip| (clip as usize) < self.clips.len()), "a tile with no such clip")?;
        }
        self.clips.iter().try_for_each(|clip| {
            let is_sound = |&(frame, seconds): &(u32, f32)| (frame as usize) < self.frames.len() && seconds >= 0.0;
            require(clip.frames.iter().all(is_sound), "a clip with no such frame")?;
            require(clip.duration().is_normal(), "a clip that takes no time")
        })
    }
}
