use std::f32::consts::TAU;

use oriel_core::{
    Code,
    math::{self, Vec3, vec3},
};
use oriel_ecs::{Changed, Component, Entity, QueryState, World};
use oriel_navigation::{NavAgent, NavState, NavSurface, Navigation};
use oriel_scene::{GlobalTransform, Name, Transform};

use crate::{
    assert_near, errors,
    maze::{self, at},
    position, step,
};

/// Stands in for a character controller.
#[derive(Component, Default)]
struct Body(Vec3);

pub fn drive(world: &mut World, entity: Entity, velocity: Vec3) -> bool {
    world.has::<Body>(entity) && world.get_mut::<Body>(entity).map(|body| body.0 = velocity).is_ok()
}

const WINDING: [&str; 5] = ["......", "####..", "......", "..####", "......"];
const FIELD: [&str; 14] = [".............."; 14];

fn walker(world: &mut World, from: Vec3, to: Vec3) -> Entity {
    world.spawn((Transform::at(from), NavAgent::default().with_destinations(vec![to]))).unwrap()
}

fn state(world: &World, entity: Entity) -> NavState {
    world.get::<NavAgent>(entity).unwrap().state
}

/// Steps until none is moving. Gives the ticks, and the least distance that there was between two.
fn settle(world: &mut World, agents: &[Entity]) -> (u32, f32) {
    let mut nearest = f32::INFINITY;
    for tick in 1..=1800 {
        step(world, 1);
        for (index, &entity) in agents.iter().enumerate() {
            let here = position(world, entity);
            assert_near(world.resource::<Navigation>().unwrap().nearest(here).unwrap(), here, 1e-3);
            nearest =
                agents[..index].iter().map(|&other| position(world, other).distance(here)).fold(nearest, f32::min);
        }
        if agents.iter().all(|&entity| state(world, entity) != NavState::Moving) {
            return (tick, nearest);
        }
    }
    panic!("still moving: {:?}", agents.iter().map(|&it| (position(world, it), state(world, it))).collect::<Vec<_>>());
}

#[test]
fn an_agent_walks_round_walls_at_its_speed_and_then_costs_no_write() {
    let mut world = crate::world();
    maze::add(&mut world, &maze::mesh(&WINDING, 0.2));
    let agent = walker(&mut world, at(0.5, 0.5), at(5.5, 4.5));
    let (ticks, _) = settle(&mut world, &[agent]);
    // The way is 11.3 m, which takes 226 ticks at full speed.
    assert!((226..290).contains(&ticks), "{ticks}");
    assert_near(position(&world, agent), vec3(5.5, 1.1, 4.5), 0.03);
    assert_near(world.get::<GlobalTransform>(agent).unwrap().forward(), vec3(3.5, 0.0, 0.5).normalize(), 0.15);
    assert_eq!(state(&world, agent), NavState::Arrived);

    step(&mut world, 2);
    type Written = oriel_ecs::Or<(Changed<Transform>, Changed<NavAgent>)>;
    let mut written = QueryState::<Entity, Written>::new(&mut world).unwrap();
    assert_eq!(written.read(&world).count(), 2);
    step(&mut world, 5);
    assert_eq!(written.read(&world).count(), 0);
}

#[test]
fn agents_that_cross_a_circle_all_arrive_and_keep_apart() {
    for count in [2, 5, 16] {
        let mut world = maze::world(&FIELD);
        let offsets =
            (0..count).map(|it| it as f32 / count as f32 * TAU).map(|it| at(math::cos(it), math::sin(it)) * 5.0);
        let agents: Vec<_> = offsets.map(|it| walker(&mut world, at(7.0, 7.0) + it, at(7.0, 7.0) - it)).collect();
        let (ticks, nearest) = settle(&mut world, &agents);
        println!("{count} agents: {ticks} ticks, {nearest} m");
        assert!(ticks < 500 && nearest > 0.7, "{count} agents took {ticks} ticks, and came within {nearest} m");
    }
}

#[test]
fn two_crowds_get_through_one_door() {
    let mut world =
        maze::world(&[".....#.....", ".....#.....", "...........", "...........", ".....#.....", ".....#....."]);
    let mut agents = Vec::new();
    for place in (0..8).map(|it| at(0.5 + (it / 4) as f32 * 1.5, 0.7 + (it % 4) as f32 * 1.5)) {
        let across = at(11.0 - place.x, place.z);
        agents.extend([walker(&mut world, place, across), walker(&mut world, across, place)]);
    }
    let (ticks, nearest) = settle(&mut world, &agents);
    println!("door: {ticks} ticks, {nearest} m");
    assert!(ticks < 900 && nearest > 0.6, "{ticks} ticks, {nearest} m");
}

