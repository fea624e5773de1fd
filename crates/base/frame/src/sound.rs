//! What a host is told to play. `web/src/page/sound/intents.ts` has the same shapes.
//!
//! Invariant: the simulation has checked every number and worked out every position, so a host only mixes, and nothing
//! that it does is ever read back.

use std::{collections::BTreeMap, sync::Arc};

use oriel_assets::{AssetRef, Audio, Cooked, Digest};
use oriel_core::{Asset, Result, codes, lean::may_meet};
use serde::{Deserialize, Serialize};

/// Whether this build can meet sound.
pub const HAS_SOUND: bool =
    may_meet(&[Audio::KIND, "Sound", "SoundBus", "SoundListener", "SoundSource", "VideoPlayer"]);
/// The bus that all others end in.
pub const MASTER: &str = "master";
/// A cutoff of this many hertz leaves its low-pass filter out.
pub const OPEN: f32 = 20_000.0;
/// A longer clip is decoded as it plays.
const STREAM_SECONDS: u64 = 30;

/// One order to a host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Intent {
    /// A clip that has loaded. A voice may have started before it, and then waits.
    Clip(Clip),
    /// To drop every clip that it has. Voices that are playing keep theirs.
    Forget,
    /// Every bus, each before those that it feeds. The last is [`MASTER`].
    Buses(Vec<Bus>),
    /// To play a clip.
    Start(Start),
    /// A voice's new tone.
    Change(u32, Tone),
    /// To end a voice, over so many seconds.
    Stop(u32, f32),
}

/// A sound's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// What a [`Start`] knows it by.
    pub digest: Digest,
    /// Its path, for errors.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// Whether it is decoded as it plays.
    pub streamed: bool,
    /// The file.
    #[serde(skip)]
    pub data: Arc<[u8]>,
}

impl Clip {
    /// From an asset's cooked bytes.
    pub fn of(asset: &AssetRef, bytes: &[u8]) -> Result<Self> {
        let Audio { sample_rate, frames, data, .. } = Audio::decode(bytes, &asset.name)?;
        let (seconds, streamed) =
            (frames as f64 / f64::from(sample_rate), frames > STREAM_SECONDS * u64::from(sample_rate));
        Ok(Self { digest: asset.digest, name: asset.name.clone(), seconds, streamed, data: data.into() })
    }
}

/// A new voice. One that does not loop ends by itself, with no `Stop`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// Its number, which is never used again.
    pub voice: u32,
    /// What it plays.
    pub clip: Digest,
    /// One of the buses.
    pub bus: String,
    /// Seconds into the clip.
    pub from: f32,
    /// Whether it starts again at the clip's end.
    pub looping: bool,
    /// How it sounds. It rises from silence over the tone's `fade`.
    pub tone: Tone,
}

/// What can change while a voice plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tone {
    /// A factor on its samples.
    pub volume: f32,
    /// Seconds in which it reaches that volume, along a straight line.
    pub fade: f32,
    /// A factor on its speed.
    pub pitch: f32,
    /// For one that has a position, a further factor, and a pan from -1 on the left to 1. It is then mixed to one
    /// channel and panned at equal power.
    pub place: Option<[f32; 2]>,
}

/// A bus. Its effects apply in the order of its fields, and then its volume.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Bus {
    /// Its name.
    pub name: String,
    /// In hertz; 0 for none.
    pub high_pass: f32,
    /// In hertz; [`OPEN`] for none.
    pub low_pass: f32,
    /// Each repeat's share of the last, and the seconds between them.
    pub echo: [f32; 2],
    /// The share of power that is reverberation, and the seconds in which that falls by 60 dB.
    pub reverb: [f32; 2],
    /// A factor on all that leaves it.
    pub volume: f32,
    /// Seconds in which it reaches new values.
    pub fade: f32,
    /// The buses that it feeds, each with a factor.
    pub feeds: Vec<(String, f32)>,
}

/// All that a run has played, from which it can be mixed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    /// How long it is.
    pub seconds: f64,
    /// Each intent, with its time.
    pub intents: Vec<(f64, Intent)>,
    /// How to fetch what they name.
    pub clips: BTreeMap<Digest, AssetRef>,
}

impl Score {
    /// Bytes for another process of the same build.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a score is plain data")
    }

    /// Undoes [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes)
            .map_err(|error| codes::FileMalformed { format: "score".into(), reason: error.to_string() }.into())
    }
}
