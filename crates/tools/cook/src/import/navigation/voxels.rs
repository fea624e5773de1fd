//! From triangles to a navigation mesh, through rerecast's voxels.
//!
//! Invariant: its points lie on the triangles that they came from, and not on the tops of voxels.

use std::{collections::BTreeMap, fmt::Display};

use oriel_assets::{BuiltinMesh, NavMesh, NavPolygon};
use oriel_core::{
    Error, Result, at_most, codes,
    math::{self, Vec2, Vec3},
};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh};

use super::{Geometry, Settings};

const MOST_CELLS: u64 = 1 << 23;
const MOST_CELLS_ACROSS: u64 = 60_000;
/// Cells that were given no size grow until there are about this many.
const USUAL_CELLS: f32 = 1e6;
const MOST_LAYERS: f32 = 8000.0;
const CORNERS: usize = 6;

fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

fn around(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[least, most], point| [least.min(point), most.max(point)])
}

pub fn bake(geometry: &Geometry, settings: &Settings) -> Result<NavMesh> {
    let &Settings { radius, height, step, slope, within, .. } = settings;
    let empty = |reason: &dyn Display| {
        Error::from(codes::NavMeshEmpty { entity: settings.entity.clone(), reason: reason.to_string() })
    };
    let steepest = math::cos(slope) - 1e-5;
    let is_floor = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().y >= steepest;
    let floors: Vec<_> = geometry.triangles.iter().copied().filter(is_floor).collect();
    let [least, most] = around(floors.iter().flatten().copied());
    let (least, most) = (least.max(within[0]), most.min(within[1]));
    if least.cmpgt(most).any() {
        return Err(empty(&"nothing there faces up"));
    }
    let extent = most - least;
    let usual = (extent.x * extent.z / USUAL_CELLS).sqrt().clamp(radius / 3.0, radius);
    let cell = if settings.cell > 0.0 { settings.cell } else { usual };
    let cells = flat(extent) / cell + 2.0;
    let hint = "raise the `cellSize` of the `NavSurface`, or bound it with its `size`";
    at_most("cells in a navigation mesh", cells.element_product() as u64, MOST_CELLS)
        .and(at_most("cells along a navigation mesh", cells.max_element() as u64, MOST_CELLS_ACROSS))
        .map_err(|error| error.with_hint(hint))?;
    let layer = (cell / 3.0).min(0.05).max((extent.y + 2.0 * height) / MOST_LAYERS);
    let (headroom, reach) =
        ((height / layer).ceil().max(3.0) as u16, (radius / cell - 1e-3).ceil().clamp(1.0, 120.0) as u16);
    // A slope is a staircase to voxels, and each is judged by both of its neighbours.
    let climb = (step.max(2.0 * cell * math::tan(slope.min(std::f32::consts::FRAC_PI_4))) / layer + 0.5) as u16;

    let aabb =
        Aabb3d { min: least - Vec3::new(cell, layer * 2.0, cell), max: most + Vec3::new(cell, height + layer, cell) };
    let mut field =
        HeightfieldBuilder { aabb, cell_size: cell, cell_height: layer }.build().map_err(|it| empty(&it))?;
    for triangle in &geometry.triangles {
        let area = if is_floor(triangle) { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        field.rasterize_triangle(triangle.map(Into::into), area, climb).map_err(|it| empty(&it))?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    let mut field = field.into_compact(headroom, climb).map_err(|it| empty(&it))?;
    field.erode_walkable_area(reach);
    field.build_distance_field();
    field.build_regions(0, (reach * reach).max(4), 400).map_err(|it| empty(&it))?;
    let contours = field.build_contours(1.1, (12.0 / cell).clamp(16.0, 1000.0) as u16, BuildContoursFlags::default());
    let polygons = contours.into_polygon_mesh(CORNERS as u16).map_err(|it| empty(&it).with_hint(hint))?;
    let detail = DetailNavmesh::new(&polygons, &field, cell * 4.0, layer * 1.5).map_err(|it| empty(&it))?;

    let mut mesh = assemble(&polygons, &detail);
    settle(&mut mesh, &floors, [least, most], f32::from(climb + 3) * layer);
    drop_buried(&mut mesh, geometry, height);
    if mesh.polygons.is_empty() { Err(empty(&"no floor has room for an agent")) } else { Ok(mesh) }
}

fn assemble(polygons: &PolygonNavmesh, detail: &DetailNavmesh) -> NavMesh {
    let mut mesh = NavMesh::default();
    for ((corners, links), part) in
        polygons.polygons().zip(polygons.polygon_neighbors.chunks(CORNERS)).zip(&detail.meshes)
    {
        let mut polygon = NavPolygon::default();
        polygon.points = detail.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize].into();
        polygon.triangles =
            detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize].into();
        let past = |&link: &u16| (usize::from(link) < detail.meshes.len()).then_some(link.into());
        polygon.neighbors = links[..corners.count()].iter().map(past).collect();
        mesh.polygons.push(polygon);
    }
    mesh
}

