//! Work on the whole World, measured against its own limit.

use oriel_ecs::Snapshot;

use crate::{components::*, race::*};

pub fn snapshot() -> Race {
    let mut race = Race::per_entity(MILLION);
    // The first row is spoilt between the two halves, so a restore that did nothing would show.
    let ((world, entities), mut snapshot) = (oriel_movers(MILLION), Snapshot::default());
    let time = move |world: &mut oriel_ecs::World| {
        let saving = timed(|| world.snapshot_into(&mut snapshot).unwrap());
        world.get_mut::<Position>(entities[0]).unwrap().0.x += 1.0;
        saving + timed(|| world.restore(&snapshot).unwrap())
    };
    race.add((ORIEL, "snapshot_into, restore"), world, time, oriel_total);
    let live: (Vec<_>, Vec<_>) = (0..MILLION).map(mover).unzip();
    let mut copy = live.clone();
    let time = move |live: &mut (Vec<Position>, Vec<Velocity>)| {
        let saving = timed(|| (copy.0.copy_from_slice(&live.0), copy.1.copy_from_slice(&live.1)));
        live.0[0].0.x += 1.0;
        saving + timed(|| (live.0.copy_from_slice(&copy.0), live.1.copy_from_slice(&copy.1)))
    };
    race.add((PLAIN, "the components' bytes, out and back"), live, time, |live| total(&live.0));
    race
}

pub fn kernel() -> Race {
    fn orbit((positions, velocities): (&mut [Position], &mut [Velocity])) {
        for (Position(position), Velocity(velocity)) in positions.iter_mut().zip(velocities) {
            for _ in 0..16 {
                let squared = position.length_squared() + 1.0;
                *velocity -= *position / (squared * squared.sqrt()) * 0.01;
                *position += *velocity * 0.01;
            }
        }
    }
    let (mut race, cores) = (Race::per_entity(MILLION), std::thread::available_parallelism().map_or(1, usize::from));
    for (name, threads) in [((ORIEL, &*format!("{cores} threads").leak()), cores), (("one thread", "par_spans"), 1)] {
        let mut world = oriel_movers(MILLION).0;
        world.set_threads(threads);
        let time = |world: &mut oriel_ecs::World| {
            timed(|| world.query::<(&mut Position, &mut Velocity), ()>().unwrap().par_spans(orbit).unwrap())
        };
        race.add(name, world, time, oriel_total);
    }
    race
}
