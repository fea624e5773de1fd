use std::f32::consts::{FRAC_PI_2, TAU};

use oriel_core::{
    Code,
    math::{self, Quat, Vec3, vec3},
};
use oriel_ecs::{ChildOf, FixedUpdate, Query, World};
use oriel_navigation::{Curve, Path, PathEnds, PathFollower, PathTurn};
use oriel_scene::{GlobalTransform, Name, Transform};

use crate::{assert_near, errors, position, step, world};

fn measure(path: Path) -> Curve {
    let mut world = World::new(0);
    let entity = world.spawn(path).unwrap();
    Curve::of(&world, entity).unwrap()
}

fn ring(point: impl Fn(f32, f32) -> Vec3) -> Path {
    let angles = (0..24).map(|at| at as f32 / 24.0 * TAU);
    Path::new(angles.map(|angle| point(math::cos(angle), math::sin(angle)))).with_closed(true)
}

/// Three metres along X, then four along -Z.
fn corner() -> Path {
    Path::new([Vec3::ZERO, vec3(3.0, 0.0, 0.0), vec3(3.0, 0.0, 0.0), vec3(3.0, 0.0, -4.0)]).with_smooth(false)
}

#[test]
fn distance_is_in_metres_however_the_points_are_spaced() {
    let circle = measure(ring(|cos, sin| vec3(cos, 0.0, sin) * 5.0));
    assert!((circle.length() - 5.0 * TAU).abs() < 0.01, "{}", circle.length());
    let quarter = circle.sample(circle.length() * -0.75);
    assert_near(quarter.position, Vec3::Z * 5.0, 1e-3);
    assert_near(quarter.rotation * Vec3::NEG_Z, Vec3::NEG_X, 1e-3);
    assert!((circle.nearest(vec3(-9.0, 1.0, 0.0)) - circle.length() / 2.0).abs() < 0.05);

    let uneven = measure(Path::new([0.0, 0.1, 9.0, 10.0].map(|x| Vec3::X * x)));
    (0..=20).for_each(|at| assert_near(uneven.sample(at as f32).position, Vec3::X * at.min(10) as f32, 1e-4));
}

#[test]
fn twist_rolls_clockwise_and_may_be_of_several_turns() {
    let line = measure(Path::new([Vec3::ZERO, Vec3::NEG_Z * 8.0]).with_twists(vec![0.0, 2.0 * TAU]));
    for (distance, up) in [(0.0, Vec3::Y), (1.0, Vec3::X), (2.0, Vec3::NEG_Y), (7.0, Vec3::NEG_X)] {
        assert_near(line.sample(distance).rotation * Vec3::Y, up, 1e-3);
    }
}

#[test]
fn a_frame_that_is_carried_goes_over_a_loop_and_meets_itself() {
    let upright = ring(|cos, sin| vec3(0.0, -cos, -sin));
    let top = |path| {
        let curve = measure(path);
        curve.sample(curve.length() / 2.0).rotation * Vec3::Y
    };
    assert_near(top(upright.clone()), Vec3::Y, 1e-3);
    assert_near(top(upright.with_upright(false)), Vec3::NEG_Y, 1e-3);

    let knot = measure(
        ring(|cos, sin| vec3(cos * 3.0, sin * cos * 2.0 + cos * cos * cos, sin * 3.0 + cos * cos * 2.0))
            .with_upright(false),
    );
    let up = |distance| knot.sample(distance).rotation * Vec3::Y;
    assert_near(up(knot.length() - 1e-3), up(0.0), 0.01);
}

