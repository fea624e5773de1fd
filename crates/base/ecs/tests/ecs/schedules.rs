//! Order, conditions, events, states and failure.

use super::*;

const TOOLS: Schedule = Schedule::new("Tools");

#[test]
fn systems_run_by_phase_then_as_added_unless_ordered() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    let system = |name| log.system(name).named(name);
    world.add_system(Update, system("after last").after(Last))?;
    world.add_system(Update, system("last").in_set(Last))?;
    world.add_system(Update, system("draw").after("physics"))?;
    world.add_system(Update, system("plain"))?;
    world.add_system(Update, system("collide").in_set("physics"))?;
    world.add_system(Update, system("aim").before(FixedSteps))?;
    world.add_system(Update, system("input").in_set(First))?;
    world.add_system(FixedUpdate, system("fixed"))?;
    world.add_system(Startup, system("start"))?;
    world.step()?;
    assert_eq!(log.take(), ["start", "input", "aim", "fixed", "collide", "draw", "plain", "last", "after last"]);
    world.step()?;
    assert!(!log.take().contains(&"start"));
    Ok(())
}

#[test]
fn a_function_names_its_system_and_stands_for_it() -> Result<()> {
    fn steer() {}
    fn travel() {}
    let mut world = World::new(0);
    world.add_system(TOOLS, travel.after(steer))?;
    world.add_system(TOOLS, steer)?;
    world.add_system(TOOLS, steer)?;
    assert_eq!(world.system_names(TOOLS)?, ["steer", "steer#2", "travel"]);
    assert_eq!(code(world.add_system(TOOLS, steer.named("travel"))), Code::DuplicateSystem);
    Ok(())
}

#[test]
fn an_unknown_name_a_cycle_and_an_edge_into_another_schedule_are_errors() -> Result<()> {
    let with = |system: System| {
        let mut world = World::new(0);
        world.add_system(Update, (|| {}).named("camera")).unwrap();
        world.add_system(FixedUpdate, (|| {}).named("physics")).unwrap();
        world.add_system(Update, system.named("mine")).unwrap();
        let error = failure(world.step());
        assert!(world.poison().is_none() && world.resource::<Time>().unwrap().frame == 0);
        error
    };
    assert_eq!(with((|| {}).after("camra")).detail["nearest"], "camera");
    assert_eq!(with((|| {}).after("camera").before("camera")).detail["cycle"], json!(["mine", "camera"]));
    assert_eq!(with((|| {}).after("physics")).code, Code::ScheduleScopeMismatch);
    assert_eq!(code(World::new(0).run_schedule(TOOLS)), Code::UnknownSchedule);
    Ok(())
}

#[test]
fn a_system_sees_the_commands_of_those_before_it() -> Result<()> {
    let mut world = World::new(0);
    world.insert_resource(Score(0));
    world.add_system(Update, |mut commands: Commands| _ = commands.spawn(Health(1)))?;
    world
        .add_system(Update, |new: Query<(), Added<Health>>, mut score: ResMut<Score>| score.0 += new.count() as u32)?;
    (0..3).try_for_each(|_| world.step())?;
    assert_eq!(world.resource(), Ok(&Score(3)));
    Ok(())
}

#[test]
fn a_sets_condition_is_asked_once_for_all_of_its_members() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    world.insert_resource(Score(0));
    world.add_system(Update, system_set("play").run_if(|score: Res<Score>| score.0 == 0))?;
    world.add_system(Update, (|mut score: ResMut<Score>| score.0 += 1).in_set("play"))?;
    world.add_system(Update, log.system("member").in_set("play"))?;
    world.add_system(Update, log.system("changed").run_if(|score: Res<Score>| score.is_changed()))?;
    (0..3).try_for_each(|_| world.step())?;
    assert_eq!(log.take(), ["member", "changed"]);
    Ok(())
}

