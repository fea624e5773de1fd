//! What a game writes to get a UI.
//!
//! Invariant: all of a UI's state is in these components. Lengths are in units, of which the picture's shorter side
//! has [`UiTheme::size`], so nothing here depends on the pixels of a display.

mod element;
mod looks;
mod widgets;

pub use self::{element::*, looks::*, widgets::*};
