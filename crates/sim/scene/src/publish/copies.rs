//! The slots of one entity's `Instances`.
//!
//! Invariant: while the entity itself stays put, only the rows that were written are sent.

use std::ops::Range;

use oriel_ecs::ListVersion;
use oriel_frame::channels::InstanceRow;

use super::Outbox;
use crate::{
    Instances,
    columns::{Columns, compose, product},
};

/// What the renderer has.
#[derive(Default)]
pub struct Copies {
    pub slots: Vec<u32>,
    model: u32,
    base: Columns,
    /// Of the positions, rotations and scales.
    versions: [ListVersion; 3],
    due: Vec<Range<usize>>,
}

impl Copies {
    /// Writes the rows that differ from what the renderer has. False if one of them is not finite.
    pub fn describe(&mut self, instances: &Instances, model: u32, base: Columns, out: &mut Outbox) -> bool {
        let rows = instances.len();
        self.slots.drain(rows.min(self.slots.len())..).for_each(|slot| out.remove(slot));
        if std::mem::replace(&mut self.model, model) != model {
            out.instances.extend(self.slots.iter().map(|&slot| InstanceRow { slot, model }));
        }
        self.slots.resize_with(rows, || out.add(model));

        let Instances { positions, rotations, scales } = instances;
        let seen = std::mem::replace(&mut self.versions, [positions.version(), rotations.version(), scales.version()]);
        let stayed = std::mem::replace(&mut self.base, base) == base;
        match (positions.changed_since(&seen[0]), rotations.changed_since(&seen[1]), scales.changed_since(&seen[2])) {
            (Some(moved), Some(turned), Some(scaled)) if stayed => self.due.extend(moved.chain(turned).chain(scaled)),
            _ => self.due.push(0..rows),
        }
        self.due.sort_unstable_by_key(|range| range.start);

        let (mut done, mut finite) = (0, true);
        for range in self.due.drain(..) {
            for row in range.start.max(done)..range.end.min(rows) {
                finite &=
                    out.place(self.slots[row], &product(&base, &compose(&instances.get(row).unwrap_or_default())));
            }
            done = done.max(range.end);
        }
        finite
    }

    pub fn remove(self, out: &mut Outbox) {
        self.slots.into_iter().for_each(|slot| out.remove(slot));
    }
}
