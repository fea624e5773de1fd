//! Plugins: functions of a [`Scope`].
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Invariant: whatever a plugin adds through its scope is undone, in reverse, when it stops or fails to start. A
//! plugin runs only while every service that it needs is there.

mod log;
mod operations;
mod plugin;
mod plugins;
mod scope;

pub use self::{
    log::Log,
    operations::Offered,
    plugin::Plugin,
    plugins::{PluginId, PluginStatus, Plugins},
    scope::{PluginOwned, Scope},
};
