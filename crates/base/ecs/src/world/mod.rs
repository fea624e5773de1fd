//! The one owner of game state.
//!
//! Invariant: nothing that can be observed depends on a component's id, on the number of threads, or on who has
//! been reading. Tables are kept, and iterated, in the order in which they were first needed.

mod check;
mod clock;
mod dynamic;
mod graph;
mod hash;
mod hooks;
mod reflect;
mod relations;
pub(crate) mod resources;
mod structure;

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use oriel_core::{Error, Result, codes};

pub(crate) use self::{check::Pending, graph::BundleId};
pub use self::{
    hash::StateHash,
    hooks::HookId,
    relations::{ChildOf, Children},
};
use crate::{
    Buffers, Component, ComponentId, Declaration, Entity, FixedTime, Random, Time,
    commands::Batch,
    data::{Record, RecordMut, Registry, Role},
    entity::Entities,
    persist::Member,
    pool::Pool,
    query::Plan,
    removed::{Departures, Readers},
    schedule::Schedules,
    storage::{Table, Tags, grown},
};

/// Hides an entity from every query that does not name `Disabled`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Disabled;

/// The identity of a World: see [`World::id`].
#[derive(Clone, Debug)]
pub struct WorldId(Arc<()>);

impl WorldId {
    /// Its address is its identity, and cannot be reused while a copy is kept.
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }
}

impl PartialEq for WorldId {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for WorldId {}

/// The most diagnostics that wait to be taken. Later ones are counted.
const MOST_ERRORS: usize = 1024;

/// Entities and their components, resources, systems and time.
pub struct World {
    pub(crate) registry: Registry,
    pub(crate) entities: Entities,
    pub(crate) tables: Vec<Table>,
    /// By id: each resource, and each kind of event, in a table of its own.
    pub(crate) singles: Vec<Option<Table>>,
    /// By id.
    pub(crate) extras: Vec<Extras>,
    pub(crate) schedules: Schedules,
    pub(crate) pool: Pool,
    /// Stands for this World in what is prepared for it.
    pub(crate) token: Arc<()>,
    /// The plan of the last one-off query.
    pub(crate) one_off: Option<Plan>,
    pub(crate) poison: Option<Error>,
    pub(crate) id: WorldId,
    /// In order of name.
    pub(crate) participants: Vec<Member>,
    /// The components whose hooks are called, in the order in which each got its first.
    pub(crate) hooked: Vec<ComponentId>,
    /// The moment at which the last update ended.
    pub(crate) trimmed: u64,
    /// Orders writes against reads. It rises whenever something has read changes.
    clock: AtomicU64,
    /// What is taken from the clock to make a 32-bit stamp.
    clock_base: u64,
    epoch: u64,
    graph: graph::Graph,
    pending: Pending,
    /// The commands of hooks, which wait for the operation that called them to end.
    deferred: VecDeque<Batch>,
    spare_batches: Vec<Batch>,
    /// Whether a batch is being applied.
    applying: bool,
    hooks_added: u64,
    visited: AtomicU64,
    hashes: Mutex<hash::Cache>,
    errors: Vec<Error>,
    errors_dropped: u64,
}

/// What a type has outside the tables.
#[derive(Default)]
pub(crate) struct Extras {
    pub tags: Tags,
    pub departures: Departures,
    /// The readers of its departures or, for an event, of its table.
    pub readers: Readers,
    hooks: Vec<hooks::Hook>,
}

impl World {
    /// An empty World whose random streams start from `seed`.
    pub fn new(seed: u64) -> Self {
        let mut world = Self {
            registry: Registry::default(),
            entities: Entities::default(),
            tables: vec![Table::new([])],
            singles: Vec::new(),
            extras: Vec::new(),
            schedules: Schedules::default(),
            pool: Pool::default(),
            token: Arc::default(),
            one_off: None,
            poison: None,
            id: WorldId::new(),
            participants: Vec::new(),
            hooked: Vec::new(),
            trimmed: 0,
            clock: AtomicU64::new(1),
            clock_base: 0,
            epoch: 0,
            graph: graph::Graph::default(),
            pending: Pending::default(),
            deferred: VecDeque::new(),
            spare_batches: Vec::new(),
            applying: false,
            hooks_added: 0,
            visited: AtomicU64::new(0),
            hashes: Mutex::default(),
            errors: Vec::new(),
            errors_dropped: 0,
        };
        world.register::<Disabled>().and(world.register::<ChildOf>()).expect("built-in components are valid");
        world.insert_resource(Buffers::default());
        world.insert_resource(Time::default());
        world.insert_resource(FixedTime::default());
        world.insert_resource(Random::new(seed));
        world
    }

    /// Makes a component known by name. Using it as a Rust type does that too.
    pub fn register<T: Component>(&mut self) -> Result<ComponentId> {
        match self.registry.find::<T>(Role::Component) {
            Some(id) => self.registry.relist(id),
            None => self.registry.of::<T>(Role::Component, T::declaration),
        }
    }

    /// Adds a component that has no Rust type. See [`Declaration::from_schema`].
    pub fn declare(&mut self, declaration: Declaration) -> Result<ComponentId> {
        self.registry.add(Role::Component, declaration)
    }

    /// Takes a component from every entity and forgets its name, until it is registered or declared again. For a
    /// resource, drops its value.
    #[doc(hidden)]
    pub fn withdraw(&mut self, id: ComponentId) {
        if self.registry[id].list_of.is_none() {
            let holders: Vec<_> = self.holders(id).collect();
            holders.into_iter().rev().for_each(|entity| self.take(entity, id));
            self.singles.get_mut(id.index()).into_iter().flatten().for_each(Table::clear);
            self.registry.unlist(id);
            self.graph.forget_bundle_types();
            self.settle();
        }
    }

