//! All that reached the Worlds from outside, frame by frame. From the same state, it gives the same run.

use oriel_core::{Error, Result, codes};
use oriel_input::{InputEvent, RumbleResult};
use oriel_shell::Mail;
use serde::{Deserialize, Serialize};

const FORMAT: u64 = 1;

/// A run's input, to store or replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    format: u64,
    /// The state hash before the first frame.
    pub(crate) start: String,
    pub(crate) frames: Vec<Turn>,
}

/// What one frame was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// The host's delta in seconds, or none for exactly one tick.
    pub delta: Option<f64>,
    pub viewport: [u32; 2],
    /// Each event, with its player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<(u32, InputEvent)>,
    /// What came from the page, the window and storage, each for one World or for all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mail: Vec<(Option<String>, Mail)>,
    /// The results of rumbles, each with its World and its player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rumbled: Vec<(String, u32, RumbleResult)>,
    /// The Worlds that something had reached since the last frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrived: Vec<(String, Arrivals)>,
}

/// How much reached one World between two frames. The order is fixed, so counts say it all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrivals {
    /// Assets that loaded or failed to.
    pub loads: u32,
    /// Scenes that were spawned or edited.
    pub scenes: u32,
}

impl Arrivals {
    pub const ALL: Self = Self { loads: u32::MAX, scenes: u32::MAX };
}

impl Recording {
    pub(crate) fn new(start: String) -> Self {
        Self { format: FORMAT, start, frames: Vec::new() }
    }

    /// How many frames it holds.
    pub fn frames(&self) -> usize {
        self.frames.len()
    }

    /// Its stored form, which is JSON.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a recording is plain data")
    }

    /// Reads its stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let malformed = |error: serde_json::Error| {
            Error::from(codes::FileMalformed { format: "recording".into(), reason: error.to_string() })
        };
        let Version { format: found } = serde_json::from_slice(bytes).map_err(malformed)?;
        if found > FORMAT {
            return Err(codes::FormatTooNew { format: "recording".into(), found, newest: FORMAT }.into());
        }
        serde_json::from_slice(bytes).map_err(malformed)
    }
}
