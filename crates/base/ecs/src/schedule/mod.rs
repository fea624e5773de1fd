//! Schedules: named lists of systems.
//!
//! Invariant: a schedule gives the result that running its systems one at a time would, each followed at once by its
//! commands. Adding or removing a system takes effect on the schedule's next run; a removed one never runs again.

mod dynamic;
mod listing;
mod order;
pub(crate) mod param;
mod run;
mod system;

use std::{
    borrow::Cow,
    fmt,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use oriel_core::{Error, Result, codes};
use xxhash_rust::xxh64::xxh64;

pub use self::{
    dynamic::{DynamicTurn, Since},
    param::{Errors, Local, Res, ResMut, SystemParam},
    run::{SystemProbe, catch_panic},
    system::{IntoSystem, System, system_set, without_paths},
};
use self::{
    param::Access,
    system::{Body, Order, Prepare},
};
use crate::{World, pool::lock};

/// Names a list of systems.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule(Cow<'static, str>);

#[allow(non_upper_case_globals)]
mod names {
    use super::Schedule;

    /// Runs once in a World's life, before its first update.
    pub const Startup: Schedule = Schedule::new("Startup");
    /// Runs once in each update. Its systems run after the fixed steps, unless they are ordered before them.
    pub const Update: Schedule = Schedule::new("Update");
    /// Runs once for each fixed step.
    pub const FixedUpdate: Schedule = Schedule::new("FixedUpdate");
    /// In every schedule, the set that runs before the rest. In `Update` that is before the fixed steps.
    pub const First: &str = "First";
    /// In every schedule, the set that runs after the rest.
    pub const Last: &str = "Last";
    /// The place of the fixed steps in `Update`, for `before` and `after`.
    pub const FixedSteps: &str = "FixedSteps";
}
pub use names::*;

impl Schedule {
    /// A schedule of your own, which runs when [`World::run_schedule`] is called.
    pub const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }
}

impl From<String> for Schedule {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Names a system that was added to a World.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SystemId(u64);

/// A system's function, or one of its conditions.
pub(crate) struct Unit {
    pub access: Access,
    pub last_run: AtomicU64,
    body: Mutex<Box<dyn Body>>,
}

/// A system, a set, or the place of the fixed steps.
pub(crate) struct Node {
    id: SystemId,
    order: Order,
    unit: Option<Unit>,
    conditions: Vec<Unit>,
    removed: AtomicBool,
    /// The run of its schedule in which its conditions were last asked, doubled, plus one if they held.
    verdict: AtomicU64,
    /// How its last run failed.
    failure: Mutex<Option<Error>>,
}

impl Node {
    /// Takes over the changes and events that another has seen.
    fn go_on_from(&self, old: &Self) {
        if let (Some(old), Some(new)) = (&old.unit, &self.unit) {
            new.last_run.store(old.last_run.load(Relaxed), Relaxed);
            new.access.turn.store(old.access.turn.load(Relaxed), Relaxed);
        }
    }
}

struct List {
    name: Schedule,
    nodes: Vec<Arc<Node>>,
    /// None after a change.
    stages: Option<Arc<[order::Stage]>>,
    running: bool,
}

pub(crate) struct Schedules {
    lists: Vec<List>,
    added: u64,
    pub started: bool,
    probe: SystemProbe,
}

impl Default for Schedules {
    fn default() -> Self {
        let mut this = Self { lists: Vec::new(), added: 0, started: false, probe: SystemProbe::default() };
        for schedule in [Startup, Update, FixedUpdate] {
            this.list_mut(&schedule);
        }
        let steps = this.node(Order { name: FixedSteps.into(), ..Order::default() }, None, Vec::new());
        this.list_mut(&Update).nodes.push(steps);
        this
    }
}

/// Tells a unit from all others, in any World with the same systems.
pub(crate) struct UnitName<'a> {
    list: &'a List,
    node: usize,
    unit: usize,
}

impl UnitName<'_> {
    /// Namesakes count by their place, because the numbers in their names depend on what has come and gone.
    pub fn digest(&self) -> u64 {
        let name = |node: usize| self.list.nodes[node].order.name.split('#').next().unwrap_or_default();
        let place = (0..self.node).filter(|&earlier| name(earlier) == name(self.node)).count() as u64;
        xxh64(name(self.node).as_bytes(), xxh64(self.list.name.0.as_bytes(), place << 32 | self.unit as u64))
    }
}

