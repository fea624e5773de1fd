//! Linked scripts, run in QuickJS.

mod errors;
mod modules;
mod packages;
mod pages;
mod snippets;
mod state;
mod support;
