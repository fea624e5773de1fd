use std::{cell::RefCell, rc::Rc};

use oriel_app::{App, AppCommands, AppSettings, AppState, Recording, WorldPolicy};
use oriel_assets::BuiltinMesh;
use oriel_core::{Code, Error, Result, math::Vec3};
use oriel_ecs::{FixedTime, FixedUpdate, Query, Random, Res, ResMut, Startup, Time, With, World};
use oriel_input::{Input, InputEvent, Key};
use oriel_plugin::Scope;
use oriel_scene::*;

use crate::{codes, empty_app, replica::Replica};

fn room(x: f32) -> impl FnOnce(&mut Scope) -> Result<()> {
    move |scope| {
        scope.world().spawn((MeshRenderer::new(BuiltinMesh::Cube), Camera::default(), Transform::at(Vec3::X * x)))?;
        Ok(())
    }
}

fn walker(scope: &mut Scope) -> Result<()> {
    room(0.0)(scope)?;
    let walk = |input: Res<Input>, mut random: ResMut<Random>, mut all: Query<&mut Transform, With<Camera>>| {
        all.single_mut().unwrap().position.x += input.axis(Key::KeyA, Key::KeyD) * random.stream("walk").f32();
    };
    scope.system(FixedUpdate, walk)
}

fn ticks(app: &App, world: &str) -> u64 {
    app.named_world(world).unwrap().resource::<FixedTime>().unwrap().tick
}

#[test]
fn time_counts_only_while_running() {
    let mut app = empty_app();
    let elapsed = |app: &mut App, times: &[f64]| {
        times.iter().for_each(|&now| app.advance(now).unwrap());
        app.world().unwrap().resource::<Time>().unwrap().elapsed
    };
    assert_eq!(elapsed(&mut app, &[1.0, 1.125]), 0.0);
    app.start().unwrap();
    assert_eq!(elapsed(&mut app, &[2.0, 2.125]), 0.125);
    app.pause();
    assert_eq!(elapsed(&mut app, &[2.25]), 0.125);
    app.resume();
    assert_eq!(elapsed(&mut app, &[9.0, 9.125]), 0.25);
    app.stop();
    assert_eq!(elapsed(&mut app, &[9.25]), 0.25);

    let tick = app.tick();
    app.step_frame().unwrap();
    assert_eq!((app.tick(), app.state()), (tick + 1, AppState::Stopped));
}

#[test]
fn an_assembled_app_gives_its_world_back_and_disposes_once() {
    let mut world = World::new(1);
    let own = world.spawn(Transform::at(Vec3::Y)).unwrap();
    let mut app = App::assemble(AppSettings::default(), world).unwrap();
    let later = app.world_mut().unwrap().spawn(Camera::default()).unwrap();
    app.step_frame().unwrap();

    let world = app.dispose().unwrap();
    assert!(world.has::<Camera>(later));
    assert_eq!(world.get::<GlobalTransform>(own).unwrap().position(), Vec3::Y);
    assert!(!world.has_resource::<Input>(), "the engine's plugins have stopped");
    assert!(app.dispose().is_none());
    assert_eq!(app.step_frame().unwrap_err().code, Code::AppDisposed);
}

#[test]
fn a_failed_world_is_announced_and_does_not_hold_up_the_others() {
    fn explode() -> Result<()> {
        Err(Error::game("no"))
    }
    let mut app = App::new(|scope| scope.system(FixedUpdate, explode)).unwrap();
    app.add_world("menu", |_| Ok(())).unwrap();
    let heard = Rc::new(RefCell::new(Vec::new()));
    let log = heard.clone();
    app.on_error(move |error| log.borrow_mut().push(error.code.clone()));

    assert_eq!(app.step_frame().unwrap_err().detail["system"], "explode");
    assert_eq!(app.last_error().unwrap().code, Code::SystemFailed);
    assert_eq!(app.step_frame().unwrap_err().code, Code::WorldPoisoned);
    assert_eq!(*heard.borrow(), [Code::SystemFailed, Code::WorldPoisoned]);
    assert_eq!((ticks(&app, "main"), ticks(&app, "menu")), (0, 2));

    let poisoned = app.world().unwrap().id();
    app.rebuild_world(App::MAIN, room(0.0)).unwrap();
    app.step_frame().unwrap();
    assert_eq!((ticks(&app, "main"), ticks(&app, "menu")), (1, 3));
    assert_ne!(app.world().unwrap().id(), poisoned);
}

#[test]
fn every_failure_of_a_frame_is_heard_of() {
    let failing = |scope: &mut Scope| scope.system(FixedUpdate, || Err(Error::game("no")));
    let mut app = App::new(failing).unwrap();
    app.add_world("second", failing).unwrap();
    app.world_mut().unwrap().resource_mut::<AppCommands>().unwrap().queue(|_| panic!("on purpose"));
    (0..2).for_each(|_| assert!(app.step_frame().is_err()));
    assert_eq!(codes(&mut app), [Code::SystemFailed, Code::Panicked]);
}

