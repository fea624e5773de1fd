//! Paths, navigation meshes and agents.
//!
//! Internal to Oriel: games use the `oriel` crate.

mod complaints;
mod curve;
mod follower;
mod path;

use oriel_ecs::{IntoSystem, Last, System};

pub use self::{
    curve::{Curve, PathPose},
    follower::{PathEnds, PathFollower, PathTurn, paths},
    path::{Path, curve_of},
};

/// Puts a system in the set `"navigation"`: after the game's own, and before transforms are propagated.
pub fn navigating<M>(name: &str, system: impl IntoSystem<M>) -> System {
    system.named(name).in_set("navigation").in_set(Last).before("oriel.propagateLast")
}
