//! One fixed step of every agent: each finds its route, then each chooses its velocity, then all move.
//!
//! Invariant: agents are taken in the order of their entities, and one that moves its own `Transform` ends on its mesh.

use oriel_core::{
    Error, Result, codes,
    math::{Vec2, Vec3},
};
use oriel_ecs::{Entity, FixedTime, FixedUpdate, QueryState, World};
use oriel_plugin::Scope;
use oriel_scene::{GlobalTransform, Hierarchy, Transform, invalid};

use crate::{
    NavAgent, NavState, Navigation,
    avoid::{Crowd, Walker},
    complaints::Complaints,
    follower::{heading, space_of},
    ground::{Ground, Spot, flat, raised},
    navigating,
    surface::{self, is_sane},
};

/// An agent that is further than this many metres from its mesh is lost.
const REACH: f32 = 3.0;
const MOST_AGENTS: usize = 20_000;

/// Gives an entity's body this level velocity, and says whether it has a body to give it to.
pub type Drive = fn(&mut World, Entity, Vec3) -> bool;

struct Row {
    entity: Entity,
    agent: NavAgent,
    /// Of its feet, in the world.
    position: Vec3,
    /// Where it will be on its mesh.
    next: Option<Vec3>,
}

/// What an agent that is on a mesh means to do.
struct Plan<'a> {
    row: usize,
    on: (&'a Ground, Spot),
    goal: Option<Vec3>,
    left: f32,
    /// Whether it stood at its end before this step.
    was_done: bool,
}

/// Adds navigation meshes, [`Navigation`] and [`NavAgent`].
pub fn agents(scope: &mut Scope, drive: Drive) -> Result<()> {
    surface::plugin(scope)?;
    scope.component::<NavAgent>()?;
    let mut all = QueryState::<(Entity, &NavAgent, &Transform), ()>::new(scope.world())?;
    let mut complaints = Complaints::default();
    let step = move |world: &mut World| -> Result<()> {
        // The game may have moved it in this step, which its `GlobalTransform` does not show yet.
        let row = |(entity, agent, transform): (Entity, &NavAgent, &Transform)| {
            let position = space_of(world, entity).0.transform_point3(transform.position) - Vec3::Y * agent.elevation;
            Row { entity, agent: agent.clone(), position, next: None }
        };
        let mut rows: Vec<_> = all.read(world).iter().map(row).collect();
        rows.sort_unstable_by_key(|row| row.entity);
        let seconds = world.resource::<FixedTime>()?.delta;
        if !rows.is_empty() {
            let plans = plan(world, &mut rows, &mut complaints)?;
            choose(&mut rows, &plans, seconds);
        }
        rows.into_iter().try_for_each(|row| carry_out(world, row, drive, seconds))?;
        complaints.report(world);
        Ok(())
    };
    scope.system(FixedUpdate, navigating("oriel.steerAgents", step))
}

fn plan<'a>(world: &'a World, rows: &mut [Row], complaints: &mut Complaints) -> Result<Vec<Plan<'a>>> {
    let (navigation, mut plans) = (world.resource::<Navigation>()?, Vec::new());
    for (index, Row { entity, agent, position, .. }) in rows.iter_mut().enumerate() {
        let chased = world.try_get::<GlobalTransform>(agent.target).map(GlobalTransform::position);
        let goal = chased.or(agent.destinations.first().copied());
        let is_finite = [*position, agent.velocity, agent.planned_for].into_iter().chain(goal).all(is_sane);
        let fault = agent.fault().or((!is_finite).then_some("a finite position and goal"));
        let found = match fault {
            _ if index >= MOST_AGENTS => {
                let (what, limit) = ("navigation agents".into(), MOST_AGENTS as u64);
                Err((Entity::NONE, Error::from(codes::LimitExceeded { what, found: limit + 1, limit })))
            }
            Some(wanted) => Err((*entity, invalid(world, *entity, "NavAgent", wanted))),
            None => navigation.locate(*position, REACH, agent.surface).ok_or_else(|| {
                let name = world.path(*entity);
                match navigation.is_ready() {
                    true => (*entity, codes::OffNavMesh { entity: name, position: position.to_array() }.into()),
                    false => (*entity, codes::NavMeshMissing { user: name }.into()),
                }
            }),
        };
        let on = match found {
            Ok(on) => on,
            Err((whose, error)) => {
                if !navigation.is_loading {
                    complaints.add(whose, error);
                }
                (agent.state, agent.velocity, agent.planned_for) = (NavState::Lost, Vec3::ZERO, Vec3::ZERO);
                agent.route.clear();
                continue;
            }
        };
        let left = goal.map_or(0.0, |goal| agent.plan(on.0, on.1, goal));
        let goes_on = chased.is_none() && agent.destinations.len() > 1;
        if goal.is_none() {
            agent.route.clear();
        } else if goes_on && left <= agent.radius {
            let reached = agent.destinations.remove(0);
            agent.destinations.extend(agent.patrol.then_some(reached));
        }
        // It does not slow down for a destination that is not its last.
        let (left, was_done) = (if goes_on { f32::INFINITY } else { left }, agent.state != NavState::Moving);
        plans.push(Plan { row: index, on, goal, left, was_done });
    }
    Ok(plans)
}

