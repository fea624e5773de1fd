//! The operations of the `oriel` command, a file each.

mod asset;
mod cook;
mod doctor;
mod help;
mod new;
mod render;
mod run;
mod runtime;
mod upkeep;

use oriel_inspect::Registry;

use crate::Context;

/// Every command.
pub fn registry() -> Registry<Context> {
    Registry::new([
        new::operation(),
        run::operation(),
        render::operation(),
        cook::operation(),
        upkeep::check(),
        upkeep::list(),
        asset::inspect(),
        upkeep::verify(),
        upkeep::rebuild(),
        upkeep::mv(),
        doctor::operation(),
        runtime::operation(),
        help::operation(),
        help::version(),
    ])
}
