//! Runs scripts against a World: in QuickJS natively, and in the browser's own engine on the web.
//!
//! Internal to Oriel: games use the `oriel` crate. The other half is the `oriel` module, in `web/src/oriel/`. Both
//! engines carry the same few kinds of value to the same table of functions, so nothing above `engine` knows which runs.

mod api;
mod context;
mod converse;
mod engine;
mod kernel;
mod manifest;
mod once;
mod packs;
mod program;
mod running;
mod scripts;
mod systems;
mod typescript;

pub use self::{
    api::{Function, Group, Json, Offered, Outcome, Parameter, Shape, WithVectors, take},
    context::Context,
    converse::{PRINT, converse},
    engine::{Js, Limits},
    once::{evaluate, run, schemas},
    packs::{PackEntry, Packs, packs, run_pack},
    scripts::{checkpoint, dispose_script, install_script, script, script_memory, set_script_limits, unstarted},
    typescript::typescript,
};

#[doc(hidden)]
pub use oriel_core::{Result, lean::for_tools};
