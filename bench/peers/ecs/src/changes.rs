//! Finding the changed rows among a million. hecs records no changes, so it is absent.

use bevy_ecs::{
    change_detection::{ContiguousRef, Ref},
    component::{Component, Mutable},
    prelude as bevy,
};
use oriel_ecs::{Changed, QueryState};

use crate::{components::*, forest::rounds, race::*};

/// `Position`, with the column summary that Bevy offers on request.
#[derive(Component)]
#[component(summary_tick)]
struct Summarised(Position);

/// How many rows were found, and the sum of their X.
type Found = (u32, f64);

fn count(found: &mut Found, position: &Position) {
    *found = (found.0 + 1, found.1 + f64::from(position.0.x));
}

fn result(found: &mut Found) -> f64 {
    f64::from(found.0) + found.1
}

/// Each side's first run finds every row, and is never its fastest.
pub fn find(changes: usize) -> Race {
    let mut race = Race::in_microseconds();
    let ((mut world, entities), mut choices) = (oriel_movers(MILLION), rounds(changes, MILLION));
    let mut changed = QueryState::<&Position, Changed<Position>>::new(&mut world).unwrap();
    let time = move |found: &mut Found| {
        choices.next().into_iter().flatten().for_each(|it| world.get_mut::<Position>(entities[it]).unwrap().0.x += 1.0);
        timed(|| changed.read(&world).iter().for_each(|position| count(found, position)))
    };
    race.add((ORIEL, "Changed"), (0, 0.0), time, result);
    add_bevy::<Position>(&mut race, (BEVY, "Changed"), changes);
    add_bevy::<Position>(&mut race, (BEVY, "slices of ticks"), changes);
    add_bevy::<Summarised>(&mut race, ("bevy_ecs with summary_tick", "slices of ticks"), changes);
    race
}

trait Placed: Component<Mutability = Mutable> {
    fn new(position: Position) -> Self;

    fn position(&self) -> &Position;
}

impl Placed for Position {
    fn new(position: Position) -> Self {
        position
    }

    fn position(&self) -> &Position {
        self
    }
}

impl Placed for Summarised {
    fn new(position: Position) -> Self {
        Self(position)
    }

    fn position(&self) -> &Position {
        &self.0
    }
}

fn add_bevy<P: Placed>(race: &mut Race, name: (&'static str, &'static str), changes: usize) {
    let (mut world, mut choices) = (bevy::World::new(), rounds(changes, MILLION));
    let entities: Vec<_> = world.spawn_batch((0..MILLION).map(mover).map(|it| (P::new(it.0), it.1))).collect();
    let (mut filtered, mut sliced) = (world.query_filtered::<&P, bevy::Changed<P>>(), world.query::<Ref<P>>());
    let time = move |found: &mut Found| {
        for index in choices.next().into_iter().flatten() {
            let mut placed = world.get_mut::<P>(entities[index]).unwrap();
            *placed = P::new(Position(placed.position().0 + oriel_core::math::Vec3::X));
        }
        let time = match name.1 {
            "Changed" => timed(|| filtered.iter(&world).for_each(|placed| count(found, placed.position()))),
            _ => timed(|| sliced.contiguous_iter(&world).unwrap().for_each(|column| scan(column, found))),
        };
        world.clear_trackers();
        time
    };
    race.add(name, (0, 0.0), time, result);
}

fn scan<P: Placed>(column: ContiguousRef<P>, found: &mut Found) {
    let (last_run, this_run, stamps) = (column.last_run_tick(), column.this_run_tick(), column.changed_ticks_slice());
    let (values, ticks) = ContiguousRef::split(column);
    if ticks.summary_tick_is_changed() != Some(false) {
        // Testing a chunk at a time lets the compiler use SIMD.
        let is_new = |tick: &bevy_ecs::change_detection::Tick| tick.is_newer_than(last_run, this_run);
        for (values, ticks) in values.chunks(64).zip(stamps.chunks(64)) {
            if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                values.iter().zip(ticks).filter(|it| is_new(it.1)).for_each(|it| count(found, it.0.position()));
            }
        }
    }
}
