use oriel_core::math::{Quat, Vec3, tan, vec3};
use oriel_ecs::Entity;
use oriel_physics::{CharacterController, Collider, ColliderShape, RigidBody};
use oriel_scene::Transform;

use crate::{Lab, close, near};

impl Lab {
    pub fn hero(&mut self, position: Vec3) -> Entity {
        self.put(position, CharacterController::default())
    }

    pub fn legs(&mut self, hero: Entity) -> &mut CharacterController {
        self.get_mut(hero).unwrap()
    }

    /// Walks level, and gives the number of ticks off the ground.
    #[track_caller]
    fn walk(&mut self, hero: Entity, velocity: Vec3, ticks: u32) -> usize {
        let tick = |_: &u32| {
            self.legs(hero).velocity = velocity.with_y(self.legs(hero).velocity.y);
            self.run(1);
            !self.legs(hero).grounded
        };
        (0..ticks).filter(tick).count()
    }

    /// A slope that rises towards +X from the line X = 2.
    fn ramp(&mut self, degrees: f32) {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let slab = Collider::cuboid(vec3(20.0, 1.0, 20.0)).with_offset(vec3(10.0, -0.5, 0.0));
        self.spawn((Transform::at(Vec3::X * 2.0).with_rotation(turn), slab)).unwrap();
    }

    /// A block from `x` on.
    fn ledge(&mut self, x: f32, height: f32) -> Entity {
        self.put(vec3(x + 10.0, height / 2.0, 0.0), Collider::cuboid(vec3(20.0, height, 20.0)))
    }
}

#[test]
fn a_character_lands_stands_still_and_walks_at_its_speed() {
    let (mut lab, floor) = Lab::new();
    let (hero, sunk) = (lab.hero(Vec3::Y * 2.0), lab.hero(vec3(0.0, -0.3, -9.0)));
    lab.run(60);
    close(lab.at(hero), Vec3::ZERO, 0.004);
    near(lab.at(sunk).y, 0.0, 0.004);
    assert_eq!((lab.legs(hero).ground, lab.legs(hero).velocity), (Some(floor), Vec3::ZERO));
    let stood = lab.at(hero);
    lab.run(30);
    assert_eq!(lab.at(hero), stood);
    assert_eq!(lab.walk(hero, vec3(3.0, 0.0, 4.0), 600), 0);
    close(lab.at(hero), vec3(30.0, 0.0, 40.0), 0.01);
    close(lab.legs(hero).actual_velocity, vec3(3.0, 0.0, 4.0), 0.01);
}

#[test]
fn a_jump_is_as_high_as_its_speed_says_unless_a_ceiling_ends_it() {
    let (mut lab, _) = Lab::new();
    let (free, roofed) = (lab.hero(Vec3::ZERO), lab.hero(Vec3::X * 9.0));
    lab.put(vec3(9.0, 2.8, 0.0), Collider::default());
    lab.run(2);
    [free, roofed].into_iter().for_each(|hero| lab.legs(hero).velocity.y = 6.0);
    let mut tops = [0.0_f32; 2];
    for tick in 0..90 {
        lab.run(1);
        tops = [tops[0].max(lab.at(free).y), tops[1].max(lab.at(roofed).y)];
        assert!(tick != 30 || lab.legs(roofed).grounded && !lab.legs(free).grounded);
    }
    near(tops[0], 36.0 / (2.0 * 9.81), 0.01);
    near(tops[1], 0.48, 0.01);
}

#[test]
fn it_slides_along_a_wall_and_stops_in_a_corner() {
    let (mut lab, _) = Lab::new();
    let wall = lab.ledge(2.0, 3.0);
    lab.put(vec3(0.0, 1.5, 6.5), Collider::cuboid(vec3(9.0, 3.0, 1.0)));
    let hero = lab.hero(Vec3::ZERO);
    lab.walk(hero, vec3(3.0, 0.0, 2.0), 120);
    close(lab.at(hero), vec3(1.64, 0.0, 4.0), 0.03);
    assert!(lab.contacts().iter().any(|it| (it.a, it.b, it.started) == (hero, wall, true) && it.normal.x > 0.99));
    assert_eq!(lab.walk(hero, vec3(3.0, 0.0, 2.0), 120), 0);
    close(lab.at(hero), vec3(1.64, 0.0, 5.64), 0.02);
}

#[test]
fn it_walks_up_and_down_a_gentle_slope_and_rests_on_it() {
    let (mut lab, _) = Lab::new();
    lab.ramp(40.0);
    let hero = lab.hero(Vec3::ZERO);
    assert_eq!(lab.walk(hero, Vec3::X * 4.0, 120), 0);
    close(lab.at(hero), vec3(8.0, 6.0 * tan(40_f32.to_radians()) + 0.11, 0.0), 0.05);
    let rested = lab.at(hero);
    lab.walk(hero, Vec3::ZERO, 60);
    close(lab.at(hero), rested, 0.003);
    assert_eq!(lab.walk(hero, Vec3::X * -8.0, 60), 0);
    close(lab.at(hero), Vec3::ZERO, 0.05);
}

