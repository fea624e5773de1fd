use oriel_core::{
    Code,
    math::{Quat, Vec3, vec3},
};
use oriel_ecs::{Bundle, Entity};
use oriel_physics::{
    CharacterController, Collider, Collider2d, ColliderShape, Joint, JointKind, PhysicsSettings, RigidBody, RigidBody2d,
};
use oriel_scene::{Mobility, Name, Transform};

use crate::{Lab, near};

#[track_caller]
fn refused(bad: impl Bundle, wanted: &str) {
    let (mut lab, _) = Lab::new();
    let (good, bad) = (lab.cube(vec3(9.0, 1.0, 0.0)), lab.spawn((Name::new("culprit"), bad)).unwrap());
    let mut errors = Vec::new();
    for _ in 0..30 {
        // A write that leaves it wrong is not reported again.
        _ = lab.get_mut::<Transform>(bad);
        errors.extend(lab.suffer(1));
    }
    let [error] = &errors[..] else { panic!("{errors:?}") };
    assert_eq!((&error.code, &error.detail["entity"]), (&Code::InvalidComponent, &"culprit".into()));
    assert!(error.expected.contains(wanted), "{error}");
    near(lab.at(good).y, 0.5, 0.03);
}

#[test]
fn a_body_of_the_other_dimension_is_reported_when_it_joins_a_collider() {
    let (mut lab, _) = Lab::new();
    let wall = lab.spawn(Collider2d::default()).unwrap();
    assert_eq!(lab.suffer(2), []);
    lab.insert(wall, RigidBody::kinematic()).unwrap();
    assert_eq!(Vec::from_iter(lab.suffer(2).iter().map(|error| error.code.clone())), [Code::InvalidComponent]);
}

#[test]
fn a_bad_component_is_named_once_and_the_rest_goes_on() {
    let (body, shaped) = (RigidBody::dynamic(), Collider::new);
    refused(Collider::cuboid(vec3(1.0, 0.0, 1.0)), "`size`");
    refused(Collider::cuboid(Vec3::NAN), "`size`");
    refused(Collider::ball(f32::NAN), "`radius`");
    refused(Collider::capsule(1.0, -1.0), "`height`");
    refused((Collider::default(), Transform::default().with_scale(Vec3::ZERO)), "once scaled");
    refused(Collider::default().with_friction(f32::NAN), "`friction`");
    refused(Collider::default().with_rotation(Quat::from_array([0.0; 4])), "`rotation`");
    refused(shaped(ColliderShape::Hull), "`MeshRenderer`");
    refused(
        shaped(ColliderShape::Hull).with_points(vec![Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0, Vec3::ONE * 3.0]),
        "enclose",
    );
    refused(shaped(ColliderShape::Hull).with_points(vec![Vec3::X, Vec3::Y, Vec3::NAN]), "finite corners");
    refused(shaped(ColliderShape::Mesh).with_points(vec![Vec3::X, Vec3::Y]), "triangle");
    refused(shaped(ColliderShape::HeightField).with_heights(vec![0.0; 5]), "`heights`");
    refused(shaped(ColliderShape::HeightField).with_heights(vec![f32::NAN; 4]), "finite `heights`");
    refused(Collider2d::new(ColliderShape::Cone), "`Collider2d`");
    refused(body.with_mass(0.0), "`mass`");
    refused((body.with_velocity(Vec3::NAN), Collider::default()), "`velocity`");
    refused((body, Collider::default(), Transform::at(Vec3::INFINITY)), "`Transform`");
    refused(CharacterController::default().with_radius(0.0), "`radius`");
    refused(CharacterController::default().with_velocity(Vec3::NAN), "`velocity`");
    refused((CharacterController::default(), body), "no `CharacterController` beside it");
    refused((body, Collider2d::default()), "the `RigidBody` that it is on takes a `Collider`");
    refused((RigidBody2d::dynamic(), Collider::default()), "the `RigidBody2d` that it is on takes a `Collider2d`");
    refused(Joint::default(), "a body at or above");
    refused((body, Joint::new(JointKind::Ball, Entity::from_bits(9 << 32 | 99))), "`other`");
    refused((body, Joint::default().with_axis(Vec3::ZERO)), "`axis`");
    refused((body, Joint::default().with_limits(1.0, -1.0)), "`min`");
    refused(PhysicsSettings::default().with_gravity(Vec3::NAN), "`gravity`");
}

#[test]
fn a_mended_body_comes_back_with_its_collider() {
    let (mut lab, _) = Lab::new();
    let cube = lab.cube(Vec3::Y * 2.0);
    lab.run(5);
    lab.body(cube).velocity.x = f32::NAN;
    assert_eq!(lab.suffer(5).len(), 1);
    lab.body(cube).velocity.x = 0.0;
    lab.run(90);
    near(lab.at(cube).y, 0.5, 0.02);
}

#[test]
fn a_body_that_overflows_is_reported_and_stays_finite() {
    let mut lab = Lab::empty();
    let body = lab.put(Vec3::ZERO, (RigidBody::dynamic().with_mass(1e-6).with_force(Vec3::MAX), Collider::default()));
    let codes: Vec<_> = lab.suffer(9).iter().map(|error| error.code.clone()).collect();
    assert_eq!(codes, [Code::BodyDiverged]);
    assert!(lab.at(body).is_finite() && lab.body(body).velocity.is_finite());
}

#[test]
fn a_static_mobility_on_a_moving_body_is_reported_before_it_moves() {
    let mut lab = Lab::empty();
    lab.spawn((Name::new("wall"), RigidBody::fixed(), Mobility::STATIC)).unwrap();
    lab.spawn((Name::new("lift"), RigidBody::kinematic(), Mobility::STATIC)).unwrap();
    let errors = lab.suffer(5);
    let found: Vec<_> = errors.iter().map(|error| (error.code.clone(), error.detail["entity"].clone())).collect();
    assert_eq!(found, [(Code::StaticBodyMoves, "lift".into())]);
}