#[test]
fn systems_are_added_removed_and_replaced_while_running() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    world.spawn(Health(0))?;
    let watch = |name: &'static str| {
        let write = log.writer();
        move |changed: Query<(), Changed<Health>>| write(format!("{name} {}", changed.count()))
    };
    let mut late = Some(log.system("late".to_owned()));
    world.add_system(Update, watch("old").named("watch"))?;
    world.add_system(Update, move |world: &mut World| {
        let Some(late) = late.take() else { return Ok(()) };
        world.remove_system(world.system_id(Update, "doomed")?);
        world.add_system(Update, late).map(drop)
    })?;
    world.add_system(Update, log.system("doomed".to_owned()).named("doomed"))?;
    world.step()?;
    world.replace_system(Update, "watch", watch("new"))?;
    world.step()?;
    assert_eq!(log.take(), ["old 1", "new 0", "late"]);
    Ok(())
}

#[test]
fn a_custom_schedule_runs_on_demand_and_never_moves_time() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    world.add_system(TOOLS, log.system("ran"))?;
    world.step()?;
    let before = world.hash();
    world.run_schedule(TOOLS)?;
    assert_eq!((log.take(), world.hash()), (vec!["ran"], before));
    assert_eq!(code(world.run_schedule(Update)), Code::InvalidValue);
    world.add_system(TOOLS, |world: &mut World| world.step())?;
    assert_eq!(chain(&failure(world.run_schedule(TOOLS))), [Code::SystemFailed, Code::ScheduleRunning]);
    Ok(())
}

#[test]
fn no_number_of_fixed_steps_loses_or_doubles_an_event() -> Result<()> {
    #[derive(Event, Default)]
    struct Pong(String);
    let (mut world, fixed, frame) = (World::new(0), Log::new(), Log::new());
    let (in_fixed, in_frame) = (fixed.writer(), frame.writer());
    world.add_system(
        Update,
        (|time: Res<Time>, mut out: EventWriter<Ping>| out.send(Ping(time.frame as u32))).in_set(First),
    )?;
    world.add_system(
        FixedUpdate,
        move |pings: EventReader<Ping>, time: Res<FixedTime>, mut out: EventWriter<Pong>| {
            pings.iter().for_each(|ping| in_fixed(ping.0));
            out.send(Pong(time.tick.to_string()));
        },
    )?;
    world.add_system(Update, move |pongs: EventReader<Pong>| pongs.iter().for_each(|pong| in_frame(pong.0.clone())))?;
    [0.0, 0.0, 0.0, 3.0, 0.0, 1.0].into_iter().try_for_each(|steps| world.update(steps / 60.0))?;
    assert_eq!(fixed.take(), [1, 2, 3, 4, 5, 6]);
    assert_eq!(frame.take(), ["0", "1", "2", "3"]);
    Ok(())
}

#[test]
fn events_pass_a_system_by_while_its_condition_fails() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    let write = log.writer();
    let listen = move |pings: EventReader<Ping>| pings.iter().for_each(|ping| write(ping.0));
    world.add_system(Update, listen.run_if(|time: Res<Time>| time.frame != 2))?;
    (1..=3).try_for_each(|frame| world.send(Ping(frame)).and_then(|()| world.step()))?;
    assert_eq!(log.take(), [1, 3]);
    Ok(())
}

#[test]
fn a_reader_that_never_runs_cannot_fill_memory() -> Result<()> {
    let mut world = World::new(0);
    world.add_system(TOOLS, |pings: EventReader<Ping>| assert_eq!((pings.len(), pings[0].0), (1 << 20, 1)))?;
    (0..=1 << 20).try_for_each(|number| world.send(Ping(number)))?;
    (0..2).try_for_each(|_| world.step())?;
    assert_eq!(world.take_errors()[0].code, Code::LimitExceeded);
    world.run_schedule(TOOLS)
}

