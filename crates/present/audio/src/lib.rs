//! Plays and mixes sound natively.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of the World: it is told intents.
//!
//! kira gives the device, the filters, the reverberation and the interpolation. Voices and routing are ours, because
//! kira's tracks cannot be rewired as they play, and its streams neither count their underruns nor wait for a mix that
//! runs faster than time.

mod decode;
mod desk;
mod mixer;
mod offline;
mod ramp;
mod speaker;
mod strip;
mod voice;

pub use self::{
    mixer::{Figures, Mixer},
    offline::{Mix, Offline, RATE},
    speaker::{Speaker, SpeakerNews},
};
