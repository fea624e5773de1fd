//! Runs a schedule, stage by stage.
//!
//! Invariant: while a stage runs, the World is reached only through the access that its systems declared, and no two
//! of those conflict. The first failure in the schedule's order poisons the World, on any number of threads.
#![allow(unsafe_code)]

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
};

use oriel_core::{Error, Result, codes, spans::Kind};

use super::{FixedUpdate, Node, Schedule, Startup, Unit, Update, order::Step, param::Turn};
use crate::{
    World,
    pool::{WORTH_A_LANE, lock},
};

/// Tells which system is running. Where a panic ends the program, as in a browser, the panic hook keeps one.
#[derive(Clone, Default)]
pub struct SystemProbe(Arc<Mutex<std::sync::Weak<Node>>>);

impl SystemProbe {
    /// The system that is running, if one is running alone, as the error that its failure would be.
    pub fn running(&self) -> Option<codes::SystemFailed> {
        self.0.try_lock().ok()?.upgrade().map(|node| node.failed())
    }

    fn during<T>(&self, node: &Arc<Node>, work: impl FnOnce() -> T) -> T {
        let outer = std::mem::replace(&mut *lock(&self.0), Arc::downgrade(node));
        let result = work();
        *lock(&self.0) = outer;
        result
    }
}

/// Runs `work`, and turns a panic in it into an error where the platform allows.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(codes::Panicked { message: text.unwrap_or("no message").into() }.into())
    })
}

impl Unit {
    fn run_exclusive(&self, world: &mut World) -> Result<bool> {
        let outcome = catch_panic(|| lock(&self.body).run_exclusive(world, self.last_run.load(Relaxed)));
        self.last_run.store(world.advance(), Relaxed);
        self.access.turn.store(self.last_run.load(Relaxed), Relaxed);
        outcome
    }

    /// # Safety
    /// The caller must hold the unit's access, in its own World.
    unsafe fn run(&self, world: &World, now: u64) -> Result<bool> {
        let (last_run, last_turn) = (self.last_run.swap(now, Relaxed), self.access.turn.swap(now, Relaxed));
        // SAFETY: as the caller says.
        catch_panic(|| unsafe { lock(&self.body).run(Turn { world, last_run, last_turn, now }) })
    }
}

impl Node {
    fn failed(&self) -> codes::SystemFailed {
        codes::SystemFailed { system: self.order.name.clone(), schedule: self.order.schedule.clone() }
    }
}

impl Step {
    /// Its function, if its conditions held when they were asked in this run.
    fn due(&self, run: u64) -> Option<&Unit> {
        let held = |gate: &Arc<Node>| gate.conditions.is_empty() || gate.verdict.load(Relaxed) == run * 2 + 1;
        self.node.unit.as_ref().filter(|_| !self.node.removed.load(Relaxed) && self.gates.iter().all(held))
    }
}

impl World {
    /// A handle that tells which system is running.
    #[doc(hidden)]
    pub fn probe(&self) -> SystemProbe {
        self.schedules.probe.clone()
    }

    /// Runs a schedule of your own. Time does not move.
    pub fn run_schedule(&mut self, schedule: Schedule) -> Result<()> {
        if [Startup, Update, FixedUpdate].contains(&schedule) {
            let (field, wanted) = ("schedule".into(), "a schedule of your own".into());
            let error = Error::from(codes::InvalidValue { field, wanted, found: schedule.to_string() });
            return Err(error.with_hint("`world.update` and `world.step` run the built-in ones"));
        }
        self.check_healthy()?;
        self.run_stages(&schedule, 0)
    }

    pub(crate) fn check_healthy(&self) -> Result<()> {
        self.poison.clone().map_or(Ok(()), |cause| Err(Error::from(codes::WorldPoisoned {}).with_cause(cause)))
    }

    /// Refuses what cannot be done from inside a system.
    pub(crate) fn check_between_runs(&self) -> Result<()> {
        let running = self.schedules.lists.iter().find(|list| list.running);
        running.map_or(Ok(()), |list| Err(codes::ScheduleRunning { schedule: list.name.to_string() }.into()))
    }

    pub(crate) fn check_idle(&self) -> Result<()> {
        self.check_healthy().and_then(|()| self.check_between_runs())
    }

