//! What one client knows of the server's World, and the difference between two of those.
//!
//! Invariant: applying `a.changes_to(b)` to `a` gives `b` exactly, so errors never add up.

use std::sync::Arc;

use oriel_core::SortedMap;

use crate::{
    layout::{Layout, Part, Row},
    wire::{PartChange, RowChange},
};

/// Rows by the bits of the server's entities, after so many ticks.
#[derive(Clone, Default)]
pub struct State {
    pub tick: u64,
    pub rows: SortedMap<u64, Arc<Row>>,
}

impl State {
    /// The rows that are gone, and those that are new or have changed.
    pub fn changes_to(&self, new: &Self, layout: &Layout) -> (Vec<u64>, Vec<(u64, RowChange)>) {
        let (gone, empty) = (self.rows.keys().filter(|id| !new.rows.contains_key(*id)).copied(), layout.empty());
        let rows = new.rows.iter().filter_map(|(&id, row)| {
            let old = self.rows.get(&id);
            let parts = old.map_or(&empty, |old| &**old).iter().zip(row.iter()).enumerate();
            let change = |(place, (old, new)): (usize, (&Option<Part>, &Option<Part>))| {
                let from = || old.clone().or_else(|| layout.blank(place));
                (old != new).then(|| (place as u16, new.as_ref().and_then(|new| Some(from()?.change_to(new)))))
            };
            let changes: RowChange = parts.filter_map(change).collect();
            (old.is_none() || !changes.is_empty()).then_some((id, changes))
        });
        (gone.collect(), rows.collect())
    }

    /// None if the changes are not of this layout.
    pub fn apply(&mut self, gone: &[u64], rows: Vec<(u64, RowChange)>, layout: &Layout) -> Option<()> {
        gone.iter().for_each(|id| drop(self.rows.remove(id)));
        for (id, changes) in rows {
            let row = Arc::make_mut(self.rows.entry(id).or_insert_with(|| Arc::new(layout.empty())));
            for (place, change) in changes {
                let part = row.get_mut(usize::from(place))?;
                *part = match change {
                    Some(change) => Some(part.take().or_else(|| layout.blank(place.into()))?.changed(change)?),
                    None => None,
                };
            }
        }
        Some(())
    }
}

impl Part {
    fn change_to(&self, new: &Self) -> PartChange {
        let numbers = (0..).zip(self.numbers.iter().zip(&new.numbers)).filter(|(_, (old, new))| old != new);
        let values = (0..).zip(self.values.iter().zip(&new.values)).filter(|(_, (old, new))| old != new);
        PartChange {
            numbers: numbers.map(|(at, (old, new))| (at, new.wrapping_sub(*old))).collect(),
            values: values.map(|(at, (_, new))| (at, new.to_string())).collect(),
        }
    }

    fn changed(mut self, PartChange { numbers, values }: PartChange) -> Option<Self> {
        for (at, difference) in numbers {
            let number = self.numbers.get_mut(usize::from(at))?;
            *number = number.wrapping_add(difference);
        }
        for (at, text) in values {
            *self.values.get_mut(usize::from(at))? = serde_json::from_slice(text.as_bytes()).ok()?;
        }
        Some(self)
    }
}
