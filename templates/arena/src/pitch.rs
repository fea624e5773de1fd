//! The gate, the ball and the score. The server decides all three.

use oriel::prelude::*;

use crate::players::Player;

#[derive(Component, Default)]
struct Gate {
    /// What someone must stand on.
    plate: Entity,
    open: bool,
}

#[derive(Component, Default)]
struct Ball {
    /// Where it comes back after a goal.
    start: Vec3,
    /// The name of the last who kicked it.
    kicker: String,
}

#[derive(Resource, Default)]
pub struct Score(pub u32);

/// A goal, from the server to every player.
#[derive(Event, Default)]
pub struct Scored {
    pub name: String,
}

/// In metres.
const PLATE_RADIUS: f32 = 1.3;
const REACH: f32 = 1.6;
const GOAL_LINE: f32 = -5.0;
/// Metres a second.
const KICK: f32 = 9.0;

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Gate>()?;
    scope.component::<Ball>()?;
    scope.resource(Score(0))?;
    scope.system(FixedUpdate, oriel::system_set("pitch").run_if(|net: Res<Net>| net.is_server()))?;
    scope.system(FixedUpdate, lift.in_set("pitch"))?;
    scope.system(FixedUpdate, kick.in_set("pitch"))?;
    scope.system(FixedUpdate, score.in_set("pitch"))
}

/// It closes slowly, so that one who plays alone has a chance.
fn lift(
    time: Res<FixedTime>,
    (places, players): (Query<&GlobalTransform>, Query<&GlobalTransform, With<Player>>),
    mut gates: Query<(&mut Gate, &mut Transform)>,
) -> Result<()> {
    for (mut gate, mut transform) in &mut gates {
        let plate = places.get(gate.plate)?.position();
        let open = players.iter().any(|player| player.position().distance(plate) < PLATE_RADIUS);
        let (goal, speed): (f32, f32) = if open { (-0.65, 4.0) } else { (0.6, 0.4) };
        if (gate.open, transform.position.y) != (open, goal) {
            let y = transform.position.y;
            (gate.open, transform.position.y) = (open, goal.clamp(y - speed * time.delta, y + speed * time.delta));
        }
    }
    Ok(())
}

fn kick(
    input: Res<Input>,
    players: Query<(&Replicated, &Player, &Transform)>,
    mut balls: Query<(&mut Ball, &mut RigidBody, &Transform)>,
) {
    for (_, player, from) in players.iter().filter(|(mark, ..)| input.player(mark.owner).pressed("kick")) {
        for (mut ball, mut body, at) in &mut balls {
            let away = (at.position - from.position).with_y(0.0);
            if away.length() < REACH {
                (body.velocity, ball.kicker) = (away.normalize_or_zero() * KICK, player.name.clone());
            }
        }
    }
}

fn score(
    mut score: ResMut<Score>,
    mut net: ResMut<Net>,
    mut balls: Query<(&mut Ball, &mut RigidBody, &mut Transform)>,
) {
    for (mut ball, mut body, mut transform) in &mut balls {
        let Vec3 { y, z, .. } = transform.position;
        if z < GOAL_LINE {
            score.0 += 1;
            net.send(Scored { name: std::mem::take(&mut ball.kicker) });
        }
        if z < GOAL_LINE || y < -2.0 {
            (transform.position, body.velocity, body.angular_velocity) = (ball.start, Vec3::ZERO, Vec3::ZERO);
        }
    }
}
