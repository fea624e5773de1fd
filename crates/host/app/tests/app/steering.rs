//! Bodies that follow paths.

use oriel_app::App;
use oriel_core::math::{Vec3, vec3};
use oriel_ecs::{Bundle, Entity};
use oriel_navigation::{Path, PathEnds, PathFollower, PathTurn};
use oriel_physics::{CharacterController, Collider, Collider2d, RigidBody, RigidBody2d};
use oriel_scene::Transform;

/// Something that goes from the origin along X at 2 m/s.
fn follower(app: &mut App, turn: PathTurn, body: impl Bundle) -> Entity {
    let world = app.world_mut().unwrap();
    let path = world.spawn(Path::new([Vec3::ZERO, Vec3::X * 10.0])).unwrap();
    world.spawn((PathFollower::new(path).with_speed(2.0).with_ends(PathEnds::Clamp).with_turn(turn), body)).unwrap()
}

#[track_caller]
fn after(app: &mut App, ticks: u32, entity: Entity, wanted: Vec3) -> Transform {
    (0..ticks).for_each(|_| app.step_frame().unwrap());
    let found = *app.world().unwrap().get::<Transform>(entity).unwrap();
    assert!(found.position.abs_diff_eq(wanted, 0.04), "found {}, wanted {wanted}", found.position);
    assert_eq!(crate::codes(app), []);
    found
}

#[test]
fn a_dynamic_follower_is_held_up_by_a_wall_and_then_catches_up() {
    let app = &mut crate::empty_app();
    let drone = follower(app, PathTurn::Full, (RigidBody::dynamic(), Collider::ball(0.5)));
    let wall = (Transform::at(Vec3::X * 4.0), Collider::cuboid(vec3(1.0, 9.0, 9.0)));
    let wall = app.world_mut().unwrap().spawn(wall).unwrap();
    assert!(after(app, 60, drone, Vec3::X * 2.0).forward().abs_diff_eq(Vec3::X, 0.01));
    after(app, 90, drone, Vec3::X * 3.0);
    app.world_mut().unwrap().despawn(wall).unwrap();
    after(app, 12, drone, Vec3::X * 4.0);
    after(app, 78, drone, Vec3::X * 8.0);

    let app = &mut crate::empty_app();
    let disc = follower(app, PathTurn::Full, (RigidBody2d::dynamic(), Collider2d::ball(0.5)));
    after(app, 60, disc, Vec3::X * 2.0);
}

#[test]
fn a_kinematic_follower_carries_a_rider_and_a_character_keeps_to_the_ground() {
    let app = &mut crate::empty_app();
    follower(app, PathTurn::None, (RigidBody::kinematic(), Collider::default()));
    let rider = app.world_mut().unwrap().spawn((Transform::at(Vec3::Y * 0.5), CharacterController::default())).unwrap();
    after(app, 120, rider, vec3(4.0, 0.5, 0.0));

    let app = &mut crate::empty_app();
    let guard = follower(app, PathTurn::Level, CharacterController::default());
    app.world_mut().unwrap().spawn((Transform::at(Vec3::Y * -1.5), Collider::cuboid(vec3(30.0, 1.0, 9.0)))).unwrap();
    assert!(after(app, 120, guard, vec3(4.0, -1.0, 0.0)).forward().abs_diff_eq(Vec3::X, 0.01));
}