#[test]
fn it_cannot_climb_a_steep_slope_and_slides_off_one() {
    let (mut lab, _) = Lab::new();
    lab.ramp(60.0);
    let (climber, dropped) = (lab.hero(Vec3::ZERO), lab.hero(vec3(5.0, 7.0, 4.0)));
    lab.walk(climber, Vec3::X * 4.0, 180);
    for hero in [climber, dropped] {
        assert!(lab.at(hero).y < 0.02 && lab.at(hero).x < 2.0 && lab.legs(hero).grounded, "{}", lab.at(hero));
    }
}

#[test]
fn it_takes_stairs_at_any_pace_but_not_a_higher_step() {
    for speed in [0.5, 3.0, 9.0] {
        let (mut lab, _) = Lab::new();
        for step in 1..=5 {
            lab.ledge(1.0 + step as f32 * 0.3, step as f32 * 0.2);
        }
        lab.ledge(4.0, 1.33);
        lab.ledge(6.0, 1.33 + 0.4);
        let (hero, ticks) = (lab.hero(Vec3::ZERO), (420.0 / speed) as u32);
        assert_eq!(lab.walk(hero, Vec3::X * speed, ticks), 0, "at {speed} m/s");
        close(lab.at(hero), vec3(5.64, 1.33, 0.0), 0.02);
        assert_eq!(lab.walk(hero, Vec3::X * -speed, ticks), 0, "at {speed} m/s");
        near(lab.at(hero).y, 0.0, 0.01);
    }
}

#[test]
fn it_falls_off_a_cliff() {
    let (mut lab, _) = Lab::new();
    lab.ledge(0.0, 3.0);
    let hero = lab.hero(vec3(1.0, 3.0, 0.0));
    let airborne = lab.walk(hero, Vec3::X * -2.0, 120);
    assert!((42..52).contains(&airborne), "{airborne}");
    near(lab.at(hero).y, 0.0, 0.01);
}

#[test]
fn it_rides_platforms_that_slide_rise_sink_and_turn() {
    let mut lab = Lab::empty();
    let deck = Collider::cuboid(vec3(6.0, 1.0, 6.0));
    let lift = lab.put(Vec3::Y * -0.5, (RigidBody::kinematic(), deck.clone()));
    let hub = vec3(0.0, -0.5, 20.0);
    let wheel = lab.put(hub, (RigidBody::kinematic(), deck));
    let (rider, spinner) = (lab.hero(Vec3::X), lab.hero(vec3(2.0, 0.0, 20.0)));
    lab.run(2);
    lab.body(wheel).angular_velocity.y = std::f32::consts::FRAC_PI_4;
    for tick in 0..120 {
        lab.transform(lift).position += vec3(0.05, if tick < 60 { 0.1 } else { -0.15 }, 0.0);
        lab.run(1);
        close(lab.at(rider) - lab.at(lift), vec3(1.0, 0.5, 0.0), 0.01);
        assert!(lab.legs(rider).grounded);
    }
    close(lab.at(spinner), vec3(0.0, 0.0, 18.0), 0.03);
}

#[test]
fn it_pushes_light_bodies_but_not_heavy_ones_and_is_pushed_by_kinematic_ones() {
    let (mut lab, _) = Lab::new();
    let [light, heavy] = [(0.0, 10.0), (5.0, 500.0)].map(|(z, mass)| {
        let cube = lab.put(vec3(2.0, 0.5, z), (RigidBody::dynamic().with_mass(mass), Collider::default()));
        let hero = lab.hero(Vec3::Z * z);
        lab.walk(hero, Vec3::X * 2.0, 150);
        lab.legs(hero).velocity = Vec3::ZERO;
        lab.at(cube).x
    });
    assert!(light > 4.0, "{light}");
    near(heavy, 2.0, 0.02);

    let shoved = lab.hero(Vec3::Z * 20.0);
    lab.put(
        vec3(-2.0, 1.0, 20.0),
        (RigidBody::kinematic().with_velocity(Vec3::X * 2.0), Collider::cuboid(Vec3::splat(2.0))),
    );
    lab.run(120);
    close(lab.at(shoved), vec3(3.35, 0.0, 20.0), 0.05);
}

#[test]
fn it_crosses_a_height_field_and_sets_off_sensors() {
    let mut lab = Lab::empty();
    let heights = (0..21 * 21).map(|at| (at % 21) as f32 * 0.2 + (at % 2) as f32 * 0.1).collect();
    lab.spawn(Collider::new(ColliderShape::HeightField).with_size(vec3(20.0, 1.0, 20.0)).with_heights(heights))
        .unwrap();
    let coin = lab.put(vec3(0.0, 3.0, 0.3), Collider::ball(0.3).with_sensor(true));
    let hero = lab.hero(vec3(-8.0, 0.6, 0.3));
    lab.run(20);
    assert_eq!(lab.walk(hero, Vec3::X * 4.0, 240), 0);
    close(lab.at(hero), vec3(8.0, 3.65, 0.3), 0.1);
    let sensed: Vec<_> = lab.contacts().iter().filter(|it| it.sensor).map(|it| (it.a, it.b, it.started)).collect();
    assert_eq!(sensed, [(coin, hero, true), (coin, hero, false)]);
}
