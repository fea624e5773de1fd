//! Linked scripts, run in QuickJS.

mod errors;
mod modules;
mod packages;
mod snippets;
mod state;
mod support;
