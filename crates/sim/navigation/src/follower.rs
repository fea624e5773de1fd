//! Moves entities along paths.
//!
//! Invariant: a follower's `distance` is all its state, and after a step it lies on its path.

use std::f32::consts::PI;

use oriel_core::{
    Result, SortedMap,
    math::{self, Affine3A, Quat, Vec3},
};
use oriel_ecs::{ChildOf, Component, Entity, FixedTime, FixedUpdate, Label, QueryState, World};
use oriel_plugin::Scope;
use oriel_scene::{GlobalTransform, Transform, invalid, lineage};

use crate::{Curve, Path, complaints::Complaints, curve_of, navigating};

/// Moves its entity along a `Path`, in each fixed step.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct PathFollower {
    /// The entity that has the `Path`; with none, this one's parent.
    pub path: Entity,
    /// How far along it is.
    #[field(unit = "m")]
    pub distance: f32,
    /// How fast it goes. If negative, it goes backwards.
    #[field(unit = "m/s")]
    pub speed: f32,
    /// How much further to go in the next step, forwards or backwards. That step sets it to 0.
    #[field(unit = "m")]
    pub advance: f32,
    /// What it does at an end.
    pub ends: PathEnds,
    /// How it turns.
    pub turn: PathTurn,
    /// Whether it moves its entity: a dynamic body or a character through physics, and any other by its `Transform`. If
    /// not, it only gives the desired pose.
    pub moves: bool,
    /// Whether `pingPong` has it on its way back, and so turned about.
    pub returning: bool,
    /// Whether `clamp` holds it at the end that it is heading for.
    #[field(derived)]
    pub finished: bool,
    /// Where the path has it, in the world.
    #[field(unit = "m", derived)]
    pub desired_position: Vec3,
    /// How the path has it turned, in the world.
    #[field(derived)]
    pub desired_rotation: Quat,
}

/// What a follower does at an end of its path.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathEnds {
    /// It goes on from the other end.
    #[default]
    Loop,
    /// It turns back.
    PingPong,
    /// It stops.
    Clamp,
}

/// How a follower turns.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathTurn {
    /// With the path's slope and twist.
    #[default]
    Full,
    /// Only about +Y, as a walker does.
    Level,
    /// Not at all, as a platform does.
    None,
}

impl Default for PathFollower {
    fn default() -> Self {
        Self {
            path: Entity::NONE,
            distance: 0.0,
            speed: 1.0,
            advance: 0.0,
            ends: PathEnds::Loop,
            turn: PathTurn::Full,
            moves: true,
            returning: false,
            finished: false,
            desired_position: Vec3::ZERO,
            desired_rotation: Quat::IDENTITY,
        }
    }
}

impl PathFollower {
    /// One that follows this entity's path at a metre a second.
    pub fn new(path: Entity) -> Self {
        Self { path, ..Self::default() }
    }

    fn go(&mut self, curve: &Curve, seconds: f32, rotation: Quat) {
        let (length, step) = (curve.length(), self.speed * seconds + std::mem::take(&mut self.advance));
        self.returning &= self.ends == PathEnds::PingPong;
        self.distance = match self.ends {
            PathEnds::Loop => (self.distance + step).rem_euclid(length),
            PathEnds::Clamp => (self.distance + step).clamp(0.0, length),
            PathEnds::PingPong => {
                // There and back is one loop of twice the length.
                let round = if self.returning { 2.0 * length - self.distance } else { self.distance };
                let round = (round + step).rem_euclid(2.0 * length);
                self.returning = round > length;
                round.min(2.0 * length - round)
            }
        };
        self.finished = self.ends == PathEnds::Clamp && self.distance == if step < 0.0 { 0.0 } else { length };
        let pose = curve.sample(self.distance);
        let facing = if self.returning { pose.rotation * Quat::from_rotation_y(PI) } else { pose.rotation };
        self.desired_position = pose.position;
        self.desired_rotation = match self.turn {
            PathTurn::Full => facing,
            PathTurn::Level => heading(facing * Vec3::NEG_Z).unwrap_or(rotation),
            PathTurn::None => rotation,
        };
    }
}

