use oriel_core::math::{Vec2, Vec3, vec3};
use oriel_ecs::{ChildOf, Entity, Snapshot};
use oriel_physics::{Collider, Collider2d, ColliderShape, Joint, JointKind, RigidBody, RigidBody2d};

use crate::{Lab, close};

/// A tumbling pile, a chain, a sleeper, some 2D, and a character in the middle of a jump.
fn busy() -> (Lab, Vec<Entity>) {
    let (mut lab, _) = Lab::new();
    let mut cast = vec![lab.hero(Vec3::X * -3.0), lab.cube(vec3(-9.0, 0.5, 0.0))];
    lab.spawn(Collider2d::cuboid(Vec2::new(50.0, 1.0))).unwrap();
    lab.put(vec3(-2.0, 1.0, 0.0), Collider::ball(1.0).with_sensor(true));
    lab.run(60);
    let wedge = Collider::new(ColliderShape::Hull).with_points(vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    let mut link = None;
    for at in 0..12 {
        let position = vec3((at % 3) as f32 * 0.3, 0.6 + at as f32 * 1.1, (at % 2) as f32 * 0.4);
        cast.push(lab.cube(position));
        lab.spawn((wedge.clone(), ChildOf(cast[at + 2]))).unwrap();
        lab.put(position + Vec3::Y, (RigidBody2d::dynamic(), Collider2d::default()));
        let joint = Joint::new(JointKind::Ball, link).with_anchor(Vec3::X * -0.5);
        link = Some(lab.put(vec3(at as f32, 6.0, 4.0), (RigidBody::dynamic(), Collider::ball(0.3), joint)));
    }
    cast.extend(link);
    lab.run(30);
    lab.legs(cast[0]).velocity = vec3(3.0, 6.0, 0.0);
    lab.run(15);
    (lab, cast)
}

fn story(lab: &mut Lab) -> Vec<String> {
    lab.contacts();
    let tick = |_| {
        lab.run(1);
        format!("{} {:?}", lab.hash(), lab.contacts())
    };
    (0..90).map(tick).collect()
}

#[test]
fn a_restore_in_mid_jump_repeats_bit_for_bit_in_any_world() {
    let (mut lab, cast) = busy();
    assert!(!lab.legs(cast[0]).grounded && lab.body(cast[1]).sleeping);
    // Changes that physics has yet to see are part of the snapshot.
    lab.despawn(cast[4]).unwrap();
    lab.body(cast[5]).impulse = Vec3::Z * 3.0;
    let bytes = lab.snapshot().unwrap().to_bytes();
    let first = story(&mut lab);
    assert_ne!(first[0], first[89]);
    for lab in [&mut lab, &mut Lab::empty()] {
        lab.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(story(lab).iter().zip(&first).position(|(now, then)| now != then), None);
    }
}

#[test]
fn a_save_makes_physics_again_from_components() {
    let (mut lab, cast) = busy();
    let save = lab.save().unwrap();
    lab.run(10);
    let places: Vec<_> = cast.iter().map(|&entity| lab.at(entity)).collect();
    let stories = [&mut lab, &mut Lab::empty()].map(|lab| {
        lab.load(&save).unwrap();
        lab.run(10);
        [0, 1, cast.len() - 1].into_iter().for_each(|at| close(lab.at(cast[at]), places[at], 0.05));
        story(lab)
    });
    assert!(stories[0] == stories[1], "what a World did before a load must not matter");
}
