//! Snapshots, saves and comparisons.

use super::*;

/// Stands for a physics engine: private state that feeds back into the World.
struct Wind(u32);

impl Resource for Wind {}

impl Participant for Wind {
    const NAME: &'static str = "wind";
    const VERSION: u32 = 1;

    fn save(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.0.to_le_bytes());
    }

    fn load(&self, bytes: &[u8]) -> Result<Self> {
        bytes.try_into().map(u32::from_le_bytes).map(Self).map_err(Error::game)
    }
}

/// A game whose result depends on the order of iteration, free handles, random streams, a participant, and on
/// changes, removals and events that wait for systems that seldom run.
fn game(threads: usize) -> Result<World> {
    fn fold(score: &mut Score, number: u32) {
        score.0 = score.0.wrapping_mul(31).wrapping_add(number);
    }
    fn drift(mut rows: Query<&mut Position>, wind: Res<Wind>) {
        rows.par_for_each(|mut position| position.0.x += (wind.0 % 7) as f32 * 0.1);
    }
    fn live(
        mut commands: Commands,
        mut rows: Query<(Entity, &mut Health)>,
        mut random: ResMut<Random>,
        mut out: EventWriter<Ping>,
    ) {
        let mut dice = random.stream("life");
        let skip = dice.below(rows.count() as u32) as usize;
        let Some((entity, mut health)) = rows.iter_mut().nth(skip) else { return };
        match dice.below(6) {
            0 => commands.despawn(entity),
            1 => _ = commands.spawn((Health(1), ChildOf(entity))),
            2 => commands.insert(entity, Title(health.0.to_string())),
            3 => commands.insert(entity, Stunned),
            4 => health.0 += 1,
            _ => out.send(Ping(entity.index())),
        }
    }
    type Watched = (Changed<Health>, Without<Stunned>);
    fn watch(rows: Query<Entity, Watched>, lost: Removed<Health>, pings: EventReader<Ping>, mut score: ResMut<Score>) {
        let entities = rows.iter().chain(lost).map(Entity::index);
        entities.chain(pings.iter().map(|ping| ping.0)).for_each(|number| fold(&mut score, number));
    }
    let mut world = World::new(9);
    world.set_threads(threads);
    world.insert_resource(Score(0));
    world.insert_resource(Wind(1));
    world.add_participant::<Wind>()?;
    world.register::<Title>().and(world.register::<Stunned>())?;
    let populate =
        |world: &mut World| _ = spawn_all(world, (0..5000).map(|number| (Health(number), Position::default())));
    world.add_system(Startup, populate)?;
    world.add_system(FixedUpdate, |mut wind: ResMut<Wind>, score: Res<Score>| {
        wind.0 = wind.0.rotate_left(1) ^ score.0
    })?;
    world.add_system(FixedUpdate, drift)?;
    world.add_system(FixedUpdate, live)?;
    world.add_system(Schedule::new("Seldom"), watch)?;
    world.add_system(Update, |world: &mut World| match world.resource::<FixedTime>()?.tick % 70 {
        0 => world.run_schedule(Schedule::new("Seldom")),
        _ => Ok(()),
    })?;
    Ok(world)
}

fn run(world: &mut World, ticks: u32) -> Result<StateHash> {
    (0..ticks).try_for_each(|_| world.step()).map(|()| world.hash())
}

#[test]
fn a_restored_run_gives_the_same_hash_on_one_thread_or_eight() -> Result<()> {
    let mut ends = Vec::new();
    for threads in [1, 8] {
        let mut world = game(threads)?;
        let (middle, snapshot) = (run(&mut world, 300)?, world.snapshot()?);
        let end = run(&mut world, 300)?;
        world.restore(&snapshot)?;
        assert_eq!((world.hash(), run(&mut world, 300)?), (middle, end));
        let mut other = game(9 - threads)?;
        other.restore(&Snapshot::from_bytes(&snapshot.to_bytes())?)?;
        assert_eq!((run(&mut other, 300)?, other.snapshot()?), (end, world.snapshot()?));
        assert_eq!((world.threads_started(), world.take_errors()), (threads - 1, vec![]));
        ends.push(end);
    }
    assert_eq!(ends[0], ends[1]);
    Ok(())
}

#[test]
fn outside_readers_change_no_snapshot_and_see_everything_after_a_restore() -> Result<()> {
    #[derive(Component, Default)]
    struct Unused;
    let (mut watched, mut alone) = (game(1)?, game(1)?);
    let mut changed = QueryState::<(), (Changed<Health>, Without<Unused>)>::new(&mut watched)?;
    let mut removed = RemovedState::<Position>::new(&mut watched)?;
    for _ in 0..100 {
        run(&mut watched, 1)?;
        changed.read(&watched);
        alone.step()?;
    }
    assert!(removed.read(&watched).count() > 0);
    assert_eq!(watched.snapshot()?, alone.snapshot()?);
    let epoch = watched.epoch();
    watched.restore(&alone.snapshot()?)?;
    assert_eq!((watched.epoch(), changed.read(&watched).count()), (epoch + 1, alone.entity_count()));
    Ok(())
}

