//! Running, jumping and falling off.

use oriel::prelude::*;

use crate::run::{Screen, effect};

#[derive(Component, Default)]
pub struct Player {
    #[field(unit = "m/s")]
    speed: f32,
    #[field(unit = "m/s")]
    jump_speed: f32,
    /// Where each attempt starts.
    pub start: Vec3,
    /// Where it comes back after a fall.
    home: Vec3,
    /// How long it has been off the ground.
    #[field(unit = "s")]
    airborne: f32,
    jump_sound: Handle<Audio>,
    land_sound: Handle<Audio>,
    step_sound: Handle<Audio>,
    fall_sound: Handle<Audio>,
}

/// Standing on this makes its middle the player's `home`.
#[derive(Component, Default)]
struct Checkpoint;

/// A jump still works for this many seconds after running off an edge.
const GRACE: f32 = 0.12;
const ABYSS: f32 = -12.0;

type Players<'w> = Query<'w, (&'static mut Player, &'static mut CharacterController, &'static mut Transform)>;

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Player>()?;
    scope.component::<Checkpoint>()?;
    scope.system(FixedUpdate, steer.in_set("game"))?;
    scope.system(FixedUpdate, rescue.in_set("game"))?;
    scope.system(FixedUpdate, animate.in_set("game"))
}

fn steer(
    (time, input, screen): (Res<FixedTime>, Res<Input>, Res<State<Screen>>),
    mut sound: ResMut<Sound>,
    camera: Query<&FollowCamera>,
    mut players: Players,
) -> Result<()> {
    let (is_playing, camera) = (screen.get() == Screen::Play, camera.single()?);
    let wish = if is_playing { camera.heading(input.vector("move")) } else { Vec3::ZERO };
    for (mut player, mut body, mut transform) in &mut players {
        let wanted = (wish * player.speed).with_y(body.velocity.y);
        body.velocity = body.velocity.move_towards(wanted, if body.grounded { 50.0 } else { 22.0 } * time.delta);
        // Between attempts, it turns to the camera.
        let facing = if is_playing { wish } else { camera.heading(vec2(-0.4, -1.0)) };
        if facing.length() > 0.1 {
            let turned = Transform::default().looking_at(facing).rotation;
            transform.rotation = transform.rotation.slerp(turned, 14.0 * time.delta);
        }

        if body.grounded && player.airborne > 2.0 * GRACE {
            sound.play(effect(player.land_sound));
        }
        player.airborne = if body.grounded { 0.0 } else { player.airborne + time.delta };
        if is_playing && input.pressed("jump") && player.airborne < GRACE {
            (body.velocity.y, player.airborne) = (player.jump_speed, GRACE);
            sound.play(effect(player.jump_sound));
        }
    }
    Ok(())
}

fn rescue(mut sound: ResMut<Sound>, checkpoints: Query<&GlobalTransform, With<Checkpoint>>, mut players: Players) {
    for (mut player, mut body, mut transform) in &mut players {
        if let Some(checkpoint) = body.ground.and_then(|ground| checkpoints.find(ground)) {
            player.home = checkpoint.position();
        }
        if transform.position.y < ABYSS {
            (transform.position, body.velocity) = (player.home + Vec3::Y, Vec3::ZERO);
            sound.play(effect(player.fall_sound));
        }
    }
}

fn animate(
    (screen, events): (Res<State<Screen>>, EventReader<AnimationEvent>),
    (mut sound, mut random): (ResMut<Sound>, ResMut<Random>),
    mut players: Query<(&Player, &CharacterController, &mut Animator)>,
) {
    for (player, body, mut animator) in &mut players {
        animator.set("speed", body.velocity.with_y(0.0).length());
        animator.set("grounded", player.airborne < GRACE);
        animator.set("won", screen.get() == Screen::Won);
        if events.iter().any(|event| event.name == "step") {
            sound.play(effect(player.step_sound).with_volume(0.4).with_pitch(random.stream("steps").range(0.85..1.15)));
        }
    }
}