    /// Whether this component or resource can be found by name.
    #[doc(hidden)]
    pub fn is_declared(&self, id: ComponentId) -> bool {
        self.registry[id].listed
    }

    /// The id of `T`, if it is registered.
    #[inline]
    #[doc(hidden)]
    pub fn id_of<T: Component>(&self) -> Option<ComponentId> {
        self.registry.find::<T>(Role::Component)
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.find(entity).is_some()
    }

    /// The number of living entities.
    pub fn entity_count(&self) -> usize {
        self.tables.iter().map(Table::len).sum()
    }

    /// Every living entity, disabled ones too.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.tables.iter().flat_map(Table::entities).copied()
    }

    /// Whether the entity is alive and has a `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.id_of::<T>().is_some_and(|id| self.has_id(entity, id))
    }

    /// Whether the entity is alive and has this component.
    pub fn has_id(&self, entity: Entity, id: ComponentId) -> bool {
        self.entities.find(entity).is_some_and(|at| self.tables[at.table].has(id) || self.has_tag(entity, id))
    }

    #[inline]
    pub(crate) fn has_tag(&self, entity: Entity, id: ComponentId) -> bool {
        self.extras.get(id.index()).is_some_and(|extras| extras.tags.has(entity))
    }

    /// The entity's `T`.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T> {
        self.try_get(entity).ok_or_else(|| self.missing_type(entity, T::declaration))
    }

    /// Like [`Self::get`], where having none is an ordinary case: it builds no error.
    #[inline]
    pub fn try_get<T: Component>(&self, entity: Entity) -> Option<&T> {
        Some(self.record(entity, self.id_of::<T>()?)?.downcast())
    }

    /// The entity's `T`, which is marked as changed.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<&mut T> {
        let Some(id) = self.id_of::<T>() else { return Err(self.missing_type(entity, T::declaration)) };
        if self.registry[id].is_read_only() {
            return Err(self.registry[id].read_only());
        }
        self.record_mut(entity, id).map(RecordMut::downcast)
    }

    #[inline]
    pub(crate) fn record(&self, entity: Entity, id: ComponentId) -> Option<Record<'_>> {
        let at = self.entities.find(entity)?;
        let table = &self.tables[at.table];
        Some(table.record(table.position(id)?, at.row))
    }

    #[inline]
    pub(crate) fn record_mut(&mut self, entity: Entity, id: ComponentId) -> Result<RecordMut<'_>> {
        let (at, now) = (self.entities.locate(entity)?, self.now());
        match self.tables[at.table].position(id) {
            Some(column) => Ok(self.tables[at.table].record_mut(column, at.row, now)),
            None => Err(self.missing(entity, &self.registry[id].declaration)),
        }
    }

    #[cold]
    fn missing_type(&self, entity: Entity, declare: fn() -> Declaration) -> Error {
        self.missing(entity, &declare())
    }

    #[cold]
    pub(crate) fn missing(&self, entity: Entity, declaration: &Declaration) -> Error {
        match self.contains(entity) {
            false => entity.stale(),
            true if declaration.rules.sparse => declaration.invalid("a sparse tag has no value; ask with `has`"),
            true => {
                codes::ComponentMissing { entity: entity.to_string(), component: declaration.schema().name.clone() }
                    .into()
            }
        }
    }

    pub(crate) fn extras_mut(&mut self, id: ComponentId) -> &mut Extras {
        grown(&mut self.extras, id.index())
    }

    /// Records a failure that does not stop the game.
    pub fn report(&mut self, error: Error) {
        if self.errors.len() < MOST_ERRORS { self.errors.push(error) } else { self.errors_dropped += 1 }
    }

    /// What has been reported since the last call. Past 1,024, one last error counts them all.
    pub fn take_errors(&mut self) -> Vec<Error> {
        if self.errors_dropped > 0 {
            let (limit, what) = (MOST_ERRORS as u64, "diagnostics between two readings".into());
            let found = limit + std::mem::take(&mut self.errors_dropped);
            self.errors.push(Error::from(codes::LimitExceeded { what, found, limit }).with_hint("fix those shown"));
        }
        std::mem::take(&mut self.errors)
    }

    /// The failure that stopped this World, if a system has failed.
    pub fn poison(&self) -> Option<&Error> {
        self.poison.as_ref()
    }

    /// Tells this World from every other. A restore keeps it, and a recovery changes it.
    pub fn id(&self) -> WorldId {
        self.id.clone()
    }

    /// Sets how many threads may work at once, the caller's included. It never changes a result.
    pub fn set_threads(&mut self, threads: usize) {
        self.pool = Pool::new(threads, None);
    }

    /// Likewise, with threads that the host starts.
    #[doc(hidden)]
    pub fn set_crew(&mut self, threads: usize, crew: crate::Crew) {
        self.pool = Pool::new(threads, Some(crew));
    }

    /// How many threads may work at once.
    #[doc(hidden)]
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// Calls `task` with each number below `count`, in any order and on any of the World's threads.
    #[doc(hidden)]
    pub fn share(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        self.pool.run(count, task);
    }

    /// How many rows queries have given out or looked at, other than by entity. A block whose stamps were searched
    /// counts as one. Only a build with debug assertions counts.
    #[doc(hidden)]
    pub fn rows_visited(&self) -> u64 {
        self.visited.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn count_visits(&self, rows: usize) {
        if cfg!(debug_assertions) {
            self.visited.fetch_add(rows as u64, Relaxed);
        }
    }

    /// How many threads the World has started. None is, until there is enough work to share.
    #[doc(hidden)]
    pub fn threads_started(&self) -> usize {
        self.pool.lanes_started()
    }
}
