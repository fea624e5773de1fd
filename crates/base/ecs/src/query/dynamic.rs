//! Queries by id, whose columns are raw memory. This is how scripts read and write in place.
//!
//! Invariant: a span holds no borrow, and each use of one checks that no row has moved since it was made.

use std::ops::Range;

use oriel_core::{Result, codes};

use super::{Plan, Terms, View, plan::Run};
use crate::{
    ComponentId, Entity, World,
    storage::{Change, Column, Table},
};

/// What a [`DynamicQuery`] asks for. All of the lists must hold.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QuerySpec {
    /// Components to read.
    pub read: Vec<ComponentId>,
    /// Components to read and write.
    pub write: Vec<ComponentId>,
    /// Components to read where they are present.
    pub optional: Vec<ComponentId>,
    /// As `With`.
    pub with: Vec<ComponentId>,
    /// As `Without`.
    pub without: Vec<ComponentId>,
    /// As `Changed`.
    pub changed: Vec<ComponentId>,
    /// As `Added`.
    pub added: Vec<ComponentId>,
}

/// A query whose components are chosen at run time. It keeps its own record of changes, as `QueryState` does, unless
/// it belongs to a [`System::dynamic`](crate::System::dynamic).
pub struct DynamicQuery {
    pub(crate) plan: Plan,
    pub(crate) seen: u64,
}

/// Rows that lie side by side. It goes stale when any entity is spawned, despawned or moved between tables.
#[derive(Clone)]
pub struct RawSpan {
    run: Run,
    layout: u64,
}

impl DynamicQuery {
    /// Prepares the query for this World.
    pub fn new(world: &World, spec: &QuerySpec) -> Result<Self> {
        let mut terms = Terms::default();
        spec.optional.iter().try_for_each(|&id| terms.access(world, id, false).map(drop))?;
        terms.with.clear();
        spec.read.iter().try_for_each(|&id| terms.access(world, id, false).map(drop))?;
        spec.write.iter().try_for_each(|&id| terms.access(world, id, true).map(drop))?;
        spec.with.iter().for_each(|&id| terms.filter(world, id, true));
        spec.without.iter().for_each(|&id| terms.filter(world, id, false));
        spec.changed.iter().try_for_each(|&id| terms.change(world, id, Change::Changed))?;
        spec.added.iter().try_for_each(|&id| terms.change(world, id, Change::Added))?;
        Ok(Self { plan: Plan::new(world, terms), seen: 0 })
    }

    /// Takes a turn, and gives each run of matching rows.
    ///
    /// # Panics
    /// If the World is not the one that it was prepared for.
    pub fn spans<'w>(&'w mut self, world: &'w World) -> impl Iterator<Item = RawSpan> {
        let since = self.plan.turn(world, &mut self.seen);
        let view = View::new(world, &self.plan, since, 0);
        view.runs().map(|run| RawSpan { run, layout: world.layout_version() })
    }
}

impl RawSpan {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.run.rows.len()
    }

    fn table<'w>(&self, world: &'w World) -> Result<&'w Table> {
        let table = world.tables.get(self.run.table).filter(|table| table.len() >= self.run.rows.end);
        table.filter(|_| self.layout == world.layout_version()).ok_or_else(|| codes::StaleSpan {}.into())
    }

    fn column<'w>(&self, world: &'w World, id: ComponentId) -> Result<&'w Column> {
        let table = self.table(world)?;
        table.column(id).ok_or_else(|| world.missing(table.entities()[self.run.rows.start], world.declaration(id)))
    }

    /// The entity of each row.
    pub fn entities<'w>(&self, world: &'w World) -> Result<&'w [Entity]> {
        Ok(&self.table(world)?.entities()[self.run.rows.clone()])
    }

    /// Whether the rows have this component.
    pub fn has(&self, world: &World, id: ComponentId) -> bool {
        self.table(world).is_ok_and(|table| table.has(id))
    }

    /// The first row's value. [`World::declaration`] gives the stride and the fields. Plain fields may be read and
    /// written through it, until the span goes stale, while the World is not borrowed. Follow writes with `mark`.
    pub fn address(&self, world: &World, id: ComponentId) -> Result<*mut u8> {
        Ok(self.column(world, id)?.at(self.run.rows.start))
    }

    /// Marks some of the span's rows, counted from its start, as changed.
    pub fn mark(&self, world: &mut World, id: ComponentId, rows: Range<usize>) -> Result<()> {
        if world.registry[id].is_read_only() {
            return Err(world.registry[id].read_only());
        }
        if rows.start > rows.end || rows.end > self.rows() {
            return Err(crate::data::out_of_range("a span", rows.end.max(rows.start), self.rows()));
        }
        let start = self.run.rows.start;
        self.column(world, id).map(|column| column.stamps.write(start + rows.start..start + rows.end, world.now()))
    }
}
