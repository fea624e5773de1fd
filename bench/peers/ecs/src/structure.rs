//! Spawning, adding and removing, and reading by handle.

use std::time::Duration;

use oriel_core::math::Vec3;

use crate::{components::*, forest::scattered, race::*};

components! {
    Matrix([f32; 16]);
    Tint([f32; 4]);
    Small(u32);
}

/// `Small`, kept outside Bevy's tables.
#[derive(bevy_ecs::component::Component)]
#[component(storage = "SparseSet")]
struct SparseSmall(u32);

pub fn spawn() -> Race {
    const COUNT: usize = 100_000;
    type Four = (Position, Velocity, Matrix, Tint);
    const _: () = assert!(size_of::<Four>() == 104);
    fn all() -> impl ExactSizeIterator<Item = Four> {
        (0..COUNT).map(mover).map(|(position, velocity)| (position, velocity, Matrix([1.0; 16]), Tint([0.5; 4])))
    }
    /// Making and dropping the world are not timed, and only one world is alive at a time.
    fn add<W: 'static>(
        race: &mut Race,
        name: (&'static str, &'static str),
        new: fn() -> W,
        fill: fn(&mut W),
        sum: fn(&mut W) -> f64,
    ) {
        let time = move |result: &mut f64| {
            let mut world = new();
            let time = timed(|| fill(&mut world));
            *result = sum(&mut world);
            time
        };
        race.add(name, 0.0, time, |result| *result);
    }
    let (mut race, oriel, bevy) = (Race::per_entity(COUNT), || oriel_ecs::World::new(0), bevy_ecs::world::World::new);
    add(
        &mut race,
        (ORIEL, "one by one"),
        oriel,
        |world| all().for_each(|it| _ = world.spawn(it).unwrap()),
        oriel_total,
    );
    add(&mut race, (ORIEL, "batch"), oriel, |world| _ = world.spawn_batch(all()).unwrap(), oriel_total);
    add(&mut race, (BEVY, "one by one"), bevy, |world| all().for_each(|it| _ = world.spawn(it)), bevy_total);
    add(&mut race, (BEVY, "batch"), bevy, |world| _ = world.spawn_batch(all()), bevy_total);
    add(
        &mut race,
        (HECS, "one by one"),
        hecs::World::new,
        |world| all().for_each(|it| _ = world.spawn(it)),
        hecs_total,
    );
    add(&mut race, (HECS, "batch"), hecs::World::new, |world| _ = world.spawn_batch(all()), hecs_total);
    race
}

pub fn add_remove() -> Race {
    const COUNT: usize = 10_000;
    /// The result is the sum of the small components while they are on, less their sum once they are off.
    fn add<W: 'static, E: 'static>(
        race: &mut Race,
        name: (&'static str, &'static str),
        (world, entities): (W, Vec<E>),
        [on, off]: [fn(&mut W, &[E]); 2],
        sum: fn(&mut W) -> u32,
    ) {
        let time = move |(world, result): &mut (W, f64)| -> Duration {
            let (adding, while_on) = (timed(|| on(world, &entities)), sum(world));
            let removing = timed(|| off(world, &entities));
            *result = f64::from(while_on) - f64::from(sum(world));
            adding + removing
        };
        race.add(name, (world, 0.0), time, |it| it.1);
    }
    let mut race = Race::per_entity(COUNT);
    add(
        &mut race,
        (ORIEL, "insert, remove"),
        oriel_movers(COUNT),
        [
            |world, all| all.iter().for_each(|&it| world.insert(it, Small(3)).unwrap()),
            |world, all| all.iter().for_each(|&it| world.remove::<Small>(it).unwrap()),
        ],
        |world| world.query::<&Small, ()>().unwrap().iter().map(|small| small.0).sum(),
    );
    macro_rules! bevy {
        ($library:expr, $small:ident) => {
            add(
                &mut race,
                ($library, "insert_batch, remove"),
                bevy_movers(COUNT),
                [
                    |world, all| world.insert_batch(all.iter().map(|&it| (it, $small(3)))),
                    |world, all| all.iter().for_each(|&it| _ = world.entity_mut(it).remove::<$small>()),
                ],
                |world| world.query::<&$small>().iter(world).map(|small| small.0).sum(),
            )
        };
    }
    bevy!(BEVY, Small);
    bevy!("bevy_ecs with SparseSet", SparseSmall);
    add(
        &mut race,
        (HECS, "insert_one, remove_one"),
        hecs_movers(COUNT),
        [
            |world, all| all.iter().for_each(|&it| world.insert_one(it, Small(3)).unwrap()),
            |world, all| all.iter().for_each(|&it| _ = world.remove_one::<Small>(it).unwrap()),
        ],
        |world| world.query_mut::<&Small>().into_iter().map(|small| small.0).sum(),
    );
    race
}

pub fn random_get() -> Race {
    const READS: usize = 100_000;
    fn add<W: 'static, E: Copy + 'static>(
        race: &mut Race,
        name: (&'static str, &'static str),
        (mut world, entities): (W, Vec<E>),
        read: fn(&mut W, &[E]) -> Vec3,
    ) {
        let chosen = Vec::from_iter(scattered(READS, MILLION, 0).into_iter().map(|index| entities[index]));
        race.add(
            name,
            Vec3::ZERO,
            move |sum| timed(|| *sum = read(&mut world, &chosen)),
            |sum| sum.element_sum().into(),
        );
    }
    let mut race = Race::per_entity(READS);
    add(&mut race, (ORIEL, "world.get"), oriel_movers(MILLION), |world, all| {
        all.iter().map(|&it| world.get::<Position>(it).unwrap().0).sum()
    });
    add(&mut race, (ORIEL, "query.get"), oriel_movers(MILLION), |world, all| {
        let query = world.query::<&Position, ()>().unwrap();
        all.iter().map(|&it| query.get(it).unwrap().0).sum()
    });
    add(&mut race, (BEVY, "world.get"), bevy_movers(MILLION), |world, all| {
        all.iter().map(|&it| world.get::<Position>(it).unwrap().0).sum()
    });
    add(&mut race, (BEVY, "query.get"), bevy_movers(MILLION), |world, all| {
        let mut state = world.query::<&Position>();
        let query = state.query(world);
        all.iter().map(|&it| query.get(it).unwrap().0).sum()
    });
    add(&mut race, (HECS, "view"), hecs_movers(MILLION), |world, all| {
        let view = world.view_mut::<&Position>();
        all.iter().map(|&it| view.get(it).unwrap().0).sum()
    });
    race
}
