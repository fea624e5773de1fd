//! One JavaScript realm, holding one script. It knows nothing of the World.
//!
//! Invariant: a script reaches its host only during a call, and only the host that was given for the innermost call.
//! Memory that was lent to it natively is taken back when any call ends.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "quickjs.rs")]
mod backend;
mod math;
mod stack;
#[cfg(target_arch = "wasm32")]
mod workers;

use std::{
    cell::Cell,
    ptr::NonNull,
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, ThreadId},
};

use oriel_assets::Script;
use oriel_core::{Error, Result, codes, json};
use oriel_ecs::catch_panic;

pub(crate) use self::stack::{Sources, Thrown};
#[cfg(target_arch = "wasm32")]
pub(crate) use self::workers::Workers;

/// How much a script may take before it is stopped. In a browser, the page's deadline and the browser itself decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The time of one call.
    pub seconds: f64,
    /// All of its memory.
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { seconds: 10.0, bytes: 512 << 20 }
    }
}

/// What crosses between Rust and JavaScript. Anything larger crosses as JSON text.
#[derive(Default)]
pub enum Js {
    /// `null` or `undefined`.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(String),
    /// A `Uint8Array`, copied.
    Bytes(Vec<u8>),
    /// A `Uint8Array` over Rust's own memory.
    Loan(Loan),
    /// Any other value of JavaScript's.
    Other,
}

/// Memory that a script reads and writes in place.
pub struct Loan {
    at: *mut u8,
    size: usize,
    /// Whether the game's own code gets the array. In a browser only such loans are taken back, as that costs more.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code))]
    exposed: bool,
}

impl Loan {
    /// # Safety
    /// The memory must stay in place until the call ends or [`Engine::revoke`] is called, and Rust must hold no
    /// reference to it while the script runs.
    pub(crate) unsafe fn new(at: *mut u8, size: usize, exposed: bool) -> Self {
        Self { at, size, exposed }
    }
}

/// What answers a script's calls.
pub(crate) trait Host {
    fn call(&mut self, function: u32, arguments: &mut [Js]) -> Result<Js>;
}

enum Fault {
    Threw(Thrown),
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    TimedOut(Thrown),
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    OutOfMemory(Thrown),
}

#[derive(Default)]
struct Slot {
    /// The host of the innermost call, except while it is answering.
    host: Cell<Option<NonNull<dyn Host>>>,
    /// Whether a promise has called outside any call, where its failure would be lost.
    late: Cell<bool>,
}

fn late() -> Error {
    codes::ScriptAsync { name: "a function that calls the engine".into() }.into()
}

impl Slot {
    /// A failure is given as its JSON, which the `oriel` module throws as an `OrielError`.
    fn call(&self, function: u32, arguments: &mut [Js]) -> Result<Js, String> {
        let held = self.host.take();
        let outcome = match held {
            // SAFETY: `Engine::enter` borrows the host for as long as it is in the slot, and it was just taken out.
            Some(mut host) => catch_panic(|| unsafe { host.as_mut() }.call(function, arguments)),
            None => Err(late()),
        };
        self.host.set(held);
        self.late.set(self.late.get() || held.is_none());
        outcome.map_err(|error| json!(error).to_string())
    }
}

pub(crate) struct Engine {
    realm: backend::Realm,
    slot: Rc<Slot>,
    pub sources: Sources,
    limits: Limits,
    /// The thread that is inside.
    user: Mutex<Option<ThreadId>>,
}

// SAFETY: every `Rc` and JavaScript value of a realm is owned by its engine, and so moves with it.
unsafe impl Send for Engine {}
// SAFETY: they are reached only inside `alone`, which lets in one thread at a time.
unsafe impl Sync for Engine {}

impl Engine {
    /// A realm in which nothing has run.
    pub fn new(script: Arc<Script>, limits: Limits) -> Self {
        let slot = Rc::<Slot>::default();
        let realm = backend::Realm::new(&slot, limits);
        Self { realm, slot, sources: Sources::new(script), limits, user: Mutex::default() }
    }

    /// Runs the script's modules.
    pub fn evaluate(&self, host: &mut dyn Host) -> Result<()> {
        let Sources { name, script } = &self.sources;
        self.enter("the script's modules", host, || self.realm.evaluate(name, &script.text))
    }

    /// Calls a function that the script has put on its host object. `label` is what errors call the work.
    pub fn call(&self, label: &str, entry: &str, arguments: Vec<Js>, host: &mut dyn Host) -> Result<Js> {
        self.enter(label, host, || self.realm.call(entry, arguments))
    }

    /// Takes back what has been lent.
    pub fn revoke(&self) {
        self.alone(|_| self.realm.revoke());
    }

    /// The bytes that it holds, where that can be known.
    pub fn memory(&self) -> usize {
        self.alone(|_| self.realm.memory())
    }

    /// `work` is told whether it is the outermost.
    fn alone<T>(&self, work: impl FnOnce(bool) -> T) -> T {
        let (user, me) = (|| self.user.lock().unwrap_or_else(PoisonError::into_inner), thread::current().id());
        let outer = {
            let mut user = user();
            assert!(user.is_none_or(|user| user == me), "a script runs on one thread at a time");
            user.replace(me)
        };
        let result = work(outer.is_none());
        *user() = outer;
        result
    }

    fn enter<T>(&self, label: &str, host: &mut dyn Host, work: impl FnOnce() -> Result<T, Fault>) -> Result<T> {
        let (outcome, was_late) = self.alone(|outermost| {
            // SAFETY: only the lifetime changes, and the pointer leaves the slot below. A host's panic is caught.
            let host = unsafe { std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(host.into()) };
            let outer = self.slot.host.replace(Some(host));
            if outermost {
                self.realm.begin(label);
            }
            let outcome = work();
            self.realm.revoke();
            self.slot.host.set(outer);
            let (rejected, was_late) = (outermost.then(|| self.realm.end()).flatten(), self.slot.late.take());
            let rejected = rejected.filter(|_| !was_late).map(Fault::Threw);
            (outcome.and_then(|result| rejected.map_or(Ok(result), Err)), was_late)
        });
        let (system, Limits { seconds, bytes }) = (|| label.to_owned(), self.limits);
        let outcome = outcome.map_err(|fault| match fault {
            Fault::Threw(thrown) => self.sources.explain(thrown),
            Fault::TimedOut(at) => self.sources.place(codes::ScriptTimeout { system: system(), seconds }.into(), &at),
            Fault::OutOfMemory(at) => {
                self.sources.place(codes::ScriptOutOfMemory { system: system(), bytes: bytes as u64 }.into(), &at)
            }
        });
        outcome.and_then(|result| if was_late { Err(late()) } else { Ok(result) })
    }
}