#[test]
fn a_follower_loops_turns_back_or_stops_whichever_way_it_goes() {
    let cases = [
        (PathEnds::Loop, 9.0, 2.0, false),
        (PathEnds::Loop, -1.0, 6.0, false),
        (PathEnds::PingPong, 9.0, 5.0, false),
        (PathEnds::PingPong, 30.0, 2.0, false),
        (PathEnds::PingPong, -1.0, 1.0, false),
        (PathEnds::Clamp, 9.0, 7.0, true),
        (PathEnds::Clamp, -1.0, 0.0, true),
        (PathEnds::Clamp, 4.0, 4.0, false),
    ];
    for (ends, metres, distance, finished) in cases {
        let mut world = world();
        let path = world.spawn(corner()).unwrap();
        let start = PathFollower::new(path).with_ends(ends);
        let both =
            [start.with_speed(metres), start.with_speed(0.0).with_advance(metres)].map(|it| world.spawn(it).unwrap());
        step(&mut world, 60);
        let wanted = if distance < 3.0 { Vec3::X * distance } else { vec3(3.0, 0.0, 3.0 - distance) };
        both.iter().for_each(|&entity| assert_near(position(&world, entity), wanted, 1e-3));
        assert_eq!(world.get::<PathFollower>(both[0]).unwrap().finished, finished, "{ends:?} {metres}");
    }
}

#[test]
fn a_follower_goes_after_the_game_s_systems_in_the_world_s_space_whatever_its_parent() {
    let mut world = world();
    let place = Transform::at(Vec3::Y).with_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(2.0));
    let path = world.spawn((corner(), place)).unwrap();
    let parent = world.spawn(Transform::at(Vec3::ONE).with_rotation(Quat::from_rotation_x(1.0))).unwrap();
    let followers = [(PathFollower::new(path), parent), (PathFollower::default(), path)];
    let followers = followers.map(|(it, parent)| world.spawn((it.with_speed(0.0), ChildOf(parent))).unwrap());
    let push = |mut all: Query<&mut PathFollower>| all.iter_mut().for_each(|mut it| it.advance = 5.0);
    world.add_system(FixedUpdate, push).unwrap();
    step(&mut world, 1);
    for entity in followers {
        assert_near(position(&world, entity), vec3(0.0, 1.0, -5.0), 1e-4);
        assert_near(world.get::<GlobalTransform>(entity).unwrap().forward(), Vec3::NEG_Z, 1e-4);
    }
    world.get_mut::<Path>(path).unwrap().points = vec![Vec3::ZERO, Vec3::Y * 10.0];
    step(&mut world, 1);
    assert_near(position(&world, followers[0]), Vec3::Y * 11.0, 1e-4);
}

#[test]
fn a_follower_that_does_not_move_gives_the_pose_for_a_body() {
    let mut world = world();
    let path = world.spawn(Path::new([Vec3::ZERO, vec3(3.0, 4.0, 0.0)])).unwrap();
    let follower = PathFollower::new(path).with_moves(false).with_turn(PathTurn::Level).with_speed(2.5);
    let body = world.spawn(follower).unwrap();
    step(&mut world, 60);
    let follower = world.get::<PathFollower>(body).unwrap();
    assert_near(follower.desired_position, vec3(1.5, 2.0, 0.0), 1e-3);
    assert_near(follower.desired_rotation * Vec3::NEG_Z, Vec3::X, 1e-4);
    assert_eq!(world.get::<Transform>(body).unwrap(), &Transform::default());
}

#[test]
fn a_bad_path_is_reported_once_by_name_and_the_rest_go_on() {
    let bad = [
        Path::default(),
        Path::new([Vec3::ONE; 3]),
        Path::new([Vec3::ZERO, Vec3::NAN]),
        corner().with_twists(vec![1.0]),
        corner().with_up(Vec3::ZERO),
    ];
    for bad in bad {
        let mut world = world();
        let (bad, good) = (world.spawn((bad, Name::new("rail"))).unwrap(), world.spawn(corner()).unwrap());
        let followers = [bad, bad, good].map(|path| world.spawn(PathFollower::new(path)).unwrap());
        world.spawn((PathFollower::default(), Name::new("lost"))).unwrap();
        world.spawn((PathFollower::new(good).with_speed(f32::NAN), Name::new("wild"))).unwrap();
        step(&mut world, 60);
        let wanted = [(Code::InvalidPath, "rail"), (Code::InvalidComponent, "lost"), (Code::InvalidComponent, "wild")];
        assert_eq!(errors(&mut world), wanted.map(|(code, name)| (code, name.into())));
        assert_eq!(position(&world, followers[0]), Vec3::ZERO);
        assert_near(position(&world, followers[2]), Vec3::X, 1e-4);
    }
}
