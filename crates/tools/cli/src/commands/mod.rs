//! The operations of the `oriel` command, a file each.

mod asset;
mod build;
mod completions;
pub mod cook;
mod dev;
mod docs;
mod doctor;
mod editor;
mod help;
mod mcp;
mod new;
mod pack;
pub mod profile;
mod render;
mod run;
mod runtime;
mod serve;
mod tape;
mod templates;
mod test;
mod upkeep;
mod verify;

use oriel_inspect::{Operation, Registry};

use crate::Context;

/// Those that read only the files which they are given. They run in the command's own process, and a session offers them
/// to its connections too.
pub fn of_files<C: 'static>() -> impl Iterator<Item = Operation<C>> {
    tape::operations().into_iter().chain(profile::operations())
}

/// Every command.
pub fn registry() -> Registry<Context> {
    let first = [new::operation(), run::operation(), test::operation()];
    let last = [
        pack::prepare(),
        editor::operation(),
        mcp::operation(),
        render::operation(),
        cook::operation(),
        upkeep::check(),
        upkeep::list(),
        asset::inspect(),
        upkeep::verify(),
        upkeep::rebuild(),
        upkeep::mv(),
        build::operation(),
        verify::operation(),
        serve::operation(),
        serve::ticket(),
        doctor::operation(),
        runtime::operation(),
        docs::operation(),
        help::operation(),
        completions::operation(),
        help::version(),
    ];
    Registry::new(first.into_iter().chain(dev::operations()).chain(of_files()).chain(last))
}
