//! A navigation mesh in the world's space, and the questions that need no search.
//!
//! Invariant: seen as (X, Z), each polygon is convex and has its inside on the left of each edge.

use oriel_assets::NavMesh;
use oriel_core::math::{Affine3A, Vec2, Vec3};

/// Neighbours in a baked mesh's list are near each other, so so many in a row share a box.
const GROUP: usize = 16;
/// A line may graze a wall by this many metres, since routes run along walls.
const GRAZE: f32 = 0.01;

pub(crate) struct Ground {
    pub polygons: Vec<Polygon>,
    groups: Vec<[Vec3; 2]>,
}

pub(crate) struct Polygon {
    pub corners: Vec<Vec3>,
    neighbors: Vec<Option<u32>>,
    triangles: Vec<[Vec3; 3]>,
    bounds: [Vec3; 2],
    /// The same for all that can be walked to from here.
    pub island: u32,
}

/// A point of the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub polygon: usize,
    pub position: Vec3,
}

pub(crate) fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

pub(crate) fn raised(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// The point of a segment that is nearest to `point` from above.
pub(crate) fn on_segment(point: Vec2, from: Vec3, to: Vec3) -> Vec3 {
    let along = flat(to - from);
    let part = (point - flat(from)).dot(along) / along.length_squared();
    from.lerp(to, if part > 0.0 { part.min(1.0) } else { 0.0 })
}

fn around(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[least, most], point| [least.min(point), most.max(point)])
}

impl Polygon {
    /// Each edge's two ends, and what is past it.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3, Option<usize>)> {
        let next = |at: usize| self.corners[(at + 1) % self.corners.len()];
        self.neighbors
            .iter()
            .enumerate()
            .map(move |(at, past)| (self.corners[at], next(at), past.map(|it| it as usize)))
    }

    /// Its point that is nearest to `point` from above.
    fn clamp(&self, point: Vec2) -> Vec2 {
        if self.edges().all(|(from, to, _)| flat(to - from).perp_dot(point - flat(from)) >= 0.0) {
            return point;
        }
        let rim = self.edges().map(|(from, to, _)| flat(on_segment(point, from, to)));
        rim.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    /// The ground at a point within it, by the triangle which that is furthest inside.
    fn at(&self, point: Vec2) -> Vec3 {
        let weigh = |&[a, b, c]: &[Vec3; 3]| {
            let (across, along, to) = (flat(b - a), flat(c - a), point - flat(a));
            let weights = Vec2::new(to.perp_dot(along), across.perp_dot(to)) / across.perp_dot(along);
            let inside = weights.min_element().min(1.0 - weights.element_sum());
            weights.is_finite().then_some((inside, a.y + (b.y - a.y) * weights.x + (c.y - a.y) * weights.y))
        };
        let best = self.triangles.iter().filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0));
        raised(point, best.map_or(self.corners[0].y, |it| it.1).clamp(self.bounds[0].y, self.bounds[1].y))
    }
}

impl Ground {
    /// None if the matrix takes it past finite numbers.
    pub fn new(mesh: &NavMesh, matrix: &Affine3A) -> Option<Self> {
        let mut polygons = Vec::with_capacity(mesh.polygons.len());
        for polygon in &mesh.polygons {
            let mut corners: Vec<_> = polygon.points.iter().map(|&point| matrix.transform_point3(point)).collect();
            if !corners.iter().all(|point| point.abs().cmplt(Vec3::splat(1e9)).all()) {
                return None;
            }
            let triangles = polygon.triangles.iter().map(|it| it.map(|point| corners[usize::from(point)])).collect();
            let (bounds, mut neighbors) = (around(corners.iter().copied()), polygon.neighbors.clone());
            corners.truncate(neighbors.len());
            let fan = corners.windows(2).map(|pair| flat(pair[0] - corners[0]).perp_dot(flat(pair[1] - corners[0])));
            if fan.sum::<f32>() < 0.0 {
                corners.reverse();
                neighbors.reverse();
                neighbors.rotate_left(1);
            }
            polygons.push(Polygon { corners, neighbors, triangles, bounds, island: u32::MAX });
        }
        for first in 0..polygons.len() {
            let mut waiting = vec![first as u32];
            while let Some(next) = waiting.pop() {
                let polygon = &mut polygons[next as usize];
                if polygon.island == u32::MAX {
                    polygon.island = first as u32;
                    waiting.extend(polygon.neighbors.iter().flatten());
                }
            }
        }
        let groups = polygons.chunks(GROUP).map(|group| around(group.iter().flat_map(|it| it.bounds))).collect();
        Some(Self { polygons, groups })
    }

