//! Turns local transforms into world transforms.
//!
//! Invariant: only what moved, and what hangs from it, is visited. It is one schedule, run wherever fresh transforms
//! are needed, so that each change is dealt with once.

use std::collections::VecDeque;

use oriel_core::{Result, math::Affine3A};
use oriel_ecs::{
    Added, Changed, ChildOf, Children, Entity, First, FixedUpdate, IntoSystem, Last, Local, Or, Query, Removed, ResMut,
    Schedule, Startup, Update, With, Without, World,
};
use oriel_plugin::Scope;

use crate::{
    GlobalTransform, Transform,
    motion::{Motion, Move},
    tree::Any,
};

const PROPAGATE: Schedule = Schedule::new("oriel.Propagate");

pub(crate) fn plugin(scope: &mut Scope) -> Result<()> {
    scope.resource(Motion::default())?;
    scope.system(PROPAGATE, place_lone)?;
    scope.system(PROPAGATE, place_trees)?;
    scope.system(PROPAGATE, close_moves)?;
    for schedule in [Startup, Update, FixedUpdate] {
        scope.system(schedule.clone(), propagate.named("oriel.propagateFirst").in_set(First))?;
        let last = if schedule == FixedUpdate { end_step } else { propagate };
        scope.system(schedule, last.named("oriel.propagateLast").in_set(Last))?;
    }
    Ok(())
}

/// Brings every `GlobalTransform` up to date. Every update starts with this, so doing it sooner changes nothing.
pub fn propagate(world: &mut World) -> Result<()> {
    world.run_schedule(PROPAGATE)
}

fn end_step(world: &mut World) -> Result<()> {
    let (epoch, motion) = (world.epoch(), world.resource_mut::<Motion>()?);
    motion.moves.clear();
    (motion.logging, motion.epoch) = (motion.enabled, epoch);
    propagate(world)
}

type Lone = (Changed<Transform>, Without<ChildOf>, Without<Children>);

fn place_lone(mut lone: Query<(Any, &Transform, &mut GlobalTransform), Lone>, mut motion: ResMut<Motion>) {
    if motion.logging {
        lone.iter_mut().for_each(|((entity, _), local, mut global)| motion.put(entity, &mut global, local.matrix()));
    } else {
        lone.par_for_each(|(_, local, mut global)| global.matrix = local.matrix());
    }
}

type MovedRoot = (Changed<Transform>, With<Children>, Without<ChildOf>);
type MovedChild = (Or<(Changed<Transform>, Changed<ChildOf>)>, With<ChildOf>);
type Node = (Option<&'static Transform>, Option<&'static Children>, Option<&'static mut GlobalTransform>, Any);

#[derive(Default)]
struct Scratch {
    moved: Vec<Entity>,
    /// By entity index: whether it is in `moved`.
    marks: Vec<bool>,
    queue: VecDeque<(Entity, Affine3A)>,
}

fn place_trees(
    (roots, children): (Query<Any, MovedRoot>, Query<Any, MovedChild>),
    (orphaned, unplaced): (Removed<ChildOf>, Removed<Transform>),
    parents: Query<(&ChildOf, Any)>,
    mut nodes: Query<Node>,
    mut motion: ResMut<Motion>,
    mut scratch: Local<Scratch>,
) {
    let Scratch { moved, marks, queue } = &mut *scratch;
    let still_there = orphaned.chain(unplaced).filter(|&entity| nodes.contains(entity));
    for entity in roots.iter().chain(&children).map(|(entity, _)| entity).chain(still_there) {
        let index = entity.index() as usize;
        marks.resize(marks.len().max(index + 1), false);
        if !std::mem::replace(&mut marks[index], true) {
            moved.push(entity);
        }
    }

    let parent = |entity: &Entity| parents.find(*entity).map(|(parent, _)| parent.0);
    // The work is mostly waiting for memory, so each row is asked for well before it is needed.
    moved.iter().for_each(|&entity| parents.prefetch(entity));
    for &top in moved.iter() {
        let ancestors = || std::iter::successors(parent(&top), parent);
        if !ancestors().any(|ancestor| marks.get(ancestor.index() as usize) == Some(&true)) {
            parent(&top).into_iter().chain([top]).for_each(|entity| nodes.prefetch(entity));
            queue.push_back((top, Affine3A::IDENTITY));
        }
    }
    for (top, above) in queue.iter_mut() {
        // An entity with no transform of its own passes on its parent's.
        let mut ancestors = std::iter::successors(parent(top), parent);
        *above = ancestors.find_map(|ancestor| nodes.find(ancestor)?.2.map(GlobalTransform::matrix)).unwrap_or(*above);
    }
    while let Some((entity, above)) = queue.pop_front() {
        queue.get(8).into_iter().for_each(|&(soon, _)| nodes.prefetch(soon));
        let Some((local, children, global, _)) = nodes.find_mut(entity) else { continue };
        let matrix = local.map_or(above, |local| above * local.matrix());
        global.into_iter().for_each(|mut global| motion.put(entity, &mut global, matrix));
        children.into_iter().for_each(|children| queue.extend(children.iter().map(|&child| (child, matrix))));
    }
    moved.drain(..).for_each(|entity| marks[entity.index() as usize] = false);
}

fn close_moves(new: Query<Any, Added<GlobalTransform>>, mut motion: ResMut<Motion>) {
    if std::mem::take(&mut motion.logging) {
        // An entity placed for the first time did not come from the origin.
        if !new.is_empty() {
            motion.moves.retain(|moved| !new.contains(moved.entity));
        }
        motion.moves.sort_unstable_by_key(|moved| moved.entity);
    }
}

impl Motion {
    #[inline]
    fn put(&mut self, entity: Entity, global: &mut GlobalTransform, to: Affine3A) {
        let from = std::mem::replace(&mut global.matrix, to);
        if self.logging && from != to {
            self.moves.push(Move { entity, from, to });
        }
    }
}
