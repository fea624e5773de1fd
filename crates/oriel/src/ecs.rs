//! The World and plugins. [`common`] is their part of the prelude.

pub use oriel_ecs::{
    BufferId, Buffers, Bundle, ComponentId, Declaration, Difference, FieldValue, HookId, ListVersion, Mut, Participant,
    QueryState, RemovedState, Save, Schedule, Snapshot, StateHash, Stream, System, SystemId, Tolerance, TrackedList,
    WorldId, floats, floats_mut, system_set,
};
pub use oriel_plugin::{PluginId, PluginStatus, Plugins};

pub(crate) mod common {
    pub use oriel_ecs::{
        Added, Arena, Changed, ChildOf, Children, Commands, Component, Disabled, During, Entity, Errors, Event,
        EventReader, EventWriter, First, FixedSteps, FixedTime, FixedUpdate, IntoSystem, Label, Last, Local, Or, Query,
        Random, Removed, Res, ResMut, Resource, Startup, State, Time, Update, With, Without, World, in_state, on_enter,
        on_exit,
    };
    pub use oriel_plugin::{Plugin, Scope};
}
