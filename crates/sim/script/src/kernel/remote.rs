//! Runs kernels in the lanes of an isolated page.
//!
//! Invariant: each lane has a program here, whose own realm is never run. It answers for the realm in the worker.

use oriel_core::{Error, Result};
use oriel_ecs::World;

use super::{Export, Lanes, Shards, failure};
use crate::{
    Context,
    context::Access,
    engine::{Thrown, Workers},
    program::Program,
};

pub(super) struct Remote {
    workers: Workers,
    programs: Vec<Program>,
}

fn explain(context: &Context, thrown: Option<Thrown>) -> Option<Error> {
    thrown.map(|thrown| context.program.engine.sources.explain(thrown))
}

fn first_failure(contexts: &[Context], thrown: Vec<Option<Thrown>>) -> Result<()> {
    contexts.iter().zip(thrown).find_map(|(context, thrown)| explain(context, thrown)).map_or(Ok(()), Err)
}

impl Remote {
    pub fn open() -> Option<Self> {
        Workers::open().map(|workers| Self { workers, programs: Vec::new() })
    }

    /// Loads the script and checks its kernels in every lane, and counts them: none, until the workers have started.
    pub fn prepare(&mut self, lanes: &Lanes, world: &World) -> Result<usize> {
        if !self.workers.is_loaded() || self.programs.is_empty() {
            self.programs.clear();
            self.programs = self.load(lanes, world)?;
        }
        Ok(self.programs.len())
    }

    fn load(&self, lanes: &Lanes, world: &World) -> Result<Vec<Program>> {
        let blank = |_| Program::new(lanes.script.clone(), lanes.limits, lanes.seed);
        let programs: Vec<_> = (0..self.workers.count()).map(blank).collect();
        let Some(first) = programs.first() else { return Ok(programs) };
        let mut contexts: Vec<_> = programs.iter().map(Program::loading).collect();
        let thrown = self.workers.load(&first.engine.sources, &mut contexts)?;
        first_failure(&contexts, thrown)?;
        let mut contexts: Vec<_> = programs.iter().map(|program| program.context(Access::Read(world))).collect();
        for (module, name) in &lanes.kernels {
            let thrown = self.workers.call(["checkKernel", module, name], &mut contexts)?;
            first_failure(&contexts, thrown)?;
        }
        // The script's own realm has printed all this.
        programs.iter().for_each(|program| program.memory().lines.clear());
        Ok(programs)
    }

    /// The failures of the first `count` lanes, each with its shard.
    pub fn run(
        &self,
        world: &mut World,
        shards: &Shards,
        count: usize,
        kernel: &Export,
    ) -> Result<Vec<(usize, Error)>> {
        let programs = &self.programs[..count];
        let mut contexts: Vec<_> = programs.iter().map(|it| it.context(Access::Lane(world, shards, 0))).collect();
        let thrown = self.workers.call(["kernel", &kernel.0, &kernel.1], &mut contexts)?;
        let failures = contexts.iter().zip(thrown).filter_map(|(it, thrown)| Some(failure(it, explain(it, thrown)?)));
        let failures = failures.collect();
        if let Some(spans) = world.spans() {
            self.workers.busy().into_iter().enumerate().for_each(|(lane, busy)| spans.add_lane(lane, busy));
        }
        programs.iter().for_each(|program| program.flush_log(world));
        Ok(failures)
    }
}
