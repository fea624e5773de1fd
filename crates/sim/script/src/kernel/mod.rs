//! Kernels: functions over spans of numbers, which run on every thread of the pool.
//!
//! Invariant: each lane has a realm of its own, loaded and checked before any row is written. Shards do not depend on
//! the number of lanes, and no two overlap, so neither does the result.

#[cfg(target_arch = "wasm32")]
mod remote;

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use oriel_assets::Script;
use oriel_core::{Error, Result, codes, schema::FieldType};
use oriel_ecs::{ComponentId, DynamicQuery, DynamicTurn, QuerySpec, RawSpan, World};

use crate::{Context, Js, Limits, context::Access, manifest::SystemSpec, program::Program};

const SHARD_ROWS: usize = 2048;

/// A module, and its export.
type Export = (String, String);

/// The rows of one run, which lanes take in order.
pub(crate) struct Shards {
    spans: Vec<RawSpan>,
    next: AtomicUsize,
    spec: QuerySpec,
}

impl Shards {
    /// Whether the kernel has declared this access.
    pub fn allows(&self, id: ComponentId, write: bool) -> bool {
        self.spec.write.contains(&id) || (!write && self.spec.read.contains(&id))
    }

    /// The next shard, whose number goes to `last`.
    pub fn take(&self, last: &mut usize) -> Option<&RawSpan> {
        *last = self.next.fetch_add(1, Relaxed);
        self.spans.get(*last)
    }
}

/// The realms in which one script's kernels run.
pub(crate) struct Lanes {
    script: Arc<Script>,
    limits: Limits,
    seed: u64,
    kernels: Vec<Export>,
    programs: Mutex<Vec<Program>>,
    /// On an isolated page, the lanes that are workers.
    #[cfg(target_arch = "wasm32")]
    remote: Option<Mutex<remote::Remote>>,
}

fn is_numeric(ty: &FieldType) -> bool {
    match ty {
        FieldType::Array(item, _) => is_numeric(item),
        FieldType::U8 | FieldType::U16 | FieldType::U32 | FieldType::I32 | FieldType::F32 | FieldType::F64 => true,
        other => {
            matches!(other, FieldType::Vec2 | FieldType::Vec3 | FieldType::Vec4 | FieldType::Quat | FieldType::Color)
        }
    }
}

/// Refuses a kernel whose access is more than numbers that lie side by side.
pub(crate) fn check(world: &World, spec: &SystemSpec) -> Result<()> {
    let Some(terms) = spec.queries.first().filter(|_| spec.kernel.is_some()) else { return Ok(()) };
    let refuse = |reason: String| Error::from(codes::KernelRefused { kernel: spec.name.clone(), reason });
    let query = terms.spec(world)?;
    if query.write.is_empty() {
        return Err(refuse("it writes nothing".into()));
    }
    for declaration in query.read.iter().chain(&query.write).map(|&id| world.declaration(id)) {
        let schema = declaration.schema();
        let mut fields = schema.fields.iter().zip(declaration.fields());
        if let Some((field, _)) = fields.find(|(field, layout)| !(layout.plain && is_numeric(&field.ty))) {
            return Err(refuse(format!("`{}.{}` is not made of plain numbers", schema.name, field.name)));
        }
    }
    let spans = DynamicQuery::new(world, &query)?.check_spans(world);
    spans.map_err(|cause| refuse("it filters on a sparse tag".into()).with_cause(cause))
}

fn arguments((module, name): &Export) -> Vec<Js> {
    vec![Js::Text(module.clone()), Js::Text(name.clone())]
}

/// Calls `task` with each number below `count` on the pool, and gives what came of each.
fn gather<T: Send>(world: &World, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let results = Mutex::new(Vec::new());
    world.share(count, &|index| {
        let result = task(index);
        results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl Lanes {
    pub fn new(script: Arc<Script>, limits: Limits, seed: u64) -> Self {
        let (kernels, programs) = Default::default();
        Self {
            script,
            limits,
            seed,
            kernels,
            programs,
            #[cfg(target_arch = "wasm32")]
            remote: None,
        }
    }

    /// Learns the kernels among these systems. The first lane is loaded now, so that a bad one fails the start.
    pub fn with_kernels(mut self, world: &World, systems: &[SystemSpec]) -> Result<Self> {
        self.kernels = systems.iter().filter_map(|system| system.kernel.clone()).collect();
        if !self.kernels.is_empty() {
            self.programs = Mutex::new(vec![self.load(world)?]);
            #[cfg(target_arch = "wasm32")]
            {
                self.remote = remote::Remote::open().map(Mutex::new);
            }
        }
        Ok(self)
    }

    fn load(&self, world: &World) -> Result<Program> {
        let (program, _) = Program::load(self.script.clone(), self.limits, self.seed)?;
        for kernel in &self.kernels {
            program.context(Access::Read(world)).enter(&kernel.1, "checkKernel", arguments(kernel))?;
        }
        // The script's own realm has printed all this.
        program.memory().lines.clear();
        Ok(program)
    }

    pub fn run(&self, turn: DynamicTurn, spec: &QuerySpec, name: &str, kernel: &Export) -> Result<()> {
        let (world, query) = (turn.world, &mut turn.queries[0]);
        let (mut spans, whole) = (Vec::new(), query.spans(world).collect::<Vec<_>>());
        for (table, rows) in whole.iter().map(RawSpan::place) {
            for start in rows.clone().step_by(SHARD_ROWS) {
                spans.push(RawSpan::new(world, table, Some(start..rows.end.min(start + SHARD_ROWS)))?);
            }
        }
        let wanted = whole.iter().map(RawSpan::rows).sum::<usize>().div_ceil(SHARD_ROWS);
        let shards = Shards { spans, next: 0.into(), spec: spec.clone() };
        let mark = |world: &mut World| {
            spec.write.iter().try_for_each(|&id| whole.iter().try_for_each(|span| span.mark(world, id)))
        };

        #[cfg(target_arch = "wasm32")]
        if let Some(remote) = self.remote.as_ref().filter(|_| wanted > 1) {
            let mut remote = remote.lock().unwrap_or_else(PoisonError::into_inner);
            if let count @ 1.. = remote.prepare(self, world)?.min(wanted) {
                mark(world)?;
                return earliest(remote.run(world, &shards, count, kernel)?);
            }
        }

        let count = wanted.min(world.threads());
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        for program in gather(world, count.saturating_sub(programs.len()), |_| self.load(world)) {
            programs.push(program?);
        }
        mark(world)?;
        let programs = &*programs;
        let failures = gather(world, count, |lane| {
            let mut context = programs[lane].context(Access::Lane(world, &shards, 0));
            let error = context.enter(name, "kernel", arguments(kernel)).err()?;
            Some(failure(&context, error))
        });
        programs.iter().for_each(|program| program.flush_log(world));
        earliest(failures.into_iter().flatten())
    }
}

/// A lane's failure, with the shard that it was in.
fn failure(context: &Context, error: Error) -> (usize, Error) {
    (if let Access::Lane(.., shard) = context.access { shard } else { 0 }, error)
}

/// The earliest shard's failure is the one that a single lane would have met.
fn earliest(failures: impl IntoIterator<Item = (usize, Error)>) -> Result<()> {
    failures.into_iter().min_by_key(|failure| failure.0).map_or(Ok(()), |failure| Err(failure.1))
}
