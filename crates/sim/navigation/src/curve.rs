//! A path that has been measured, so that it can be asked by distance.
//!
//! Invariant: it has two nodes or more, each further along than the one before, and every number in it is finite.

use oriel_core::math::{self, Affine3A, Mat3, Quat, Vec3};

use crate::Path;

const MOST_POINTS: usize = 10_000;
/// A smooth path is measured in this many straight pieces from each point to the next.
const PIECES: usize = 32;
/// Points that are nearer than this many metres are one.
const SAME: f32 = 1e-5;

/// A [`Path`] in the world's space.
#[derive(Clone, Debug)]
pub struct Curve {
    nodes: Vec<Node>,
    smooth: bool,
    closed: bool,
}

/// A place on a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PathPose {
    /// Where it is in the world.
    pub position: Vec3,
    /// Turns -Z along the path, and +Y to its up, with its twist.
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    position: Vec3,
    /// The way on from here.
    heading: Vec3,
    distance: f32,
    /// Without the twist, which is kept apart since it may be of many turns.
    rotation: Quat,
    twist: f32,
}

impl Curve {
    /// Fails with what the path should have.
    pub(crate) fn new(path: &Path, matrix: &Affine3A) -> Result<Self, &'static str> {
        if !(2..=MOST_POINTS).contains(&path.points.len()) {
            return Err("2 to 10,000 `points`");
        } else if !(path.twists.is_empty() || path.twists.len() == path.points.len()) {
            return Err("as many `twists` as `points`, or none");
        }
        let twist = |at: usize| path.twists.get(at).copied().unwrap_or(0.0);
        let placed = path.points.iter().enumerate().map(|(at, &point)| (matrix.transform_point3(point), twist(at)));
        let mut points: Vec<_> = placed.collect();
        if !points.iter().all(|(point, twist)| point.abs().cmplt(Vec3::splat(1e9)).all() && twist.abs() < 1e9) {
            return Err("finite `points` and `twists`, and a finite `Transform`");
        }
        points.dedup_by(|next, last| next.0.distance(last.0) < SAME);
        while path.closed && points.len() > 1 && points[0].0.distance(points[points.len() - 1].0) < SAME {
            points.pop();
        }
        let mut nodes = if points.len() < 2 { Vec::new() } else { trace(&points, path) };
        let (mut last, mut total) = (None, 0.0f64);
        nodes.retain_mut(|node| {
            let sum = total + f64::from(last.map_or(0.0, |last| node.position.distance(last)));
            let is_further = last.is_none() || sum as f32 > total as f32;
            if is_further {
                (last, total, node.distance) = (Some(node.position), sum, sum as f32);
            }
            is_further
        });
        if nodes.len() < 2 {
            return Err("some length, but its points are all in one place");
        }
        orient(&mut nodes, matrix.transform_vector3(path.up).try_normalize().ok_or("an `up` that is not zero")?, path);
        Ok(Self { nodes, smooth: path.smooth, closed: path.closed })
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.nodes[self.nodes.len() - 1].distance
    }

    /// The place that is this many metres along it. Past an end, a closed one goes round and an open one stops.
    pub fn sample(&self, distance: f32) -> PathPose {
        let distance = if self.closed { distance.rem_euclid(self.length()) } else { distance };
        let distance = if distance > 0.0 { distance.min(self.length()) } else { 0.0 };
        let next = self.nodes.partition_point(|node| node.distance <= distance).clamp(1, self.nodes.len() - 1);
        let (from, to) = (&self.nodes[next - 1], &self.nodes[next]);
        let part = (distance - from.distance) / (to.distance - from.distance);
        let rotation = if self.smooth { from.rotation.lerp(to.rotation, part) } else { from.rotation };
        let twist = Quat::from_rotation_z(-(from.twist + (to.twist - from.twist) * part));
        PathPose { position: from.position.lerp(to.position, part), rotation: (rotation * twist).normalize() }
    }

    /// How many metres along it is the place that is nearest to a point.
    pub fn nearest(&self, point: Vec3) -> f32 {
        let on = |pair: &[Node]| {
            let (from, to) = (&pair[0], &pair[1]);
            let along = to.position - from.position;
            let part = ((point - from.position).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            (point.distance_squared(from.position + along * part), from.distance + (to.distance - from.distance) * part)
        };
        self.nodes
            .windows(2)
            .map(on)
            .filter(|it| it.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |it| it.1)
    }
}

