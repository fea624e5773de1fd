//! Paths, navigation meshes and agents.
//!
//! Internal to Oriel: games use the `oriel` crate.
