//! Smooths what moves in fixed steps, for a display whose frames fall between them.
//!
//! Invariant: this only changes what is drawn. The World's transforms, and so its hash, never see it.

use oriel_core::{
    Result,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Entity, FixedTime, Resource, World};

use crate::{
    GlobalTransform,
    columns::{self, Columns},
};

/// What the latest fixed step moved.
#[derive(Default)]
pub(crate) struct Motion {
    pub enabled: bool,
    /// Whether the propagation under way ends a fixed step, and so should log.
    pub logging: bool,
    /// The World's epoch at that step.
    pub epoch: u64,
    /// How many of `moves` are that step's. The rest are room.
    pub count: usize,
    moves: Vec<Move>,
    /// By entity index, once the step has ended: where its move is. That holds only if the move there names it.
    places: Vec<u32>,
}

impl Resource for Motion {}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// None if it turned out to be no move.
    pub entity: Entity,
    from: Columns,
    to: Columns,
}

impl Motion {
    /// Appends moves, which the caller must write.
    pub fn room(&mut self, moves: usize) -> &mut [Move] {
        self.count += moves;
        if self.moves.len() < self.count {
            self.moves.resize(self.count, Move { entity: Entity::NONE, from: [0.0; 12], to: [0.0; 12] });
        }
        &mut self.moves[self.count - moves..self.count]
    }

    /// Ends the step's log. An entity that is `new` did not come from the origin.
    pub fn close(&mut self, new: impl Iterator<Item = Entity>) {
        let mut at = 0;
        while at < self.count {
            let entity = self.moves[at].entity;
            if entity != Entity::NONE {
                if self.places.len() <= entity.index() as usize {
                    self.places.resize(entity.index() as usize + 1, 0);
                }
                self.places[entity.index() as usize] = at as u32;
            }
            at += 1;
        }
        for entity in new {
            if let Some(at) = place_of(&self.moves[..self.count], &self.places, entity) {
                self.moves[at].entity = Entity::NONE;
            }
        }
    }
}

#[inline(always)]
fn place_of(moves: &[Move], places: &[u32], entity: Entity) -> Option<usize> {
    if moves.is_empty() {
        return None;
    }
    let at = *places.get(entity.index() as usize)? as usize;
    if at < moves.len() && moves[at].entity == entity && entity != Entity::NONE { Some(at) } else { None }
}

/// Says whether frames fall between this World's fixed steps. Without that, they show the latest one.
pub fn interpolate(world: &mut World, enabled: bool) -> Result<()> {
    let motion = world.resource_mut::<Motion>()?;
    motion.enabled = enabled;
    if !enabled {
        motion.count = 0;
    }
    Ok(())
}

/// Where an entity is drawn in this frame.
pub fn drawn_at(world: &World, entity: Entity) -> Result<Vec3> {
    Ok(Poses::new(world)?.of(entity).translation.into())
}

/// Has `look` find entities and cameras where the World has them, as all that affects play must.
pub fn unsmoothed<T>(world: &mut World, look: impl FnOnce(&mut World) -> T) -> Result<T> {
    let count = std::mem::take(&mut world.resource_mut::<Motion>()?.count);
    let seen = look(world);
    world.resource_mut::<Motion>()?.count = count;
    Ok(seen)
}

/// Where entities are drawn in one frame.
#[derive(Clone, Copy)]
pub struct Poses<'a> {
    pub(crate) world: &'a World,
    pub(crate) moves: &'a [Move],
    places: &'a [u32],
    /// How far the frame is from the start of the latest step's motion to its end.
    fraction: f32,
}

impl<'a> Poses<'a> {
    /// Those of the frame that is being published.
    pub fn new(world: &'a World) -> Result<Self> {
        let motion = world.resource::<Motion>()?;
        // A step from before a restore is not this state's past.
        let moves = if motion.epoch == world.epoch() { &motion.moves[..motion.count] } else { &[] };
        Ok(Self { world, moves, places: &motion.places, fraction: world.resource::<FixedTime>()?.overstep })
    }

    /// The entities that are drawn between two steps.
    pub fn smoothed(&self) -> impl Iterator<Item = Entity> {
        self.moves.iter().map(|moved| moved.entity).filter(|&entity| entity != Entity::NONE)
    }

    /// Whether this is one of them.
    pub fn is_smoothed(&self, entity: Entity) -> bool {
        place_of(self.moves, self.places, entity).is_some()
    }

    /// The seconds by which the frame is behind the end of the latest step.
    pub fn lag(&self) -> Result<f32> {
        let (is_smoothed, time) = (self.world.resource::<Motion>()?.enabled, self.world.resource::<FixedTime>()?);
        Ok(if is_smoothed { (1.0 - time.overstep) * time.delta } else { 0.0 })
    }

    /// Where the World has it.
    pub fn latest(&self, entity: Entity) -> Affine3A {
        self.world.try_get::<GlobalTransform>(entity).map_or(Affine3A::IDENTITY, GlobalTransform::matrix)
    }

    /// Where it is drawn.
    pub fn of(&self, entity: Entity) -> Affine3A {
        let now = self.world.try_get::<GlobalTransform>(entity).map_or(&columns::IDENTITY, GlobalTransform::columns);
        columns::affine(&self.shown(entity, now))
    }

    /// Likewise, for a caller that has found where the World has it.
    #[inline(always)]
    pub fn shown(&self, entity: Entity, now: &Columns) -> Columns {
        match place_of(self.moves, self.places, entity) {
            Some(at) => columns::copied(&self.moves[at].shown(now, self.fraction)),
            None => columns::copied(now),
        }
    }
}

impl Move {
    #[inline(always)]
    pub fn new(entity: Entity, from: &Columns, to: &Columns) -> Self {
        let entity = if columns::same(from, to) { Entity::NONE } else { entity };
        Self { entity, from: columns::copied(from), to: columns::copied(to) }
    }

    /// `now`, less the part of this move that is still to come. What `Update` did since is kept whole.
    fn shown(&self, now: &Columns, fraction: f32) -> Columns {
        let mut shown = match columns::chord(&self.from, &self.to, fraction) {
            Some(between) => between,
            None => blend(&columns::affine(&self.from), &columns::affine(&self.to), fraction).to_cols_array(),
        };
        if !columns::same(now, &self.to) {
            shown =
                (columns::affine(&shown) * columns::affine(&self.to).inverse() * columns::affine(now)).to_cols_array();
        }
        if columns::is_finite(&shown) { columns::copied(&shown) } else { columns::copied(now) }
    }
}

/// Turns along the shorter arc. Scale and shear are what is left of each matrix without its rotation.
fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
    let translation = from.translation.lerp(to.translation, fraction);
    let (start, end) = (crate::rotation_of(from), crate::rotation_of(to));
    let rest = |matrix: &Affine3A, turn| Affine3A::from_quat(turn).matrix3.transpose() * matrix.matrix3;
    let stretch = rest(from, start) * (1.0 - fraction) + rest(to, end) * fraction;
    Affine3A { matrix3: Affine3A::from_quat(start.lerp(end, fraction)).matrix3 * stretch, translation }
}
