//! Who is in the room, and how they run.

use oriel::prelude::*;

#[derive(Component, Default)]
pub struct Player {
    pub name: String,
    /// The last thing that they said.
    pub said: String,
    /// Whether their seat is being kept for them.
    pub away: bool,
}

/// A line of chat, from a client. The server fills in `player`.
#[derive(Event, Default)]
pub struct Say {
    pub player: u32,
    pub text: String,
}

/// Metres a second.
const SPEED: f32 = 6.0;
const LONGEST_LINE: usize = 60;

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Player>()?;
    scope.system(FixedUpdate, seat)?;
    scope.system(FixedUpdate, listen)?;
    scope.system(FixedUpdate, run)
}

/// Only the server hears of these, so only it spawns.
fn seat(
    events: EventReader<PlayerEvent>,
    mut players: Query<(Entity, &Replicated, &mut Player)>,
    mut commands: Commands,
) {
    for event in &events {
        if event.kind == PlayerEventKind::Joined {
            let place = event.player - 1;
            commands.spawn((
                Name::new(format!("player{}", event.player)),
                Player { name: event.name.clone(), ..Player::default() },
                Replicated::owned_by(event.player),
                Transform::at(vec3((place % 5) as f32 * 3.0 - 6.0, 0.0, 4.0 + (place / 5 % 3) as f32)),
                CharacterController::default().with_radius(0.4).with_height(1.4),
            ));
        }
        for (entity, _, mut player) in players.iter_mut().filter(|(_, mark, _)| mark.owner == event.player) {
            player.away = event.kind == PlayerEventKind::Dropped;
            if event.kind == PlayerEventKind::Left {
                commands.despawn(entity);
            }
        }
    }
}

fn listen(lines: EventReader<Say>, mut players: Query<(&Replicated, &mut Player)>) {
    for line in &lines {
        for (_, mut player) in players.iter_mut().filter(|(mark, _)| mark.owner == line.player) {
            player.said = line.text.chars().take(LONGEST_LINE).collect();
        }
    }
}

/// A client has only its own player's input, and so predicts only that one.
fn run(input: Res<Input>, mut players: Query<(&Replicated, &mut CharacterController)>) {
    for (mark, mut body) in &mut players {
        let stick = input.player(mark.owner).vector("move") * SPEED;
        body.velocity = vec3(stick.x, body.velocity.y, -stick.y);
    }
}
