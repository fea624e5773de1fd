//! Fonts, sound and video. Each keeps its file's own bytes, which cooking has read through, beside what it learnt.

use oriel_core::{Asset, Value, json};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{plain, require},
};

/// One TrueType or OpenType face.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Font {
    /// Its family's name.
    pub family: String,
    /// 400 is regular, and 700 bold.
    pub weight: u16,
    /// Whether it slants.
    pub italic: bool,
    /// The tags of a variable font's axes, such as `wght`.
    pub axes: Vec<String>,
    /// The file.
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

/// A sound.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audio {
    /// Frames a second.
    pub sample_rate: u32,
    /// Samples a frame.
    pub channels: u32,
    /// How many frames it decodes to.
    pub frames: u64,
    /// The file: WAV, Ogg Vorbis, MP3 or FLAC.
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

/// A film.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Video {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// In seconds.
    pub duration: f64,
    /// How many pictures it has.
    pub frames: u64,
    /// `h264`, `hevc`, `vp8`, `vp9` or `av1`.
    pub codec: String,
    /// Whether it has a sound track.
    pub has_audio: bool,
    /// The file: MP4 or WebM.
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

impl Font {
    /// The name of the built-in font, which is cooked for a project that shows text.
    #[doc(hidden)]
    pub const BUILTIN: &str = "builtin:font";

    /// The handle of that font.
    #[doc(hidden)]
    pub fn builtin() -> oriel_core::Handle<Self> {
        oriel_core::Handle::new(oriel_core::Guid::NONE.derive(Self::BUILTIN))
    }
}

impl Asset for Font {
    const KIND: &'static str = "font";
}

impl Cooked for Font {
    const FORMAT: u32 = 1;
}

impl Audio {
    /// What a catalog says of it.
    #[doc(hidden)]
    pub fn facts(&self) -> Value {
        let seconds = self.frames as f64 / f64::from(self.sample_rate.max(1));
        json!({ "seconds": seconds, "sampleRate": self.sample_rate, "channels": self.channels })
    }
}

impl Asset for Audio {
    const KIND: &'static str = "audio";
}

impl Cooked for Audio {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        require(self.sample_rate > 0 && self.channels > 0 && self.frames > 0, "no samples")
    }
}

impl Asset for Video {
    const KIND: &'static str = "video";
}

impl Cooked for Video {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        require(self.width > 0 && self.height > 0 && self.frames > 0, "no pictures")
    }
}
