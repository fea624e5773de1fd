//! The World and plugins. [`common`] is their part of the prelude.

pub use oriel_ecs::{
    Bundle, ComponentId, Declaration, Mut, QueryState, RemovedState, Schedule, StateHash, Stream, System, system_set,
};
pub use oriel_plugin::{PluginId, Plugins};

pub(crate) mod common {
    pub use oriel_ecs::{
        Added, Changed, ChildOf, Children, Commands, Component, Disabled, Entity, Errors, First, FixedSteps, FixedTime,
        FixedUpdate, IntoSystem, Label, Last, Local, Or, Query, Random, Removed, Res, ResMut, Resource, Startup, Time,
        Update, With, Without, World,
    };
    pub use oriel_plugin::Scope;
}
