//! Stretches of time that the profiler notes, from any thread, on a clock that a host lends.
//!
//! Invariant: the spans of one thread nest, and no more than a stated number are kept. Nothing reads them but a tool,
//! so they change no result.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, ThreadId},
};

use serde::{Deserialize, Serialize};

/// Seconds, on a clock that all of a game's threads and workers share.
pub type Clock = fn() -> f64;

/// What a span's time was spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// A part of the engine's or the renderer's frame.
    Phase,
    /// One run of a schedule.
    Schedule,
    /// One run of a system.
    System,
    /// Applying a system's commands.
    Commands,
    /// One lane's share of parallel work.
    Lane,
    /// A pass on the GPU.
    Pass,
    /// Waiting.
    Wait,
}

/// Names one cost.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Label {
    /// What sort it is.
    pub kind: Kind,
    /// Its name.
    pub name: String,
    /// Its World and its schedule, where those tell it from a namesake.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub within: String,
}

/// One stretch of one thread's time.
#[derive(Clone, Debug)]
pub struct Span {
    /// 0 for the thread that made the [`Spans`], and otherwise a lane's number.
    pub thread: usize,
    /// What it was spent on.
    pub label: Label,
    /// When it began.
    pub start: f64,
    /// When it ended, if it has.
    pub end: Option<f64>,
}

/// A shared handle to the spans noted so far.
#[derive(Clone)]
pub struct Spans {
    clock: Clock,
    /// The World that this handle is for, unless that is the main one.
    world: Arc<str>,
    notes: Arc<Mutex<Notes>>,
}

struct Notes {
    spans: Vec<Span>,
    threads: Vec<ThreadId>,
    /// How many more may be noted. None once one was refused.
    room: Option<usize>,
}

/// A span that ends when this is dropped.
pub struct Open(Spans, Option<usize>);

impl Label {
    /// One that is within nothing.
    pub fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.into(), within: String::new() }
    }
}

impl Spans {
    /// Room for `most` spans in all.
    pub fn new(clock: Clock, most: usize) -> Self {
        let notes = Notes { spans: Vec::new(), threads: vec![thread::current().id()], room: Some(most) };
        Self { clock, world: "".into(), notes: Arc::new(Mutex::new(notes)) }
    }

    /// A handle whose labels name this World.
    pub fn for_world(&self, world: &str) -> Self {
        Self { world: world.into(), ..self.clone() }
    }

    /// A label for something in this handle's World.
    pub fn label(&self, kind: Kind, name: &str, schedule: &str) -> Label {
        let slash = if self.world.is_empty() || schedule.is_empty() { "" } else { "/" };
        Label { kind, name: name.into(), within: [&*self.world, slash, schedule].concat() }
    }

    /// The label for work that this thread now hands to lanes: that of its innermost span.
    pub fn for_lanes(&self) -> Label {
        let mut notes = self.notes();
        let thread = notes.thread();
        let innermost = notes.spans.iter().rfind(|span| span.thread == thread && span.end.is_none());
        Label { kind: Kind::Lane, ..innermost.map_or(Label::new(Kind::Lane, "work"), |span| span.label.clone()) }
    }

    /// Starts a span of this thread's.
    pub fn open(&self, label: Label) -> Open {
        let mut notes = self.notes();
        let thread = notes.thread();
        Open(self.clone(), notes.push(Span { thread, label, start: (self.clock)(), end: None }))
    }

    /// Notes the work of a lane that shares no memory with this thread, and timed itself.
    pub fn add_lane(&self, lane: usize, [start, end]: [f64; 2]) {
        let label = self.for_lanes();
        self.notes().push(Span { thread: lane + 1, label, start, end: Some(end) });
    }

    /// Takes those noted since the last call, while none is open. None if there was no room for all of them.
    pub fn take(&self) -> Option<Vec<Span>> {
        let mut notes = self.notes();
        notes.room.map(|_| std::mem::take(&mut notes.spans))
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Notes {
    fn thread(&mut self) -> usize {
        let id = thread::current().id();
        self.threads.iter().position(|known| *known == id).unwrap_or_else(|| {
            self.threads.push(id);
            self.threads.len() - 1
        })
    }

    fn push(&mut self, span: Span) -> Option<usize> {
        self.room = self.room?.checked_sub(1);
        self.spans.extend(self.room.map(|_| span));
        self.room.map(|_| self.spans.len() - 1)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        let (now, mut notes) = ((self.0.clock)(), self.0.notes());
        if let Some(span) = self.1.and_then(|place| notes.spans.get_mut(place)) {
            span.end = Some(now);
        }
    }
}
