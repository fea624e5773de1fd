//! `position += velocity × dt`.

use std::hint::black_box;

use bevy_ecs::query::QueryState;
use oriel_ecs::{FixedTime, IntoSystem, Query, Res, Schedule, floats, floats_mut};

use crate::{components::*, race::*};

const DT: f32 = 1.0 / 60.0;
const WORK: Schedule = Schedule::new("Work");

/// As the manual teaches it.
fn by_row(time: Res<FixedTime>, mut movers: Query<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in &mut movers {
        position.0 += velocity.0 * time.delta;
    }
}

fn by_span(time: Res<FixedTime>, mut movers: Query<(&mut Position, &Velocity)>) -> oriel_core::Result<()> {
    for (positions, velocities) in movers.spans_mut()? {
        let dt = time.delta;
        floats_mut(positions).iter_mut().zip(floats(velocities)).for_each(|(position, speed)| *position += speed * dt);
    }
    Ok(())
}

fn advance(positions: &mut [Position], velocities: &[Velocity], dt: f32) {
    positions.iter_mut().zip(velocities).for_each(|(position, velocity)| position.0 += velocity.0 * dt);
}

fn add_oriel<M>(race: &mut Race, form: &'static str, mut world: oriel_ecs::World, system: impl IntoSystem<M>) {
    world.add_system(WORK, system).unwrap();
    race.add((ORIEL, form), world, |world| timed(|| world.run_schedule(WORK).unwrap()), oriel_total);
}

fn add_peers(race: &mut Race, bevy: impl Fn() -> bevy_ecs::world::World, hecs: impl Fn() -> hecs::World) {
    type Movers = (&'static mut Position, &'static Velocity);
    type BevyForm = fn(&mut QueryState<Movers>, &mut bevy_ecs::world::World, f32);
    let forms: [(_, BevyForm); 2] = [
        ("for_each", |query, world, dt| query.iter_mut(world).for_each(|(mut it, velocity)| it.0 += velocity.0 * dt)),
        ("slices", |query, world, dt| {
            query.contiguous_iter_mut(world).unwrap().for_each(|(mut it, velocities)| advance(&mut it, velocities, dt));
        }),
    ];
    for (form, work) in forms {
        let mut world = bevy();
        let mut query = world.query();
        race.add((BEVY, form), world, move |world| timed(|| work(&mut query, world, black_box(DT))), bevy_total);
    }
    type HecsForm = fn(&mut hecs::PreparedQuery<Movers>, &mut hecs::World, f32);
    let forms: [(_, HecsForm); 3] = [
        ("query_mut", |_, world, dt| {
            for (position, velocity) in world.query_mut::<Movers>() {
                position.0 += velocity.0 * dt;
            }
        }),
        ("prepared", |query, world, dt| query.query_mut(world).for_each(|(it, velocity)| it.0 += velocity.0 * dt)),
        ("slices", |_, world, dt| {
            let columns = world.archetypes().filter_map(|it| it.get::<&mut Position>().zip(it.get::<&Velocity>()));
            columns.for_each(|(mut positions, velocities)| advance(&mut positions, &velocities, dt));
        }),
    ];
    for (form, work) in forms {
        let mut query = hecs::PreparedQuery::new();
        race.add((HECS, form), hecs(), move |world| timed(|| work(&mut query, world, black_box(DT))), hecs_total);
    }
}

fn columns() -> (Vec<Position>, Vec<Velocity>) {
    (0..MILLION).map(mover).unzip()
}

pub fn rows() -> Race {
    let mut race = Race::per_entity(MILLION);
    add_oriel(&mut race, "for loop", oriel_movers(MILLION).0, by_row);
    add_peers(&mut race, || bevy_movers(MILLION).0, || hecs_movers(MILLION).0);
    race.add(
        (PLAIN, "two Vecs"),
        columns(),
        |it| timed(|| advance(&mut it.0, &it.1, black_box(DT))),
        |it| total(&it.0),
    );
    race
}

pub fn spans() -> Race {
    let mut race = Race::per_entity(MILLION);
    add_oriel(&mut race, "spans", oriel_movers(MILLION).0, by_span);
    let (positions, velocities) = columns();
    let positions = Vec::from_iter(positions.iter().map(|it| it.0.to_array()));
    let velocities = Vec::from_iter(velocities.iter().flat_map(|it| it.0.to_array()));
    let flat = move |positions: &mut Vec<[f32; 3]>| {
        let dt = black_box(DT);
        timed(|| positions.as_flattened_mut().iter_mut().zip(&velocities).for_each(|(it, speed)| *it += speed * dt))
    };
    let result = |it: &mut Vec<[f32; 3]>| total(&Vec::from_iter(it.iter().map(|&parts| Position(parts.into()))));
    race.add((PLAIN, "flat f32 loop"), positions, flat, result);
    race
}

pub fn fragmented() -> Race {
    const COUNT: usize = 100_000;
    components! { A; B; C; D; E; F; G; H; I; }
    /// Spreads a world's entities over 500 archetypes, by the bits of their numbers.
    macro_rules! spread {
        ($movers:ident, |$world:ident, $entity:ident, $tag:ident| $insert:expr) => {
            spread!($movers, $world, $entity, $tag, $insert, A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
        };
        ($movers:ident, $world:ident, $entity:ident, $tag:ident, $insert:expr, $($name:ident $bit:literal)*) => {{
            let (mut $world, entities) = $movers(COUNT);
            for (index, $entity) in entities.into_iter().enumerate() {
                $(if (index % 500) >> $bit & 1 == 1 {
                    let $tag = $name;
                    $insert;
                })*
            }
            $world
        }};
    }
    let mut race = Race::per_entity(COUNT);
    add_oriel(&mut race, "for loop", spread!(oriel_movers, |world, it, tag| world.insert(it, tag).unwrap()), by_row);
    add_peers(
        &mut race,
        || spread!(bevy_movers, |world, it, tag| world.entity_mut(it).insert(tag)),
        || spread!(hecs_movers, |world, it, tag| world.insert_one(it, tag).unwrap()),
    );
    race
}
