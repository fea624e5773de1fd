//! Turns local transforms into world transforms.
//!
//! Invariant: only what moved, and what hangs from it, is visited. It is one schedule, run wherever fresh transforms
//! are needed, so that each change is dealt with once.

mod trees;

use oriel_core::Result;
use oriel_ecs::{
    Added, Changed, ChildOf, Children, First, FixedUpdate, IntoSystem, Last, Query, ResMut, Schedule, Startup, Update,
    Without, World,
};
use oriel_plugin::Scope;

use crate::{
    GlobalTransform, Transform,
    columns::compose,
    motion::{Motion, Move},
    tree::Any,
};

const PROPAGATE: Schedule = Schedule::new("oriel.Propagate");

pub(crate) fn plugin(scope: &mut Scope) -> Result<()> {
    scope.resource(Motion::default())?;
    scope.system(PROPAGATE, place_lone)?;
    scope.system(PROPAGATE, trees::place_trees)?;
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
    (motion.count, motion.logging, motion.epoch) = (0, motion.enabled, epoch);
    propagate(world)
}

type Lone = (Changed<Transform>, Without<ChildOf>, Without<Children>);

fn place_lone(mut lone: Query<(Any, &Transform, &mut GlobalTransform), Lone>, motion: ResMut<Motion>) {
    let motion = motion.into_inner();
    let logged = usize::from(motion.logging);
    lone.map_spans(
        move |rows| Motion::room(motion, rows * logged),
        |((entities, _), locals, globals), moves| {
            let mut at = 0;
            while at < locals.len() {
                let matrix = compose(&locals[at]);
                if at < moves.len() {
                    moves[at] = Move::new(entities[at], &globals[at].matrix, &matrix);
                }
                globals[at].matrix = matrix;
                at += 1;
            }
        },
    );
}

fn close_moves(new: Query<Any, Added<GlobalTransform>>, mut motion: ResMut<Motion>) {
    if std::mem::take(&mut motion.logging) {
        motion.close(new.iter().map(|(entity, _)| entity));
    }
}
