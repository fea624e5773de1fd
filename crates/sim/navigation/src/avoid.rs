//! Keeps agents out of each other's way, by trying velocities and judging each by how soon it would hit someone.
//!
//! Invariant: each chooses from how all stood before the step, so the order in which they choose plays no part.

use oriel_core::math::{Vec2, Vec3};

use crate::ground::{Ground, Spot, flat};

/// How many seconds ahead a collision is heeded.
const HORIZON: f32 = 1.5;
/// How many neighbours are, the nearest first.
const MOST_NEIGHBORS: usize = 8;
/// One who is more metres than this above or below another is on another floor.
const FLOOR: f32 = 1.5;
/// What it costs to push aside one who stands. It is less than creeping does, so a row of them is no wall.
const SHOULDERING: f32 = 0.7;
/// The turns from its wish that an agent tries, as (cos, sin), each way.
const TURNS: [[f32; 2]; 6] = [[0.966, 0.259], [0.866, 0.5], [0.643, 0.766], [0.342, 0.94], [0.0, 1.0], [-0.5, 0.866]];

/// An agent, as others see it.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    pub position: Vec3,
    pub velocity: Vec2,
    pub radius: f32,
    pub speed: f32,
    pub goal: Option<Vec3>,
    /// Whether it is on its way, and so does its half of the avoiding.
    pub yields: bool,
    /// Whether it can be pushed aside.
    pub moves: bool,
}

/// Walkers, sorted into squares.
pub(crate) struct Crowd {
    pub walkers: Vec<Walker>,
    squares: Vec<([i32; 2], usize)>,
    side: f32,
}

impl Crowd {
    pub fn new(walkers: Vec<Walker>) -> Self {
        let side = walkers.iter().map(|it| it.radius * 2.0 + it.speed.min(5.0)).fold(0.01, f32::max);
        let mut crowd = Self { walkers, squares: Vec::new(), side };
        crowd.squares = crowd.walkers.iter().enumerate().map(|(index, it)| (crowd.square(it), index)).collect();
        crowd.squares.sort_unstable();
        crowd
    }

    fn square(&self, walker: &Walker) -> [i32; 2] {
        (flat(walker.position) / self.side).floor().to_array().map(|part| part.clamp(-1e9, 1e9) as i32)
    }

    /// Fills `near` with the gap to each of a walker's nearest neighbours, and its index.
    pub fn neighbors(&self, index: usize, near: &mut Vec<(f32, usize)>) {
        let (own, [x, z]) = (&self.walkers[index], self.square(&self.walkers[index]));
        near.clear();
        for x in x - 1..=x + 1 {
            let row = self.squares[self.squares.partition_point(|it| it.0 < [x, z - 1])..].iter();
            for &(_, other) in row.take_while(|it| it.0 <= [x, z + 1]).filter(|it| it.1 != index) {
                let (to, radius) = (self.walkers[other].position - own.position, self.walkers[other].radius);
                let gap = flat(to).length() - own.radius - radius;
                let at = near.partition_point(|it| it.0 <= gap);
                if to.y.abs() < FLOOR && at < MOST_NEIGHBORS {
                    near.insert(at, (gap, other));
                    near.truncate(MOST_NEIGHBORS);
                }
            }
        }
    }

    /// The velocity that is most like `wish`, and hits neither a neighbour nor a wall soon.
    pub fn choose(&self, index: usize, near: &[(f32, usize)], wish: Vec2, (ground, spot): (&Ground, Spot)) -> Vec2 {
        let own = &self.walkers[index];
        let danger = |velocity: Vec2| {
            let each = |other: &Walker| {
                let danger = 0.6 * (1.0 / (own.meets(velocity, other).min(HORIZON) + 0.1) - 1.0 / (HORIZON + 0.1));
                if other.moves && !other.yields && !own.shares_goal(other) { danger.min(SHOULDERING) } else { danger }
            };
            near.iter().map(|it| each(&self.walkers[it.1])).fold(0.0, f32::max)
        };
        let (mut best, mut least) = (wish, if wish == Vec2::ZERO { 0.0 } else { danger(wish) });
        if least == 0.0 {
            return wish;
        }
        let turns = TURNS.iter().flat_map(|&[cos, sin]| [Vec2::new(cos, sin), Vec2::new(cos, -sin)]);
        for turn in turns.chain([Vec2::X]) {
            for share in [1.0, 0.6, 0.25] {
                let velocity = turn.rotate(wish) * share;
                // All keep to their right, which settles a meeting head on. Keeping on as before stops dithering.
                let habit = if turn.y < 0.0 { 0.08 } else { 0.0 } + 0.2 * velocity.distance(own.velocity) / own.speed;
                let cost = (turn * share).distance(Vec2::X) + habit + danger(velocity);
                if cost < least && ground.walk(spot, flat(spot.position) + velocity * 0.1).1 {
                    (best, least) = (velocity, cost);
                }
            }
        }
        best
    }

    /// How far a walker must move to do its part in ending the overlaps that it is in.
    pub fn push(&self, index: usize, near: &[(f32, usize)]) -> Vec2 {
        let away = |&(gap, other): &(f32, usize)| {
            let way = flat(self.walkers[index].position - self.walkers[other].position).try_normalize();
            // Two in one place part by their order.
            let apart = || {
                Vec2::from_angle((index.min(other) + 3 * index.max(other)) as f32)
                    * if index < other { 1.0 } else { -1.0 }
            };
            way.unwrap_or_else(apart) * -gap * if self.walkers[other].moves { 0.5 } else { 1.0 }
        };
        near.iter().filter(|it| it.0 < -1e-3).map(away).sum()
    }
}

impl Walker {
    pub fn shares_goal(&self, other: &Self) -> bool {
        self.goal.zip(other.goal).is_some_and(|(own, its)| own.distance(its) < self.radius)
    }

    /// The seconds until it would touch another, if it took this velocity.
    fn meets(&self, velocity: Vec2, other: &Self) -> f32 {
        let closing =
            if other.yields { velocity * 2.0 - self.velocity - other.velocity } else { velocity - other.velocity };
        let (to, reach) = (flat(other.position - self.position), self.radius + other.radius);
        let (towards, apart) = (closing.dot(to), to.length_squared() - reach * reach);
        let root = towards * towards - closing.length_squared() * apart;
        if towards <= 0.0 || root < 0.0 {
            f32::INFINITY
        } else if apart <= 0.0 {
            // They touch already, so it is a matter of how hard they press.
            0.05 * reach * self.speed / towards
        } else {
            apart / (towards + root.sqrt())
        }
    }
}
