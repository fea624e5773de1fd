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
    /// As `Or` of a `Changed` for each, unless it is empty.
    pub any_changed: Vec<ComponentId>,
}

/// A query whose components are chosen at run time. One of a [`System::dynamic`](crate::System::dynamic) sees what has
/// changed since that system's last run; any other sees every row as added.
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
        let first = terms.changes.len();
        spec.any_changed.iter().try_for_each(|&id| terms.change(world, id, Change::Changed))?;
        let group = terms.changes.split_off(first).concat();
        terms.changes.extend((!group.is_empty()).then_some(group));
        Ok(Self { plan: Plan::new(world, terms), seen: 0 })
    }

    /// Each run of matching rows.
    ///
    /// # Panics
    /// If the World is not the one that it was prepared for.
    pub fn spans<'w>(&'w mut self, world: &'w World) -> impl Iterator<Item = RawSpan> {
        self.view(world).runs().map(|run| RawSpan { run, layout: world.layout_version() })
    }

    /// Whether an entity matches.
    pub fn contains(&mut self, world: &World, entity: Entity) -> bool {
        self.view(world).find(entity).is_some()
    }

    /// Refuses a query that filters on a sparse tag, whose spans would be scraps.
    pub fn check_spans(&self, world: &World) -> Result<()> {
        self.plan.check_spans(world)
    }

    /// The components that it writes.
    pub fn writes(&self) -> &[ComponentId] {
        &self.plan.terms.writes
    }

    fn view<'w>(&'w mut self, world: &'w World) -> View<'w> {
        self.plan.refresh(world);
        View::new(world, &self.plan, self.seen, 0)
    }
}

impl RawSpan {
    /// Some rows of a table, or all of them.
    pub fn new(world: &World, table: usize, rows: Option<Range<usize>>) -> Result<Self> {
        let length = world.tables.get(table).map_or(0, Table::len);
        let rows = Some(rows.unwrap_or(0..length)).filter(|rows| !rows.is_empty() && rows.end <= length);
        Ok(Self { run: Run { table, rows: rows.ok_or(codes::StaleSpan {})? }, layout: world.layout_version() })
    }

    /// Its table, and its rows in that.
    pub fn place(&self) -> (usize, Range<usize>) {
        (self.run.table, self.run.rows.clone())
    }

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

    /// Marks every row as changed.
    pub fn mark(&self, world: &mut World, id: ComponentId) -> Result<()> {
        self.column(world, id).map(|column| column.stamps.write(self.run.rows.clone(), world.now()))
    }

    /// Says that rows may be marked one by one, and returns the stamp to write at their [`Self::stamps`]. It is good
    /// until something next reads changes.
    pub fn announce(&self, world: &mut World, id: ComponentId) -> Result<u32> {
        self.column(world, id)?.stamps.touch(self.run.rows.clone(), world.now());
        Ok(world.now())
    }

    /// The first row's stamp, which may be written as [`Self::address`] may.
    pub fn stamps(&self, world: &World, id: ComponentId) -> Result<*mut u32> {
        Ok(self.column(world, id)?.stamps.rows()[self.run.rows.start..].as_ptr().cast_mut().cast())
    }
}
