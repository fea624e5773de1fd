//! A script whose modules have run, and the dispatch of its calls.
//!
//! Invariant: before a function that may move rows, and after any that did, lent memory is taken back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oriel_assets::Script;
use oriel_core::{LogLine, Result};
use oriel_ecs::{Random, World};
use oriel_plugin::Log;

use crate::{
    Context, Function, Js, Limits,
    api::{self, take},
    context::Access,
    engine::{Engine, Host},
    manifest::TypeSpec,
    systems::Systems,
};

/// The function that gives the number of another, by name.
pub(crate) const FIND: u32 = 0;

pub(crate) struct Program {
    pub engine: Engine,
    memory: Mutex<Memory>,
}

/// What lasts from one call to the next.
pub(crate) struct Memory {
    /// Those that it has found, each under its place plus one.
    functions: Vec<&'static Function>,
    /// For `Math.random` where no World's streams may move.
    pub random: Random,
    /// Printed, but not yet in a World's log.
    pub lines: Vec<LogLine>,
    pub systems: Systems,
}

impl Program {
    /// One in which nothing has run.
    pub fn new(script: Arc<Script>, limits: Limits, seed: u64) -> Self {
        let (functions, lines, systems) = Default::default();
        let memory = Memory { functions, random: Random::new(seed), lines, systems };
        Self { engine: Engine::new(script, limits), memory: memory.into() }
    }

    /// Runs a script's modules, and returns the types that they declare.
    pub fn load(script: Arc<Script>, limits: Limits, seed: u64) -> Result<(Self, Vec<TypeSpec>)> {
        let program = Self::new(script, limits, seed);
        let mut context = program.loading();
        program.engine.evaluate(&mut context)?;
        let types = context.types.unwrap_or_default();
        Ok((program, types))
    }

    /// What its modules can reach while they run.
    pub fn loading(&self) -> Context<'_> {
        Context { types: Some(Vec::new()), ..self.context(Access::None) }
    }

    pub fn context<'a>(&'a self, access: Access<'a>) -> Context<'a> {
        Context::new(self, access)
    }

    pub fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn flush_log(&self, world: &mut World) {
        self.memory().lines.drain(..).for_each(|line| Log::write(world, line));
    }
}

impl Context<'_> {
    /// Calls one of the `oriel` module's entries. `label` is what errors call the work.
    pub(crate) fn enter(&mut self, label: &str, entry: &str, arguments: Vec<Js>) -> Result<Js> {
        let program = self.program;
        let outcome = program.engine.call(label, entry, arguments, self);
        if let Access::Full(world, _) = &mut self.access {
            program.flush_log(world);
        }
        outcome
    }

    fn layout(&self) -> Option<u64> {
        self.access.world().map(World::layout_version)
    }
}

impl Host for Context<'_> {
    fn call(&mut self, function: u32, arguments: &mut [Js]) -> Result<Js> {
        if function == FIND {
            let name: String = take(self, arguments.first_mut(), "find", "name")?;
            let function = api::find(self.access.world(), &name)?;
            let functions = &mut self.program.memory().functions;
            functions.push(function);
            return Ok(Js::Number(functions.len() as f64));
        }
        let function = self.program.memory().functions[function as usize - 1];
        if function.moves {
            self.program.engine.revoke();
            if let Access::Full(world, commands) = &mut self.access {
                commands.claim(world);
            }
        }
        let layout = self.layout();
        let outcome = (function.call)(self, arguments);
        if self.layout() != layout {
            self.program.engine.revoke();
        }
        outcome
    }
}