impl Schedules {
    pub fn has(&self, schedule: &Schedule) -> bool {
        self.lists.iter().any(|list| list.name == *schedule)
    }

    /// The function and conditions of every system.
    pub fn units(&self) -> impl Iterator<Item = (UnitName<'_>, &Unit)> {
        let nodes = self.lists.iter().flat_map(|list| (0..list.nodes.len()).map(move |node| (list, node)));
        nodes.flat_map(|(list, node)| {
            let units = list.nodes[node].unit.iter().chain(&list.nodes[node].conditions).enumerate();
            units.map(move |(index, unit)| (UnitName { list, node, unit: index }, unit))
        })
    }

    /// `Startup` will not run again, so nothing is kept for it to read.
    pub fn excuse_startup(&self, now: u64) {
        let units = self.units().take_while(|(name, _)| name.list.name == Startup);
        units.for_each(|(_, unit)| unit.access.turn.store(now, Relaxed));
    }

    /// Forgets all that systems kept from earlier runs.
    pub fn reset(&self) {
        self.units().for_each(|(_, unit)| lock(&unit.body).reset());
        for node in self.lists.iter().flat_map(|list| &list.nodes) {
            node.verdict.store(0, Relaxed);
            *lock(&node.failure) = None;
        }
    }

    fn position(&self, schedule: &Schedule) -> Result<usize> {
        self.lists.iter().position(|list| list.name == *schedule).ok_or_else(|| {
            let error = Error::from(codes::UnknownSchedule { schedule: schedule.to_string() });
            error.with_nearest(&schedule.0, self.lists.iter().map(|list| &*list.name.0))
        })
    }

    /// The list, which is about to be changed.
    fn list_mut(&mut self, schedule: &Schedule) -> &mut List {
        let position = self.lists.iter().position(|list| list.name == *schedule).unwrap_or_else(|| {
            self.lists.push(List { name: schedule.clone(), nodes: Vec::new(), stages: None, running: false });
            self.lists.len() - 1
        });
        self.lists[position].stages = None;
        &mut self.lists[position]
    }

    fn node(&mut self, order: Order, unit: Option<Unit>, conditions: Vec<Unit>) -> Arc<Node> {
        self.added += 1;
        let (removed, verdict, failure) = Default::default();
        Arc::new(Node { id: SystemId(self.added), order, unit, conditions, removed, verdict, failure })
    }

    fn find(&self, schedule: &Schedule, name: &str) -> Result<&Arc<Node>> {
        let list = &self.lists[self.position(schedule)?];
        let mut nodes = list.nodes.iter().filter(|node| node.order.name != FixedSteps);
        nodes.find(|node| node.order.name == name).ok_or_else(|| list.unknown(name))
    }
}

impl List {
    #[cold]
    fn unknown(&self, name: &str) -> Error {
        let names = self.nodes.iter().flat_map(|node| node.order.sets.iter().chain([&node.order.name]));
        let error = Error::from(codes::UnknownSystem { name: name.into(), schedule: self.name.to_string() });
        error.with_nearest(name, names.map(String::as_str).chain([First, Last]))
    }
}

impl World {
    /// Adds a system. With nothing else said, systems run in the order in which they were added.
    pub fn add_system<M>(&mut self, schedule: Schedule, system: impl IntoSystem<M>) -> Result<SystemId> {
        self.add_node(&schedule, system.into_system())
    }

    fn add_node(&mut self, schedule: &Schedule, mut system: System) -> Result<SystemId> {
        let nodes = self.schedules.lists.iter().filter(|list| list.name == *schedule).flat_map(|list| &list.nodes);
        let taken = |name: &str| name == FixedSteps || nodes.clone().any(|node| node.order.name == name);
        let order = &mut system.order;
        order.schedule = schedule.to_string();
        if order.name.is_empty() {
            let plain = without_paths(order.path);
            let numbered = (2..).map(|number| format!("{plain}#{number}"));
            order.name = [plain.clone()].into_iter().chain(numbered).find(|name| !taken(name)).unwrap_or_default();
        } else if taken(&order.name) {
            return Err(codes::DuplicateSystem { name: order.name.clone(), schedule: schedule.to_string() }.into());
        }
        let node = self.prepare_node(system)?;
        Ok(self.schedules.list_mut(schedule).nodes.push_mut(node).id)
    }

