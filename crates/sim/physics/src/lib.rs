//! Rigid bodies, colliders and characters.
//!
//! Internal to Oriel: games use the `oriel` crate.
