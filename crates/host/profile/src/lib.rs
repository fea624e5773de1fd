//! A profile: some frames, with what each thread and the GPU did in them.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no clock and no file.
//!
//! Invariant: what was not measured is absent, never zero, and the profile says why.

mod assemble;
mod compare;
mod costs;
mod format;
mod trace;

pub use assemble::{Run, Turn};
pub use format::Profile;

/// Milliseconds, to the tenth of a microsecond.
fn rounded(ms: f64) -> f64 {
    (ms * 1e4).round() / 1e4 + 0.0
}