/// Puts each point on the floor that is nearest to it in height, if that is within `reach`.
fn settle(mesh: &mut NavMesh, floors: &[[Vec3; 3]], [least, most]: [Vec3; 2], reach: f32) {
    let side = (flat(most - least).max_element() / 128.0).max(1e-3);
    let square = |point: Vec3| (flat(point.max(least).min(most) - least) / side).as_uvec2().to_array();
    // Each point, with the least drop to a floor that has been found.
    let mut squares = BTreeMap::<[u32; 2], Vec<(&mut Vec3, f32)>>::new();
    for point in mesh.polygons.iter_mut().flat_map(|polygon| &mut polygon.points) {
        squares.entry(square(*point)).or_default().push((point, f32::INFINITY));
    }
    for &[a, b, c] in floors {
        let ([first, last], across, along) = (around([a, b, c].into_iter()).map(square), flat(b - a), flat(c - a));
        for x in first[0]..=last[0] {
            for (point, drop) in squares.range_mut([x, first[1]]..=[x, last[1]]).flat_map(|it| it.1) {
                let to = flat(**point - a);
                let weights = Vec2::new(to.perp_dot(along), across.perp_dot(to)) / across.perp_dot(along);
                let found = point.y - (a.y + (b.y - a.y) * weights.x + (c.y - a.y) * weights.y);
                if weights.min_element() >= -1e-4 && weights.element_sum() <= 1.0001 && found.abs() < drop.abs() {
                    *drop = found;
                }
            }
        }
    }
    squares.into_values().flatten().filter(|it| it.1.abs() <= reach).for_each(|(point, drop)| point.y -= drop);
}

/// Voxels see only surfaces, so the floor inside a tall box looks like a room.
fn drop_buried(mesh: &mut NavMesh, geometry: &Geometry, height: f32) {
    let is_buried = |polygon: &NavPolygon| {
        let head = |point: Vec3| point + Vec3::Y * height * 0.75;
        geometry.solids.iter().any(|(shape, inverse)| {
            polygon.points.iter().map(|&point| inverse.transform_point3(head(point))).all(|inside| match shape {
                BuiltinMesh::Cube => inside.abs().cmplt(Vec3::splat(0.5)).all(),
                BuiltinMesh::Cylinder => inside.y.abs() < 0.5 && flat(inside).length() < 0.5,
                // A sphere round a whole level is its sky.
                _ => false,
            })
        })
    };
    let mut count = 0..;
    let numbers: Vec<Option<u32>> =
        mesh.polygons.iter().map(|it| if is_buried(it) { None } else { count.next() }).collect();
    let mut kept = numbers.iter();
    mesh.polygons.retain(|_| kept.next().is_some_and(Option::is_some));
    for link in mesh.polygons.iter_mut().flat_map(|polygon| &mut polygon.neighbors) {
        *link = link.and_then(|old| numbers[old as usize]);
    }
}
