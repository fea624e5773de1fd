//! Things that find their own way.
//!
//! Invariant: an agent's component is all its state, so a snapshot or a save takes up its walk where it was.

use oriel_core::math::{Vec2, Vec3};
use oriel_ecs::{Component, Entity, Label};
use oriel_scene::Transform;

use crate::ground::{Ground, Spot, flat};

/// This near to a corner or an end, in metres, it is there.
const THERE: f32 = 0.02;

/// Walks its entity across a navigation mesh, round other agents. It sets the velocity of its `CharacterController` if
/// it has one, and otherwise moves its `Transform`.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct NavAgent {
    /// Where it is to go, in the world and in turn. Each but the last is dropped as it gets there. With none it stands.
    #[field(unit = "m")]
    pub destinations: Vec<Vec3>,
    /// Whether a destination that it gets to goes to the end of the list, so that it never stops.
    pub patrol: bool,
    /// An entity to chase, in place of its destinations.
    pub target: Entity,
    /// How fast it walks.
    #[field(unit = "m/s", min = 0)]
    pub speed: f32,
    /// How fast its velocity can change.
    #[field(unit = "m/s²", min = 0.001)]
    pub acceleration: f32,
    /// How fast it turns its -Z to where it is going. With 0 it does not.
    #[field(unit = "rad/s", min = 0)]
    pub turn_speed: f32,
    /// How far short of its goal it stops.
    #[field(unit = "m", min = 0)]
    pub stopping_distance: f32,
    /// The room that it keeps from other agents. That from walls is the `agentRadius` of its `NavSurface`.
    #[field(unit = "m", min = 0.001)]
    pub radius: f32,
    /// How far its entity's position is above the ground.
    #[field(unit = "m")]
    pub elevation: f32,
    /// The entity whose `NavSurface` it walks on; with none, the nearest.
    pub surface: Entity,
    /// Whether it moves its entity. If not, it only gives `velocity`, and others still go round it.
    pub moves: bool,
    /// Kept by the engine: how it is getting on.
    pub state: NavState,
    /// Kept by the engine: how it is moving, or wants to, on the level.
    #[field(unit = "m/s")]
    pub velocity: Vec3,
    /// Kept by the engine: the corners that are ahead of it, and its end.
    #[field(unit = "m")]
    pub route: Vec<Vec3>,
    /// Kept by the engine: the goal that its route was found for.
    #[field(unit = "m")]
    pub(crate) planned_for: Vec3,
    /// Kept by the engine: whether its route gets there.
    pub(crate) complete: bool,
}

/// How an agent is getting on.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NavState {
    /// It has nowhere to go.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is at its goal, or has joined a crowd that is.
    Arrived,
    /// Its goal cannot be walked to, and it is as near as it can get.
    Blocked,
    /// It is on no navigation mesh, or has a value that makes no sense.
    Lost,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self {
            destinations: Vec::new(),
            patrol: false,
            target: Entity::NONE,
            speed: 3.0,
            acceleration: 20.0,
            turn_speed: 10.0,
            stopping_distance: 0.0,
            radius: 0.4,
            elevation: 0.0,
            surface: Entity::NONE,
            moves: true,
            state: NavState::Idle,
            velocity: Vec3::ZERO,
            route: Vec::new(),
            planned_for: Vec3::ZERO,
            complete: false,
        }
    }
}

impl NavAgent {
    /// What it should have, if it has not.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let within = |least: f32, numbers: &[f32]| numbers.iter().all(|number| (least..1e6).contains(number));
        if !within(1e-6, &[self.radius, self.acceleration]) {
            Some("a finite `radius` and `acceleration` above 0")
        } else if !within(0.0, &[self.speed, self.turn_speed, self.stopping_distance, self.elevation.abs()]) {
            Some("a finite `elevation`, and a finite `speed`, `turnSpeed` and `stoppingDistance` of 0 or more")
        } else {
            None
        }
    }

    /// Brings its route up to date, and gives how many metres of that are left to walk.
    pub(crate) fn plan(&mut self, ground: &Ground, spot: Spot, goal: Vec3) -> f32 {
        let is_at = |corner: Vec3| flat(corner - spot.position).length() < THERE;
        let mut is_on_course = false;
        while self.route.len() > 1 && (is_at(self.route[0]) || ground.sees(spot, self.route[1])) {
            self.route.remove(0);
            is_on_course = true;
        }
        is_on_course = is_on_course || self.route.first().is_some_and(|&corner| ground.sees(spot, corner));
        // A goal that is far off must move far to change the first corners.
        let slack = if self.route.len() > 1 { 0.1 * goal.distance(spot.position) } else { 0.0 };
        if !is_on_course || goal.distance(self.planned_for) > slack {
            let path = ground.route(spot, goal);
            (self.route, self.complete, self.planned_for) = (path.points, path.complete, goal);
            let passed = self.route[..self.route.len() - 1].iter().take_while(|&&corner| is_at(corner)).count();
            self.route.drain(..passed);
        }
        let legs =
            self.route.iter().scan(spot.position, |from, &to| Some(flat(to - std::mem::replace(from, to)).length()));
        // A goal that cannot be reached is further than the route's end.
        let beyond = if self.complete { 0.0 } else { self.route.last().map_or(0.0, |end| end.distance(goal)) };
        let left = legs.sum::<f32>() - (self.stopping_distance - beyond).max(0.0);
        if left < THERE { 0.0 } else { left }
    }

    /// The velocity that it would have if it were alone.
    pub(crate) fn wish(&self, spot: Spot, left: f32) -> Vec2 {
        let way = self.route.first().map_or(Vec2::ZERO, |&corner| flat(corner - spot.position).normalize_or_zero());
        way * self.speed.min((self.acceleration * left).sqrt())
    }
}
