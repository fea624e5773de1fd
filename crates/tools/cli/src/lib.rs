//! The `oriel` command: its operations, and the command line that is made from them.
//!
//! Internal to Oriel: games use the `oriel` crate.

mod command_line;
mod commands;
mod context;
mod files;
mod game;
mod input;
mod interrupt;
mod manual;
mod playtest;
mod project;
mod rooms;
mod scripts;
mod server;
mod session;
mod ship;
mod table;
mod viewer;
mod web;

use std::{ffi::OsString, process::ExitCode};

pub use commands::registry;
pub use context::Context;
pub use project::{Project, Settings};

/// Runs a command line, whose first word is the program, and prints its reply.
pub fn main(words: Vec<OsString>) -> ExitCode {
    if let Some(status) = game::runtime::play_if_asked() {
        return status;
    }
    let registry = registry();
    // Read apart from the rest, because a command line that does not parse must be answered in JSON too.
    let mut context = Context::new(words.iter().take_while(|word| *word != "--").any(|word| word == "--json"));
    let result = command_line::parse(&registry, &words).and_then(|call| {
        (context.folder, context.on) = (call.project, call.on);
        session::client::check_target(&context, call.operation.name)?;
        call.operation.call(&context, call.arguments)
    });
    context.finish(&result)
}
