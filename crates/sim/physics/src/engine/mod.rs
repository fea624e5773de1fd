//! The physics of one World, in the dimension of the module above.
//!
//! Invariant: components are the truth, and Rapier's state follows from their history. A snapshot holds all of that
//! state, with the changes that it has yet to take in; after a save is loaded it is made again from components.

mod bodies;
mod casts;
mod characters;
mod colliders;
mod joints;
mod one_way;
mod shapes;
mod steer;
mod step;
mod sync;
mod walker;
mod watch;
mod why;

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::{Error, Result, codes};
use oriel_ecs::{Entity, First, FixedUpdate, IntoSystem, Last, Participant, Resource, World};
use oriel_plugin::Scope;
use oriel_scene::{Transform, lineage};
use serde::{Deserialize, Serialize};

pub(crate) use self::{steer::steer, why::why_touch};
use super::dim::{self, CharacterController, Contact, NAME, RigidBody, SUFFIX, flat, rapier, rotation_of};
use crate::{PHYSICS, meshes};

/// An entity's bits, which a snapshot can hold.
type Id = u64;

/// Answers questions about colliders. It has them as they were at the start of this fixed step or, once physics has
/// run, at its end.
#[derive(Default, Serialize, Deserialize)]
pub struct Physics {
    /// None until the World first has a body or a collider.
    sim: Option<Box<Sim>>,
    changes: watch::Changes,
}

#[derive(Default, Serialize, Deserialize)]
struct Sim {
    rapier: rapier::PhysicsWorld,
    bodies: BTreeMap<Id, bodies::Body>,
    colliders: BTreeMap<Id, colliders::Solid>,
    joints: BTreeMap<Id, joints::Link>,
    characters: BTreeSet<Id>,
    /// What joints to the world hold on to.
    ground: Option<rapier::RigidBodyHandle>,
    needs: watch::Needs,
    /// Colliders whose meshes are on their way.
    waiting: BTreeMap<Id, colliders::Wait>,
    /// Bodies with an impulse to come.
    kicked: BTreeSet<Id>,
    /// Colliders removed since the last step, whose contacts have yet to end.
    gone: BTreeMap<(u32, u32), u128>,
    /// The bodies that were awake after the last step.
    awake: Vec<rapier::RigidBodyHandle>,
    stepped: bool,
    /// What has been reported, for as long as it holds.
    faults: BTreeMap<(Id, Part), String>,
    #[serde(skip)]
    shapes: shapes::Shared,
    #[serde(skip)]
    synced: u64,
}

/// Which of an entity's components is at fault.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Part {
    Body,
    Collider,
    Joint,
    Mobility,
    Pairing,
}

impl Resource for Physics {}

impl Participant for Physics {
    const NAME: &'static str = NAME;
    const VERSION: u32 = 1;

    fn save(&self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("physics is plain data");
    }

    fn load(&self, bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes)
            .map_err(|reason| codes::FileMalformed { format: "snapshot".into(), reason: reason.to_string() }.into())
    }

    fn forget(&mut self) {
        *self = Self::default();
    }
}

impl Physics {
    /// How many times an entity has been read into Rapier, or written from it, since the last restore.
    #[doc(hidden)]
    pub fn synced(&self) -> u64 {
        self.sim.as_ref().map_or(0, |sim| sim.synced)
    }
}

/// Adds the components and systems of this dimension.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.participant(Physics::default())?;
    scope.world().register_event::<Contact>()?;
    watch::plugin(scope)?;
    // So that the game's systems can cast against what was spawned before this step.
    scope.system(FixedUpdate, sync::sync.named(&format!("oriel.{NAME}.sync")).in_set(First))?;
    let mut stepper = step::Stepper::new(scope.world())?;
    let step = move |world: &mut World| stepper.step(world);
    let step = step.named(&format!("oriel.{NAME}.step")).in_set(PHYSICS).in_set(Last);
    scope.system(FixedUpdate, step.before("oriel.propagateLast"))
}

pub fn request_meshes(world: &mut World) {
    let sim = world.resource::<Physics>().ok().and_then(|physics| physics.sim.as_ref());
    let wanted: Vec<_> = sim.iter().flat_map(|sim| sim.waiting.values()).flat_map(|wait| wait.meshes.clone()).collect();
    if !wanted.is_empty() {
        // A failure is reported when its collider is next looked at.
        drop(meshes::load(world, &wanted));
    }
}

/// Lends out the simulation, if there is one, beside the World that holds it.
fn with_sim(world: &mut World, work: impl FnOnce(&mut Sim, &mut World) -> Result<()>) -> Result<()> {
    let Some(mut sim) = world.resource_mut::<Physics>()?.sim.take() else { return Ok(()) };
    let outcome = work(&mut sim, world);
    world.resource_mut::<Physics>()?.sim = Some(sim);
    outcome
}

impl Sim {
    /// Reports a fault unless it is known, or forgets one that is mended.
    fn judge<T>(&mut self, world: &mut World, entity: Entity, part: Part, outcome: Result<Option<T>>) -> Option<T> {
        let key = (entity.to_bits(), part);
        match outcome {
            Ok(value) => {
                self.faults.remove(&key);
                value
            }
            Err(error) => {
                if self.faults.insert(key, error.expected.clone()).as_ref() != Some(&error.expected) {
                    world.report(error);
                }
                None
            }
        }
    }
}

/// The body or character that an entity is part of.
fn owner(world: &World, entity: Entity) -> Option<Entity> {
    lineage(world, entity).find(|&it| world.has::<RigidBody>(it) || world.has::<CharacterController>(it))
}

fn pose_of(place: &Transform) -> rapier::Pose {
    rapier::Pose::from_parts(flat(place.position), rotation_of(place.rotation))
}

/// The entity in the low half of a body's or a collider's `user_data`.
fn entity_of(user_data: u128) -> Entity {
    Entity::from_bits(user_data as u64)
}

#[cold]
fn invalid(world: &World, entity: Entity, component: &str, wanted: &str) -> Error {
    oriel_scene::invalid(world, entity, &format!("{component}{SUFFIX}"), wanted)
}

/// What the first rule that does not hold wants.
fn require(rules: &[(bool, &'static str)]) -> Result<(), &'static str> {
    rules.iter().find(|rule| !rule.0).map_or(Ok(()), |rule| Err(rule.1))
}

fn not_negative(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| (0.0..f32::INFINITY).contains(number))
}

const SOUND_PLACE: &str = "a finite `Transform`, with a rotation that is not zero, within 1,000 km of the origin";
