//! What reshapes a pose once clips and physics have run: ragdolls, spline IK, two-bone IK and springs, in that order.
//!
//! Invariant: each stage sees the work of those before it, and none sees its own of the last tick, which is undone
//! before clips are played. Entities of one stage take their turns in order.

mod ragdoll;
mod rig;
mod spline;
mod springs;
mod two_bone;

use oriel_core::{Result, lean::may_meet};
use oriel_ecs::{Component, Entity, QueryState, With, World};
use oriel_plugin::Scope;
use oriel_scene::{SceneInstance, add_descendants, lineage};

use self::rig::Rig;
pub use self::{
    ragdoll::{Ragdoll, RagdollBody},
    rig::undo,
    spline::SplineIk,
    springs::{SpringBones, SpringCollider},
    two_bone::TwoBoneIk,
};
use crate::{
    AnimationPlayer, Animator, Cadence, Playback,
    faults::{Faults, require},
    joints::{is_called, is_loading, missing},
};

/// Whether a build has any stage.
pub const ANY: bool = may_meet(&["Ragdoll", "SplineIk", "TwoBoneIk", "SpringBones"]);

/// A component that reshapes some joints.
trait Stage: Component + Clone + PartialEq {
    const NAME: &'static str;

    /// Its `model`, the name of one of its joints, and its `weight`.
    fn subject(&self) -> (Option<Entity>, &str, f32);

    /// Shapes the joints at full weight. `joint` is the one that [`Self::subject`] named.
    fn shape(&mut self, rig: &mut Rig, joint: Entity, delta: f32) -> Result<()>;

    /// Called in place of that while its weight is 0.
    fn rest(&mut self) {}
}

/// Adds the stages, as the set `"pose"`. Systems run in the order added, so this comes after physics.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    if const { ANY } {
        scope.world().register::<rig::Reshaped>()?;
    }
    if const { may_meet(&["Ragdoll"]) } {
        scope.world().register::<RagdollBody>()?;
        add::<Ragdoll>(scope)?;
        Cadence::Fixed.add(scope, "sweepRagdolls", "pose", ragdoll::sweep)?;
    }
    if const { may_meet(&["SplineIk"]) } {
        add::<SplineIk>(scope)?;
    }
    if const { may_meet(&["TwoBoneIk"]) } {
        add::<TwoBoneIk>(scope)?;
    }
    if const { may_meet(&["SpringBones", "SpringCollider"]) } {
        scope.world().register::<SpringCollider>()?;
        add::<SpringBones>(scope)?;
    }
    Ok(())
}

fn add<T: Stage>(scope: &mut Scope) -> Result<()> {
    scope.world().register::<T>()?;
    for cadence in [Cadence::Fixed, Cadence::Frame] {
        let (mut holders, mut faults) = (QueryState::<Entity, With<T>>::new(scope.world())?, Faults::default());
        let system = move |world: &mut World| {
            let mut owners = Vec::from_iter(holders.read(world));
            owners.sort_unstable();
            for owner in owners {
                if let Some(outcome) = run::<T>(world, owner, cadence).transpose() {
                    faults.note(owner, outcome);
                }
            }
            faults.report(world);
        };
        cadence.add(scope, &format!("shape{}", T::NAME), "pose", system)?;
    }
    Ok(())
}

/// None if it is not this cadence's turn.
fn run<T: Stage>(world: &mut World, owner: Entity, cadence: Cadence) -> Result<Option<()>> {
    let (given, name, weight) = world.get::<T>(owner)?.subject();
    let is_model = |&it: &Entity| world.has::<SceneInstance>(it) || world.has::<Playback>(it);
    let model = given
        .or_else(|| lineage(world, owner).find(is_model))
        .or_else(|| lineage(world, owner).last())
        .unwrap_or(owner);
    let joint = if name.is_empty() { Some(owner) } else { find(world, model, name) };
    let driver = |it| {
        world.try_get::<Animator>(it).map(|it| it.cadence).or(world.try_get::<AnimationPlayer>(it).map(|it| it.cadence))
    };
    if lineage(world, joint.unwrap_or(model)).find_map(driver).unwrap_or_default() != cadence {
        return Ok(None);
    }
    require(world.contains(model), world, owner, T::NAME, "a `model` that is still there")?;
    require((0.0..=1.0).contains(&weight), world, owner, T::NAME, "a `weight` from 0 to 1")?;
    let Some(joint) = joint else {
        let mut inside = vec![model];
        add_descendants(world, &mut inside);
        return if is_loading(world, &inside) { Ok(None) } else { Err(missing(world, owner, name, T::NAME)) };
    };
    let (mut stage, delta) = (world.get::<T>(owner)?.clone(), cadence.delta(world)?);
    let outcome = if weight == 0.0 {
        stage.rest();
        Ok(())
    } else {
        let mut rig = Rig::new(world, T::NAME, owner, model);
        let shaped = stage.shape(&mut rig, joint, delta);
        rig.finish(if shaped.is_ok() { weight } else { 0.0 }, cadence).and(shaped)
    };
    if stage != *world.get::<T>(owner)? {
        *world.get_mut::<T>(owner)? = stage;
    }
    outcome.map(Some)
}

/// The uppermost entity at or under `model` whose path ends in these `/`-separated names.
pub fn find(world: &World, model: Entity, end: &str) -> Option<Entity> {
    let mut inside = vec![model];
    add_descendants(world, &mut inside);
    inside.into_iter().find(|&entity| {
        let mut above = lineage(world, entity);
        end.rsplit('/').all(|name| above.next().is_some_and(|it| is_called(world, it, name)))
    })
}
