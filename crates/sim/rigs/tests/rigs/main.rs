//! Cameras in a bare World, moved by real input.

use std::f32::consts::FRAC_PI_2;

use oriel_assets::Catalog;
use oriel_core::{
    Code,
    math::{Vec3, vec2, vec3},
};
use oriel_ecs::{Entity, World};
use oriel_input::{Bindings, Input, InputEvent, Key};
use oriel_physics::{CharacterController, Collider, RigidBody};
use oriel_plugin::{Plugins, Scope};
use oriel_rigs::{FlyCamera, FollowCamera, OrbitCamera};
use oriel_scene::{GlobalTransform, Name, Transform};

fn world() -> World {
    let mut world = World::new(1);
    let engine = |scope: &mut Scope| {
        oriel_input::plugin(scope, Bindings::default())?;
        oriel_scene::plugin(scope, Catalog::default())?;
        oriel_physics::plugin(scope)?;
        oriel_rigs::plugin(scope)
    };
    Plugins::new().start(&mut world, engine).unwrap();
    world
}

/// The first tick sees the events.
fn play(world: &mut World, ticks: u32, events: &[InputEvent]) {
    let mut events: Vec<_> = events.iter().map(|event| (0, event.clone())).collect();
    for _ in 0..ticks {
        world.resource_mut::<Input>().unwrap().begin_update([640, 360], &std::mem::take(&mut events));
        world.step().unwrap();
    }
}

#[track_caller]
fn check(world: &World, camera: Entity, position: Vec3, forward: Vec3) {
    let found = world.get::<GlobalTransform>(camera).unwrap();
    let is_right = found.position().abs_diff_eq(position, 0.02) && found.forward().abs_diff_eq(forward, 0.01);
    assert!(is_right, "at {}, facing {}", found.position(), found.forward());
}

#[test]
fn an_orbit_turns_only_while_dragged_and_zooms_within_its_limits() {
    let world = &mut world();
    let camera =
        world.spawn(OrbitCamera::default().with_focus(Vec3::Y).with_pitch(0.0).with_max_distance(9.0)).unwrap();
    let quarter = InputEvent::Motion(vec2(FRAC_PI_2 / 0.005, 0.0));
    play(world, 1, std::slice::from_ref(&quarter));
    check(world, camera, vec3(0.0, 1.0, 6.0), -Vec3::Z);
    play(world, 1, &[InputEvent::Press(Key::MouseLeft), quarter, InputEvent::Release(Key::MouseLeft)]);
    check(world, camera, vec3(-6.0, 1.0, 0.0), Vec3::X);
    play(world, 1, &[InputEvent::Wheel(vec2(0.0, 50.0))]);
    play(world, 1, &[InputEvent::Press(Key::MouseRight), InputEvent::Motion(vec2(0.0, 100.0))]);
    check(world, camera, vec3(-9.0, 2.35, 0.0), Vec3::X);
}

#[test]
fn a_fly_camera_goes_where_it_looks() {
    let world = &mut world();
    let camera = world.spawn((FlyCamera::default(), Transform::default().looking_at(vec3(3.0, 4.0, 0.0)))).unwrap();
    play(world, 60, &[InputEvent::Press(Key::KeyW)]);
    check(world, camera, vec3(3.0, 4.0, 0.0), vec3(0.6, 0.8, 0.0));
    play(world, 30, &[InputEvent::Release(Key::KeyW), InputEvent::Press(Key::KeyD), InputEvent::Press(Key::ShiftLeft)]);
    check(world, camera, vec3(3.0, 4.0, 10.0), vec3(0.6, 0.8, 0.0));
    play(world, 120, &[InputEvent::Release(Key::KeyD), InputEvent::RightStick(vec2(0.0, -1.0))]);
    check(world, camera, vec3(3.0, 4.0, 10.0), vec3(0.01, -1.0, 0.0));
}

#[test]
fn a_follower_trails_its_target_and_keeps_in_front_of_walls_but_not_of_crates() {
    let world = &mut world();
    let hero = world.spawn(CharacterController::default().with_gravity_scale(0.0)).unwrap();
    let camera = world.spawn(FollowCamera::new(hero).with_pitch(0.0)).unwrap();
    let floating = RigidBody::dynamic().with_gravity_scale(0.0);
    world.spawn((Transform::at(vec3(0.0, 1.5, 2.0)), floating, Collider::default())).unwrap();
    play(world, 1, &[]);
    check(world, camera, vec3(0.0, 1.5, 6.0), -Vec3::Z);

    let wall = world.spawn((Transform::at(Vec3::Z * 4.0), Collider::cuboid(vec3(9.0, 9.0, 1.0)))).unwrap();
    play(world, 1, &[]);
    check(world, camera, vec3(0.0, 1.5, 3.25), -Vec3::Z);
    world.despawn(wall).unwrap();
    play(world, 15, &[]);
    check(world, camera, vec3(0.0, 1.5, 6.0 - 2.75 / std::f32::consts::E), -Vec3::Z);

    world.get_mut::<CharacterController>(hero).unwrap().velocity.x = 3.0;
    play(world, 180, &[]);
    check(world, camera, vec3(9.0 - 0.28, 1.5, 6.0), -Vec3::Z);
    world.get_mut::<Transform>(hero).unwrap().position = Vec3::X * -50.05;
    play(world, 1, &[]);
    check(world, camera, vec3(-50.0, 1.5, 6.0), -Vec3::Z);
    world.despawn(hero).unwrap();
    play(world, 9, &[]);
    check(world, camera, vec3(-50.0, 1.5, 6.0), -Vec3::Z);
    assert_eq!(world.take_errors(), []);
}

#[test]
fn a_stick_means_a_direction_in_the_picture() {
    let heading = FollowCamera::default().with_yaw(FRAC_PI_2).heading(vec2(0.5, 1.0));
    assert!(heading.abs_diff_eq(vec3(-1.0, 0.0, -0.5), 1e-6), "{heading}");
}

#[test]
fn a_bad_rig_is_named_once_and_stays_still() {
    let world = &mut world();
    let camera = world.spawn((Name::new("eye"), OrbitCamera::default().with_min_distance(f32::NAN))).unwrap();
    play(world, 5, &[]);
    let errors: Vec<_> = world.take_errors().iter().map(|it| (it.code.clone(), it.detail["entity"].clone())).collect();
    assert_eq!(errors, [(Code::InvalidComponent, "eye".into())]);
    check(world, camera, Vec3::ZERO, -Vec3::Z);
}
