//! What a World wants heard.
//!
//! Internal to Oriel: games use the `oriel` crate.
