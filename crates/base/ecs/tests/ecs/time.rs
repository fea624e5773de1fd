//! Time and random streams.

use super::*;

fn clocks(world: &World) -> (&Time, &FixedTime) {
    (world.resource().unwrap(), world.resource().unwrap())
}

#[test]
fn a_delta_must_be_finite_and_not_negative() {
    let mut world = World::new(0);
    assert_eq!([f64::NAN, f64::INFINITY, -0.1].map(|delta| code(world.update(delta))), [Code::InvalidValue; 3]);
    world.resource_mut::<FixedTime>().unwrap().step = 0.0;
    assert_eq!(code(world.step()), Code::InvalidValue);
    assert_eq!(clocks(&world).0.frame, 0);
}

#[test]
fn time_past_the_limits_is_dropped_and_counted() -> Result<()> {
    let mut world = World::new(0);
    world.insert_resource(FixedTime::new(0.125));
    world.resource_mut::<FixedTime>()?.max_steps = 3;
    world.resource_mut::<Time>()?.max_delta = 0.6875;
    world.update(2.0)?;
    let (time, fixed) = clocks(&world);
    assert_eq!((fixed.tick, fixed.overstep, fixed.dropped_updates), (3, 0.5, 2));
    assert_eq!((time.delta, time.dropped_seconds), (0.6875, 1.3125 + 0.25));
    world.update(0.0625)?;
    assert_eq!((clocks(&world).1.tick, clocks(&world).1.overstep), (4, 0.0));
    Ok(())
}

#[test]
fn a_step_is_one_fixed_step_whatever_the_rounding() -> Result<()> {
    let mut world = World::new(0);
    world.insert_resource(FixedTime::new(0.7));
    world.update(0.1)?;
    (0..1000).try_for_each(|_| world.step())?;
    assert_eq!((clocks(&world).0.frame, clocks(&world).1.tick), (1001, 1000));
    let mut world = World::new(0);
    (0..1440).try_for_each(|_| world.update(1.0 / 144.0))?;
    assert_eq!(clocks(&world).1.tick, 600);
    Ok(())
}

#[test]
fn a_stream_depends_only_on_the_seed_and_its_name() {
    let draw = |random: &mut Random, name| [(); 4].map(|()| random.stream(name).u64());
    let mut busy = Random::new(1);
    let (first, other, second) = (draw(&mut busy, "loot"), draw(&mut busy, "fog"), draw(&mut busy, "loot"));
    let mut quiet = Random::new(1);
    assert_eq!([first, second], [draw(&mut quiet, "loot"), draw(&mut quiet, "loot")]);
    assert!(first != other && first != second && first != draw(&mut Random::new(2), "loot"));
    let (mut stream, mut counts) = (quiet.stream("dice"), [0; 6]);
    (0..6000).for_each(|_| counts[stream.below(6) as usize] += 1);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    assert!((0..1000).all(|_| (2.0..=3.0).contains(&stream.range(2.0..3.0))));
}