/// The turn about +Y that faces this way, unless that is straight up or down.
pub(crate) fn heading(way: Vec3) -> Option<Quat> {
    (way.x.abs() + way.z.abs() > 1e-4).then(|| Quat::from_rotation_y(math::atan2(-way.x, -way.z)))
}

/// World from the space that an entity's `Transform` is in, and the rotation of that.
pub(crate) fn space_of(world: &World, entity: Entity) -> (Affine3A, Quat) {
    let above = lineage(world, entity).skip(1).find_map(|ancestor| world.try_get::<GlobalTransform>(ancestor));
    above.map_or((Affine3A::IDENTITY, Quat::IDENTITY), |above| (above.matrix(), above.rotation()))
}

/// Sends an entity's body towards a position and a rotation, within a speed, and says whether it has such a body.
pub type Steer = fn(&mut World, Entity, Vec3, Option<Quat>, f32) -> bool;

/// How many metres a second faster than its follower a body may go, to catch up.
const HASTE: f32 = 3.0;

/// Adds [`Path`] and [`PathFollower`], for a World with no physics.
pub fn paths(scope: &mut Scope) -> Result<()> {
    steered_paths(scope, |_, _, _, _, _| false)
}

/// Adds [`Path`] and [`PathFollower`].
pub fn steered_paths(scope: &mut Scope, steer: Steer) -> Result<()> {
    scope.component::<Path>()?;
    scope.component::<PathFollower>()?;
    let mut all = QueryState::<(Entity, &PathFollower, &Transform), ()>::new(scope.world())?;
    let (mut rows, mut complaints) = (Vec::new(), Complaints::default());
    let follow = move |world: &mut World| -> Result<()> {
        rows.extend(all.read(world).iter().map(|(entity, follower, transform)| (entity, *follower, *transform)));
        let (seconds, mut curves) = (world.resource::<FixedTime>()?.delta, SortedMap::new());
        for (entity, follower, transform) in rows.drain(..) {
            let parent = world.try_get::<ChildOf>(entity).map(|parent| parent.0);
            let path = Some(follower.path).filter(|&path| path != Entity::NONE).or(parent);
            let Some(path) = path.filter(|&path| path != entity && world.has::<Path>(path)) else {
                complaints
                    .add(entity, invalid(world, entity, "PathFollower", "a `path`: another entity, with a `Path`"));
                continue;
            };
            if ![follower.distance, follower.speed, follower.advance].iter().all(|number| number.abs() < 1e30) {
                let wanted = "a finite `distance`, `speed` and `advance`";
                complaints.add(entity, invalid(world, entity, "PathFollower", wanted));
                continue;
            }
            match curves.entry(path).or_insert_with(|| curve_of(world, path)) {
                Ok(curve) => step(world, entity, (follower, transform), curve, seconds, steer)?,
                Err(error) => complaints.add(path, error.clone()),
            }
        }
        complaints.report(world);
        Ok(())
    };
    scope.system(FixedUpdate, navigating("oriel.followPaths", follow))
}

fn step(
    world: &mut World,
    entity: Entity,
    before: (PathFollower, Transform),
    curve: &Curve,
    seconds: f32,
    steer: Steer,
) -> Result<()> {
    let ((mut follower, mut transform), (space, turn)) = (before, space_of(world, entity));
    follower.go(curve, seconds, turn * transform.rotation);
    if follower != before.0 {
        *world.get_mut::<PathFollower>(entity)? = follower;
    }
    let speed = (before.0.speed + before.0.advance / seconds).abs() + HASTE;
    let rotation = Some(follower.desired_rotation).filter(|_| follower.turn != PathTurn::None);
    if follower.moves && steer(world, entity, follower.desired_position, rotation, speed) {
        return Ok(());
    }
    transform.position = space.inverse().transform_point3(follower.desired_position);
    if follower.turn != PathTurn::None {
        transform.rotation = turn.inverse() * follower.desired_rotation;
    }
    // A parent of no size has no inside to be placed in.
    if follower.moves && transform != before.1 && transform.position.is_finite() {
        *world.get_mut::<Transform>(entity)? = transform;
    }
    Ok(())
}
