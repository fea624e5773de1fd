//! Text, layout and widgets.
//!
//! Internal to Oriel: games use the `oriel` crate.
