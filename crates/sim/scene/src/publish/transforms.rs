//! Writes where instances are, straight into the frame.
//!
//! Invariant: rows come in the order of the World's tables, however many threads write them.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use oriel_ecs::{Changed, Entity, Query, With, Without};
use oriel_frame::channels::{InstanceRow, TransformRow};

use super::Outbox;
use crate::{
    GlobalTransform, Instances, MeshRenderer, Poses,
    columns::{Columns, is_finite},
};

const NONE: u32 = InstanceRow::EMPTY;
const ROW: usize = size_of::<TransformRow>();

/// A [`TransformRow`] in a frame, which need not be aligned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    slot: [u8; 4],
    lanes: [[u8; 16]; 3],
}

pub type Moved = (Changed<GlobalTransform>, With<MeshRenderer>, Without<Instances>);

/// All that is read of an entity that only moved.
pub struct Spot {
    pub slot: u32,
    /// The frame in which its transform was last written.
    pub placed: AtomicU32,
}

#[inline(always)]
fn write(row: &mut Row, slot: u32, matrix: &Columns) {
    #[inline(always)]
    fn bytes(it: &Columns, at: usize) -> [u8; 16] {
        bytemuck::cast([it[at], it[at + 1], it[at + 2], it[at + 3]])
    }
    row.slot = slot.to_ne_bytes();
    (row.lanes[0], row.lanes[1], row.lanes[2]) = (bytes(matrix, 0), bytes(matrix, 4), bytes(matrix, 8));
}

impl Outbox {
    /// Places an instance. One whose matrix is not finite is shrunk to nothing, and the answer is false.
    #[inline]
    pub(super) fn place(&mut self, slot: u32, matrix: &Columns) -> bool {
        let finite = is_finite(matrix);
        write(bytemuck::from_bytes_mut(self.transforms.room(ROW)), slot, if finite { matrix } else { &[0.0; 12] });
        finite
    }

    /// Places all that moved and have a slot in `spots`, which are by entity index. Those whose matrix is not finite
    /// are left to the caller.
    pub(super) fn place_moved(
        &mut self,
        mut moved: Query<(Entity, &GlobalTransform), Moved>,
        spots: &[Spot],
        frame: u32,
        poses: Poses,
    ) -> Vec<Entity> {
        let (has_gaps, broken, mut count) = (AtomicBool::new(false), Mutex::new(Vec::new()), 0);
        let (rows, counted) = (&mut self.transforms, &mut count);
        moved.map_spans(
            move |length| {
                *counted = length;
                cast_slice_mut::<u8, Row>(oriel_frame::OpenRows::room(rows, length * ROW))
            },
            |(entities, globals), rows| {
                let mut at = 0;
                while at < rows.len() {
                    let (entity, mut slot) = (entities[at], NONE);
                    let matrix = poses.shown(entity, &globals[at].matrix);
                    if !is_finite(&matrix) {
                        broken.lock().unwrap_or_else(PoisonError::into_inner).push(entity);
                    } else if let Some(spot) = spots.get(entity.index() as usize) {
                        spot.placed.store(frame, Relaxed);
                        slot = spot.slot;
                    }
                    if slot == NONE && !has_gaps.load(Relaxed) {
                        has_gaps.store(true, Relaxed);
                    }
                    write(&mut rows[at], slot, &matrix);
                    at += 1;
                }
            },
        );
        if has_gaps.into_inner() {
            let (rows, mut kept) = (cast_slice_mut::<u8, Row>(self.transforms.last(count * ROW)), 0);
            for at in 0..count {
                if rows[at].slot != NONE.to_ne_bytes() {
                    rows[kept] = rows[at];
                    kept += 1;
                }
            }
            self.transforms.take_back((count - kept) * ROW);
        }
        let mut broken = broken.into_inner().unwrap_or_else(PoisonError::into_inner);
        broken.sort_unstable();
        broken
    }
}