/// Nodes with positions, headings and twists. A smooth path is a centripetal Catmull-Rom spline, which cannot make a
/// loop or a cusp between two points however unevenly they are spaced.
fn trace(points: &[(Vec3, f32)], path: &Path) -> Vec<Node> {
    let count = points.len() as isize;
    let own = |at: isize| points[at.rem_euclid(count) as usize];
    let point = |at: isize| match at {
        -1 if !path.closed => own(0).0 * 2.0 - own(1).0,
        _ if at == count && !path.closed => own(at - 1).0 * 2.0 - own(at - 2).0,
        _ => own(at).0,
    };
    let (spans, pieces) = (count - isize::from(!path.closed), if path.smooth { PIECES } else { 1 });
    let mut nodes = Vec::with_capacity(spans as usize * pieces + 1);
    for span in 0..spans {
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| point(span + step));
        let [early, time, late] =
            [(before, from), (from, to), (to, after)].map(|(a, b)| a.distance(b).max(SAME).sqrt());
        let chord = to - from;
        let (leave, arrive) = match path.smooth {
            true => (
                ((from - before) / early - (to - before) / (early + time)) * time + chord,
                ((after - to) / late - (after - from) / (time + late)) * time + chord,
            ),
            false => (chord, chord),
        };
        let (square, cube) = (chord * 3.0 - leave * 2.0 - arrive, leave + arrive - chord * 2.0);
        for piece in 0..pieces + usize::from(span + 1 == spans) {
            let t = piece as f32 / pieces as f32;
            let position = if piece == pieces { to } else { from + (leave + (square + cube * t) * t) * t };
            let heading = (leave + (square * 2.0 + cube * 3.0 * t) * t).try_normalize().unwrap_or(chord.normalize());
            let twist = own(span).1 + (own(span + 1).1 - own(span).1) * t;
            nodes.push(Node { position, heading, twist, ..Node::default() });
        }
    }
    nodes
}

/// Gives each node its rotation.
fn orient(nodes: &mut [Node], up: Vec3, path: &Path) {
    let facing = |heading: Vec3, right: Vec3| Quat::from_mat3(&Mat3::from_cols(right, right.cross(heading), -heading));
    let level = |heading: Vec3| {
        Some(heading.cross(up)).filter(|it| it.length() > 1e-3).map(|it| facing(heading, it.normalize()))
    };
    let carried = |rotation: Quat, to: Vec3| {
        (Quat::from_rotation_arc((rotation * Vec3::NEG_Z).normalize(), to) * rotation).normalize()
    };
    let first = level(nodes[0].heading).unwrap_or_else(|| carried(Quat::IDENTITY, nodes[0].heading));
    let mut rotation = first;
    for node in nodes.iter_mut() {
        rotation = level(node.heading).filter(|_| path.upright).unwrap_or_else(|| carried(rotation, node.heading));
        node.rotation = rotation;
    }
    if path.closed && !path.upright {
        // What is carried round a closed path comes back rolled. That is undone evenly along the way.
        let (back, length) = (carried(rotation, nodes[0].heading), nodes[nodes.len() - 1].distance);
        let wanted = back.inverse() * (first * Vec3::Y);
        let roll = math::atan2(wanted.x, wanted.y);
        nodes.iter_mut().for_each(|node| node.twist += roll * node.distance / length);
    }
}