#[test]
fn a_restore_undoes_the_order_of_tables_and_later_resources() -> Result<()> {
    let mut world = World::new(0);
    let empty = world.snapshot()?;
    world.spawn(Health(0)).and(world.spawn(Title::default()))?;
    world.insert_resource(Score(1));
    world.restore(&empty)?;
    let order = vec![world.spawn(Title::default())?, world.spawn(Health(0))?];
    assert_eq!((matching::<()>(&mut world), world.has_resource::<Score>()), (order, false));
    Ok(())
}

#[test]
fn a_snapshot_of_another_build_is_refused_and_nothing_is_lost() -> Result<()> {
    #[derive(Component, Default)]
    struct Health(f32);
    struct NewWind;
    impl Resource for NewWind {}
    impl Participant for NewWind {
        const NAME: &'static str = "wind";
        const VERSION: u32 = 2;

        fn save(&self, _: &mut Vec<u8>) {}

        fn load(&self, _: &[u8]) -> Result<Self> {
            Ok(Self)
        }
    }
    let mut old = World::new(0);
    old.spawn(crate::Health(1))?;
    old.insert_resource(Wind(0));
    old.add_participant::<Wind>()?;
    type Build = fn(&mut World) -> Result<()>;
    let builds: [(Build, &str); 4] = [
        (|_| Ok(()), "is not declared"),
        (|world| world.register::<Health>().map(drop), "has other fields now"),
        (|world| world.register::<crate::Health>().map(drop), "is not a participant"),
        (
            |world| {
                world.insert_resource(NewWind);
                world.register::<crate::Health>().and(world.add_participant::<NewWind>())
            },
            "has version 2, not 1",
        ),
    ];
    for (build, reason) in builds {
        let mut world = World::new(0);
        world.spawn(Title("kept".into())).and(build(&mut world))?;
        let before = world.snapshot()?;
        assert_eq!(failure(world.restore(&old.snapshot()?)).detail["reason"], reason);
        assert_eq!(world.snapshot()?, before);
    }
    Ok(())
}

#[test]
fn damaged_bytes_and_newer_formats_are_refused_by_name() -> Result<()> {
    let world = World::new(0);
    let bytes = world.snapshot()?.to_bytes();
    let edited = |at: usize| [&bytes[..at], &[bytes[at] + 1], &bytes[at + 1..]].concat();
    assert!((0..bytes.len()).all(|length| code(Snapshot::from_bytes(&bytes[..length])) == Code::FileMalformed));
    assert_eq!([30, 8].map(|at| code(Snapshot::from_bytes(&edited(at)))), [Code::FileMalformed, Code::FormatTooNew]);
    assert_eq!(code(Save::from_json(json!({ "format": 2 }))), Code::FormatTooNew);
    assert_eq!([json!([]), json!({ "format": 1 })].map(|json| code(Save::from_json(json))), [Code::FileMalformed; 2]);
    Ok(())
}

#[test]
fn wrong_bytes_under_a_right_checksum_give_an_error_or_a_world_that_can_be_read() -> Result<()> {
    let mut world = World::new(0);
    world.add_system(Schedule::new("Never"), |_: EventReader<Ping>, _: Removed<Health>| {})?;
    let parent = world.spawn((Health(1), Title("parent".into()), Stunned))?;
    let child = spawn_all(&mut world, [(ChildOf(parent), Health(2)); 2])[0];
    world.despawn(child).and(world.send(Ping(1)))?;
    let (good, mut refused) = (world.snapshot()?, 0);
    for (at, flip) in (20..good.to_bytes().len()).flat_map(|at| [(at, 1), (at, 0xff)]) {
        let mut bytes = good.to_bytes();
        bytes[at] ^= flip;
        let sum = xxhash_rust::xxh64::xxh64(&bytes[20..], 0);
        bytes[12..20].copy_from_slice(&sum.to_le_bytes());
        match world.restore(&Snapshot::from_bytes(&bytes)?) {
            Ok(()) => assert_eq!(world.save()?.as_json()["entities"].as_array().unwrap().len(), world.entity_count()),
            Err(_) => refused += 1,
        }
        world.recover(&good)?;
    }
    assert!(refused > 500);
    Ok(())
}

#[test]
fn a_save_gives_back_the_same_state_and_handles() -> Result<()> {
    let mut world = game(1)?;
    run(&mut world, 200)?;
    let odd = world.spawn(Position(Vec3::new(f32::NAN, f32::NEG_INFINITY, -0.0)))?;
    let (young, old) = (world.spawn(())?, world.spawn(ChildOf(odd))?);
    world.insert(young, ChildOf(odd))?;
    let text = world.save()?.as_json().to_string();
    let mut other = game(1)?;
    other.on_add::<Health>(|_, _, _| panic!("a load calls no hook"))?;
    other.load(&Save::from_json(text.parse().unwrap())?)?;
    assert_eq!((other.hash(), &other.get::<Children>(odd)?[..]), (world.hash(), &[old, young][..]));
    assert_eq!(other.spawn(())?, world.spawn(())?);
    Ok(())
}

