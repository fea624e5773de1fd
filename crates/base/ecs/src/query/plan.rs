//! What a query asks for, which tables can answer, and the search for matching rows. Nothing here is generic.
//!
//! Invariant: after `refresh`, `tables` lists, in order, exactly the tables that match. Runs are never empty, never
//! overlap, and come in the order of tables and then of rows.

use std::{ops::Range, sync::Arc};

use oriel_core::{Error, Result, codes};

use crate::{
    ComponentId, Disabled, Entity, World,
    storage::{BLOCK, Change, Table, Tick},
};

/// What a query, or a resource parameter, reads, writes and filters by.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Terms {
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
    pub(crate) fn access(&mut self, world: &World, id: ComponentId, write: bool) -> Result<ComponentId> {
        let info = &world.registry[id];
        if write && info.is_read_only() {
            return Err(info.read_only());
        }
        if self.writes.contains(&id) || (write && self.reads.contains(&id)) {
            return Err(codes::AccessConflict { owner: "a query".into(), item: info.name() }.into());
        }
        if write { &mut self.writes } else { &mut self.reads }.push(id);
        self.with.push(id);
        has_rows(world, id)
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

#[doc(hidden)]
pub struct Plan {
    pub(crate) terms: Terms,
    /// Whether rows are filtered, not only tables.
    by_row: bool,
    tables: Vec<usize>,
    /// For each table seen so far, whether it matches.
    matched: Vec<bool>,
    epoch: u64,
    token: Arc<()>,
    /// Kept between parallel loops, so that they do not allocate.
    pub(super) shards: std::sync::Mutex<Shards>,
}

/// Runs, and the groups of them that each task takes.
#[derive(Default)]
pub(super) struct Shards {
    pub runs: Vec<Run>,
    pub tasks: Vec<Range<usize>>,
}

impl Plan {
    pub(crate) fn new(world: &World, mut terms: Terms) -> Self {
        let disabled = world.id_of::<Disabled>().filter(|id| !terms.touches(*id) && !terms.with.contains(id));
        terms.without.extend(disabled);
        let by_row = !terms.tags.is_empty() || !terms.changes.is_empty();
        let (tables, matched, shards) = Default::default();
        Self { terms, by_row, tables, matched, epoch: world.epoch(), token: world.token.clone(), shards }
    }

    /// Catches up with new tables. Returns whether the World has been restored since the last call.
    pub(crate) fn refresh(&mut self, world: &World) -> bool {
        assert!(Arc::ptr_eq(&self.token, &world.token), "a query belongs to the World that it was made for");
        let restored = std::mem::replace(&mut self.epoch, world.epoch()) != world.epoch();
        if restored {
            self.tables.clear();
            self.matched.clear();
        }
        for (index, table) in world.tables.iter().enumerate().skip(self.matched.len()) {
            let matches = self.terms.matches(table);
            self.matched.push(matches);
            self.tables.extend(matches.then_some(index));
        }
        restored
    }

    /// Takes a turn outside a system: moves `seen` up to now, and returns the moment to look for changes from.
    pub(crate) fn turn(&mut self, world: &World, seen: &mut u64) -> u64 {
        let since = std::mem::replace(seen, world.advance());
        if self.refresh(world) { 0 } else { since }
    }

    /// The rows in matching tables, before row filters.
    pub(crate) fn size(&self, world: &World) -> usize {
        self.tables.iter().map(|&table| world.tables[table].len()).sum()
    }

    pub(super) fn check_spans(&self, world: &World) -> Result<()> {
        self.terms.tags.first().map_or(Ok(()), |&(id, _)| {
            Err(codes::QuerySpanUnavailable { reason: "sparse-tag".into(), component: world.registry[id].name() }
                .into())
        })
    }
}

/// A plan, and the World and moments against which it is read.
#[derive(Clone, Copy)]
pub(crate) struct View<'w> {
    pub world: &'w World,
    pub plan: &'w Plan,
    pub since: Tick,
    pub now: Tick,
}

impl<'w> View<'w> {
    #[inline]
    pub fn find(self, entity: Entity) -> Option<(&'w Table, usize)> {
        let at = self.world.entities.find(entity).filter(|at| self.plan.matched[at.table])?;
        let table = &self.world.tables[at.table];
        (!self.plan.by_row || self.row_matches(entity, table, at.row)).then_some((table, at.row))
    }

    fn row_matches(self, entity: Entity, table: &Table, row: usize) -> bool {
        let changed = |&(id, change): &(ComponentId, Change)| {
            table.column(id).is_some_and(|column| column.stamps.is_after(row, change, self.since))
        };
        self.tags_match(entity) && self.plan.terms.changes.iter().all(|group| group.iter().any(changed))
    }

