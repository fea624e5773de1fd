//! Asks for the library features that the tools use, so that a game in development compiles no library again.
//!
//! Internal to Oriel. Cargo builds a library once for each set of features, and all that stands on it with it. An optimised
//! build for players does without this crate. `cargo tree -e features -i NAME` says who asks for a feature.
