//! Advances every player and animator of one cadence, and poses their models.
//!
//! Invariant: an entity advances whole or not at all, and one whose pose is as it was writes nothing.

mod bindings;
mod keys;
mod machine;
mod player;
mod poses;
mod program;
mod root;
mod tracks;

use std::sync::Arc;

use oriel_assets::AnimationGraph;
use oriel_core::{
    Asset, Guid, Handle, Result,
    lean::may_meet,
    math::{Quat, Vec3},
};
use oriel_ecs::{Entity, QueryState, With, World};
use oriel_scene::{Assets, Transform};

use self::{
    bindings::Bindings,
    machine::Machine,
    poses::Poses,
    program::{Program, mix},
    root::Root,
    tracks::Advance,
};
use crate::{
    AnimationEvent, AnimationPlayer, Animator, Cadence, Playback, RootMotion,
    faults::{Faults, require},
    joints::place,
    library::{Clip, Graph, Library},
};

type Row = (Entity, Option<&'static AnimationPlayer>, Option<&'static Animator>);

/// The system's memory.
pub struct Play {
    cadence: Cadence,
    rows: QueryState<Row, With<Playback>>,
    due: Vec<Entity>,
    /// None while nothing plays.
    bindings: Option<Bindings>,
    machine: Machine,
    advance: Advance,
    poses: Poses,
    faults: Faults,
}

/// What an advance leaves to be written, besides its tracks and events.
struct Outcome {
    driver: Driver,
    pose: u32,
    travel: (Vec3, f32),
    /// What it went on without.
    fault: Result<()>,
}

enum Driver {
    /// With its new time.
    Player(f32),
    Animator(Handle<AnimationGraph>, Arc<Graph>),
}

impl Play {
    pub fn new(world: &mut World, cadence: Cadence) -> Result<Self> {
        let (due, machine, advance, faults) = Default::default();
        let (rows, poses) = (QueryState::new(world)?, Poses::new(world)?);
        Ok(Self { cadence, rows, due, bindings: None, machine, advance, poses, faults })
    }

    pub fn run(&mut self, world: &mut World) -> Result<()> {
        self.due.clear();
        for (entity, player, animator) in self.rows.read(world) {
            if animator.map(|it| it.cadence).or(player.map(|it| it.cadence)) == Some(self.cadence) {
                self.due.push(entity);
            }
        }
        let (false, kept) = (self.due.is_empty(), self.bindings.take()) else { return Ok(()) };
        let (mut bindings, delta) = (kept.map_or_else(|| Bindings::new(world), Ok)?, self.cadence.delta(world)?);
        bindings.refresh(world, world.resource()?, self.due.len());
        for at in 0..self.due.len() {
            let entity = self.due[at];
            let fault = match self.advance(world, entity, &mut bindings, delta) {
                Ok(Some(outcome)) => self.commit(world, entity, &outcome, delta).map(|()| outcome.fault)?,
                Ok(None) => Ok(()),
                Err(error) => Err(error),
            };
            self.faults.note(entity, fault);
        }
        self.bindings = Some(bindings);
        self.faults.report(world);
        self.poses.write(world)
    }

