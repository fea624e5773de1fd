//! Clips, graphs and the stages that shape a pose.
//!
//! Internal to Oriel: games use the `oriel` crate.