#[test]
fn a_crowd_that_starts_in_one_place_parts_and_comes_to_rest_round_one_goal() {
    let mut world = maze::world(&FIELD);
    let agents: Vec<_> = (0..12).map(|_| walker(&mut world, at(2.0, 2.0), at(10.0, 10.0))).collect();
    settle(&mut world, &agents);
    step(&mut world, 120);
    assert!(settle(&mut world, &agents).1 > 0.75);
    for agent in agents {
        assert_near(position(&world, agent), at(10.0, 10.0), 3.5);
        assert_eq!(
            world.get::<NavAgent>(agent).map(|it| (it.state, it.velocity)).unwrap(),
            (NavState::Arrived, Vec3::ZERO)
        );
    }
}

#[test]
fn a_chaser_follows_its_target_and_stops_short_or_where_it_is_blocked() {
    let mut world = maze::world(&["......#.", "####..#.", "......#."]);
    let prey = world.spawn(Transform::at(at(5.5, 0.5))).unwrap();
    let agent = NavAgent::default().with_target(prey).with_stopping_distance(1.0);
    let agent = world.spawn((Transform::at(at(0.5, 0.5)), agent)).unwrap();
    for (place, end, wanted) in [
        (at(5.5, 0.5), at(4.5, 0.5), NavState::Arrived),
        (at(0.5, 2.0), at(1.5, 2.0), NavState::Arrived),
        (at(7.5, 2.5), at(6.0, 2.5), NavState::Blocked),
    ] {
        world.insert(prey, Transform::at(place)).unwrap();
        settle(&mut world, &[agent]);
        assert_near(position(&world, agent), end, 0.1);
        assert_eq!(state(&world, agent), wanted);
    }
    world.despawn(prey).unwrap();
    step(&mut world, 1);
    assert_eq!((state(&world, agent), errors(&mut world)), (NavState::Idle, Vec::new()));
}

#[test]
fn a_patrol_goes_round_and_round_and_a_restore_repeats_it() {
    let mut world = maze::world(&WINDING);
    let ends = [at(5.5, 4.5), at(0.5, 0.5)];
    let patrol = NavAgent::default().with_destinations(ends.into()).with_patrol(true);
    let agent = world.spawn((Transform::at(ends[1]), patrol)).unwrap();
    walker(&mut world, ends[0], at(5.5, 0.5));
    step(&mut world, 70);
    let (snapshot, save) = (world.snapshot().unwrap(), world.save().unwrap());
    let run = |world: &mut World| {
        let mut goals: Vec<_> = (0..900)
            .map(|_| world.step().map(|()| world.get::<NavAgent>(agent).unwrap().destinations[0]).unwrap())
            .collect();
        goals.dedup();
        (goals, world.hash())
    };
    let first = run(&mut world);
    assert_eq!(first.0[..4], [ends[0], ends[1], ends[0], ends[1]]);
    world.restore(&snapshot).unwrap();
    assert_eq!(run(&mut world), first);
    world.load(&save).unwrap();
    assert_eq!(run(&mut world), first);
}

#[test]
fn an_agent_with_a_body_drives_that_and_leaves_its_position_alone() {
    let mut world = maze::world(&WINDING);
    let agent = walker(&mut world, vec3(0.5, 0.05, 0.5), at(5.5, 4.5));
    world.insert(agent, Body::default()).unwrap();
    step(&mut world, 30);
    assert_eq!(position(&world, agent), vec3(0.5, 0.05, 0.5));
    for _ in 0..300 {
        let velocity = world.get::<Body>(agent).unwrap().0;
        world.get_mut::<Transform>(agent).unwrap().position += velocity / 60.0;
        step(&mut world, 1);
    }
    assert_near(position(&world, agent), vec3(5.5, 0.05, 4.5), 0.03);
}

#[test]
fn a_bad_agent_is_reported_once_by_name_and_the_rest_go_on() {
    let mut world = maze::world(&FIELD);
    let bad = [
        ("flat", NavAgent::default().with_radius(0.0), Vec3::ONE, Code::InvalidComponent),
        ("wild", NavAgent::default().with_destinations(vec![Vec3::NAN]), Vec3::ONE, Code::InvalidComponent),
        ("nowhere", NavAgent::default(), Vec3::NAN, Code::InvalidComponent),
        ("far", NavAgent::default(), at(30.0, 0.0), Code::OffNavMesh),
    ];
    let spawn = |(name, agent, place, code): (&str, _, _, _)| {
        world.spawn((Name::new(name), agent, Transform::at(place))).map(|_| (code, name.to_owned())).unwrap()
    };
    let wanted = bad.map(spawn);
    let good = walker(&mut world, at(1.0, 1.0), at(3.0, 1.0));
    step(&mut world, 90);
    assert_eq!((errors(&mut world), state(&world, good)), (wanted.into(), NavState::Arrived));

    let mut bare = crate::world();
    bare.spawn((Name::new("unbaked"), NavSurface::default())).unwrap();
    bare.spawn((Name::new("stray"), NavAgent::default())).unwrap();
    step(&mut bare, 5);
    assert_eq!(errors(&mut bare), [(Code::InvalidComponent, "unbaked".into()), (Code::NavMeshMissing, "stray".into())]);
}
