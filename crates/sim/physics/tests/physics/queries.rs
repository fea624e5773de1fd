use oriel_core::{
    Code,
    math::{Vec3, vec3},
};
use oriel_ecs::{ChildOf, Disabled, FixedUpdate, Res};
use oriel_physics::{
    CastFilter, CharacterController, Collider, Collider2d, Joint, JointKind, Physics, RigidBody, why_touch,
};

use crate::{Lab, close, near};

#[test]
fn casts_find_the_nearest_collider_that_the_filter_lets_through() {
    let mut lab = Lab::empty();
    let ghost = lab.put(Vec3::X * 2.0, Collider::default().with_sensor(true));
    let body = lab.put(Vec3::X * 4.0, RigidBody::kinematic());
    let part = lab.spawn((Collider::default(), ChildOf(body))).unwrap();
    let far = lab.put(Vec3::X * 8.0, Collider::default().with_layers(4).with_mask(0));
    lab.run(1);
    let (physics, all) = (lab.physics(), CastFilter::default());
    let ray = |distance, filter| physics.cast_ray(Vec3::ZERO, Vec3::X * 9.0, distance, filter).unwrap();
    let hit = ray(f32::INFINITY, all).unwrap();
    assert_eq!((hit.entity, hit.distance, hit.point, hit.normal), (part, 3.5, Vec3::X * 3.5, -Vec3::X));
    assert_eq!(ray(3.4, all), None);
    let found =
        [all.with_sensors(true), all.with_ignore(body), all.with_mask(4)].map(|it| ray(20.0, it).unwrap().entity);
    assert_eq!(found, [ghost, far, far]);

    let hit = physics.cast_shape(&Collider::ball(1.0), vec3(4.0, 6.0, 0.0), -Vec3::Y, 9.0, all).unwrap().unwrap();
    near(hit.distance, 4.5, 1e-3);
    close(hit.point, vec3(4.0, 0.5, 0.0), 0.01);
    close(hit.normal, Vec3::Y, 0.01);
    assert_eq!(physics.overlap(&Collider::ball(1.6), Vec3::X * 6.0, all).unwrap(), [part, far]);
    assert_eq!(physics.overlap(&Collider::ball(1.6), vec3(6.0, 1.5, 0.0), all).unwrap(), []);

    assert_eq!(physics.cast_ray(Vec3::ZERO, Vec3::ZERO, 9.0, all), Ok(None));
    assert_eq!(physics.cast_ray(Vec3::NAN, Vec3::X, 9.0, all).unwrap_err().code, Code::InvalidValue);
    assert_eq!(physics.overlap(&Collider::ball(0.0), Vec3::ZERO, all).unwrap_err().code, Code::InvalidValue);
}

#[test]
fn a_system_can_cast_against_a_collider_in_its_first_step() {
    let (mut lab, floor) = Lab::new();
    let cast = move |physics: Res<Physics>| {
        assert_eq!(
            physics.cast_ray(Vec3::Y, -Vec3::Y, 2.0, CastFilter::default()).unwrap().map(|hit| hit.entity),
            Some(floor)
        );
    };
    lab.add_system(FixedUpdate, cast).unwrap();
    lab.run(1);
}

#[test]
fn contacts_begin_and_end_once_even_by_a_despawn() {
    let (mut lab, floor) = Lab::new();
    let zone = lab.put(Vec3::Y * 3.0, Collider::default().with_sensor(true));
    let ball = lab.put(vec3(0.0, 5.5, 0.0), (RigidBody::dynamic(), Collider::ball(0.5)));
    let passing = lab.put(vec3(5.0, 1.0, 0.0), (RigidBody::dynamic(), Collider::default().with_mask(2)));
    lab.run(120);
    assert!(lab.at(passing).y < -9.0);
    assert_eq!(lab.physics().touching(ball), [floor]);
    lab.despawn(ball).unwrap();
    lab.run(1);
    let contacts = lab.contacts();
    let story: Vec<_> = contacts.iter().map(|it| (it.other(ball).unwrap(), it.started, it.sensor)).collect();
    assert_eq!(story, [(zone, true, true), (zone, false, true), (floor, true, false), (floor, false, false)]);
    let landing = contacts[2];
    close(landing.point, Vec3::ZERO, 0.2);
    close(landing.normal, if landing.a == floor { Vec3::Y } else { -Vec3::Y }, 1e-3);
    near(landing.speed, (2.0_f32 * 9.81 * 5.0).sqrt(), 0.3);
}

#[test]
fn why_gives_the_first_thing_that_keeps_two_apart() {
    let (mut lab, floor) = Lab::new();
    let (still, cube) = (RigidBody::dynamic().with_gravity_scale(0.0), Collider::default);
    let at = |x: f32| vec3(x * 3.0, 0.4, 0.0);
    let resting = lab.cube(at(0.0));
    assert_eq!(why_touch(&lab, resting, floor).reason, Some("not-stepped"));
    let cases = [
        (lab.put(at(1.0), still), "no-collider"),
        (lab.put(at(2.0), Collider2d::default()), "different-dimensions"),
        (lab.put(at(3.0), (still, cube(), Disabled)), "disabled"),
        (lab.put(at(4.0), (still, Collider::ball(0.0))), "invalid"),
        (lab.put(at(5.0), (still, cube().with_mask(2))), "layers"),
        (lab.put(at(6.0), (RigidBody::kinematic(), cube())), "neither-dynamic"),
        (lab.put(at(7.0), (still, cube().with_sensor(true))), "sensor"),
        (lab.put(at(8.0).with_y(2.5), (still, cube())), "apart"),
    ];
    let hero = lab.put(at(9.0).with_y(0.0), CharacterController::default());
    let part = lab.spawn((Collider::ball(0.1), ChildOf(resting))).unwrap();
    let joined = lab.put(at(0.0).with_y(1.0), (still, cube(), Joint::new(JointKind::Fixed, resting)));
    assert_eq!(lab.suffer(3).len(), 1);
    for (entity, reason) in cases {
        assert_eq!(why_touch(&lab, entity, floor).reason, Some(reason));
    }
    near(why_touch(&lab, cases[7].0, floor).distance.unwrap(), 2.0, 1e-3);
    assert_eq!(why_touch(&lab, part, part).reason, Some("same-body"));
    assert_eq!(why_touch(&lab, joined, resting).reason, Some("joined"));
    assert!(why_touch(&lab, resting, floor).touching && why_touch(&lab, floor, hero).touching);
}
