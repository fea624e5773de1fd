//! Slides a character's shape through colliders.
//!
//! Invariant: the shape stays `SKIN` away from everything, so a move along a surface never meets that surface.

use super::dim::{
    Vector,
    parry::{
        bounding_volume::BoundingVolume,
        query::{DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions},
        shape::Shape,
    },
    rapier::{ColliderHandle, ContactManifold, Pose, QueryPipeline, Ray},
};

/// In metres. It is within the distance at which Rapier counts two shapes as touching.
pub(super) const SKIN: f32 = 0.01;
/// The most surfaces that one move slides along.
const MOST_SLIDES: usize = 4;

pub(super) struct Walker<'a> {
    pub queries: QueryPipeline<'a>,
    pub shape: &'a dyn Shape,
    /// Of the shape, when the character is at the origin.
    pub pose: Pose,
    /// The least Y of the normal of ground that can be walked.
    pub least_up: f32,
    pub step_height: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub collider: ColliderHandle,
    pub point: Vector,
    /// Out of the collider.
    pub normal: Vector,
}

pub(super) fn level(vector: Vector) -> Vector {
    vector.with_y(0.0)
}

impl Walker<'_> {
    fn pose_at(&self, position: Vector) -> Pose {
        self.pose.append_translation(position)
    }

    /// The height of what it would stand on.
    fn foot(&self, position: Vector) -> f32 {
        self.shape.compute_aabb(&self.pose_at(position)).mins.y - SKIN
    }

    pub fn is_dynamic(&self, collider: ColliderHandle) -> bool {
        self.queries.colliders[collider].parent().is_some_and(|body| self.queries.bodies[body].is_dynamic())
    }

    /// Moves it out of what has come too near. A dynamic body at its side gives way instead.
    pub fn recover(&self, mut position: Vector) -> Vector {
        let mut manifolds = Vec::<ContactManifold>::new();
        for _ in 0..MOST_SLIDES {
            let (pose, mut deepest) = (self.pose_at(position), (0.8 * SKIN, Vector::ZERO));
            for (handle, other) in
                self.queries.intersect_aabb_conservative(self.shape.compute_aabb(&pose).loosened(SKIN))
            {
                let between = pose.inv_mul(other.position());
                manifolds.clear();
                _ = DefaultQueryDispatcher.contact_manifolds(
                    &between,
                    self.shape,
                    other.shape(),
                    SKIN,
                    &mut manifolds,
                    &mut None,
                );
                for (manifold, point) in manifolds.iter().filter_map(|it| Some((it, it.find_deepest_contact()?))) {
                    let out = -(pose.rotation * manifold.local_n1);
                    if point.dist < deepest.0 && (out.y >= self.least_up || !self.is_dynamic(handle)) {
                        deepest = (point.dist, out);
                    }
                }
            }
            let (distance, out) = deepest;
            if out == Vector::ZERO || !out.is_finite() {
                break;
            }
            // Straight up out of ground, or it would creep down slopes.
            position += (0.9 * SKIN - distance) * if out.y >= self.least_up { Vector::Y / out.y } else { out };
        }
        position
    }

    /// Moves it in a straight line, until something is in the way.
    pub fn sweep(&self, position: Vector, motion: Vector) -> (Vector, Option<Touch>) {
        let length = motion.length();
        if length < 1e-6 {
            return (position, None);
        }
        let direction = motion / length;
        let options = ShapeCastOptions {
            max_time_of_impact: length + 4.0 * SKIN,
            target_distance: 0.0,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        if let Some((collider, hit)) = self.queries.cast_shape(&self.pose_at(position), direction, self.shape, options)
        {
            let travel = hit.time_of_impact - SKIN / (-direction.dot(hit.normal1)).max(1e-3);
            if travel < length {
                // A cast is not exact, and one who stands still must not tremble.
                let travel = if travel < 0.25 * SKIN { 0.0 } else { travel };
                return (
                    position + direction * travel,
                    Some(Touch { collider, point: hit.witness1, normal: hit.normal1 }),
                );
            }
        }
        (position + motion, None)
    }

    /// Makes a level move: up slopes at its whole speed, and along walls, which are added to `walls`.
    pub fn stride(&self, mut position: Vector, wanted: Vector, walls: &mut Vec<Touch>) -> Vector {
        let (mut motion, mut last_wall) = (wanted, Vector::ZERO);
        for _ in 0..MOST_SLIDES {
            let (reached, touch) = self.sweep(position, motion);
            (motion, position) = (level(motion - (reached - position)), reached);
            let Some(touch) = touch else { break };
            if touch.normal.y >= self.least_up {
                motion.y = -motion.dot(touch.normal) / touch.normal.y;
                continue;
            }
            walls.push(touch);
            let wall = level(touch.normal).normalize_or_zero();
            motion -= wall * motion.dot(wall).min(0.0);
            let is_cornered = motion.dot(last_wall) < -0.02 * motion.length();
            if wall == Vector::ZERO || is_cornered || motion.dot(wanted) <= 0.0 {
                break;
            }
            last_wall = wall;
        }
        position
    }

    /// Makes a level move over a step, if that gets further than `blocked`.
    pub fn climb(&self, start: Vector, wanted: Vector, blocked: Vector) -> Option<Vector> {
        let raised = self.sweep(start, Vector::Y * self.step_height).0;
        let over = self.stride(raised, wanted, &mut Vec::new());
        if level(over - blocked).dot(wanted) <= 0.01 * wanted.length_squared() {
            return None;
        }
        let (end, landing) = self.floor(over, raised.y - start.y + self.step_height)?;
        // A round foot is lower than the edge that it is on.
        let base = self.floor(start, 4.0 * SKIN).map_or(f32::MIN, |(_, floor)| floor.point.y).max(self.foot(start));
        (landing.point.y - base <= self.step_height + SKIN).then_some(end)
    }

    /// How far down it follows the ground after a level move of this length.
    pub fn reach(&self, length: f32) -> f32 {
        let up = self.least_up.max(0.2);
        self.step_height.max(length * (1.0 - up * up).sqrt() / up) + SKIN
    }

    /// Where it would stand, at most `depth` below.
    pub fn floor(&self, position: Vector, depth: f32) -> Option<(Vector, Touch)> {
        let (end, touch) = self.sweep(position, Vector::NEG_Y * depth);
        touch.filter(|touch| self.can_stand(end, touch)).map(|touch| (end, touch))
    }

    /// A round foot meets the edge of a stair at any angle. That is ground if its top is, and more lies just below.
    fn can_stand(&self, position: Vector, touch: &Touch) -> bool {
        let is_ground = |from: Vector, depth: f32| {
            let hit = self.queries.cast_ray_and_get_normal(&Ray::new(from, Vector::NEG_Y), depth, true);
            hit.is_some_and(|(_, hit)| hit.time_of_impact > 0.0 && hit.normal.y.abs() >= self.least_up)
        };
        let on_stair = || {
            let beyond = touch.point - level(touch.normal).normalize_or_zero() * 2.0 * SKIN + Vector::Y * 5.0 * SKIN;
            let under = self.pose_at(position).translation.with_y(self.foot(position) + 2.0 * SKIN);
            is_ground(beyond, 10.0 * SKIN) && is_ground(under, self.step_height + 3.0 * SKIN)
        };
        touch.normal.y >= self.least_up || touch.normal.y > 0.02 && on_stair()
    }

    /// Moves it up or down. Gives where it ends, what it landed on, and whether it was stopped.
    pub fn fall(&self, start: Vector, rise: f32) -> (Vector, Option<Touch>, bool) {
        let (mut position, mut motion, mut last) = (start, Vector::Y * rise, None);
        for _ in 0..MOST_SLIDES {
            let (reached, touch) = self.sweep(position, motion);
            (motion, position) = (motion - (reached - position), reached);
            let Some(touch) = touch else { return (position, None, false) };
            if rise < 0.0 && self.can_stand(position, &touch) {
                return (position, Some(touch), true);
            }
            if rise > 0.0 && touch.normal.y < -0.7 {
                return (position, None, true);
            }
            motion -= touch.normal * motion.dot(touch.normal).min(0.0);
            last = Some(touch);
        }
        // Wedged between steep slopes, it counts as standing, so that it can jump out.
        let is_wedged = (position.y - start.y).abs() < 0.25 * rise.abs();
        (position, last.filter(|_| is_wedged && rise < 0.0), is_wedged)
    }
}
