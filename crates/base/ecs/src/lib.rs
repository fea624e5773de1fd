//! The World: entities, components, queries, schedules and snapshots.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of the GPU, files, the browser or the clock.
//!
//! Storage is untyped, so a component declared in Rust and one declared from a schema are the same thing. Generic
//! code only names types and casts pointers; plain functions below it do the work.

extern crate self as oriel_ecs;

mod commands;
mod data;
mod entity;
mod events;
mod persist;
mod pool;
mod query;
mod random;
mod removed;
mod schedule;
mod scratch;
mod states;
mod storage;
mod time;
mod world;

pub use oriel_macros::{Component, Event, Label, Resource};

pub use self::{
    commands::{Batch, Commands},
    data::{
        Bundle, Codec, Component, ComponentId, Declaration, Event, FieldDeclaration, FieldLayout, FieldValue, Floats,
        Label, ListVersion, Resource, Role, TrackedList, event_fields, floats, floats_mut,
    },
    entity::Entity,
    events::{EventReader, EventWriter},
    persist::{Difference, Participant, Save, Snapshot, Tolerance},
    pool::{Crew, Lane},
    query::{
        Added, Changed, DynamicQuery, Mut, Or, Query, QueryData, QueryFilter, QuerySpec, QueryState, RawSpan,
        ReadOnlyData, Rows, Spans, With, Without,
    },
    random::{Random, Stream},
    removed::{Removed, RemovedState},
    schedule::{
        DynamicTurn, Errors, First, FixedSteps, FixedUpdate, IntoSystem, Last, Local, Res, ResMut, Schedule, Since,
        Startup, System, SystemId, SystemParam, SystemProbe, Update, catch_panic, system_set, without_paths,
    },
    scratch::{Arena, BufferId, Buffers},
    states::{During, State, in_state, on_enter, on_exit},
    time::{FixedTime, Time},
    world::{ChildOf, Children, Disabled, HookId, StateHash, World, WorldId},
};

/// Calls a macro for tuples of each length up to 12, with a type name and an index for each element.
macro_rules! for_tuples {
    ($each:ident) => {
        $crate::for_tuples!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($each:ident [$($done:tt)*]) => {
        $each!($($done)*);
    };
    ($each:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $each!($($done)*);
        $crate::for_tuples!($each [$($done)* $name $index] $($rest)*);
    };
}
use for_tuples;

#[doc(hidden)]
pub use oriel_core::lean::for_tools;
