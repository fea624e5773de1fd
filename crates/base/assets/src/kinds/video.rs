//! A film, as the packets that a decoder takes.
//!
//! Invariant: a decoder that starts at a key packet gives that packet's picture and then every later one, in order. So
//! a picture is found by counting, and no host reads a container or a timestamp.

use bytemuck::{Pod, Zeroable};
use oriel_core::{Asset, Guid};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{plain, require},
};

/// Seconds by which a picture is early. A sum of steps falls just short of its start, and WebM rounds that.
const EARLY: f64 = 0.000_6;

/// A film's pictures. Its source also yields the texture `#picture` and, if it has any, the sound `#sound`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Video {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// In seconds.
    pub duration: f64,
    /// As WebCodecs names it, such as `vp8` or `avc1.64001f`.
    pub codec: String,
    /// When each picture is first shown, in seconds.
    #[serde(with = "plain")]
    #[doc(hidden)]
    pub times: Vec<f64>,
    /// The texture that its pictures are shown in.
    #[doc(hidden)]
    pub picture: Guid,
    /// Its sound, or none.
    #[doc(hidden)]
    pub sound: Guid,
    /// The `avcC` of H.264, or the `hvcC` of HEVC.
    #[doc(hidden)]
    #[serde(with = "plain")]
    pub setup: Vec<u8>,
    /// In the order that they are decoded in.
    #[doc(hidden)]
    #[serde(with = "plain")]
    pub packets: Vec<VideoPacket>,
    #[doc(hidden)]
    #[serde(with = "plain")]
    pub data: Vec<u8>,
}

/// `web/src/workers/film.ts` reads these four words.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VideoPacket {
    pub start: u32,
    pub length: u32,
    /// The picture that it yields or, if it yields none, the next.
    pub picture: u32,
    /// 1 if decoding can start here.
    pub key: u32,
}

#[doc(hidden)]
impl Video {
    /// The most pixels along a side.
    pub const LONGEST_SIDE: u32 = 8192;

    /// The picture that is shown at a time.
    pub fn picture_at(&self, seconds: f64) -> u32 {
        self.times.partition_point(|&time| time <= seconds + EARLY).saturating_sub(1) as u32
    }

    /// The place of the last key packet from which a picture can be decoded.
    pub fn key_of(&self, picture: u32) -> usize {
        self.packets.iter().rposition(|packet| packet.key != 0 && packet.picture <= picture).unwrap_or(0)
    }

    pub fn bytes(&self, packet: &VideoPacket) -> &[u8] {
        &self.data[packet.start as usize..][..packet.length as usize]
    }
}

impl Asset for Video {
    const KIND: &'static str = "video";
}

impl Cooked for Video {
    const FORMAT: u32 = 2;

    fn dependencies(&self) -> Vec<Guid> {
        [self.picture, self.sound].into_iter().filter(|guid| !guid.is_none()).collect()
    }

    fn check(&self) -> Result<(), String> {
        let fits = |packet: &VideoPacket| {
            u64::from(packet.start) + u64::from(packet.length) <= self.data.len() as u64
                && packet.picture as usize <= self.times.len()
        };
        require(self.width > 0 && self.height > 0 && !self.times.is_empty(), "no pictures")?;
        require(self.width.max(self.height) <= Self::LONGEST_SIDE, "more than 8192 pixels along a side")?;
        require(
            self.duration > 0.0 && self.duration.is_finite() && self.times.is_sorted(),
            "times that are out of order",
        )?;
        require(self.packets.first().is_some_and(|first| first.key != 0 && first.picture == 0), "no key to start at")?;
        require(self.packets.iter().all(fits), "a packet that is out of bounds")
    }
}