fn choose(rows: &mut [Row], plans: &[Plan], seconds: f32) {
    let walker = |plan: &Plan| {
        let Row { agent: NavAgent { velocity, radius, speed, moves, .. }, position, .. } = rows[plan.row];
        let position = raised(flat(position), plan.on.1.position.y);
        Walker { position, velocity: flat(velocity), radius, speed, goal: plan.goal, yields: !plan.was_done, moves }
    };
    let (crowd, mut near) = (Crowd::new(plans.iter().map(walker).collect()), Vec::new());
    for (index, plan) in plans.iter().enumerate() {
        let (Row { agent, position, next, .. }, (ground, spot)) = (&mut rows[plan.row], plan.on);
        crowd.neighbors(index, &mut near);
        // Not all who have one goal can stand on it. One who has stopped stays so across a wider gap.
        let joins = |&(gap, other): &(f32, usize)| {
            let Plan { left, was_done, .. } = plans[other];
            let is_shared = crowd.walkers[index].shares_goal(&crowd.walkers[other]);
            is_shared && was_done && left < plan.left && gap < agent.radius * if plan.was_done { 1.0 } else { 0.4 }
        };
        let left = if plan.left.is_finite() && near.iter().any(joins) { 0.0 } else { plan.left };
        let chosen = crowd.choose(index, &near, agent.wish(spot, left), plan.on);
        let velocity = flat(agent.velocity).move_towards(chosen, agent.acceleration * seconds);
        let step = (velocity * seconds).clamp_length_max(if plan.goal.is_some() { left } else { f32::INFINITY });
        let push = crowd.push(index, &near).clamp_length_max(agent.speed.max(1.0) * seconds);
        let end = if step + push == Vec2::ZERO { spot } else { ground.slide(spot, step + push) };

        agent.state = match plan.goal {
            None => NavState::Idle,
            Some(_) if left > 0.0 => NavState::Moving,
            Some(_) if agent.complete => NavState::Arrived,
            Some(_) => NavState::Blocked,
        };
        let moved = flat(end.position - *position);
        let velocity = if moved.length() < 1e-4 { Vec2::ZERO } else { moved / seconds };
        (agent.velocity, *next) = (raised(velocity.clamp_length_max(agent.speed.max(1.0)), 0.0), Some(end.position));
    }
}

fn carry_out(world: &mut World, Row { entity, agent, position, next }: Row, drive: Drive, seconds: f32) -> Result<()> {
    if agent.moves {
        let (before, (space, turn)) = (*world.get::<Transform>(entity)?, space_of(world, entity));
        let (mut transform, is_driven) = (before, drive(world, entity, agent.velocity));
        if let Some(next) = next.filter(|next| !is_driven && next.distance(position) > 1e-4) {
            transform.position = space.inverse().transform_point3(next + Vec3::Y * agent.elevation);
        }
        if let Some(facing) =
            heading(agent.velocity).filter(|_| agent.state == NavState::Moving && agent.turn_speed > 0.0)
        {
            transform.rotation =
                transform.rotation.rotate_towards(turn.inverse() * facing, agent.turn_speed * seconds).normalize();
        }
        if transform != before && transform.position.is_finite() {
            *world.get_mut::<Transform>(entity)? = transform;
        }
    }
    if *world.get::<NavAgent>(entity)? != agent {
        *world.get_mut::<NavAgent>(entity)? = agent;
    }
    Ok(())
}
