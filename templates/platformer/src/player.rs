//! Running, jumping, breaking crates and coming back, and the camera that follows.

use oriel::{Atlases, prelude::*};

use crate::run::{Ground, Run, Screen, class_at, cue};

#[derive(Component, Default)]
pub struct Player {
    #[field(unit = "m/s")]
    speed: f32,
    #[field(unit = "m/s")]
    pub jump_speed: f32,
    /// A jump still works for this long after running off an edge.
    #[field(unit = "s")]
    coyote_time: f32,
    /// A jump that is asked for this long before landing is made on landing.
    #[field(unit = "s")]
    jump_buffer: f32,
    /// How long it has been off the ground.
    #[field(unit = "s")]
    airborne: f32,
    /// How long ago a jump was asked for.
    #[field(unit = "s")]
    wished: f32,
    /// Where it comes back.
    pub home: Vec3,
    /// Sends it home.
    pub hurt: bool,
}

/// Multiples of gravity. A jump is cut short by letting go, and falls faster than it rose.
const RISING: f32 = 4.6;
const CUT_SHORT: f32 = 11.0;
const FALLING: f32 = 6.0;
const FASTEST_FALL: f32 = 22.0;
const HEIGHT: f32 = 0.87;
const SEA: f32 = -14.0;
/// The lowest that the camera goes.
const HORIZON: f32 = -7.5;

pub type Players<'w> = Query<'w, (&'static mut Player, &'static mut CharacterController2d, &'static mut Transform)>;

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Player>()?;
    scope.system(FixedUpdate, steer.in_set("game"))?;
    scope.system(FixedUpdate, bump.in_set("game"))?;
    scope.system(FixedUpdate, rescue.in_set("game"))?;
    scope.system(FixedUpdate, follow.in_set("game"))
}

fn steer(
    (time, input, screen): (Res<FixedTime>, Res<Input>, Res<State<Screen>>),
    (mut players, mut looks): (Players, Query<(&mut Sprite, &mut SpriteAnimation), With<Player>>),
    mut commands: Commands,
) -> Result<()> {
    let is_playing = screen.get() == Screen::Play;
    let stick = if is_playing { input.vector("move") } else { Vec2::ZERO };
    let (mut player, mut body, transform) = players.single_mut()?;
    let most = if body.grounded { 70.0 } else { 50.0 } * time.delta;
    let change = (stick.x * player.speed - body.velocity.x).clamp(-most, most);
    (body.velocity.x, body.drops) = (body.velocity.x + change, stick.y < -0.6);

    if body.grounded && player.airborne > 0.25 {
        cue(&mut commands, "land", transform.position);
    }
    player.airborne = if body.grounded { 0.0 } else { player.airborne + time.delta };
    player.wished = if is_playing && input.pressed("jump") { 0.0 } else { player.wished + time.delta };
    if player.wished <= player.jump_buffer && player.airborne <= player.coyote_time {
        body.velocity.y = player.jump_speed;
        (player.wished, player.airborne) = (player.jump_buffer, player.coyote_time);
        cue(&mut commands, "jump", transform.position);
    }
    let rising = if input.held("jump") { RISING } else { CUT_SHORT };
    body.gravity_scale = if body.velocity.y > 0.0 { rising } else { FALLING };
    body.velocity.y = body.velocity.y.max(-FASTEST_FALL);

    let (mut sprite, mut animation) = looks.single_mut()?;
    if stick.x != 0.0 {
        sprite.flip_x = stick.x < 0.0;
    }
    let on_foot = if body.velocity.x.abs() > 0.5 { "run" } else { "idle" };
    let in_air = if body.velocity.y > 0.0 { "jump" } else { "fall" };
    animation.clip = if body.grounded { on_foot } else { in_air }.into();
    Ok(())
}

fn bump(
    (time, atlases, mut run): (Res<FixedTime>, Res<Atlases>, ResMut<Run>),
    (mut players, mut grounds): (Players, Query<(&mut TileLayer, &GlobalTransform), With<Ground>>),
    mut commands: Commands,
) -> Result<()> {
    let (_, mut body, transform) = players.single_mut()?;
    let rise = body.velocity.y * time.delta;
    for (mut ground, place) in &mut grounds {
        let cell = ground.cell_at(place, transform.position + Vec3::Y * (HEIGHT + rise));
        if rise > 0.0 && class_at(&atlases, &ground, cell) == Some("crate") {
            ground.set_tile(cell, None)?;
            (body.velocity.y, run.coins) = (0.0, run.coins + 1);
            cue(&mut commands, "crack", ground.center_of(place, cell));
        }
    }
    Ok(())
}

fn rescue(mut input: ResMut<Input>, mut players: Players, mut commands: Commands) -> Result<()> {
    let (mut player, mut body, mut transform) = players.single_mut()?;
    if player.hurt || transform.position.y <= SEA {
        cue(&mut commands, "hurt", transform.position);
        input.rumble(0, Rumble::default().with_strong(1.0))?;
        (player.hurt, transform.position, body.velocity) = (false, player.home, Vec2::ZERO);
    }
    Ok(())
}

fn follow(
    time: Res<FixedTime>,
    players: Query<(&Transform, &CharacterController2d), With<Player>>,
    mut cameras: Query<&mut Transform, (With<Camera>, Without<Player>)>,
) -> Result<()> {
    let (Transform { position, .. }, body) = players.single()?;
    let ahead = vec3(position.x + 2.0 + body.velocity.x * 0.4, (position.y - 2.5).max(HORIZON), 10.0);
    for mut camera in &mut cameras {
        camera.position = camera.position.lerp(ahead, 4.0 * time.delta);
    }
    Ok(())
}
