//! Calls when a component arrives or leaves, and the commands that they queue.
//!
//! Invariant: a hook only reads. Its commands are a batch of their own, applied once the operation or batch that
//! called it has ended, so no hook can spoil what was already checked.

use std::mem;

use oriel_core::{Error, Result, codes};

use super::World;
use crate::{Commands, Component, ComponentId, Entity, commands::Batch};

/// How many batches may follow from the hooks of one operation: this many, and `MOST_EACH` for each first call.
const MOST_BATCHES: usize = 100_000;
const MOST_EACH: usize = 16;

/// Names a hook, so that it can be removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HookId(ComponentId, u64);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    Add,
    Remove,
}

type Call = Box<dyn Fn(&World, Entity, &mut Commands) + Send + Sync>;

pub(super) struct Hook {
    id: HookId,
    when: When,
    call: Call,
}

impl World {
    /// Calls `hook` just after an entity gains a `T`. Replacing a `T` does not call it, nor does a restore.
    pub fn on_add<T: Component>(
        &mut self,
        hook: impl Fn(&World, Entity, &mut Commands) + Send + Sync + 'static,
    ) -> Result<HookId> {
        self.register::<T>().map(|id| self.add_hook(id, When::Add, Box::new(hook)))
    }

    /// Calls `hook` just before an entity loses its `T` or is despawned with it, while the value can still be read.
    pub fn on_remove<T: Component>(
        &mut self,
        hook: impl Fn(&World, Entity, &mut Commands) + Send + Sync + 'static,
    ) -> Result<HookId> {
        self.register::<T>().map(|id| self.add_hook(id, When::Remove, Box::new(hook)))
    }

    /// Like [`Self::on_add`] or, if not `adding`, [`Self::on_remove`], by id.
    #[doc(hidden)]
    pub fn hook(
        &mut self,
        id: ComponentId,
        adding: bool,
        hook: impl Fn(&World, Entity, &mut Commands) + Send + Sync + 'static,
    ) -> HookId {
        self.add_hook(id, if adding { When::Add } else { When::Remove }, Box::new(hook))
    }

    /// Stops calling a hook.
    pub fn remove_hook(&mut self, hook: HookId) {
        self.extras_mut(hook.0).hooks.retain(|other| other.id != hook);
    }

    fn add_hook(&mut self, component: ComponentId, when: When, call: Call) -> HookId {
        self.hooks_added += 1;
        let id = HookId(component, self.hooks_added);
        self.extras_mut(component).hooks.push(Hook { id, when, call });
        if !self.hooked.contains(&component) {
            self.hooked.push(component);
        }
        self.graph.complicate(component);
        id
    }

    pub(super) fn call_hooks(&mut self, when: When, entity: Entity, id: ComponentId) {
        let Some(extras) = self.extras.get(id.index()).filter(|_| self.hooked.contains(&id)) else { return };
        let mut batch = self.spare_batches.pop().unwrap_or_default();
        for hook in extras.hooks.iter().filter(|hook| hook.when == when) {
            (hook.call)(self, entity, &mut Commands::new(&mut batch, self));
        }
        if batch.is_empty() {
            return self.spare_batches.push(batch);
        }
        batch.claim(self);
        self.deferred.push_back(batch);
    }

    /// Applies the commands of a system, or reports why none of them was.
    pub(crate) fn apply(&mut self, batch: &mut Batch, owner: &str) {
        self.try_apply(batch, owner).unwrap_or_else(|error| self.report(error));
    }

    /// Applies all of a batch, or none of it.
    #[doc(hidden)]
    pub fn try_apply(&mut self, batch: &mut Batch, owner: &str) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let outer = mem::replace(&mut self.applying, true);
        let outcome = batch.apply(self, owner);
        self.applying = outer;
        self.settle();
        outcome
    }

    /// Applies the commands of hooks.
    #[inline]
    pub(super) fn settle(&mut self) {
        if !self.deferred.is_empty() && !self.applying {
            self.apply_deferred();
        }
    }

    fn apply_deferred(&mut self) {
        self.applying = true;
        let limit = MOST_BATCHES + self.deferred.len() * MOST_EACH;
        for _ in 0..limit {
            let Some(mut batch) = self.deferred.pop_front() else { break };
            batch.apply(self, "a hook").unwrap_or_else(|error| self.report(error));
            self.spare_batches.push(batch);
        }
        self.applying = false;
        if !self.deferred.is_empty() {
            let (what, found) = ("batches of commands from hooks".into(), (limit + self.deferred.len()) as u64);
            mem::take(&mut self.deferred).iter_mut().for_each(|batch| batch.discard(self));
            let error = Error::from(codes::LimitExceeded { what, found, limit: limit as u64 });
            self.report(error.with_hint("a hook's commands keep calling hooks; break the loop"));
        }
    }
}