#[test]
fn a_stepped_frame_is_one_tick_of_the_main_world_whatever_its_step_and_speed() {
    for (step, scale) in [(1.0 / 30.0, 1.0), (1.0 / 120.0, 1.0), (1.0 / 60.0, 0.5), (1.0 / 60.0, 2.0)] {
        let mut app = empty_app();
        app.world_mut().unwrap().resource_mut::<FixedTime>().unwrap().step = step;
        app.set_policy(App::MAIN, WorldPolicy::default().with_time_scale(scale)).unwrap();
        app.step_frame().unwrap();
        assert_eq!(app.tick(), 1);
    }
}

#[test]
fn each_world_has_its_own_time() {
    let mut app = empty_app();
    app.add_world("slow", |_| Ok(())).unwrap();
    app.add_world("coarse", |scope| scope.world().resource_mut::<FixedTime>().map(|time| time.step = 0.1)).unwrap();
    app.add_world("still", |_| Ok(())).unwrap();
    app.set_policy("slow", WorldPolicy::default().with_time_scale(0.5)).unwrap();
    app.set_policy("still", WorldPolicy::default().with_paused(true)).unwrap();
    (0..60).for_each(|_| app.step_frame().unwrap());
    assert_eq!(["main", "slow", "coarse", "still"].map(|name| ticks(&app, name)), [60, 30, 10, 0]);

    assert_eq!(app.policy("slwo").unwrap_err().detail["nearest"], "slow");
    assert_eq!(app.add_world("slow", |_| Ok(())).unwrap_err().code, Code::DuplicateWorld);
    let backwards = WorldPolicy::default().with_time_scale(-1.0);
    assert_eq!(app.set_policy("slow", backwards).unwrap_err().code, Code::InvalidValue);
}

#[test]
fn worlds_share_a_picture_and_may_change_their_part_in_it() {
    let (mut app, mut replica) = (App::new(room(1.0)).unwrap(), Replica::default());
    let mut look = |app: &mut App| {
        let xs: Vec<_> = replica.follow(app).positions().iter().map(|position| position.x).collect();
        (xs, replica.views[0].position.x)
    };
    assert_eq!(look(&mut app), (vec![1.0], 1.0));
    app.add_world("other", room(2.0)).unwrap();
    assert_eq!(look(&mut app), (vec![1.0, 2.0], 1.0));
    app.set_policy(App::MAIN, WorldPolicy::default().with_drawn(false)).unwrap();
    assert_eq!(look(&mut app), (vec![2.0], 1.0));
    app.set_camera_world("other").unwrap();
    app.set_policy(App::MAIN, WorldPolicy::default()).unwrap();
    assert_eq!(look(&mut app), (vec![2.0, 1.0], 2.0));
    assert_eq!(app.remove_world("other").unwrap().entity_count(), 1);
    assert_eq!(look(&mut app), (vec![1.0], 1.0));
}

#[test]
fn a_system_reaches_its_app_between_updates() {
    let mut app = App::new(|scope| {
        scope.system(Startup, |mut app: ResMut<AppCommands>| {
            app.queue(|app| app.add_world("hud", room(0.0)));
            app.queue(|app| app.set_camera_world("nowhere"));
        })
    })
    .unwrap();
    app.start().unwrap();
    app.step_frame().unwrap();
    assert_eq!((ticks(&app, "hud"), &app.last_error().unwrap().code), (1, &Code::UnknownWorld));
}

#[test]
fn a_stored_recording_replays_to_the_same_hash() {
    let mut app = App::new(walker).unwrap();
    app.record();
    for frame in 0..100 {
        match frame % 7 {
            0 => app.input(0, InputEvent::Press(Key::KeyD)),
            4 => app.input(0, InputEvent::Release(Key::KeyD)),
            _ => {}
        }
        app.input(0, InputEvent::Pointer(Vec3::NAN.truncate()));
        assert_eq!(app.update(f64::NAN).unwrap_err().code, Code::InvalidValue);
        app.update(0.003 * f64::from(frame % 13)).unwrap();
    }
    let bytes = app.take_recording().unwrap().to_bytes();

    let mut again = App::new(walker).unwrap();
    again.replay(Recording::from_bytes(&bytes).unwrap()).unwrap();
    while again.is_replaying() {
        again.input(0, InputEvent::Press(Key::KeyA));
        again.step_frame().unwrap();
    }
    assert_eq!(again.hash(), app.hash());
    assert_eq!(again.replay(Recording::from_bytes(&bytes).unwrap()).unwrap_err().code, Code::ReplayMismatch);
    assert_eq!(Recording::from_bytes(&bytes[..99]).unwrap_err().code, Code::FileMalformed);
    assert_eq!(Recording::from_bytes(br#"{"format": 2}"#).unwrap_err().code, Code::FormatTooNew);
}