#[test]
fn a_save_opens_after_a_component_has_gained_or_lost_a_field() -> Result<()> {
    let mut old = World::new(0);
    let entity = {
        #[derive(Component, Default)]
        struct Hero {
            gold: u32,
            luck: f32,
        }
        old.spawn(Hero { gold: 7, luck: 1.0 })?
    };
    #[derive(Component, Debug, Default, PartialEq)]
    #[component(requires(Health))]
    struct Hero {
        name: String,
        gold: u64,
    }
    let mut world = World::new(0);
    world.register::<Hero>()?;
    world.load(&old.save()?)?;
    assert_eq!((world.get(entity)?, world.has::<Health>(entity)), (&Hero { name: String::new(), gold: 7 }, true));
    assert_eq!(world.take_errors()[0].detail["field"], "luck");
    Ok(())
}

#[test]
fn a_bad_save_says_why_and_leaves_the_world_as_it_was() -> Result<()> {
    let mut world = World::new(0);
    let parent = world.spawn(Health(1))?;
    let child = world.spawn(ChildOf(parent))?;
    let (save, before) = (world.save()?, world.snapshot()?);
    let edits = [
        ("/entities/0/components", json!({ "Helth": {} }), Code::UnknownComponent),
        ("/entities/0/components/Health/value", json!(-1), Code::InvalidValue),
        ("/entities/0/components/oriel.Children/value", json!([parent.to_bits()]), Code::InvalidValue),
        ("/entities/0/components", json!({ "ChildOf": { "value": child.to_bits() } }), Code::RelationshipCycle),
        ("/entities/1/id", json!(parent.to_bits()), Code::FileMalformed),
        ("/entities/1/id", json!(u64::MAX), Code::FileMalformed),
        ("/resources/oriel.Time", json!(3), Code::FileMalformed),
    ];
    for (place, value, expected) in edits {
        let mut json = save.as_json().clone();
        *json.pointer_mut(place).unwrap() = value;
        assert_eq!((code(world.load(&Save::from_json(json)?)), &world.snapshot()?), (expected, &before), "{place}");
    }
    Ok(())
}

#[test]
fn a_comparison_names_the_first_entity_and_field_past_the_tolerance() -> Result<()> {
    let mut world = World::new(0);
    let all = spawn_all(&mut world, (0..3).map(|_| (Health(1), Position(Vec3::splat(100.0)))));
    let (before, exact) = (world.save()?, Tolerance::default());
    let first = |world: &World, tolerance: &Tolerance| {
        before.compare(&world.save().unwrap(), tolerance).map(|it| it.to_string())
    };
    assert_eq!(first(&world, &exact), None);
    world.get_mut::<Position>(all[1])?.0.y += 0.5;
    assert_eq!(
        first(&world, &exact).unwrap(),
        "entity 1v1 Position.value: [100.0,100.0,100.0] against [100.0,100.5,100.0]"
    );
    let loose =
        [exact.clone().with_absolute(0.5), exact.clone().with_relative(0.01), exact.with_field("Position.value", 9.0)];
    assert!(loose.iter().all(|tolerance| first(&world, tolerance).is_none()));
    world.step()?;
    assert_eq!(first(&world, &loose[0]).unwrap(), "oriel.FixedTime.tick: 0 against 1");
    world.despawn(all[2])?;
    assert!(first(&world, &loose[0]).unwrap().ends_with("against absent"));
    world.get_mut::<Health>(all[0])?.0 += 1;
    assert_eq!(
        first(&world, &Tolerance::default().with_absolute(9.0)).unwrap(),
        "entity 0v1 Health.value: 1 against 2"
    );
    Ok(())
}

#[test]
fn systems_of_one_name_get_their_own_cursors_back_whatever_came_and_went() -> Result<()> {
    fn count(changed: Query<(), Changed<Health>>, mut score: ResMut<Score>) {
        score.0 = score.0 * 10 + changed.count() as u32;
    }
    let (mut old, mut new) = (World::new(0), World::new(0));
    old.insert_resource(Score(0));
    old.spawn(Health(1))?;
    let gone = old.add_system(Update, count)?;
    old.add_system(Update, count)?;
    old.step()?;
    old.remove_system(gone);
    old.add_system(Update, count)?;
    new.add_system(Update, count).and(new.add_system(Update, count))?;
    new.restore(&old.snapshot()?)?;
    assert_eq!((run(&mut new, 1)?, new.resource()?), (run(&mut old, 1)?, &Score(1101)));
    Ok(())
}
