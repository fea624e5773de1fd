//! What a level's map places: the start, coins, hazards and flags.

use oriel::prelude::*;

use crate::{
    player::{Player, Players},
    run::{Run, Screen, cue},
};

/// Brings the player here, once.
#[derive(Component, Default)]
struct Start;

#[derive(Component, Default)]
struct Coin;

#[derive(Component, Default)]
struct Hazard;

/// Becomes the player's `home` when it is passed.
#[derive(Component, Default)]
struct Checkpoint;

#[derive(Component, Default)]
struct Goal {
    /// The next level. With none, the game is won.
    next: Handle<Scene>,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Start>()?;
    scope.component::<Coin>()?;
    scope.component::<Hazard>()?;
    scope.component::<Checkpoint>()?;
    scope.component::<Goal>()?;
    scope.system(FixedUpdate, arrive.in_set("game"))?;
    scope.system(FixedUpdate, touch.in_set("game"))
}

fn arrive(
    starts: Query<(Entity, &GlobalTransform), With<Start>>,
    mut players: Players,
    mut commands: Commands,
) -> Result<()> {
    for (start, place) in &starts {
        let (mut player, mut body, mut transform) = players.single_mut()?;
        (player.home, transform.position, body.velocity) = (place.position(), place.position(), Vec2::ZERO);
        commands.despawn(start);
    }
    Ok(())
}

type Flags<'w> =
    Query<'w, (&'static GlobalTransform, Option<&'static Goal>, &'static mut SpriteAnimation), With<Checkpoint>>;

fn touch(
    (time, contacts): (Res<FixedTime>, EventReader<Contact2d>),
    (mut run, mut screen): (ResMut<Run>, ResMut<State<Screen>>),
    (hazards, coins, mut flags): (Query<&Hazard>, Query<&GlobalTransform, With<Coin>>, Flags),
    (mut players, mut commands): (Query<&mut Player>, Commands),
) {
    if screen.get() == Screen::Play {
        run.seconds += time.delta;
    }
    // A sensor is always a contact's `a`.
    for contact in contacts.iter().filter(|contact| contact.started) {
        let Some(mut player) = players.find_mut(contact.b) else { continue };
        player.hurt |= hazards.contains(contact.a);
        if let Some(place) = coins.find(contact.a) {
            cue(&mut commands, "coin", place.position());
            commands.despawn(contact.a);
            run.coins += 1;
        }
        let Some((place, goal, mut animation)) = flags.find_mut(contact.a) else { continue };
        cue(&mut commands, "flag", place.position());
        commands.remove::<Checkpoint>(contact.a);
        (player.home, animation.clip) = (place.position(), "raised".into());
        run.finished += u32::from(goal.is_some());
        match goal {
            Some(&Goal { next }) if !next.is_none() => {
                commands
                    .run(move |world| world.get_mut::<SceneInstance>(world.find("level")?).map(|it| it.scene = next));
            }
            Some(_) => screen.set(Screen::Won),
            None => {}
        }
    }
}
