//! Coins, the enemy, and things that spin.

use oriel::prelude::*;

use crate::{
    player::Player,
    run::{Run, Screen, effect},
};

#[derive(Component, Default)]
pub struct Coin {
    sound: Handle<Audio>,
}

#[derive(Component, Default)]
struct Enemy {
    /// It chases a player who is nearer than this.
    #[field(unit = "m")]
    sight: f32,
    /// How hard it throws a player whom it catches.
    #[field(unit = "m/s")]
    shove: f32,
    sound: Handle<Audio>,
}

#[derive(Component, Default)]
struct Spin {
    #[field(unit = "rad/s")]
    velocity: Vec3,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Coin>()?;
    scope.component::<Enemy>()?;
    scope.component::<Spin>()?;
    scope.system(FixedUpdate, gather.in_set("game"))?;
    scope.system(FixedUpdate, chase.in_set("game"))?;
    scope.system(FixedUpdate, spin.in_set("game"))
}

fn gather(
    (time, contacts): (Res<FixedTime>, EventReader<Contact>),
    (mut run, mut screen, mut sound): (ResMut<Run>, ResMut<State<Screen>>, ResMut<Sound>),
    (coins, players): (Query<&Coin>, Query<&Player>),
    mut commands: Commands,
) {
    if screen.get() == Screen::Play {
        run.seconds += time.delta;
    }
    let mut left = coins.count();
    // A sensor is always a contact's `a`.
    for contact in contacts.iter().filter(|contact| contact.started && players.contains(contact.b)) {
        let Some(coin) = coins.find(contact.a) else { continue };
        sound.play(effect(coin.sound).with_pitch(1.0 + run.coins as f32 * 0.03));
        commands.despawn(contact.a);
        (run.coins, left) = (run.coins + 1, left - 1);
        if left == 0 {
            screen.set(Screen::Won);
        }
    }
}

fn chase(
    (contacts, mut sound, mut input): (EventReader<Contact>, ResMut<Sound>, ResMut<Input>),
    mut players: Query<(Entity, &GlobalTransform, &mut CharacterController), With<Player>>,
    mut enemies: Query<(Entity, &Enemy, &GlobalTransform, &mut NavAgent)>,
) -> Result<()> {
    let (player, prey, mut body) = players.single_mut()?;
    for (entity, enemy, place, mut agent) in &mut enemies {
        let away = prey.position() - place.position();
        agent.target = if away.length() < enemy.sight { player } else { Entity::NONE };
        if contacts.iter().any(|contact| contact.started && contact.other(entity) == Some(player)) {
            body.velocity = away.with_y(0.0).normalize_or_zero().with_y(0.6) * enemy.shove;
            sound.play(effect(enemy.sound).with_position(place.position()));
            input.rumble(0, Rumble::default().with_strong(1.0))?;
        }
    }
    Ok(())
}

fn spin(time: Res<FixedTime>, mut spinners: Query<(&Spin, &mut Transform)>) {
    for (spin, mut transform) in &mut spinners {
        transform.rotate(Quat::from_scaled_axis(spin.velocity * time.delta));
    }
}
