//! Paths, navigation meshes and agents.
//!
//! Internal to Oriel: games use the `oriel` crate.

mod agent;
mod avoid;
mod complaints;
mod curve;
mod follower;
mod ground;
mod path;
mod route;
mod steer;
mod surface;

use oriel_ecs::{IntoSystem, Last, System};

pub use self::{
    agent::{NavAgent, NavState},
    curve::{Curve, PathPose},
    follower::{PathEnds, PathFollower, PathTurn, Steer, paths, steered_paths},
    path::{Path, curve_of},
    route::NavPath,
    steer::{Drive, agents},
    surface::{NavIgnore, NavSurface, Navigation},
};

/// Puts a system in the set `"navigation"`: after the game's own, and before transforms are propagated.
fn navigating<M>(name: &str, system: impl IntoSystem<M>) -> System {
    system.named(name).in_set("navigation").in_set(Last).before("oriel.propagateLast")
}