    fn prepare_node(&mut self, System { order, body, conditions }: System) -> Result<Arc<Node>> {
        let unit = body.map(|body| self.prepare_unit(body, &order.name, true)).transpose()?;
        let conditions = conditions.into_iter().map(|condition| self.prepare_unit(condition, &order.name, false));
        let conditions = conditions.collect::<Result<_>>()?;
        Ok(self.schedules.node(order, unit, conditions))
    }

    fn prepare_unit(&mut self, prepare: Prepare, system: &str, may_write: bool) -> Result<Unit> {
        let mut access = Access::default();
        access.turn.store(self.advance(), Relaxed);
        let body = Mutex::new(prepare(self, &mut access)?);
        let mut pairs =
            access.terms.iter().enumerate().flat_map(|(at, a)| access.terms[..at].iter().map(move |b| (a, b)));
        let forbidden = || access.terms.iter().find_map(|terms| terms.writes.first().copied()).filter(|_| !may_write);
        // A system that has the whole World lends no references, so its queries may overlap.
        let conflict = pairs.find_map(|(a, b)| a.conflict(b)).filter(|_| !access.exclusive);
        let item = conflict.or_else(forbidden).map(|id| self.registry[id].name());
        if let Some(item) = item.or((access.commands > u32::from(may_write)).then(|| "Commands".into())) {
            let error = Error::from(codes::AccessConflict { owner: system.into(), item });
            return Err(if may_write { error } else { error.with_hint("a condition only reads; write in the system") });
        }
        Ok(Unit { access, last_run: AtomicU64::new(0), body })
    }

    /// The system or set with this name.
    #[doc(hidden)]
    pub fn system_id(&self, schedule: Schedule, name: &str) -> Result<SystemId> {
        self.schedules.find(&schedule, name).map(|node| node.id)
    }

    /// Removes a system, and returns whether it was there.
    pub fn remove_system(&mut self, id: SystemId) -> bool {
        self.schedules.lists.iter_mut().any(|list| {
            let Some(at) = list.nodes.iter().position(|node| node.id == id) else { return false };
            list.nodes.remove(at).removed.store(true, Relaxed);
            list.stages = None;
            true
        })
    }

    /// Puts a new function in the place of the system called `name`. It keeps that system's id, name, sets and order,
    /// and goes on from the changes and events that it had seen. Conditions are not kept.
    pub fn replace_system<M>(&mut self, schedule: Schedule, name: &str, system: impl IntoSystem<M>) -> Result<()> {
        self.replace_node(&schedule, name, system.into_system())
    }

    fn replace_node(&mut self, schedule: &Schedule, name: &str, mut system: System) -> Result<()> {
        let old = self.schedules.find(schedule, name)?.clone();
        let added = std::mem::replace(&mut system.order, old.order.clone());
        system.order.sets.extend(added.sets);
        system.order.before.extend(added.before);
        system.order.after.extend(added.after);
        let mut new = self.prepare_node(system)?;
        Arc::get_mut(&mut new).expect("just made").id = old.id;
        new.go_on_from(&old);
        old.removed.store(true, Relaxed);
        let nodes = self.schedules.list_mut(schedule).nodes.iter_mut();
        nodes.filter(|node| node.id == old.id).for_each(|node| *node = new.clone());
        Ok(())
    }

    /// The names of a schedule's systems, in the order in which they run.
    #[doc(hidden)]
    pub fn system_names(&mut self, schedule: Schedule) -> Result<Vec<String>> {
        let stages = self.schedules.stages(self.schedules.position(&schedule)?)?;
        Ok(stages.iter().flatten().map(|step| step.node.order.name.clone()).collect())
    }

    /// Orders every schedule now, so that an unknown name or a cycle shows before the first update.
    #[doc(hidden)]
    pub fn check_schedules(&mut self) -> Result<()> {
        (0..self.schedules.lists.len()).try_for_each(|position| self.schedules.stages(position).map(drop))
    }
}
