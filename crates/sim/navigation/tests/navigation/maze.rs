//! Navigation meshes that are drawn as text.

use oriel_assets::{Cooked, NavMesh, NavPolygon};
use oriel_core::math::{Vec3, vec3};
use oriel_ecs::{Entity, World};
use oriel_navigation::NavSurface;
use oriel_scene::Assets;

/// A square metre for each `.`, with X to the right and Z downwards. The ground rises by `slope` along X.
pub fn mesh(rows: &[&str], slope: f32) -> NavMesh {
    let cells =
        |(z, row): (usize, &&str)| row.match_indices('.').map(|(x, _)| [x as i32, z as i32]).collect::<Vec<_>>();
    let cells: Vec<_> = rows.iter().enumerate().flat_map(cells).collect();
    let mut mesh = NavMesh::default();
    for &[x, z] in &cells {
        let mut polygon = NavPolygon::default();
        let corner =
            |[across, down]: [i32; 2]| vec3((x + across) as f32, (x + across) as f32 * slope, (z + down) as f32);
        polygon.points = [[0, 0], [0, 1], [1, 1], [1, 0]].map(corner).into();
        let index = |cell| cells.iter().position(|&other| other == cell).map(|index| index as u32);
        polygon.neighbors = [[x - 1, z], [x, z + 1], [x + 1, z], [x, z - 1]].map(index).into();
        polygon.triangles = vec![[0, 1, 2], [0, 2, 3]];
        mesh.polygons.push(polygon);
    }
    mesh
}

/// Adds a mesh to a World, and does what a host does between ticks.
pub fn add(world: &mut World, mesh: &NavMesh) -> Entity {
    let name = format!("ground{}", world.entity_count());
    let handle = world.resource_mut::<Assets>().unwrap().add(&name, mesh).unwrap();
    let entity = world.spawn(NavSurface::default().with_mesh(handle)).unwrap();
    let registry = world.resource_mut::<Assets>().unwrap().registry();
    registry.take_requests().iter().for_each(|asset| registry.deliver(asset, Ok(mesh.encode())));
    Assets::announce(world, false).unwrap();
    entity
}

/// A World with this level ground, which has started.
pub fn world(rows: &[&str]) -> World {
    let mut world = crate::world();
    add(&mut world, &mesh(rows, 0.0));
    world.start().unwrap();
    world
}

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}
