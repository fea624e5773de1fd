use oriel_core::math::{Quat, Vec2, Vec3, vec2, vec3};
use oriel_physics::{
    CastFilter, CharacterController2d, Collider2d, ColliderShape, Joint2d, JointKind, Physics2d, RigidBody2d,
};
use oriel_scene::Transform;

use crate::{Lab, close, near};

#[test]
fn a_2d_body_keeps_its_depth_and_meets_only_2d_colliders() {
    let (mut lab, _) = Lab::new();
    let ground = Collider2d::new(ColliderShape::HeightField).with_size(vec2(40.0, 1.0)).with_heights(vec![-3.0; 3]);
    let ground = lab.spawn(ground).unwrap();
    let tilted = Transform::at(vec3(2.0, 2.0, 7.0)).with_rotation(Quat::from_rotation_z(1.3));
    let plank = lab.spawn((tilted, RigidBody2d::dynamic(), Collider2d::cuboid(vec2(0.4, 3.0)))).unwrap();
    lab.run(240);
    near(lab.at(plank).y, -2.8, 0.02);
    assert_eq!(lab.at(plank).z, 7.0);
    close(lab.transform(plank).up(), -Vec3::X, 0.02);
    let physics = lab.resource::<Physics2d>().unwrap();
    assert_eq!(physics.touching(plank), [ground]);
    let hit = physics.cast_ray(vec2(-9.0, 0.0), -Vec2::Y, 9.0, CastFilter::default()).unwrap().unwrap();
    assert_eq!((hit.entity, hit.distance, hit.normal), (ground, 3.0, Vec2::Y));
}

#[test]
fn a_2d_character_takes_slopes_and_steps_and_stops_at_walls_on_both_sides() {
    let mut lab = Lab::empty();
    let half = [(9.0, 9.0), (8.0, 2.3), (6.0, 2.3), (6.0, 2.0), (4.0, 2.0), (1.0, 0.0)];
    let points = half.iter().map(|&(x, y)| vec2(-x, y)).chain(half.iter().rev().map(|&(x, y)| vec2(x, y))).collect();
    lab.spawn(Collider2d::new(ColliderShape::Mesh).with_points(points)).unwrap();
    let hero = lab.put(Vec3::Y, CharacterController2d::default());
    for side in [1.0, -1.0] {
        lab.get_mut::<CharacterController2d>(hero).unwrap().velocity.x = side * 5.0;
        lab.run(240);
        close(lab.at(hero), vec3(side * 7.69, 2.3, 0.0), 0.03);
    }
}

#[test]
fn a_2d_hinge_stops_at_its_limit() {
    let mut lab = Lab::empty();
    let hinge = Joint2d::new(JointKind::Hinge, None).with_anchor(-Vec2::X).with_limits(-0.5, 0.1);
    let arm = lab.put(Vec3::X, (RigidBody2d::dynamic(), Collider2d::ball(0.2), hinge));
    lab.run(120);
    close(lab.at(arm), vec3(0.878, -0.479, 0.0), 0.02);
}
