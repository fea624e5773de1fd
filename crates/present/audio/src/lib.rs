//! Plays and mixes sound natively.
//!
//! Internal to Oriel: games use the `oriel` crate.
