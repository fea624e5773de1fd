use oriel_core::math::{Quat, Vec3, vec3};
use oriel_ecs::{ChildOf, Disabled};
use oriel_physics::{BodyKind, Collider, PhysicsSettings, RigidBody};
use oriel_scene::Transform;

use crate::{Lab, close, near};

#[test]
fn a_body_falls_as_gravity_says_then_rests_and_sleeps() {
    let (mut lab, _) = Lab::new();
    let cube = lab.cube(vec3(0.0, 10.0, 0.0));
    lab.run(60);
    near(lab.at(cube).y, 10.0 - 9.81 / 2.0, 0.03);
    near(lab.body(cube).velocity.y, -9.81, 0.01);
    lab.run(180);
    near(lab.at(cube).y, 0.5, 0.005);
    assert_eq!((lab.body(cube).sleeping, lab.body(cube).velocity), (true, Vec3::ZERO));

    lab.spawn(PhysicsSettings::default().with_gravity(Vec3::Y * 2.0)).unwrap();
    lab.run(60);
    near(lab.at(cube).y, 1.5, 0.05);
}

#[test]
fn a_change_of_its_own_gravity_wakes_a_body() {
    let (mut lab, _) = Lab::new();
    let cube = lab.cube(vec3(0.0, 0.5, 0.0));
    lab.run(240);
    assert!(lab.body(cube).sleeping);
    lab.body(cube).gravity_scale = -1.0;
    lab.run(60);
    assert!(lab.transform(cube).position.y > 4.0);
}

#[test]
fn sleeping_bodies_cost_nothing_to_sync() {
    let (mut lab, _) = Lab::new();
    let cubes: Vec<_> =
        (0..100).map(|at| lab.cube(vec3((at % 10) as f32 * 2.0, 0.5, (at / 10) as f32 * 2.0))).collect();
    lab.spawn((Collider::ball(0.2), ChildOf(cubes[0]))).unwrap();
    lab.run(120);
    let before = lab.physics().synced();
    lab.run(10);
    assert_eq!(lab.physics().synced(), before);

    lab.body(cubes[7]).velocity = Vec3::Y * 5.0;
    lab.run(10);
    assert_eq!(lab.physics().synced() - before, 11, "read once, and written in each step");
}

#[test]
fn impulses_act_once_and_forces_until_they_end() {
    let mut lab = Lab::empty();
    let floating = RigidBody::dynamic().with_mass(4.0).with_gravity_scale(0.0).with_angular_damping(0.0);
    let kicked =
        lab.put(Vec3::ZERO, (floating.with_impulse(Vec3::X * 8.0).with_angular_impulse(Vec3::Y), Collider::default()));
    let pushed = lab.put(Vec3::Z * 5.0, floating.with_force(Vec3::X * 8.0));
    let locked = lab.put(Vec3::Z * 9.0, floating.with_force(Vec3::ONE * 4.0).with_lock_position([true, true, false]));
    lab.run(60);
    close(lab.body(kicked).velocity, Vec3::X * 2.0, 1e-3);
    close(lab.body(kicked).angular_velocity, Vec3::Y * 6.0 / 4.0, 1e-2);
    assert_eq!(lab.body(kicked).impulse, Vec3::ZERO);
    close(lab.body(locked).velocity, Vec3::Z, 1e-3);
    lab.body(pushed).force = Vec3::ZERO;
    lab.run(30);
    close(lab.body(pushed).velocity, Vec3::X * 2.0, 1e-3);
}

#[test]
fn a_kinematic_body_carries_others_whether_it_is_placed_or_given_a_velocity() {
    let mut lab = Lab::empty();
    let slab = Collider::cuboid(vec3(6.0, 1.0, 2.0)).with_friction(1.0);
    let placed = lab.put(Vec3::ZERO, (RigidBody::kinematic(), slab.clone()));
    let driven = lab.put(Vec3::Z * 5.0, (RigidBody::kinematic().with_velocity(Vec3::X), slab));
    let riders = [0.0, 5.0].map(|z| lab.cube(vec3(0.0, 1.0, z)));
    for _ in 0..120 {
        lab.transform(placed).position.x += 1.0 / 60.0;
        lab.run(1);
    }
    close(lab.at(driven), vec3(2.0, 0.0, 5.0), 1e-3);
    riders.into_iter().for_each(|rider| near(lab.at(rider).x, 1.93, 0.06));
}

