//! What a query asks for, and which tables can answer. Nothing here is generic.
//!
//! Invariant: after `refresh`, `tables` lists, in order, exactly the tables that match and have rows.

use std::{ops::Range, sync::Arc};

use oriel_core::{Result, codes};

use super::{shards::Shards, source::Address};
use crate::{
    ComponentId, Disabled, Entity, World,
    storage::{Change, Table},
};

/// What a query, or a resource parameter, reads, writes and filters by.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Terms {
    /// What it reads and writes, in the order asked.
    columns: Vec<ComponentId>,
    pub(crate) reads: Vec<ComponentId>,
    pub(crate) writes: Vec<ComponentId>,
    pub(crate) with: Vec<ComponentId>,
    pub(crate) without: Vec<ComponentId>,
    /// Sparse tags, and whether each must be on.
    pub(crate) tags: Vec<(ComponentId, bool)>,
    /// A row must have one change from each group.
    pub(crate) changes: Vec<Vec<(ComponentId, Change)>>,
}

impl Terms {
    /// Asks for a column, and returns its place among those asked for.
    pub(crate) fn access(&mut self, world: &World, id: ComponentId, write: bool) -> Result<usize> {
        let info = &world.registry[id];
        if write && info.is_read_only() {
            return Err(info.read_only());
        }
        if self.writes.contains(&id) || (write && self.reads.contains(&id)) {
            return Err(codes::AccessConflict { owner: "a query".into(), item: info.name() }.into());
        }
        if write { &mut self.writes } else { &mut self.reads }.push(id);
        self.with.push(id);
        self.columns.push(has_rows(world, id)?);
        Ok(self.columns.len() - 1)
    }

    pub(crate) fn filter(&mut self, world: &World, id: ComponentId, present: bool) {
        match (world.registry[id].declaration.rules.sparse, present) {
            (true, _) => self.tags.push((id, present)),
            (false, true) => self.with.push(id),
            (false, false) => self.without.push(id),
        }
    }

    pub(crate) fn change(&mut self, world: &World, id: ComponentId, change: Change) -> Result<()> {
        self.changes.push(vec![(has_rows(world, id)?, change)]);
        Ok(())
    }

    fn touches(&self, id: ComponentId) -> bool {
        self.reads.contains(&id) || self.writes.contains(&id) || self.changes.iter().flatten().any(|it| it.0 == id)
    }

    /// Something that one writes and the other reaches, in a table that both may match.
    pub(crate) fn conflict(&self, other: &Self) -> Option<ComponentId> {
        let excludes = |a: &Self, b: &Self| a.with.iter().any(|id| b.without.contains(id));
        let clash = |a: &Self, b: &Self| a.writes.iter().copied().find(|&id| b.touches(id));
        clash(self, other).or_else(|| clash(other, self)).filter(|_| !excludes(self, other) && !excludes(other, self))
    }

    pub(super) fn tags_match(&self, world: &World, entity: Entity) -> bool {
        self.tags.iter().all(|&(id, on)| world.has_tag(entity, id) == on)
    }

    fn matches(&self, table: &Table) -> bool {
        self.with.iter().all(|&id| table.has(id))
            && !self.without.iter().any(|&id| table.has(id))
            && self.changes.iter().all(|group| group.iter().any(|&(id, _)| table.has(id)))
    }
}

fn has_rows(world: &World, id: ComponentId) -> Result<ComponentId> {
    let declaration = &world.registry[id].declaration;
    match declaration.rules.sparse {
        true => Err(declaration.invalid("a sparse tag has no rows to read or watch; filter with `With` or `Without`")),
        false => Ok(id),
    }
}

/// Rows that lie side by side in one table.
#[derive(Clone)]
pub(crate) struct Run {
    pub table: usize,
    pub rows: Range<usize>,
}

pub(super) const BY_ROW: u32 = 1 << 31;
pub(super) const NO_MATCH: u32 = u32::MAX;

#[doc(hidden)]
pub struct Plan {
    pub(crate) terms: Terms,
    /// Whether rows are filtered, not only tables.
    pub(super) by_row: bool,
    /// The tables that match.
    matches: Vec<usize>,
    /// All the rows of each of them that has any.
    pub(super) tables: Vec<Run>,
    /// For each table seen so far: where its columns start in `addresses`, plus `BY_ROW` if its rows are filtered.
    pub(super) starts: Vec<u32>,
    /// For each table with rows, each column asked for.
    pub(super) addresses: Vec<Address>,
    /// The one table with rows, if there is just one and its rows are not filtered; else no table's number.
    pub(super) only: usize,
    /// The World's `layout_version` when the addresses were taken.
    layout: Option<u64>,
    epoch: u64,
    token: Arc<()>,
    /// Kept between parallel loops, so that they do not allocate.
    pub(super) shards: std::sync::Mutex<Shards>,
}

impl Plan {
    pub(crate) fn new(world: &World, mut terms: Terms) -> Self {
        let disabled = world.id_of::<Disabled>().filter(|id| !terms.touches(*id) && !terms.with.contains(id));
        terms.without.extend(disabled);
        let by_row = !terms.tags.is_empty() || !terms.changes.is_empty();
        let (matches, tables, starts, addresses, layout, shards) = Default::default();
        Self {
            terms,
            by_row,
            matches,
            tables,
            starts,
            addresses,
            only: usize::MAX,
            layout,
            epoch: world.epoch(),
            token: world.token.clone(),
            shards,
        }
    }

    /// Catches up with new tables and moved rows. Returns whether the World has been restored since the last call.
    pub(crate) fn refresh(&mut self, world: &World) -> bool {
        assert!(Arc::ptr_eq(&self.token, &world.token), "a query belongs to the World that it was made for");
        let restored = std::mem::replace(&mut self.epoch, world.epoch()) != world.epoch();
        if restored {
            self.matches.clear();
            self.starts.clear();
        }
        if self.layout.replace(world.layout_version()) != self.layout || self.starts.len() < world.tables.len() {
            self.survey(world);
        }
        restored
    }

    fn survey(&mut self, world: &World) {
        let unseen = self.starts.len()..world.tables.len();
        self.matches.extend(unseen.filter(|&table| self.terms.matches(&world.tables[table])));
        self.starts.resize(world.tables.len(), NO_MATCH);
        self.tables.clear();
        self.addresses.clear();
        for &index in &self.matches {
            let table = &world.tables[index];
            if table.len() > 0 {
                self.starts[index] = self.addresses.len() as u32 + if self.by_row { BY_ROW } else { 0 };
                self.tables.push(Run { table: index, rows: 0..table.len() });
                self.addresses.extend(self.terms.columns.iter().map(|&id| Address::new(table.column(id))));
            }
        }
        self.only = if let ([run], false) = (&self.tables[..], self.by_row) { run.table } else { usize::MAX };
    }

    /// Takes a turn outside a system: moves `seen` up to now, and returns the moment to look for changes from.
    pub(crate) fn turn(&mut self, world: &World, seen: &mut u64) -> u64 {
        let since = std::mem::replace(seen, world.advance());
        if self.refresh(world) { 0 } else { since }
    }

    /// The rows in matching tables, before row filters.
    pub(crate) fn size(&self) -> usize {
        self.tables.iter().map(|run| run.rows.len()).sum()
    }

    pub(super) fn check_spans(&self, world: &World) -> Result<()> {
        self.terms.tags.first().map_or(Ok(()), |&(id, _)| {
            Err(codes::QuerySpanUnavailable { reason: "sparse-tag".into(), component: world.registry[id].name() }
                .into())
        })
    }
}
