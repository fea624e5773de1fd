use oriel_assets::Cooked;
use oriel_core::{
    Code,
    math::{Vec3, vec3},
};
use oriel_ecs::Random;
use oriel_navigation::Navigation;
use oriel_scene::Transform;

use crate::{
    assert_near,
    maze::{self, at},
    step,
};

#[test]
fn a_path_bends_only_at_the_corners_of_walls() {
    let world = maze::world(&["......", "####..", "......", "..####", "......"]);
    let navigation = world.resource::<Navigation>().unwrap();
    let path = navigation.path(vec3(0.5, 2.0, 0.5), at(5.5, 4.5)).unwrap();
    assert_eq!(path.points, [at(0.5, 0.5), at(4.0, 1.0), at(4.0, 2.0), at(2.0, 3.0), at(2.0, 4.0), at(5.5, 4.5)]);
    assert!(path.complete);
    assert_eq!(navigation.path(at(0.2, 2.1), at(5.9, 2.7)).unwrap().points.len(), 2);
    assert_near(navigation.walk(at(0.5, 0.5), at(0.5, 4.5)).unwrap(), at(0.5, 1.0), 1e-4);
    assert_near(navigation.nearest(at(1.5, 1.2)).unwrap(), at(1.5, 1.0), 1e-4);
}

#[test]
fn a_goal_that_cannot_be_reached_gives_the_nearest_that_can() {
    let world = maze::world(&["...#..", "...#.."]);
    let path = world.resource::<Navigation>().unwrap().path(at(0.5, 0.5), at(5.5, 1.5)).unwrap();
    assert_eq!((path.points, path.complete), (vec![at(0.5, 0.5), at(3.0, 1.5)], false));
    let beyond = |z| world.resource::<Navigation>().unwrap().path(at(0.5, 0.5), at(0.5, z)).unwrap().complete;
    assert_eq!([-1.0, -50.0].map(beyond), [true, false]);
}

/// Whether a line stays within the `.`s, found by trying many points of it.
fn is_clear(rows: &[String], from: Vec3, to: Vec3) -> bool {
    let is_open = |x: f32, z: f32| {
        x >= 0.0 && z >= 0.0 && rows.get(z as usize).and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'.')
    };
    let near = [(-0.02, -0.02), (-0.02, 0.02), (0.02, -0.02), (0.02, 0.02)];
    (0..=200)
        .map(|step| from.lerp(to, step as f32 / 200.0))
        .all(|it| near.iter().any(|(x, z)| is_open(it.x + x, it.z + z)))
}

#[test]
fn among_random_pillars_a_path_is_clear_and_nearly_the_shortest() {
    let mut random = Random::new(3);
    let mut random = random.stream("pillars");
    let mut worst = 1.0f32;
    for _ in 0..6 {
        // No two pillars touch, so the shortest way is a walk among their corners.
        let mut cell = |x: usize, z: usize| if x % 2 == 1 && z % 2 == 1 && random.chance(0.7) { '#' } else { '.' };
        let rows: Vec<String> = (0..9).map(|z| (0..9).map(|x| cell(x, z)).collect()).collect();
        let world = maze::world(&rows.iter().map(String::as_str).collect::<Vec<_>>());
        let corners: Vec<_> = (1..9).flat_map(|x| (1..9).map(move |z| at(x as f32, z as f32))).collect();
        for _ in 0..5 {
            let (from, to) = (at(random.f32(), random.f32() * 9.0), at(8.0 + random.f32(), random.f32() * 9.0));
            let path = world.resource::<Navigation>().unwrap().path(from, to).unwrap();
            assert!(path.points.windows(2).all(|pair| is_clear(&rows, pair[0], pair[1])), "{path:?} in {rows:#?}");

            let mut open: Vec<_> = corners.iter().chain([&to]).map(|&point| (point, f32::INFINITY)).collect();
            let (mut here, mut shortest) = (from, 0.0);
            while here != to {
                for (point, cost) in &mut open {
                    if shortest + here.distance(*point) < *cost && is_clear(&rows, here, *point) {
                        *cost = shortest + here.distance(*point);
                    }
                }
                open.sort_by(|a, b| b.1.total_cmp(&a.1));
                (here, shortest) = open.pop().unwrap();
            }
            worst = worst.max(path.length() / shortest);
        }
    }
    assert!(worst < 1.1, "{worst}");
}

#[test]
fn a_mesh_moves_with_its_entity_even_into_a_mirror() {
    let mut world = crate::world();
    let surface = maze::add(&mut world, &maze::mesh(&["...", "##.", "..."], 0.5));
    world.insert(surface, Transform::at(Vec3::Y * 10.0).with_scale(vec3(-2.0, 1.0, 1.0))).unwrap();
    step(&mut world, 1);
    let path = world.resource::<Navigation>().unwrap().path(vec3(-1.0, 10.25, 0.5), vec3(-1.0, 10.25, 2.5)).unwrap();
    assert_eq!(
        path.points,
        [vec3(-1.0, 10.25, 0.5), vec3(-4.0, 11.0, 1.0), vec3(-4.0, 11.0, 2.0), vec3(-1.0, 10.25, 2.5)]
    );

    world.despawn(surface).unwrap();
    step(&mut world, 1);
    assert_eq!(world.resource::<Navigation>().unwrap().nearest(Vec3::ZERO).unwrap_err().code, Code::NavMeshMissing);
}

#[test]
fn a_wild_point_and_a_broken_mesh_are_refused() {
    let world = maze::world(&["."]);
    let error = world.resource::<Navigation>().unwrap().path(Vec3::ZERO, Vec3::NAN).unwrap_err();
    assert_eq!(error.code, Code::InvalidValue);
    let mut mesh = maze::mesh(&["."], 0.0);
    mesh.polygons[0].neighbors[1] = Some(1);
    assert!(mesh.check().is_err());
}
