//! Runs scripts against a World.