#[test]
fn a_system_reads_each_removal_once() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    let (all, write) = (spawn_all(&mut world, (0..3).map(Health)), log.writer());
    world.add_system(FixedUpdate, move |removed: Removed<Health>| removed.for_each(&write))?;
    world.remove::<Health>(all[2])?;
    world.update(0.0)?;
    world.despawn(all[0])?;
    world.update(0.1)?;
    assert_eq!(log.take(), [all[2], all[0]]);
    Ok(())
}

#[test]
fn a_state_changes_between_updates_and_takes_its_entities_with_it() -> Result<()> {
    #[derive(Label, Debug, PartialEq)]
    enum Screen {
        Menu,
        Play,
    }
    let (mut world, log) = (World::new(0), Log::new());
    world.insert_resource(State::new(Screen::Menu));
    world.drive_state::<Screen>()?;
    let (button, hero) = (world.spawn(During(Screen::Menu))?, world.spawn(During(Screen::Play))?);
    world.spawn((ChildOf(button), During(Screen::Menu)))?;
    world.add_system(on_enter(Screen::Menu), log.system("enter menu"))?;
    world.add_system(on_exit(Screen::Menu), log.system("exit menu"))?;
    world.add_system(on_enter(Screen::Play), log.system("enter play"))?;
    world.add_system(Update, |mut screen: ResMut<State<Screen>>| screen.set(Screen::Play))?;
    world.add_system(Update, log.system("menu").run_if(in_state(Screen::Menu)))?;
    world.add_system(FixedUpdate, log.system("play").run_if(in_state(Screen::Play)))?;
    (0..3).try_for_each(|_| world.step())?;
    assert_eq!(log.take(), ["enter menu", "menu", "exit menu", "enter play", "play", "play"]);
    assert_eq!(world.entities().collect::<Vec<_>>(), [hero]);
    assert_eq!(world.get_resource_fields("Screen")?["current"], "play");
    Ok(())
}

#[test]
fn a_failing_system_poisons_the_world_until_it_is_recovered() -> Result<()> {
    let failures = [
        ((|| Err(Error::game("no"))).into_system(), Code::GameError),
        ((|_: Query<&Health>| assert_eq!(1, 2)).into_system(), Code::Panicked),
        ((|_: Res<Score>| {}).into_system(), Code::ResourceMissing),
    ];
    for (system, cause) in failures {
        let (mut world, log) = (World::new(0), Log::new());
        let (healthy, id) = (world.snapshot()?, world.id());
        world.restore(&healthy)?;
        assert_eq!(world.id(), id, "a restore keeps the identity");
        let culprit = world.add_system(FixedUpdate, system.named("culprit"))?;
        world.add_system(Update, log.system("later"))?;
        let error = failure(world.step());
        assert_eq!((chain(&error), &error.detail["system"]), (vec![Code::SystemFailed, cause], &json!("culprit")));
        let refusals = [code(world.step()), code(world.snapshot()), code(world.restore(&healthy))];
        assert_eq!((refusals, log.take()), ([Code::WorldPoisoned; 3], vec![]));
        world.remove_system(culprit);
        world.recover(&healthy)?;
        world.step()?;
        assert!(world.id() != id && World::new(0).id() != id);
    }
    Ok(())
}

#[test]
fn reports_do_not_stop_the_game_and_the_probe_names_the_running_system() -> Result<()> {
    let mut world = World::new(0);
    let probe = world.probe();
    let complain = move |mut errors: Errors| errors.report(probe.running().unwrap());
    world.add_system(FixedUpdate, complain.named("complain"))?;
    (0..1030).try_for_each(|_| world.step())?;
    let errors = world.take_errors();
    assert_eq!(errors[0].detail, fields(json!({ "system": "complain", "schedule": "FixedUpdate" })));
    assert_eq!((errors.len(), &errors[1024].detail["found"]), (1025, &json!(1030)));
    assert!(world.probe().running().is_none() && world.take_errors().is_empty());
    Ok(())
}
