//! The player's craft, and the camera that follows it.

use oriel::prelude::*;

use crate::arena::{RADIUS, Solid};

/// Metres per second.
const TOP_SPEED: f32 = 9.0;
/// Radians per second.
const TURN_RATE: f32 = 2.2;
/// Half the craft's width, in metres.
const SIZE: f32 = 0.9;

#[derive(Component, Default)]
pub struct Craft {
    #[field(unit = "m/s")]
    speed: f32,
}

/// Keeps a camera behind an entity.
#[derive(Component, Default)]
struct Follow {
    target: Option<Entity>,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Craft>()?;
    scope.component::<Follow>()?;
    scope.system(FixedUpdate, steer)?;
    scope.system(FixedUpdate, follow)
}

/// How hard to go forward, and to turn left, each from -1 to 1.
fn controls(input: &Input) -> (f32, f32) {
    if input.held(Key::MouseLeft) {
        return (1.0, (2.0 - 4.0 * input.pointer().x / input.viewport().x as f32).clamp(-1.0, 1.0));
    }
    let throttle = input.axis(Key::KeyS, Key::KeyW) + input.axis(Key::ArrowDown, Key::ArrowUp);
    let turn = input.axis(Key::KeyD, Key::KeyA) + input.axis(Key::ArrowRight, Key::ArrowLeft);
    (throttle.clamp(-1.0, 1.0), turn.clamp(-1.0, 1.0))
}

fn steer(
    time: Res<FixedTime>,
    input: Res<Input>,
    mut crafts: Query<(&mut Transform, &mut Craft)>,
    solids: Query<(&GlobalTransform, &Solid)>,
) {
    let (throttle, turn) = controls(&input);
    for (mut transform, mut craft) in &mut crafts {
        craft.speed += (throttle * TOP_SPEED - craft.speed) * 3.0 * time.delta;
        transform.rotate_y(turn * TURN_RATE * time.delta);
        let mut position = transform.position + transform.forward() * craft.speed * time.delta;
        for (place, solid) in &solids {
            let away = (position - place.position()).with_y(0.0);
            position += away.normalize_or_zero() * (solid.radius + SIZE - away.length()).max(0.0);
        }
        transform.position = position.with_y(0.0).clamp_length_max(RADIUS - SIZE).with_y(position.y);
    }
}

fn follow(time: Res<FixedTime>, mut cameras: Query<(&mut Transform, &Follow)>, places: Query<&GlobalTransform>) {
    for (mut camera, follow) in &mut cameras {
        let Some(target) = follow.target.and_then(|target| places.get(target).ok()) else { continue };
        let wanted = target.position() - target.forward() * 7.0 + Vec3::Y * 4.5;
        camera.position = camera.position.lerp(wanted, 3.0 * time.delta);
        camera.look_at(target.position() + Vec3::Y * 1.5);
    }
}
