//! Systems that are put together at run time, as a script's are.
//!
//! Invariant: each runs alone, but sees changes, events and its own commands just as a typed system does.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use oriel_core::Result;

use super::{
    Schedule, System, SystemId,
    param::Turn,
    system::{Body, IntoSystem, Prepare},
};
use crate::{Batch, ComponentId, DynamicQuery, QuerySpec, World, removed::Cursor};

/// One run of a [`System::dynamic`].
pub struct DynamicTurn<'a> {
    /// The whole World.
    pub world: &'a mut World,
    /// One for each spec.
    pub queries: &'a mut [DynamicQuery],
    /// Applied when it ends. Claim them before spawning or despawning at once.
    pub commands: &'a mut Batch,
    /// What it has seen.
    pub since: Since,
}

/// How far a system has read. The default has seen nothing.
#[derive(Clone, Copy, Default)]
pub struct Since {
    pub(crate) last_run: u64,
    pub(crate) last_turn: u64,
}

struct Dynamic<F> {
    function: F,
    queries: Vec<DynamicQuery>,
    commands: Batch,
    turn: Cursor,
}

impl<F: FnMut(DynamicTurn) -> Result<()> + Send> Body for Dynamic<F> {
    fn run_exclusive(&mut self, world: &mut World, last_run: u64) -> Result<bool> {
        self.queries.iter_mut().for_each(|query| query.seen = last_run);
        let since = Since { last_run, last_turn: self.turn.load(Relaxed) };
        (self.function)(DynamicTurn { world, queries: &mut self.queries, commands: &mut self.commands, since })?;
        Ok(true)
    }

    fn finish(&mut self, world: &mut World, system: &str) {
        world.apply(&mut self.commands, system);
    }

    fn reset(&mut self) {
        self.commands.clear();
    }
}

struct Condition<F>(F);

impl<F: FnMut(&World) -> Result<bool> + Send> Body for Condition<F> {
    unsafe fn run(&mut self, turn: Turn) -> Result<bool> {
        (self.0)(turn.world)
    }
}

impl System {
    /// A system that has the whole World, queries chosen at run time, and the events or removals of `logs`.
    #[doc(hidden)]
    pub fn dynamic(
        name: &str,
        specs: Vec<QuerySpec>,
        logs: Vec<ComponentId>,
        function: impl FnMut(DynamicTurn) -> Result<()> + Send + 'static,
    ) -> Self {
        let prepare: Prepare = Box::new(move |world, access| {
            let queries = specs.iter().map(|spec| DynamicQuery::new(world, spec)).collect::<Result<Vec<_>>>()?;
            access.terms.extend(queries.iter().map(|query| query.plan.terms.clone()));
            logs.into_iter().for_each(|id| access.read_log(world, id));
            access.exclusive = true;
            Ok(Box::new(Dynamic { function, queries, commands: Batch::default(), turn: access.turn.clone() }))
        });
        Self::new("", prepare).named(name)
    }

    /// Like `run_if`, for a condition that may read anything.
    #[doc(hidden)]
    pub fn run_if_world(mut self, condition: impl FnMut(&World) -> Result<bool> + Send + 'static) -> Self {
        self.conditions.push(Box::new(|_, access| {
            access.exclusive = true;
            Ok(Box::new(Condition(condition)))
        }));
        self
    }
}

impl World {
    /// Puts new systems where the old ones were, between updates. Each goes on from what its namesake had seen. If one
    /// is refused, or a schedule could not then be ordered, nothing changes.
    #[doc(hidden)]
    pub fn swap_systems(&mut self, old: &[SystemId], new: Vec<(Schedule, System)>) -> Result<Vec<SystemId>> {
        let before: Vec<_> = self.schedules.lists.iter().map(|list| list.nodes.clone()).collect();
        for list in &mut self.schedules.lists {
            list.nodes.retain(|node| !old.contains(&node.id));
            list.stages = None;
        }
        let added: Result<_> = new.into_iter().map(|(schedule, system)| self.add_system(schedule, system)).collect();
        for (list, before) in self.schedules.lists.iter_mut().zip(&before) {
            let replaced = || before.iter().filter(|node| old.contains(&node.id));
            let kept = before.len() - replaced().count();
            for node in &list.nodes[kept..] {
                replaced().filter(|old| old.order.name == node.order.name).for_each(|old| node.go_on_from(old));
            }
            let place = before.iter().position(|node| old.contains(&node.id)).unwrap_or(kept);
            list.nodes[place..].rotate_left(kept - place);
        }
        added.and_then(|added| self.check_schedules().map(|()| added)).inspect_err(|_| {
            self.schedules.lists.truncate(before.len());
            for (list, before) in self.schedules.lists.iter_mut().zip(before) {
                (list.nodes, list.stages) = (before, None);
            }
        })
    }
}