#[test]
fn edits_teleport_wake_stop_and_remove() {
    let (mut lab, floor) = Lab::new();
    let (cube, other) = (lab.cube(Vec3::Y * 0.5), lab.cube(vec3(-5.0, 0.5, 0.0)));
    lab.run(120);
    lab.transform(cube).position = vec3(3.0, 5.0, 0.0);
    lab.run(30);
    lab.body(cube).kind = BodyKind::Kinematic;
    lab.run(30);
    close(lab.at(cube), vec3(3.0, 5.0 - 9.81 / 8.0, 0.0), 0.03);

    lab.transform(floor).position.y -= 1.0;
    lab.run(120);
    near(lab.at(other).y, -0.5, 0.02);
    lab.insert(floor, Disabled).unwrap();
    lab.run(30);
    assert!(lab.at(other).y < -1.5);
    lab.remove::<Disabled>(floor).unwrap();
    lab.body(cube).kind = BodyKind::Dynamic;
    lab.run(120);
    near(lab.at(cube).y, -0.5, 0.02);
}

#[test]
fn bodies_under_turned_scaled_and_falling_parents_move_in_world_space() {
    let (mut lab, _) = Lab::new();
    let turned = Transform::at(vec3(1.0, 2.0, 3.0)).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let group = lab.spawn(turned.with_scale(Vec3::splat(2.0))).unwrap();
    let outer = lab.put(Vec3::X, (RigidBody::dynamic(), Collider::default(), ChildOf(group)));
    let inner = lab.put(vec3(2.0, 0.0, 2.0), (RigidBody::dynamic(), Collider::default(), ChildOf(outer)));
    lab.run(240);
    close(lab.at(outer), vec3(1.0, 1.0, 3.0), 0.03);
    close(lab.at(inner), vec3(1.0, 1.0, 7.0), 0.03);
    assert!(lab.body(outer).sleeping && lab.body(inner).sleeping);

    lab.transform(group).position += vec3(10.0, 1.0, 0.0);
    lab.run(120);
    close(lab.at(inner), vec3(11.0, 1.0, 7.0), 0.03);
}

#[test]
fn children_give_a_body_its_shape_and_its_balance() {
    let (mut lab, _) = Lab::new();
    let table = lab.put(Vec3::Y * 3.0, RigidBody::dynamic());
    let legs = [-1.0, 1.0].map(|x| lab.put(vec3(x, -1.0, 0.0), (Collider::default(), ChildOf(table))));
    lab.run(120);
    close(lab.at(table), Vec3::Y * 1.5, 0.02);
    lab.despawn(legs[0]).unwrap();
    lab.transform(legs[1]).position.y = 0.0;
    lab.run(120);
    close(lab.at(table), Vec3::Y * 0.5, 0.03);
}

#[test]
fn a_fast_body_stops_at_fixed_walls_and_if_continuous_at_moving_ones() {
    let passes = |wall: RigidBody, continuous| {
        let mut lab = Lab::empty();
        lab.put(Vec3::X * 10.5, (wall, Collider::cuboid(vec3(0.05, 9.0, 9.0))));
        let fast = RigidBody::dynamic().with_velocity(Vec3::X * 240.0).with_continuous(continuous);
        let bullet = lab.put(Vec3::ZERO, (fast, Collider::ball(0.05)));
        lab.run(10);
        lab.at(bullet).x > 10.5
    };
    assert!(!passes(RigidBody::fixed(), false));
    assert!(passes(RigidBody::kinematic(), false));
    assert!(!passes(RigidBody::kinematic(), true));
}

#[test]
fn restitution_bounces_and_friction_stops() {
    let (mut lab, _) = Lab::new();
    let ball = lab.put(Vec3::Y * 5.5, (RigidBody::dynamic(), Collider::ball(0.5).with_restitution(0.8)));
    let slider = lab.cube(vec3(0.0, 0.5, 5.0));
    lab.body(slider).velocity.x = 5.0;
    lab.run(109);
    near(lab.at(ball).y, 0.5 + 5.0 * 0.64, 0.25);
    near(lab.at(slider).x, 25.0 / (2.0 * 0.5 * 9.81), 0.1);
}
