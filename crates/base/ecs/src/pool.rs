//! Threads that share out numbered tasks.
//!
//! Invariant: `run` returns only when no lane holds its job any more, so a job may borrow from the caller's stack.
//! The caller always works too, so a job ends even if no lane could be started. A run allocates nothing.
#![allow(unsafe_code)]

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{
            AtomicUsize,
            Ordering::{Acquire, Relaxed, Release},
        },
    },
    thread::{self, JoinHandle},
};

use oriel_core::{
    lean::Tooled,
    spans::{Label, Spans},
};

/// Rows of work below which waking a lane costs more than it saves.
pub(crate) const WORTH_A_LANE: usize = 4096;
const MOST_THREADS: usize = 256;
const HAS_THREADS: bool = !cfg!(target_arch = "wasm32") || cfg!(target_feature = "atomics");

/// How a host lends threads where the standard library can start none.
#[derive(Clone, Copy)]
pub struct Crew {
    /// Has another thread call [`Lane::serve`].
    pub start: fn(Lane),
    /// Returns once the function says so, or never.
    pub wait: fn(&dyn Fn() -> bool),
}

/// One thread's place in a pool.
pub struct Lane(Arc<Shared>);

impl Lane {
    /// Works until the pool is dropped.
    pub fn serve(self) {
        self.0.serve();
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    /// Unset until it is needed, then the number of cores.
    threads: OnceLock<usize>,
    /// Those of a crew cannot be joined.
    lanes: OnceLock<Vec<Option<JoinHandle<()>>>>,
    crew: Option<Crew>,
    shared: Arc<Shared>,
    /// Where its World's work is timed, while a profile is taken.
    pub spans: Tooled<Option<Spans>>,
}

#[derive(Default)]
struct Shared {
    board: Mutex<Board>,
    posted: Condvar,
}

#[derive(Default)]
struct Board {
    /// More than one when a task runs a job of its own.
    jobs: Vec<&'static Job<'static>>,
    closed: bool,
}

struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    count: usize,
    next: AtomicUsize,
    /// The lanes that hold this job.
    holders: AtomicUsize,
    panic: Mutex<Option<(usize, Box<dyn Any + Send>)>>,
    /// While a profile is taken, whose work it is.
    owner: Tooled<Option<(&'a Spans, Label)>>,
}

/// Locks, whether or not a holder has panicked.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job<'_> {
    fn work(&self) {
        while let index = self.next.fetch_add(1, Relaxed)
            && index < self.count
        {
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (self.task)(index))) {
                // The earliest task's panic is the one that a single thread would have met.
                let mut first = lock(&self.panic);
                if first.as_ref().is_none_or(|first| index < first.0) {
                    *first = Some((index, payload));
                }
            }
        }
    }
}

impl Pool {
    pub fn new(threads: usize, crew: Option<Crew>) -> Self {
        let (lanes, shared, spans) = Default::default();
        Self { threads: threads.clamp(1, MOST_THREADS).into(), lanes, crew, shared, spans }
    }

    #[inline(always)]
    pub fn spans(&self) -> Option<&Spans> {
        self.spans.get()?.as_ref()
    }

    pub fn threads(&self) -> usize {
        if !HAS_THREADS || (cfg!(target_arch = "wasm32") && self.crew.is_none()) {
            return 1;
        }
        *self.threads.get_or_init(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS))
    }

    pub fn lanes_started(&self) -> usize {
        self.lanes.get().map_or(0, Vec::len)
    }

    /// Calls `task` with each number below `count`, in any order and on any thread.
    pub fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        if !HAS_THREADS || count < 2 || self.lanes.get_or_init(|| self.start()).is_empty() {
            return (0..count).for_each(task);
        }
        let owner = Tooled::new(|| self.spans().map(|spans| (spans, spans.for_lanes())));
        let job = Job { task, count, next: 0.into(), holders: 0.into(), panic: Mutex::default(), owner };
        // SAFETY: a lane takes the job only from the board, and counts itself under the board's lock. Below, the job
        // leaves the board and the count falls to zero before `job` is dropped. `work` does not unwind.
        let posted = unsafe { std::mem::transmute::<&Job, &'static Job<'static>>(&job) };
        lock(&self.shared.board).jobs.push(posted);
        // A lane that wakes to find nothing left has still cost its wake.
        if count >= self.threads() {
            self.shared.posted.notify_all();
        } else {
            (1..count).for_each(|_| self.shared.posted.notify_one());
        }
        job.work();
        lock(&self.shared.board).jobs.retain(|&other| !std::ptr::eq(other, posted));
        let is_free = || job.holders.load(Acquire) == 0;
        self.crew.inspect(|crew| (crew.wait)(&is_free));
        while !is_free() {
            thread::yield_now();
        }
        if let Some((_, payload)) = lock(&job.panic).take() {
            panic::resume_unwind(payload);
        }
    }

    fn start(&self) -> Vec<Option<JoinHandle<()>>> {
        lock(&self.shared.board).jobs.reserve(self.threads() + 1);
        let start = |number| {
            let lane = Lane(self.shared.clone());
            let Some(crew) = self.crew else {
                return thread::Builder::new()
                    .name(format!("oriel lane {number}"))
                    .spawn(|| lane.serve())
                    .ok()
                    .map(Some);
            };
            (crew.start)(lane);
            Some(None)
        };
        (1..self.threads()).map_while(start).collect()
    }
}

impl Shared {
    fn serve(&self) {
        let mut board = lock(&self.board);
        while !board.closed {
            match board.jobs.iter().rfind(|job| job.next.load(Relaxed) < job.count) {
                Some(&job) => {
                    job.holders.fetch_add(1, Relaxed);
                    drop(board);
                    let span =
                        Tooled::new(|| job.owner.get()?.as_ref().map(|(spans, label)| spans.open(label.clone())));
                    job.work();
                    drop(span);
                    job.holders.fetch_sub(1, Release);
                    board = lock(&self.board);
                }
                None => board = self.posted.wait(board).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}

#[cfg(any(not(target_arch = "wasm32"), target_feature = "atomics"))]
impl Drop for Pool {
    fn drop(&mut self) {
        lock(&self.shared.board).closed = true;
        self.shared.posted.notify_all();
        self.lanes.take().into_iter().flatten().flatten().for_each(|lane| _ = lane.join());
    }
}
