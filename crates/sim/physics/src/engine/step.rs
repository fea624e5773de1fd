//! One fixed step: characters walk, Rapier steps, and what moved is written back.
//!
//! Invariant: only bodies that are awake, or have just fallen asleep, are written, and a parent before its children.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use oriel_core::{Result, codes};
use oriel_ecs::{ChildOf, Entity, FixedTime, QueryState, Time, World};
use oriel_scene::{Hierarchy, Transform, lineage};

use super::{
    Physics, Sim,
    dim::{
        Contact, RigidBody, flat, lift, quat_of,
        rapier::{
            ColliderSet, CollisionEvent, ContactPair, EventHandler, Pose, RigidBodySet, RigidBodyType, SoftBodySet,
            SoftBodyTearEvent,
        },
        turns,
    },
    entity_of, sync, watch, with_sim,
};
use crate::{
    PhysicsSettings,
    place::{place, put},
};

/// An entity, where physics has put it, and whether that includes how it is turned.
pub(super) type Move = (Entity, Pose, bool);

pub(super) struct Stepper {
    settings: QueryState<(Entity, &'static PhysicsSettings)>,
    bodies: QueryState<(&'static mut Transform, &'static mut RigidBody, Option<&'static ChildOf>)>,
    /// Whether bad settings have been reported.
    complained: bool,
}

impl Stepper {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self { settings: QueryState::new(world)?, bodies: QueryState::new(world)?, complained: false })
    }

    pub fn step(&mut self, world: &mut World) -> Result<()> {
        sync::sync(world)?;
        if world.resource::<Physics>()?.sim.is_none() {
            return Ok(());
        }
        with_sim(world, |sim, world| self.advance(sim, world))?;
        watch::look(world, true)
    }

    fn advance(&mut self, sim: &mut Sim, world: &mut World) -> Result<()> {
        // Nothing may fall through ground that is late, or that the game starts on.
        let frame = world.resource::<Time>()?.frame;
        let mut missing = sim.waiting.values().filter(|wait| wait.shapeless && wait.dynamic_body.is_none());
        if missing.any(|wait| wait.since < frame || !sim.stepped) {
            return Ok(());
        }
        let (settings, rapier) = (self.settings(world), &mut sim.rapier);
        if std::mem::replace(&mut rapier.gravity, flat(settings.gravity)) != flat(settings.gravity) {
            rapier.wake_up_all(true);
        }
        rapier.integration_parameters.dt = world.resource::<FixedTime>()?.delta;
        rapier.integration_parameters.num_solver_iterations = settings.substeps as usize;
        sim.stepped = true;
        sim.kick(world);
        let mut moves = sim.walk(world)?;

        let listener = Listener { gone: std::mem::take(&mut sim.gone), contacts: Mutex::default() };
        sim.rapier.step_with_events(&super::one_way::Hooks, &listener);
        for contact in listener.contacts.into_inner().unwrap_or_else(PoisonError::into_inner) {
            world.send(contact)?;
        }
        for &body in sim.rapier.quarantine().bodies() {
            let entity = world.path(entity_of(sim.rapier.bodies[body].user_data));
            world.report(codes::BodyDiverged { entity }.into());
        }
        self.write_bodies(sim, world, &mut moves);
        write_moves(world, moves);
        Ok(())
    }

    fn settings(&mut self, world: &mut World) -> PhysicsSettings {
        let Some((entity, &settings)) = self.settings.read(world).into_iter().next() else { return Default::default() };
        let is_bad = !settings.gravity.is_finite() || !(1..=64).contains(&settings.substeps);
        if !std::mem::replace(&mut self.complained, is_bad) && is_bad {
            let (component, wanted) = ("PhysicsSettings".into(), "a finite `gravity`, and 1 to 64 `substeps`".into());
            world.report(codes::InvalidComponent { entity: world.path(entity), component, wanted }.into());
        }
        if is_bad { PhysicsSettings::default() } else { settings }
    }

    /// Writes the bodies that have no parent, and adds the others to `moves`.
    fn write_bodies(&mut self, sim: &mut Sim, world: &mut World, moves: &mut Vec<Move>) {
        let (rapier, mut rows) = (&sim.rapier, self.bodies.query(world));
        let mut stopped = Vec::new();
        if !rapier.islands.active_bodies().eq(sim.awake.iter().copied()) {
            let has_stopped = |handle: &_| rapier.bodies.get(*handle).is_some_and(|it| it.is_sleeping());
            stopped.extend(sim.awake.drain(..).filter(has_stopped));
            sim.awake.extend(rapier.islands.active_bodies());
        }
        for it in sim.awake.iter().chain(&stopped).map(|&handle| &rapier.bodies[handle]) {
            if it.body_type() == RigidBodyType::KinematicPositionBased || it.is_fixed() {
                continue;
            }
            let entity = entity_of(it.user_data);
            let Some((mut transform, mut body, parent)) = rows.find_mut(entity) else { continue };
            let body = &mut *body;
            (body.velocity, body.angular_velocity, body.sleeping) = (it.linvel(), it.angvel(), it.is_sleeping());
            sim.synced += 1;
            if parent.is_some() {
                moves.push((entity, *it.position(), turns(body)));
                continue;
            }
            let transform = &mut *transform;
            transform.position = lift(it.translation(), transform.position);
            if turns(body) {
                transform.rotation = quat_of(*it.rotation());
            }
        }
    }
}

fn write_moves(world: &mut World, moves: Vec<Move>) {
    let mut by_depth = BTreeMap::new();
    by_depth.extend(moves.into_iter().map(|it| ((lineage(world, it.0).count(), it.0), it)));
    for (entity, pose, turns) in by_depth.into_values() {
        let position = lift(pose.translation, place(world, entity).position);
        put(world, entity, position, turns.then(|| quat_of(pose.rotation)));
    }
}

struct Listener {
    gone: BTreeMap<(u32, u32), u128>,
    contacts: Mutex<Vec<Contact>>,
}

impl EventHandler for Listener {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let data = [event.collider1(), event.collider2()].map(|handle| {
            colliders.get(handle).map(|it| it.user_data).or_else(|| self.gone.get(&handle.into_raw_parts()).copied())
        });
        let [Some(a), Some(b)] = data else { return };
        let (started, sensor) = (event.started(), event.sensor());
        let mut contact = Contact { a: entity_of(a), b: entity_of(b), started, sensor, ..Contact::default() };
        if let Some((pair, (manifold, deepest))) =
            pair.filter(|_| started).and_then(|it| Some((it, it.find_deepest_contact()?)))
        {
            let [first, second] = [pair.collider1, pair.collider2].map(|handle| &colliders[handle]);
            contact.point = first.position().transform_point(deepest.local_p1);
            contact.normal = manifold.data.normal;
            let [from, to] = [first, second].map(|it| it.parent().and_then(|body| bodies.get(body)));
            let [from, to] =
                [from, to].map(|body| body.map(|it| it.velocity_at_point(contact.point)).unwrap_or_default());
            contact.speed = (from - to).dot(contact.normal).max(0.0);
        }
        if b >> 64 > a >> 64 {
            (contact.a, contact.b, contact.normal) = (contact.b, contact.a, -contact.normal);
        }
        self.contacts.lock().unwrap_or_else(PoisonError::into_inner).push(contact);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
