//! Finds the way across a navigation mesh: A* for the polygons, then a funnel for the corners.
//!
//! Invariant: each straight piece of a route lies on the mesh, and ties are broken by index, so every host agrees.

use std::{cmp::Reverse, collections::BinaryHeap};

use oriel_core::{SortedMap, math::Vec3};

use crate::ground::{Ground, Spot, flat, on_segment};

/// A way across a navigation mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NavPath {
    /// Where it starts, each corner, and where it ends. All are on the mesh.
    pub points: Vec<Vec3>,
    /// Whether it gets to the ground that is nearest to the goal. If not, it ends as near as can be walked.
    pub complete: bool,
}

impl NavPath {
    /// In metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// An edge that is crossed, and the polygon that it leads into.
#[derive(Clone, Copy)]
struct Portal {
    /// Its left end and its right, for one who crosses.
    ends: [Vec3; 2],
    polygon: usize,
}

/// The best way found so far to cross one edge.
#[derive(Clone, Copy)]
struct Crossing {
    portal: Portal,
    point: Vec3,
    cost: f32,
    before: Option<Edge>,
}

/// The polygons that an edge leads out of and into.
type Edge = (usize, usize);

/// Where a walk from `from` to `goal` that must cross this edge does so.
fn best_point(from: Vec3, goal: Vec3, [a, b]: [Vec3; 2]) -> Vec3 {
    let along = flat(b - a);
    let [near, far] = [from, goal].map(|point| along.perp_dot(flat(point - a)).abs());
    on_segment(flat(from).lerp(flat(goal), near / (near + far).max(1e-9)), a, b)
}

/// How many metres beside the mesh a goal may be and still be reached, since the mesh keeps clear of walls.
const BESIDE: f32 = 2.0;

impl Ground {
    /// The way from a spot to the ground that is nearest to `goal`.
    pub(crate) fn route(&self, start: Spot, goal: Vec3) -> NavPath {
        let island = self.polygons[start.polygon].island;
        let wanted = self.nearest(goal, f32::INFINITY, None).filter(|it| self.polygons[it.polygon].island == island);
        let end = wanted.or_else(|| self.nearest(goal, f32::INFINITY, Some(island))).unwrap_or(start);
        let complete = wanted.is_some() && (goal - end.position).with_y(0.0).length() <= BESIDE;
        if end.polygon == start.polygon || self.sees(start, end.position) {
            return NavPath { points: vec![start.position, end.position], complete };
        }
        let Some(portals) = self.search(start, end) else {
            return NavPath { points: vec![start.position; 2], complete: false };
        };
        // The search judges a polygon by one point of it, so the funnel may bend where there is no need.
        let mut kept = vec![start];
        for pair in funnel(start, &portals, end).windows(2) {
            if !self.sees(kept[kept.len() - 1], pair[1].position) {
                kept.push(pair[0]);
            }
        }
        let points = kept.iter().chain([&end]).map(|spot| spot.position).collect();
        NavPath { points, complete }
    }

    /// The edges to cross. None only if the mesh has links that go one way.
    fn search(&self, start: Spot, end: Spot) -> Option<Vec<Portal>> {
        let (mut known, mut open) = (SortedMap::<Edge, Crossing>::new(), BinaryHeap::new());
        // The bits of positive numbers are in their order.
        let rank = |it: &Crossing| (it.cost + it.point.distance(end.position)).to_bits();
        let (mut polygon, mut point, mut cost, mut edge) = (start.polygon, start.position, 0.0, None::<Edge>);
        while polygon != end.polygon {
            for (right, left, past) in self.polygons[polygon].edges() {
                let Some(past) = past.filter(|&past| edge.is_none_or(|edge| edge.0 != past)) else { continue };
                let portal = Portal { ends: [left, right], polygon: past };
                let there = best_point(point, end.position, portal.ends);
                let crossing = Crossing { portal, point: there, cost: cost + point.distance(there), before: edge };
                // Both must fall, or a chain of `before` could close on itself.
                let is_better = |old: &Crossing| crossing.cost + 1e-3 < old.cost && rank(&crossing) < rank(old);
                if known.get(&(polygon, past)).is_none_or(is_better) {
                    open.push(Reverse((rank(&crossing), (polygon, past))));
                    known.insert((polygon, past), crossing);
                }
            }
            let Reverse((_, next)) = std::iter::from_fn(|| open.pop()).find(|it| it.0.0 == rank(&known[&it.0.1]))?;
            (polygon, point, cost, edge) = (next.1, known[&next].point, known[&next].cost, Some(next));
        }
        let crossed = std::iter::successors(edge, |edge| known[edge].before).take(known.len());
        let mut portals: Vec<_> = crossed.map(|edge| known[&edge].portal).collect();
        portals.reverse();
        Some(portals)
    }
}

/// The corners of a string that is pulled tight through the portals, and then the end.
fn funnel(start: Spot, portals: &[Portal], end: Spot) -> Vec<Spot> {
    let last = Portal { ends: [end.position; 2], polygon: end.polygon };
    let (mut corners, mut apex, mut next) = (Vec::new(), start.position, 0);
    // The funnel's left side and its right, each with the portal that it comes from.
    let mut sides = [(apex, 0); 2];
    while next <= portals.len() {
        let portal = portals.get(next).unwrap_or(&last);
        for (side, inward) in [(0, -1.0), (1, 1.0)] {
            let (own, (other, index)) = (flat(sides[side].0 - apex), sides[1 - side]);
            let new = flat(portal.ends[side] - apex);
            if own.perp_dot(new) * inward < 0.0 {
                continue;
            }
            let is_open = [own, new, flat(other - apex)].iter().any(|way| way.length_squared() < 1e-10);
            if is_open || flat(other - apex).perp_dot(new) * inward <= 0.0 {
                sides[side] = (portal.ends[side], next);
                continue;
            }
            // This side has crossed the other, whose point is then a corner.
            corners.push(Spot { polygon: portals.get(index).unwrap_or(&last).polygon, position: other });
            (apex, sides, next) = (other, [(other, index); 2], index);
            break;
        }
        next += 1;
    }
    corners.push(end);
    corners
}
