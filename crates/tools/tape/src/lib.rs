//! Tapes: files that each hold one frame as the GPU got it, and the questions that they answer.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no game and no session. Recording and replaying are in
//! `oriel-gpu`.
//!
//! Invariant: a [`Tape`] has passed every check that needs no device.

mod decode;
mod file;
mod inspect;
mod listing;
mod pictures;
mod pixel;

use oriel_core::{Error, Value, codes, json};
use oriel_gpu::tape::Frame;
use serde::{Deserialize, Serialize};

pub use self::{decode::Decoded, file::Draft, inspect::Inspection, pictures::Image};

/// A whole tape.
pub struct Tape {
    /// All but its contents.
    pub head: Head,
    contents: Vec<u8>,
}

/// A tape's first record.
#[derive(Serialize, Deserialize)]
pub struct Head {
    /// The version of Oriel that recorded it.
    pub engine: String,
    /// What the game ran in.
    pub host: String,
    /// The game's tick.
    pub tick: u64,
    /// Whether it was drawn as in play, and not as an exact frame.
    pub live: bool,
    /// What the game knows it by, while it holds it.
    pub id: String,
    /// What the GPU was told.
    pub frame: Frame,
}

/// A number that a GPU held. JSON has none for what is not finite, so that is text.
fn number(value: f64) -> Value {
    match value {
        _ if !value.is_finite() => value.to_string().into(),
        _ if value.fract() == 0.0 && value.abs() <= f64::from(u32::MAX) => json!(value as i64),
        // As few digits as tell it from any other `f32`.
        _ => (value as f32).to_string().parse::<f64>().ok().into(),
    }
}

fn out_of_range(field: &str, count: usize, found: usize) -> Error {
    codes::InvalidValue { field: field.into(), wanted: format!("a number below {count}"), found: found.to_string() }
        .into()
}