    /// Runs a schedule, with `fixed_steps` steps at their place in it.
    pub(crate) fn run_stages(&mut self, schedule: &Schedule, fixed_steps: u32) -> Result<()> {
        let position = self.schedules.position(schedule)?;
        let (stages, run, token) = (self.schedules.stages(position)?, self.advance(), self.token.clone());
        if std::mem::replace(&mut self.schedules.lists[position].running, true) {
            return Err(codes::ScheduleRunning { schedule: schedule.to_string() }.into());
        }
        let _span = self.span(Kind::Schedule, &schedule.0, "");
        let result = stages.iter().try_for_each(|stage| {
            if stage[0].node.is_fixed_steps() {
                return (0..fixed_steps).try_for_each(|_| self.run_fixed_step());
            }
            let outcome = self.run_stage(stage, run);
            assert!(Arc::ptr_eq(&token, &self.token), "a system must not replace its World");
            if let Err((node, cause)) = outcome {
                // A system that ran a schedule may only be passing on the failure of one of that schedule's.
                self.poison.get_or_insert(Error::from(node.failed()).with_cause(cause));
            }
            self.poison.clone().map_or(Ok(()), Err)
        });
        self.schedules.lists[position].running = false;
        result
    }

    fn run_stage<'a>(&mut self, stage: &'a [Step], run: u64) -> Result<(), (&'a Arc<Node>, Error)> {
        let (now, probe) = (self.advance(), self.probe());
        for step in stage {
            step.gates.iter().try_for_each(|gate| self.ask(gate, run, now).map_err(|error| (gate, error)))?;
            if let (None, Some(unit)) = (step.due(run), &step.node.unit) {
                unit.access.turn.store(now, Relaxed);
            }
        }
        let due = || stage.iter().filter_map(|step| Some((&step.node, step.due(run)?)));
        let is_large = |(_, unit): &(_, &Unit)| lock(&unit.body).size(self) >= WORTH_A_LANE;
        if stage.len() > 1 && self.pool.threads() > 1 && due().filter(is_large).count() > 1 {
            self.pool.run(stage.len(), &|index| {
                let outcome = stage[index].due(run).map(|unit| {
                    let _span = stage[index].node.span(self, Kind::System);
                    // SAFETY: the systems of a stage do not conflict, and the World is otherwise borrowed by this call.
                    unsafe { unit.run(self, now) }
                });
                *lock(&stage[index].node.failure) = outcome.and_then(Result::err);
            });
        } else {
            for (node, unit) in due() {
                let _span = node.span(self, Kind::System);
                let outcome = probe.during(node, || match unit.access.exclusive {
                    true => unit.run_exclusive(self),
                    // SAFETY: nothing else reaches the World.
                    false => unsafe { unit.run(self, now) },
                });
                // The rest of the stage still runs, as it would have on other threads.
                *lock(&node.failure) = outcome.err();
            }
        }
        let failure = |step: &'a Step| lock(&step.node.failure).take().map(|error| (&step.node, error));
        stage.iter().find_map(failure).map_or(Ok(()), Err)?;
        for (node, unit) in due() {
            let _span = (unit.access.commands > 0 || unit.access.exclusive).then(|| node.span(self, Kind::Commands));
            let finish = || {
                catch_panic(|| {
                    lock(&unit.body).finish(self, &node.order.name);
                    Ok(())
                })
            };
            probe.during(node, finish).map_err(|error| (node, error))?;
        }
        Ok(())
    }

    /// Asks a system's or a set's conditions, once in each run. All are asked, so that each sees every turn.
    fn ask(&mut self, gate: &Arc<Node>, run: u64, now: u64) -> Result<()> {
        if !gate.conditions.is_empty() && gate.verdict.load(Relaxed) / 2 != run {
            let mut holds = true;
            for condition in &gate.conditions {
                // SAFETY: nothing else reaches the World.
                holds &= self.schedules.probe.during(gate, || unsafe { condition.run(self, now) })?;
                lock(&condition.body).finish(self, &gate.order.name);
            }
            gate.verdict.store(run * 2 + u64::from(holds), Relaxed);
        }
        Ok(())
    }
}
