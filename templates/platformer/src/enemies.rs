//! Snails that patrol and bees that hover. Landing on one is the end of it.

use oriel::{Atlases, prelude::*};

use crate::{
    player::{Player, Players},
    run::{Ground, class_at, cue},
};

#[derive(Component, Default)]
struct Enemy;

#[derive(Component, Default)]
struct Hover {
    /// How far it flies up and down.
    #[field(unit = "m")]
    reach: f32,
    #[field(unit = "s")]
    time: f32,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Enemy>()?;
    scope.component::<Hover>()?;
    scope.system(FixedUpdate, patrol.in_set("game"))?;
    scope.system(FixedUpdate, hover.in_set("game"))?;
    scope.system(FixedUpdate, fight.in_set("game"))
}

fn patrol(
    atlases: Res<Atlases>,
    grounds: Query<(&TileLayer, &GlobalTransform), With<Ground>>,
    mut walkers: Query<(&GlobalTransform, &mut CharacterController2d, &mut Sprite), With<Enemy>>,
) {
    for (place, mut body, mut sprite) in &mut walkers {
        let step = place.position() + vec3(body.velocity.x.signum() * 0.5, -0.5, 0.0);
        // It turns at a wall, and where the level earth ends.
        let has_floor = grounds.iter().any(|(it, own)| class_at(&atlases, it, it.cell_at(own, step)) == Some("earth"));
        if body.grounded && (body.actual_velocity.x == 0.0 || !has_floor) {
            body.velocity.x *= -1.0;
        }
        sprite.flip_x = body.velocity.x < 0.0;
    }
}

fn hover(time: Res<FixedTime>, mut fliers: Query<(&mut Hover, &mut Transform)>) {
    for (mut hover, mut transform) in &mut fliers {
        hover.time += time.delta;
        transform.position.y = math::sin(hover.time * 2.0) * hover.reach;
    }
}

type Enemies<'w> = Query<'w, (Entity, &'static GlobalTransform), (With<Enemy>, Without<Player>)>;

fn fight(enemies: Enemies, mut players: Players, mut commands: Commands) -> Result<()> {
    let (mut player, mut body, transform) = players.single_mut()?;
    for (enemy, place) in &enemies {
        let away = transform.position - place.position();
        if away.x.abs() > 0.6 || away.y.abs() > 0.65 {
            continue;
        }
        if away.y > 0.2 && body.velocity.y < 0.0 {
            body.velocity.y = player.jump_speed * 0.9;
            commands.despawn(enemy);
            cue(&mut commands, "stomp", place.position());
        } else {
            player.hurt = true;
        }
    }
    Ok(())
}