    fn tags_match(self, entity: Entity) -> bool {
        self.plan.terms.tags.iter().all(|&(id, on)| self.world.has_tag(entity, id) == on)
    }

    #[cold]
    pub fn mismatch(self, entity: Entity) -> Error {
        match self.world.contains(entity) {
            true => codes::QueryMismatch { entity: entity.to_string() }.into(),
            false => entity.stale(),
        }
    }

    #[inline]
    pub fn runs(self) -> Runs<'w> {
        Runs { view: self, position: 0, next_block: 0, mask: 0 }
    }

    /// The first block from `from` on that has matching rows, and a bit for each of them.
    fn next_mask(self, table: &Table, mut from: usize) -> Option<(usize, u64)> {
        let changes = &self.plan.terms.changes;
        let stamps = |&(id, change): &(ComponentId, Change)| Some((&table.column(id)?.stamps, change));
        loop {
            let mut block = from;
            if let Some(group) = changes.first() {
                // Each column is searched only as far as the best so far, so a quiet one is not read again and again.
                block = table.len().div_ceil(BLOCK).min(from + 256);
                for (stamps, change) in group.iter().filter_map(stamps) {
                    block = stamps.next_block(from..block, change, self.since).unwrap_or(block);
                }
            }
            let entities = table.entities().get(block * BLOCK..).filter(|rest| !rest.is_empty())?;
            let entities = &entities[..entities.len().min(BLOCK)];
            let mut mask = u64::MAX >> (BLOCK - entities.len());
            for group in changes {
                let masks = group.iter().filter_map(stamps).map(|(it, change)| it.mask(block, change, self.since));
                mask &= masks.fold(0, |a, b| a | b);
            }
            if mask != 0 && !self.plan.terms.tags.is_empty() {
                mask &= entities.iter().rev().fold(0, |mask, &entity| mask << 1 | u64::from(self.tags_match(entity)));
            }
            if mask != 0 {
                return Some((block, mask));
            }
            from = block + 1;
        }
    }

    /// Whether any row of the table can have the changes asked for.
    fn is_stirred(self, table: &Table) -> bool {
        let stirred = |&(id, change): &(ComponentId, Change)| {
            table.column(id).is_some_and(|column| column.stamps.latest(change) > self.since)
        };
        self.plan.terms.changes.iter().all(|group| group.iter().any(stirred))
    }
}

/// The matching rows, as the longest runs.
#[derive(Clone)]
pub(crate) struct Runs<'w> {
    pub view: View<'w>,
    /// Into the plan's tables.
    position: usize,
    next_block: usize,
    /// The matching rows of the block before `next_block` that have not been given yet.
    mask: u64,
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        if self.view.plan.by_row {
            return self.next_filtered();
        }
        loop {
            let table = *self.view.plan.tables.get(self.position)?;
            self.position += 1;
            if let rows @ 1.. = self.view.world.tables[table].len() {
                return Some(Run { table, rows: 0..rows });
            }
        }
    }
}

impl Runs<'_> {
    fn next_filtered(&mut self) -> Option<Run> {
        loop {
            let index = *self.view.plan.tables.get(self.position)?;
            let table = &self.view.world.tables[index];
            if (self.next_block > 0 || self.view.is_stirred(table)) && self.load(table) {
                let mut rows = self.take();
                while rows.end.is_multiple_of(BLOCK) && self.load(table) && self.start() == rows.end {
                    rows.end = self.take().end;
                }
                return Some(Run { table: index, rows });
            }
            (self.position, self.next_block) = (self.position + 1, 0);
        }
    }

    /// Makes sure that the mask has a row, and returns false if the table has no more.
    fn load(&mut self, table: &Table) -> bool {
        if self.mask == 0 {
            let (block, mask) = self.view.next_mask(table, self.next_block).unwrap_or((table.len() / BLOCK, 0));
            (self.next_block, self.mask) = (block + 1, mask);
        }
        self.mask != 0
    }

    fn start(&self) -> usize {
        (self.next_block - 1) * BLOCK + self.mask.trailing_zeros() as usize
    }

    /// Takes the lowest run of bits out of the mask.
    fn take(&mut self) -> Range<usize> {
        let (start, skip) = (self.start(), self.mask.trailing_zeros());
        let length = (self.mask >> skip).trailing_ones() as usize;
        self.mask &= self.mask.wrapping_add(1 << skip);
        start..start + length
    }
}
