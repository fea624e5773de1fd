//! Writes where sprites are drawn.
//!
//! Invariant: an entity is placed at most once a frame, and rows come in one order however many threads write them.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use oriel_core::math::Vec3;
use oriel_ecs::{Entity, Query};
use oriel_frame::sprites::{AxesRow, PositionRow};
use oriel_scene::{GlobalTransform, Poses};

use super::Out;

/// No slot.
pub const NONE: u32 = u32::MAX;

/// All that is touched of an entity that only moved.
#[derive(Default)]
pub struct Places {
    /// By entity index.
    pub all: Vec<Place>,
    pub frame: u32,
    /// Those whose matrices were not finite in this frame.
    pub broken: Vec<Entity>,
}

pub struct Place {
    pub entity: Entity,
    pub slot: u32,
    /// The frame in which it was last placed.
    pub placed: AtomicU32,
    pub axes: [Vec3; 2],
}

impl Place {
    pub fn vacant() -> Self {
        Self { entity: Entity::NONE, slot: NONE, placed: AtomicU32::new(0), axes: [Vec3::NAN; 2] }
    }

    /// Whether it is this entity's, is shown, and is not yet in this frame.
    #[inline(always)]
    fn is_due(&self, entity: Entity, frame: u32) -> bool {
        self.entity == entity && self.slot != NONE && self.placed.load(Relaxed) != frame
    }
}

/// The X and Y axes, and the position, if they are finite.
#[inline(always)]
fn split(it: &[f32; 12]) -> Option<([Vec3; 2], Vec3)> {
    let (x, y, position) =
        (Vec3::new(it[0], it[1], it[2]), Vec3::new(it[3], it[4], it[5]), Vec3::new(it[9], it[10], it[11]));
    (x + y + position).element_sum().is_finite().then_some(([x, y], position))
}

impl Places {
    /// Writes where an entity is drawn, unless it is not shown or this frame has that already. One whose matrix is not
    /// finite is shrunk to nothing.
    #[inline]
    pub fn put(&mut self, entity: Entity, matrix: impl FnOnce() -> [f32; 12], out: &mut Out) {
        let Some(place) = self.all.get_mut(entity.index() as usize).filter(|it| it.is_due(entity, self.frame)) else {
            return;
        };
        let (axes, position) = split(&matrix()).unwrap_or_else(|| {
            self.broken.push(entity);
            Default::default()
        });
        *place.placed.get_mut() = self.frame;
        out.positions.push(PositionRow(place.slot, position));
        if place.axes != axes {
            place.axes = axes;
            out.axes.push(AxesRow(place.slot, axes));
        }
    }

    /// Likewise for many. Those that neither turned nor were scaled are shared among threads.
    pub fn put_moved<F>(&mut self, mut moved: Query<(Entity, &GlobalTransform), F>, poses: Poses, out: &mut Out) {
        let (first, positions, has_others) = (out.positions.len(), &mut out.positions, AtomicBool::new(false));
        let (all, frame) = (&self.all[..], self.frame);
        moved.map_spans(
            move |length| room(positions, length),
            |(entities, globals), rows| {
                for at in 0..rows.len() {
                    let entity = entities[at];
                    match (all.get(entity.index() as usize), split(&poses.shown(entity, globals[at].columns()))) {
                        (Some(place), Some((axes, position))) if place.is_due(entity, frame) && place.axes == axes => {
                            place.placed.store(frame, Relaxed);
                            rows[at] = PositionRow(place.slot, position);
                        }
                        _ if has_others.load(Relaxed) => {}
                        _ => has_others.store(true, Relaxed),
                    }
                }
            },
        );
        if has_others.into_inner() {
            out.positions.extract_if(first.., |row| row.0 == NONE).for_each(drop);
            for (entity, global) in moved {
                self.put(entity, || poses.shown(entity, global.columns()), out);
            }
        }
    }
}

/// Appends rows that have no slot.
fn room(rows: &mut Vec<PositionRow>, length: usize) -> &mut [PositionRow] {
    let first = rows.len();
    rows.resize(first + length, PositionRow(NONE, Vec3::ZERO));
    &mut rows[first..]
}