    /// The spot that is nearest to a point, if there is one within `reach`: on any island, or on this one.
    pub fn nearest(&self, point: Vec3, reach: f32, island: Option<u32>) -> Option<Spot> {
        let gap = |[least, most]: [Vec3; 2]| point.max(least).min(most).distance_squared(point);
        // The nearest box comes first, so that most others need no look inside.
        let first = (0..self.groups.len()).min_by(|&a, &b| gap(self.groups[a]).total_cmp(&gap(self.groups[b])))?;
        let (mut best, mut least) = (None, reach * reach);
        for group in [first].into_iter().chain((0..self.groups.len()).filter(|&group| group != first)) {
            if gap(self.groups[group]) >= least {
                continue;
            }
            for (index, polygon) in self.polygons.iter().enumerate().skip(group * GROUP).take(GROUP) {
                if gap(polygon.bounds) < least && island.is_none_or(|island| island == polygon.island) {
                    let position = polygon.at(polygon.clamp(flat(point)));
                    if position.distance_squared(point) < least {
                        (best, least) = (Some(Spot { polygon: index, position }), position.distance_squared(point));
                    }
                }
            }
        }
        best
    }

    /// Where a straight walk from a spot towards a point ends, and whether that is at the point.
    pub fn walk(&self, from: Spot, to: Vec2) -> (Spot, bool) {
        let (start, way) = (flat(from.position), to - flat(from.position));
        let mut index = from.polygon;
        for _ in 0..=self.polygons.len() {
            let polygon = &self.polygons[index];
            let leaves = |(a, b, past): (Vec3, Vec3, Option<usize>)| {
                let outward = -flat(b - a).normalize_or_zero().perp();
                let room = (flat(a) - start).dot(outward) + if past.is_none() { GRAZE } else { 0.0 };
                (way.dot(outward) > 1e-4).then(|| (room / way.dot(outward), past))
            };
            match polygon.edges().filter_map(leaves).min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < 1.0) {
                Some((_, Some(past))) => index = past,
                stop => {
                    let end = start + way * stop.map_or(1.0, |it| it.0.max(0.0));
                    return (Spot { polygon: index, position: polygon.at(polygon.clamp(end)) }, stop.is_none());
                }
            }
        }
        (from, false)
    }

    /// Whether a straight walk from a spot gets to a point of the ground, and not to another floor.
    pub fn sees(&self, from: Spot, to: Vec3) -> bool {
        let (end, arrives) = self.walk(from, flat(to));
        arrives && (end.position.y - to.y).abs() < 0.5 && flat(end.position).distance(flat(to)) < 5.0 * GRAZE
    }

    /// Where a short step from a spot ends, if it slides along any wall that it meets.
    pub fn slide(&self, from: Spot, step: Vec2) -> Spot {
        let (to, reach) = (flat(from.position) + step, step.length() / 2.0 + 1e-3);
        let (middle, mut near) = (flat(from.position) + step / 2.0, vec![from.polygon]);
        let (mut best, mut next) = ((from.polygon, flat(from.position)), 0);
        while let Some(&index) = near.get(next).filter(|_| next < 64) {
            let point = self.polygons[index].clamp(to);
            if point.distance_squared(to) < best.1.distance_squared(to) {
                best = (index, point);
            }
            for (a, b, past) in self.polygons[index].edges() {
                let is_passed =
                    |past: &usize| flat(on_segment(middle, a, b)).distance(middle) <= reach && !near.contains(past);
                let past = past.filter(is_passed);
                near.extend(past);
            }
            next += 1;
        }
        Spot { polygon: best.0, position: self.polygons[best.0].at(best.1) }
    }
}
