//! The rules of plugins, through their public API.

use std::sync::{Arc, Mutex};

use oriel_core::{
    Code, Error, Result,
    schema::{Field, FieldType, Schema},
};
use oriel_ecs::*;
use oriel_plugin::*;

#[derive(Component, Default)]
struct Spin(f32);

#[derive(Resource, Debug, Default, PartialEq)]
struct Score(u32);

#[derive(Event, Default)]
struct Ping(String);

#[derive(Label)]
enum Screen {
    Menu,
}

struct Speaker(&'static str);

type Log = Arc<Mutex<Vec<String>>>;

fn take(log: &Log) -> Vec<String> {
    std::mem::take(&mut log.lock().unwrap())
}

/// Logs a start now, and a stop later.
fn trace(scope: &mut Scope, log: &Log, name: &str) {
    log.lock().unwrap().push(format!("+{name}"));
    let (log, name) = (log.clone(), format!("-{name}"));
    scope.on_stop(move |_| {
        log.lock().unwrap().push(name);
        Ok(())
    });
}

fn speaker(log: &Log, name: &'static str) -> Plugin {
    let log = log.clone();
    let start = move |scope: &mut Scope| {
        trace(scope, &log, name);
        scope.provide(Arc::new(Speaker(name)))
    };
    Plugin::new(start).named(name).provides::<Speaker>()
}

fn music(log: &Log) -> Plugin {
    let log = log.clone();
    let start =
        move |scope: &mut Scope| scope.service::<Speaker>().map(|it| trace(scope, &log, &format!("music on {}", it.0)));
    Plugin::new(start).needs::<Speaker>()
}

/// Uses every way of adding something.
fn everything(scope: &mut Scope) -> Result<()> {
    scope.component::<Spin>()?;
    scope.declare(Declaration::from_schema(Schema::new("Note").with_field(Field::new("text", FieldType::String)))?)?;
    scope.declare_resource(Declaration::from_schema(Schema::new("Notes"))?)?;
    scope.resource(Score(0))?;
    scope.state(Screen::Menu)?;
    scope.system(on_enter(Screen::Menu), |mut commands: Commands| _ = commands.spawn(During(Screen::Menu)))?;
    scope.on_add::<Spin>(|_, entity, commands| _ = commands.spawn(ChildOf(entity)))?;
    scope.spawn(Spin(1.0))?;
    scope.system(FixedUpdate, |mut pings: EventWriter<Ping>| pings.send(Ping("ping".into())))?;
    scope.add(music(&Log::default()))?;
    scope.add(speaker(&Log::default(), "inner"))?;
    scope.plugin(|scope| {
        let count =
            |pings: EventReader<Ping>, _: Removed<Spin>, mut score: ResMut<Score>| score.0 += pings.len() as u32;
        scope.system(Update, count)
    })
}

/// All that a plugin can leave behind, but for memory.
fn census(world: &mut World, plugins: &Plugins) -> impl PartialEq + std::fmt::Debug + use<> {
    let systems = [Update, FixedUpdate].map(|schedule| world.system_names(schedule).unwrap());
    (systems, world.schemas(), world.resource_schemas(), world.entity_count(), plugins.list().count())
}

#[test]
fn a_thousand_starts_and_stops_leave_systems_resources_and_memory_as_they_were() {
    let (mut world, mut plugins) = (World::new(0), Plugins::new());
    let before = census(&mut world, &plugins);
    let mut cycle = || {
        let id = plugins.start(&mut world, everything).unwrap();
        world.step().unwrap();
        assert_eq!((world.resource(), world.entity_count()), (Ok(&Score(1)), 3));
        plugins.stop(&mut world, id);
        world.step().unwrap();
    };
    (0..2).for_each(|_| cycle());
    let memory = allocation_counter::measure(|| (0..1000).for_each(|_| cycle()));
    assert_eq!((memory.bytes_current, memory.count_total > 1000), (0, true));
    assert_eq!((census(&mut world, &plugins), world.take_errors()), (before, vec![]));
}

#[test]
fn a_failed_start_rolls_back_and_keeps_its_cause() {
    fn broken(_: &mut Scope) -> Result<()> {
        Err(Error::game("no licence"))
    }
    let (mut world, mut plugins) = (World::new(0), Plugins::new());
    let before = census(&mut world, &plugins);
    let error = plugins.start(&mut world, |scope| everything(scope).and_then(|()| scope.plugin(broken))).unwrap_err();
    assert_eq!((&error.code, &error.detail["plugin"]), (&Code::PluginFailed, &"broken".into()));
    assert_eq!(error.cause, Some(Error::game("no licence")));
    let error = plugins.start(&mut world, |scope| everything(scope).map(|()| panic!("halfway"))).unwrap_err();
    assert_eq!(error.cause.as_ref().unwrap().code, Code::Panicked);
    assert_eq!(census(&mut world, &plugins), before);
}

#[test]
fn all_is_undone_in_reverse_and_a_failed_clean_up_is_reported() -> Result<()> {
    let (mut world, mut plugins, log) = (World::new(0), Plugins::new(), Log::default());
    plugins.start(&mut world, |scope| {
        trace(scope, &log, "first");
        scope.plugin(|scope| {
            trace(scope, &log, "child");
            scope.on_stop(|_| Err(Error::game("stuck")));
            Ok(())
        })?;
        trace(scope, &log, "last");
        Ok(())
    })?;
    plugins.stop_all(&mut world);
    assert_eq!(take(&log), ["+first", "+child", "+last", "-last", "-child", "-first"]);
    let errors = world.take_errors();
    assert_eq!((&errors[0].code, &errors[0].cause), (&Code::PluginCleanupFailed, &Some(Error::game("stuck"))));
    Ok(())
}

#[test]
fn a_plugin_runs_only_while_its_services_are_there() -> Result<()> {
    let (mut world, mut plugins, log) = (World::new(0), Plugins::new(), Log::default());
    let (music, waiting) = (plugins.add(&mut world, music(&log))?, PluginStatus::Waiting(vec!["Speaker".into()]));
    assert_eq!(plugins.status(music), waiting);
    let tin = plugins.add(&mut world, speaker(&log, "tin"))?;
    assert_eq!(plugins.status(music), PluginStatus::Running);
    plugins.stop(&mut world, tin);
    assert_eq!((plugins.status(music), plugins.status(tin)), (waiting, PluginStatus::Stopped));
    plugins.add(&mut world, speaker(&log, "oak"))?;
    assert_eq!(take(&log), ["+tin", "+music on tin", "-music on tin", "-tin", "+oak", "+music on oak"]);
    Ok(())
}

#[test]
fn an_isolated_scope_has_its_own_service_where_a_second_would_conflict() -> Result<()> {
    let (mut world, mut plugins, log) = (World::new(0), Plugins::new(), Log::default());
    let outer = plugins.add(&mut world, speaker(&log, "outer"))?;
    let conflict = plugins.add(&mut world, speaker(&Log::default(), "second")).unwrap_err();
    assert_eq!(conflict.cause.as_ref().unwrap().detail["provider"], "outer");
    let inner = log.clone();
    let room = move |scope: &mut Scope| scope.add(music(&inner)).and(scope.add(speaker(&inner, "inner"))).map(drop);
    plugins.add(&mut world, Plugin::new(room).isolates::<Speaker>())?;
    plugins.stop(&mut world, outer);
    let outside = plugins.add(&mut world, music(&log))?;
    assert_eq!(take(&log), ["+outer", "+inner", "+music on inner", "-outer"]);
    assert!(matches!(plugins.status(outside), PluginStatus::Waiting(_)));
    Ok(())
}

#[test]
fn services_must_be_used_as_declared_and_a_late_failure_is_reported() -> Result<()> {
    let (mut world, mut plugins) = (World::new(0), Plugins::new());
    let mistakes = [
        Plugin::new(|scope| scope.service::<Speaker>().map(drop)),
        Plugin::new(|scope| scope.provide(Arc::new(Speaker("")))),
        Plugin::new(|_| Ok(())).provides::<Speaker>(),
    ];
    for mistake in mistakes {
        assert_eq!(plugins.add(&mut world, mistake).unwrap_err().cause.as_ref().unwrap().code, Code::ServiceMisuse);
    }
    let late = plugins.add(&mut world, Plugin::new(|_| Err(Error::game("late"))).needs::<Speaker>())?;
    plugins.add(&mut world, speaker(&Log::default(), "tin"))?;
    assert_eq!(plugins.status(late), PluginStatus::Failed(world.take_errors().remove(0)));
    Ok(())
}

#[test]
fn what_two_plugins_share_lasts_until_both_stop_in_either_order() -> Result<()> {
    for (first, left) in [(0, Score(2)), (1, Score(1))] {
        let (mut world, mut plugins) = (World::new(0), Plugins::new());
        world.insert_resource(Score(0));
        let mut start =
            |score| plugins.start(&mut world, |scope| scope.component::<Spin>().and(scope.resource(Score(score))));
        let ids = [start(1)?, start(2)?];
        let entity = world.spawn(Spin(1.0))?;
        plugins.stop(&mut world, ids[first]);
        assert_eq!((world.resource()?, world.has::<Spin>(entity)), (&left, true));
        plugins.stop(&mut world, ids[1 - first]);
        assert_eq!((world.resource()?, world.has::<Spin>(entity)), (&Score(0), false));
        assert_eq!(world.component_id("Spin").unwrap_err().code, Code::UnknownComponent);
    }
    Ok(())
}

#[test]
fn a_stop_after_a_restore_despawns_only_the_plugins_own_entity() -> Result<()> {
    let (mut world, mut plugins) = (World::new(0), Plugins::new());
    let early = plugins.start(&mut world, |scope| scope.spawn(()).map(drop))?;
    let snapshot = world.snapshot()?;
    let late = plugins.start(&mut world, |scope| scope.spawn(()).map(drop))?;
    world.restore(&snapshot)?;
    let stranger = world.spawn(())?;
    [late, early].into_iter().for_each(|id| plugins.stop(&mut world, id));
    assert_eq!(world.entities().collect::<Vec<_>>(), [stranger]);
    Ok(())
}
