//! Scratch memory, and frames that allocate nothing.

use super::*;

#[test]
fn a_steady_frame_allocates_nothing() -> Result<()> {
    fn travel(time: Res<FixedTime>, mut rows: Query<(&mut Position, &Health)>) {
        rows.par_for_each(|(mut position, health)| position.0.x += health.0 as f32 * time.delta);
    }
    fn rank(arena: Arena, rows: Query<&Health>, mut pings: EventWriter<Ping>) {
        let order = arena.collect(rows.iter().map(|health| health.0));
        order.sort_unstable();
        pings.send(Ping(order[order.len() - 1] + arena.slice(100, 1)[0]));
    }
    fn churn(mut commands: Commands, mut random: ResMut<Random>, old: Query<(Entity, &ChildOf), With<Stunned>>) {
        for (entity, &parent) in &old {
            commands.despawn(entity);
            commands.spawn((Health(random.stream("health").below(9)), Stunned, parent));
        }
    }
    fn tally(pings: EventReader<Ping>, lost: Removed<Health>, new: Query<(), Added<Health>>, mut score: ResMut<Score>) {
        score.0 += (pings.len() + lost.count() + new.count()) as u32;
    }
    fn mix(mut buffers: ResMut<Buffers>) -> Result<()> {
        let id = buffers.create::<f32>(1000)?;
        buffers.lease([id])?[0].fill(1.0);
        buffers.free(id)
    }
    for threads in [1, 4] {
        let mut world = World::new(0);
        world.set_threads(threads);
        world.insert_resource(Score(0));
        let parent = spawn_all(&mut world, (0..10_000).map(|number| (Health(number), Position::default())))[0];
        spawn_all(&mut world, (0..20).map(|_| (Health(0), Stunned, ChildOf(parent))));
        world.on_add::<Stunned>(|_, entity, commands| commands.insert(entity, Position::default()))?;
        world.add_system(FixedUpdate, travel)?;
        world.add_system(FixedUpdate, rank)?;
        world.add_system(Update, churn.run_if(|time: Res<Time>| time.frame > 0))?;
        world.add_system(Update, tally)?;
        world.add_system(Update, mix)?;
        let mut changed = QueryState::<(), Changed<Health>>::new(&mut world)?;
        let mut frames = |count| {
            for _ in 0..count {
                world.update(2.0 / 60.0).unwrap();
                assert!(changed.read(&world).count() >= 20);
            }
        };
        assert!(allocation_counter::measure(|| frames(10)).count_total > 0, "the counter counts");
        assert_eq!(allocation_counter::measure(|| frames(100)).count_total, 0);
        assert_eq!((world.resource(), world.threads_started()), (Ok(&Score(10_020 + 110 * 42 - 20)), threads - 1));
    }
    Ok(())
}

#[test]
fn buffers_keep_to_their_budget_and_a_freed_handle_goes_stale() -> Result<()> {
    let mut world = World::new(0);
    let buffers = world.resource_mut::<Buffers>()?;
    buffers.set_budget(100);
    let (a, b) = (buffers.create::<u32>(10)?, buffers.create::<u32>(9)?);
    assert_eq!([3, usize::MAX].map(|length| code(buffers.create::<f64>(length))), [Code::LimitExceeded; 2]);
    let [first, second] = buffers.lease([a, b])?;
    (first[0], second[8]) = (7, 8);
    assert_eq!(code(buffers.lease([a, a])), Code::BufferLeased);
    buffers.free(a)?;
    let next = buffers.create::<u32>(10)?;
    assert_eq!((code(buffers.get(a)), buffers.get(next)?, buffers.get(b)?[8]), (Code::StaleBuffer, &[0; 10][..], 8));
    world.restore(&world.snapshot()?)?;
    assert_eq!(code(world.resource::<Buffers>()?.get(b)), Code::StaleBuffer);
    Ok(())
}
