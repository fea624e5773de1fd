//! The operations of the `oriel` command, a file each.

mod asset;
mod cook;
mod doctor;
mod help;
mod new;
mod render;
mod run;

use oriel_inspect::Registry;

use crate::Context;

/// Every command.
pub fn registry() -> Registry<Context> {
    Registry::new([
        new::operation(),
        run::operation(),
        render::operation(),
        cook::operation(),
        asset::inspect(),
        doctor::operation(),
        help::operation(),
        help::version(),
    ])
}
