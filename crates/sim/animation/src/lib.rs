//! Clips, graphs and the stages that shape a pose.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: a pose is nothing but its joints' `Transform`s and
//! `MorphWeights`, and all that it follows from is in components. So snapshots, saves and the hash need nothing more.

mod components;
mod faults;
mod joints;
mod library;
mod play;
mod skin;
mod stages;

use oriel_core::{Result, lean::may_meet};
use oriel_ecs::{FixedTime, FixedUpdate, IntoSystem, Last, Time, Update, World};
use oriel_plugin::Scope;

pub use self::{
    components::*,
    library::load_named,
    skin::{Skins, mesh_pose, posed_bounds},
    stages::{Ragdoll, RagdollBody, SplineIk, SpringBones, SpringCollider, TwoBoneIk, plugin as pose_plugin},
};

/// Whether this build may deform a mesh.
pub const DEFORMS: bool = may_meet(&["SkinnedMesh", "MorphWeights", "skin"]);
const PLAYS: bool = may_meet(&["AnimationPlayer", "Animator", "RootMotion", "AnimationEvent", "animation-graph"]);
/// Whether this build needs any of this crate.
pub const USED: bool = DEFORMS || PLAYS || stages::ANY;

/// Adds the components, and the set `"animation"`, which plays clips. [`pose_plugin`] comes after physics.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    world.register::<AnimationPlayer>()?;
    world.register::<Animator>()?;
    world.register::<RootMotion>()?;
    world.register::<SkinnedMesh>()?;
    world.register::<MorphWeights>()?;
    world.register_event::<AnimationEvent>()?;
    let library = library::Library::new(world)?;
    scope.resource(library)?;
    for cadence in [Cadence::Fixed, Cadence::Frame] {
        if const { stages::ANY } {
            cadence.add(scope, "unshapeJoints", "animation", stages::undo(cadence))?;
        }
        if const { PLAYS } {
            let mut play = play::Play::new(scope.world(), cadence)?;
            cadence.add(scope, "playClips", "animation", move |world: &mut World| play.run(world))?;
        }
    }
    Ok(())
}

impl Cadence {
    /// Adds a system that runs after the game's own, and before transforms are propagated.
    fn add<M>(self, scope: &mut Scope, name: &str, set: &str, system: impl IntoSystem<M>) -> Result<()> {
        let system = system.named(&format!("oriel.{name}")).in_set(set).in_set(Last).before("oriel.propagateLast");
        scope.system(if self == Self::Fixed { FixedUpdate } else { Update }, system)
    }

    /// The seconds that one of its turns lasts.
    fn delta(self, world: &World) -> Result<f32> {
        Ok(if self == Self::Fixed { world.resource::<FixedTime>()?.delta } else { world.resource::<Time>()?.delta })
    }
}
