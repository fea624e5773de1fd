//! Fonts and sound. Each keeps its file's own bytes, which cooking has read through, beside what it learnt.

use oriel_core::{Asset, Value, json};
use serde::{Deserialize, Serialize};

use crate::{
    BakedFont, Cooked,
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
    #[doc(hidden)]
    pub data: Vec<u8>,
    /// What the built-in font has in place of a file.
    #[doc(hidden)]
    pub baked: BakedFont,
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
    /// The file: WAV, Ogg Vorbis, MP3, FLAC, or a video's MP4 or WebM without its pictures.
    #[serde(with = "plain")]
    #[doc(hidden)]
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
    const FORMAT: u32 = 2;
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
