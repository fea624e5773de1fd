//! Ready cameras: one that orbits, one that follows and one that flies.
//!
//! Internal to Oriel: games use the `oriel` crate. A rig keeps all of its state in its component and its `Transform`.

mod fly;
mod follow;
mod orbit;

use std::f32::consts::FRAC_PI_2;

use oriel_core::{
    Result, SortedSet, codes,
    math::{Quat, Vec2, Vec3},
};
use oriel_ecs::{Component, Entity, FixedUpdate, IntoSystem, Last, QueryState, Schedule, Time, Update, World};
use oriel_input::{Input, Key, PlayerInput};
use oriel_plugin::Scope;
use oriel_scene::Hierarchy;

pub use self::{fly::FlyCamera, follow::FollowCamera, orbit::OrbitCamera};

/// The set of the systems that move cameras, in `Update` and in `FixedUpdate`.
pub const RIGS: &str = "rigs";

/// Straight up or down, a camera would have no left and right.
const STEEPEST: f32 = FRAC_PI_2 - 0.01;
/// Radians for a pixel of the mouse, and for a second of a stick or an axis at 1.
const PER_PIXEL: f32 = 0.005;
const PER_SECOND: f32 = 3.0;

/// Adds the three rigs.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    add::<OrbitCamera>(scope)?;
    add::<FollowCamera>(scope)?;
    add::<FlyCamera>(scope)
}

trait Rig: Component + Copy + PartialEq {
    const NAME: &str;
    /// Whether it follows something. It then moves in fixed steps too, and so is smoothed just as its target is.
    const FOLLOWS: bool;

    /// Whose input it takes.
    fn player(&self) -> u32;

    /// What its fields should be, if they are not.
    fn fault(&self) -> Option<&'static str>;

    /// Where its entity should be, and how turned. In a fixed step there is no `input`.
    fn advance(&mut self, world: &World, entity: Entity, input: Option<&PlayerInput>) -> Result<Option<(Vec3, Quat)>>;
}

fn add<R: Rig>(scope: &mut Scope) -> Result<()> {
    let schedules: &[Schedule] = if R::FOLLOWS { &[Update, FixedUpdate] } else { &[Update] };
    for schedule in schedules {
        let (mut rigs, is_fixed) = (QueryState::<(Entity, &R)>::new(scope.world())?, *schedule == FixedUpdate);
        let mut reported = SortedSet::new();
        let run = move |world: &mut World| -> Result<()> {
            let all: Vec<_> = rigs.read(world).iter().map(|(entity, rig)| (entity, *rig)).collect();
            reported.retain(|it| all.iter().any(|(entity, rig)| entity == it && rig.fault().is_some()));
            for (entity, before) in all {
                if let Some(wanted) = before.fault() {
                    if !is_fixed && reported.insert(entity) {
                        let (entity, component) = (world.path(entity), R::NAME.into());
                        world.report(codes::InvalidComponent { entity, component, wanted: wanted.into() }.into());
                    }
                    continue;
                }
                let (mut rig, input) = (before, world.resource::<Input>()?.player(before.player()));
                let pose = rig.advance(world, entity, Some(input).filter(|_| !is_fixed))?;
                pose.into_iter().for_each(|(position, turn)| oriel_physics::put(world, entity, position, Some(turn)));
                if rig != before {
                    *world.get_mut(entity)? = rig;
                }
            }
            Ok(())
        };
        let system = run.named(&format!("oriel.{}", R::NAME)).in_set(RIGS).in_set(Last);
        scope.system(schedule.clone(), system.before("oriel.propagateLast"))?;
    }
    Ok(())
}

/// How far a player has asked to turn in this update: left and down, in radians.
fn look(world: &World, input: &PlayerInput, buttons: &[Key]) -> Result<Vec2> {
    let rate = PER_SECOND * world.resource::<Time>()?.delta;
    if input.has_axis("look") {
        return Ok(-input.vector("look") * rate);
    }
    let dragged = if is_dragging(input, buttons) { input.motion() * Vec2::new(-1.0, 1.0) } else { Vec2::ZERO };
    Ok(dragged * PER_PIXEL - input.right_stick() * rate)
}

fn is_dragging(input: &PlayerInput, buttons: &[Key]) -> bool {
    buttons.iter().any(|&button| input.held(button) || input.released(button))
}

/// A camera's rotation, `yaw` to the left and `pitch` down from -Z.
fn facing(yaw: f32, pitch: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch)
}

/// Where a target is, if it exists and is somewhere.
fn position_of(world: &World, target: Option<Entity>) -> Option<Vec3> {
    let target = target.filter(|&target| world.contains(target))?;
    Some(oriel_physics::place(world, target).position).filter(|position| position.abs().cmple(Vec3::splat(1e6)).all())
}

fn not_negative(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| (0.0..=1e6).contains(number))
}
