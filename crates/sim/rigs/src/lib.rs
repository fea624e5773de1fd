//! Ready cameras.
//!
//! Internal to Oriel: games use the `oriel` crate.
