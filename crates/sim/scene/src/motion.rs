//! Smooths what moves in fixed steps, for a display whose frames fall between them.
//!
//! Invariant: this only changes what is drawn. The World's transforms, and so its hash, never see it.

use oriel_core::{
    Result,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Entity, FixedTime, Resource, World};

use crate::GlobalTransform;

/// What the latest fixed step moved.
#[derive(Default)]
pub(crate) struct Motion {
    pub enabled: bool,
    /// Whether the propagation under way ends a fixed step, and so should log.
    pub logging: bool,
    /// Sorted by entity once the step has ended.
    pub moves: Vec<Move>,
    /// The World's epoch at that step.
    pub epoch: u64,
}

impl Resource for Motion {}

pub(crate) struct Move {
    pub entity: Entity,
    pub from: Affine3A,
    pub to: Affine3A,
}

/// Says whether frames fall between this World's fixed steps. Without that, they show the latest one.
pub fn interpolate(world: &mut World, enabled: bool) -> Result<()> {
    let motion = world.resource_mut::<Motion>()?;
    motion.enabled = enabled;
    if !enabled {
        motion.moves.clear();
    }
    Ok(())
}

/// Where an entity is drawn in this frame.
pub fn drawn_at(world: &World, entity: Entity) -> Result<Vec3> {
    Ok(Poses::new(world)?.of(entity).translation.into())
}

/// Has `look` find entities and cameras where the World has them, as all that affects play must.
pub fn unsmoothed<T>(world: &mut World, look: impl FnOnce(&mut World) -> T) -> Result<T> {
    let moves = std::mem::take(&mut world.resource_mut::<Motion>()?.moves);
    let seen = look(world);
    world.resource_mut::<Motion>()?.moves = moves;
    Ok(seen)
}

/// Where entities are drawn in one frame.
#[derive(Clone, Copy)]
pub struct Poses<'a> {
    pub(crate) world: &'a World,
    pub(crate) moves: &'a [Move],
    /// How far the frame is from the start of the latest step's motion to its end.
    pub(crate) fraction: f32,
}

impl<'a> Poses<'a> {
    /// Those of the frame that is being published.
    pub fn new(world: &'a World) -> Result<Self> {
        let motion = world.resource::<Motion>()?;
        // A step from before a restore is not this state's past.
        let moves = if motion.epoch == world.epoch() { &motion.moves[..] } else { &[] };
        Ok(Self { world, moves, fraction: world.resource::<FixedTime>()?.overstep })
    }

    /// The entities that are drawn between two steps.
    pub fn smoothed(&self) -> impl Iterator<Item = Entity> {
        self.moves.iter().map(|moved| moved.entity)
    }

    /// Where the World has it.
    pub fn latest(&self, entity: Entity) -> Affine3A {
        self.world.try_get::<GlobalTransform>(entity).map_or(Affine3A::IDENTITY, GlobalTransform::matrix)
    }

    /// Where it is drawn.
    pub fn of(&self, entity: Entity) -> Affine3A {
        let now = self.latest(entity);
        let moved = self.moves.binary_search_by_key(&entity, |moved| moved.entity);
        moved.map_or(now, |at| self.moves[at].shown(now, self.fraction))
    }
}

impl Move {
    /// `now`, less the part of this move that is still to come. What `Update` did since is kept whole.
    pub fn shown(&self, now: Affine3A, fraction: f32) -> Affine3A {
        let between = blend(&self.from, &self.to, fraction);
        let shown = if now == self.to { between } else { between * self.to.inverse() * now };
        if shown.is_finite() { shown } else { now }
    }
}

/// Turns along the shorter arc. Scale and shear are what is left of each matrix without its rotation.
fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
    let translation = from.translation.lerp(to.translation, fraction);
    if from.matrix3 == to.matrix3 {
        return Affine3A { matrix3: to.matrix3, translation };
    }
    let (start, end) = (crate::rotation_of(from), crate::rotation_of(to));
    let rest = |matrix: &Affine3A, turn| Affine3A::from_quat(turn).matrix3.transpose() * matrix.matrix3;
    let stretch = rest(from, start) * (1.0 - fraction) + rest(to, end) * fraction;
    Affine3A { matrix3: Affine3A::from_quat(start.lerp(end, fraction)).matrix3 * stretch, translation }
}
