//! The App, which holds Worlds and hands them time and input, and the frame loop that every host runs.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no window, browser, clock or GPU: a [`Host`] has those.

mod app;
mod features;
mod fixture;
mod frame_loop;
mod host;
mod launch;
mod recording;
mod rooms;
mod scripts;
mod settings;
mod stage;

pub use app::{App, AppCommands, AppState, KeptStore};
pub use fixture::{FIXTURE_RUN, fixture_hash};
pub use frame_loop::{FrameLoop, Measure, Measured, Wake, builtin_types, schemas};
pub use host::{Host, HostEvent, News, Order, Pace, Renewal, pack, unpack};
pub use launch::{Launch, Outcome, Workers};
pub use oriel_net::USED as ROOMS;
pub use recording::Recording;
pub use rooms::{Dial, Game, Invitation, Link, Member, Party, Room, Socket};
pub use scripts::{SCRIPT_FUNCTIONS, install_script, script};
pub use settings::{AppSettings, Content};
pub use stage::WorldPolicy;

fn invalid(field: &str, wanted: &str, found: impl ToString) -> oriel_core::Error {
    oriel_core::codes::InvalidValue { field: field.into(), wanted: wanted.into(), found: found.to_string() }.into()
}