    /// None if something that it needs is on its way.
    fn advance(
        &mut self,
        world: &World,
        entity: Entity,
        bindings: &mut Bindings,
        delta: f32,
    ) -> Result<Option<Outcome>> {
        let (library, playback) = (world.resource::<Library>()?, world.get::<Playback>(entity)?);
        let (player, out) = (world.try_get::<AnimationPlayer>(entity), &mut self.advance);
        let (binding, driver, fault) = if const { may_meet(&["Animator", AnimationGraph::KIND]) }
            && let Some(animator) = world.try_get::<Animator>(entity)
        {
            let held =
                library.admits(entity, animator.graph).then(|| library.graphs.get(world, entity, animator.graph));
            let Some(held) = held.transpose()?.flatten() else { return Ok(None) };
            let fault = self.machine.advance((world, entity), (animator, playback), held, delta, out)?;
            let is_alone = require(player.is_none(), world, entity, "Animator", "no `AnimationPlayer` beside it");
            let assets = world.resource::<Assets>()?;
            let make = |key| Program::new(key, assets.path(animator.graph), held.clips.clone(), &held.graph.layers);
            let binding = bindings.get(world, entity, [animator.graph.guid()].into_iter(), make)?;
            (binding, Driver::Animator(animator.graph, held.clone()), fault.and(is_alone))
        } else {
            let Some(player) = player else { return Ok(None) };
            let time = player::advance((world, library, entity), (player, playback), delta, out)?;
            let Some(time) = time else { return Ok(None) };
            let make = |key: Vec<Guid>| {
                let held = |&guid: &Guid| Some(Clip::clone(library.clips.get(world, entity, guid).ok()??));
                let clips = Vec::from_iter(key.iter().filter_map(held));
                Program::new(key, clips.last().map(|clip| clip.path.clone()).unwrap_or_default(), clips, &[])
            };
            (bindings.get(world, entity, out.clips.iter().copied(), make)?, Driver::Player(time), Ok(()))
        };
        let Some(binding) = binding else { return Ok(None) };

        let motion = world.try_get::<RootMotion>(entity).filter(|_| const { may_meet(&["RootMotion"]) });
        let root =
            motion.map(|motion| Root::new(world, entity, motion, &binding.program, &binding.joints)).transpose()?;
        let travel = root.map_or((Vec3::ZERO, 0.0), |root| root.travel(&binding.program, &out.samples));
        let words = out.samples.iter().flat_map(|it| [it.layer, it.clip, it.time.to_bits(), it.weight.to_bits()]);
        let words = words.chain(out.layers.iter().map(|it| it.to_bits())).chain(root.iter().flat_map(Root::digest));
        let pose = words.fold(binding.digest, mix);
        if pose != playback.pose {
            self.poses.add(binding, out, root);
        }
        Ok(Some(Outcome { driver, pose, travel, fault }))
    }

    fn commit(&mut self, world: &mut World, entity: Entity, outcome: &Outcome, delta: f32) -> Result<()> {
        let (mut graph, mut time, out) = (Handle::NONE, 0.0, &mut self.advance);
        match &outcome.driver {
            &Driver::Player(now) => {
                let player = world.get::<AnimationPlayer>(entity)?;
                if player.time != now && out.tracks.last().is_some_and(|track| track.clip == player.clip) {
                    world.get_mut::<AnimationPlayer>(entity)?.time = now;
                }
                time = now;
            }
            Driver::Animator(handle, held) => {
                if world.get::<Animator>(entity)?.is_behind(held, out) {
                    world.get_mut::<Animator>(entity)?.catch_up(held, out);
                }
                graph = *handle;
            }
        }
        let old = world.get::<Playback>(entity)?;
        if (old.graph, old.time, old.pose) != (graph, time, outcome.pose)
            || !old.tracks().eq(out.tracks.iter().copied())
        {
            let playback = world.get_mut::<Playback>(entity)?;
            (playback.graph, playback.time, playback.pose) = (graph, time, outcome.pose);
            playback.set_tracks(&out.tracks);
        }
        out.events.drain(..).try_for_each(|(kind, name)| world.send(AnimationEvent { entity, kind, name }))?;
        if world.has::<RootMotion>(entity) && delta > 0.0 {
            travel(world, entity, outcome.travel, delta)
        } else {
            Ok(())
        }
    }
}

fn travel(world: &mut World, entity: Entity, (moved, turned): (Vec3, f32), delta: f32) -> Result<()> {
    let rates = (place(world, entity).transform_vector3(moved) / delta, turned / delta);
    let &RootMotion { apply, velocity, turn, .. } = world.get(entity)?;
    if rates != (velocity, turn) {
        let motion = world.get_mut::<RootMotion>(entity)?;
        (motion.velocity, motion.turn) = rates;
    }
    if apply && (moved, turned) != (Vec3::ZERO, 0.0) && world.has::<Transform>(entity) {
        let transform = world.get_mut::<Transform>(entity)?;
        transform.position += transform.rotation * (transform.scale * moved);
        transform.rotation = (transform.rotation * Quat::from_rotation_y(turned)).normalize();
    }
    Ok(())
}
