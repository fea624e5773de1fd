//! A realm in QuickJS, with a runtime of its own, so that dropping it frees all.
//!
//! Invariant: the engine lets one thread in at a time, which stands in for rquickjs's lock. That lock cannot be taken
//! twice, and a script may call the World, which may call the script.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Instant,
};

use rquickjs::{
    ArrayBuffer, ArrayBufferSource, Coerced, Context, Ctx, Function, IntoJs, Object, Persistent, Runtime, TypedArray,
    Value,
    context::EvalOptions,
    function::{Opt, Rest},
    qjs,
};

use super::{Fault, Js, Limits, Loan, Slot, Thrown, math};

/// Half of what Rust gives a thread.
const STACK: usize = 1 << 20;

/// `transfer` and its relatives give a buffer's memory to a new buffer, which revoking a loan would not detach. So they
/// refuse a loan, as a browser's refuse WebAssembly's memory.
const PIN_LOANS: &str = "(isLent) => {
  for (const name of ['transfer', 'transferToFixedLength', 'transferToImmutable']) {
    const transfer = Function.prototype.call.bind(ArrayBuffer.prototype[name]);
    ArrayBuffer.prototype[name] = function (length) {
      if (isLent(this)) throw new TypeError('the memory of a span cannot be transferred');
      return transfer(this, length);
    };
  }
}";

/// The promises that failed and have no handler, each with its reason.
type Rejections = Rc<RefCell<Vec<[Persistent<Value<'static>>; 2]>>>;
type Loans = Rc<RefCell<Vec<Persistent<ArrayBuffer<'static>>>>>;

/// Values come first, since they must be dropped before their runtime.
pub(super) struct Realm {
    host: Persistent<Object<'static>>,
    loans: Loans,
    rejections: Rejections,
    context: Context,
    limits: Limits,
    watch: Rc<Watch>,
}

/// The only clock here. It stops a script, and never feeds one.
struct Watch {
    began: Cell<Instant>,
    overran: Cell<bool>,
}

// SAFETY: a loan's maker vouches for the memory until it is revoked, which detaches its buffer.
unsafe impl ArrayBufferSource for Loan {
    fn as_ptr(&self) -> *mut u8 {
        self.at
    }

    fn len(&self) -> usize {
        self.size
    }
}

impl Realm {
    pub fn new(slot: &Rc<Slot>, limits: Limits) -> Self {
        let runtime = Runtime::new().expect("memory for a runtime");
        let (context, loans) = (Context::full(&runtime).expect("memory for a context"), Loans::default());
        let host = context.with(|ctx| host(&ctx, slot.clone(), loans.clone()).map(|host| Persistent::save(&ctx, host)));
        let watch = Rc::new(Watch { began: Instant::now().into(), overran: false.into() });
        let watched = watch.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || {
            watched.overran.set(watched.began.get().elapsed().as_secs_f64() > limits.seconds);
            watched.overran.get()
        })));
        let rejections = Rejections::default();
        let tracked = rejections.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |ctx, promise, reason, is_handled| {
            let rejection = [promise, reason].map(|value| Persistent::save(&ctx, value));
            if is_handled {
                tracked.borrow_mut().retain(|known| known[0] != rejection[0]);
            } else {
                tracked.borrow_mut().push(rejection);
            }
        })));
        runtime.set_max_stack_size(STACK);
        runtime.set_memory_limit(limits.bytes.max(1));
        Self { host: host.expect("memory for the host's object"), loans, rejections, context, limits, watch }
    }

    pub fn begin(&self, _: &str) {
        self.watch.began.set(Instant::now());
        self.watch.overran.set(false);
        // SAFETY: the runtime is alive and idle. The thread may not be the last one.
        unsafe { qjs::JS_UpdateStackTop(self.context.get_runtime_ptr()) };
    }

    /// Runs what promises have queued, as a browser would. It finds no host, so it cannot reach the World.
    /// Gives the failure of one that nothing handled.
    pub fn end(&self) -> Option<Thrown> {
        let ctx = self.ctx();
        while ctx.drain_jobs().is_err() && !self.watch.overran.get() {}
        let [_, reason] = self.rejections.take().into_iter().next()?;
        let thrown = reason.restore(&ctx).ok().as_ref().map(describe);
        // Describing it ran its code, and nothing may outlast the runtime.
        self.rejections.take();
        thrown
    }

    pub fn evaluate(&self, name: &str, text: &str) -> Result<(), Fault> {
        let mut options = EvalOptions::default();
        options.filename = Some(name.into());
        self.attempt(|ctx, host| {
            let exports: Value = ctx.eval_with_options::<Function, _>(text, options)?.call((host.clone(),))?;
            host.set("exports", exports)
        })
    }

    pub fn call(&self, entry: &str, arguments: Vec<Js>) -> Result<Js, Fault> {
        self.attempt(|ctx, host| {
            let arguments = arguments.into_iter().map(|it| give(ctx, it, &self.loans)).collect::<Result<_, _>>()?;
            take(&host.get::<_, Function>(entry)?.call((Rest::<Value>(arguments),))?)
        })
    }

    pub fn revoke(&self) {
        let ctx = self.ctx();
        for loan in self.loans.borrow_mut().drain(..) {
            loan.restore(&ctx).expect("a buffer of this runtime").detach();
        }
    }

    pub fn memory(&self) -> usize {
        self.context.runtime().run_gc();
        self.context.runtime().memory_usage().malloc_size as usize
    }

    fn ctx(&self) -> Ctx<'_> {
        // SAFETY: the context is alive, and no other thread is inside the engine.
        unsafe { Ctx::from_raw(self.context.as_raw()) }
    }

    fn attempt<'js, T>(
        &'js self,
        work: impl FnOnce(&Ctx<'js>, Object<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, Fault> {
        let ctx = self.ctx();
        self.host.clone().restore(&ctx).and_then(|host| work(&ctx, host)).map_err(|error| {
            let runtime = self.context.runtime();
            // Describing the failure takes memory too.
            runtime.set_memory_limit(self.limits.bytes.saturating_add(1 << 20));
            let value = error.is_exception().then(|| ctx.catch());
            let thrown = value.as_ref().map_or(Thrown { message: error.to_string(), ..Thrown::default() }, describe);
            runtime.set_memory_limit(self.limits.bytes.max(1));
            // With no room for an error object, QuickJS throws null.
            let starved = thrown.message == "InternalError: out of memory"
                || value.is_some_and(|value| value.is_null() || value.type_of() == rquickjs::Type::Uninitialized);
            match (self.watch.overran.get(), starved) {
                (true, _) => Fault::TimedOut(thrown),
                (_, true) => Fault::OutOfMemory(thrown),
                _ => Fault::Threw(thrown),
            }
        })
    }
}

fn host<'js>(ctx: &Ctx<'js>, slot: Rc<Slot>, loans: Loans) -> rquickjs::Result<Object<'js>> {
    let (host, functions) = (Object::new(ctx.clone())?, Object::new(ctx.clone())?);
    for &(name, function) in math::FUNCTIONS {
        let number = |given: Opt<Coerced<f64>>| given.0.map_or(f64::NAN, |number| number.0);
        functions.set(name, Function::new(ctx.clone(), move |x, y| function(number(x), number(y)))?)?;
    }
    let lent = loans.clone();
    let is_lent = move |ctx: Ctx<'js>, buffer: Value<'js>| -> bool {
        lent.borrow().iter().any(|loan| loan.clone().restore(&ctx).is_ok_and(|loan| *loan.as_value() == buffer))
    };
    ctx.eval::<Function, _>(PIN_LOANS)?.call::<_, ()>((Function::new(ctx.clone(), is_lent)?,))?;
    let call = move |ctx: Ctx<'js>, function: u32, arguments: Rest<Value<'js>>| {
        let mut arguments = arguments.iter().map(take).collect::<rquickjs::Result<Vec<_>>>()?;
        match slot.call(function, &mut arguments) {
            Ok(result) => give(&ctx, result, &loans),
            Err(json) => Err(ctx.throw(json.into_js(&ctx)?)),
        }
    };
    host.set("math", functions)?;
    host.set("call", Function::new(ctx.clone(), call)?)?;
    Ok(host)
}

fn take(value: &Value) -> rquickjs::Result<Js> {
    Ok(if let Some(number) = value.as_number() {
        Js::Number(number)
    } else if let Some(text) = value.as_string() {
        Js::Text(text.to_string_lossy()?)
    } else if let Some(truth) = value.as_bool() {
        Js::Bool(truth)
    } else if let Some(bytes) = value.as_object().and_then(Object::as_typed_array::<u8>) {
        // SAFETY: no script runs before the bytes are copied.
        Js::Bytes(unsafe { bytes.as_bytes() }.unwrap_or_default().to_vec())
    } else if value.is_null() || value.is_undefined() {
        Js::Null
    } else {
        Js::Other
    })
}

fn give<'js>(ctx: &Ctx<'js>, value: Js, loans: &Loans) -> rquickjs::Result<Value<'js>> {
    match value {
        Js::Null | Js::Other => Ok(Value::new_null(ctx.clone())),
        Js::Bool(truth) => truth.into_js(ctx),
        Js::Number(number) => number.into_js(ctx),
        Js::Text(text) => text.into_js(ctx),
        Js::Bytes(bytes) => TypedArray::<u8>::new_copy(ctx.clone(), bytes)?.into_js(ctx),
        Js::Loan(loan) => {
            let buffer = ArrayBuffer::from_source(ctx.clone(), loan)?;
            loans.borrow_mut().push(Persistent::save(ctx, buffer.clone()));
            TypedArray::<u8>::from_arraybuffer(buffer)?.into_js(ctx)
        }
    }
}

fn describe(value: &Value) -> Thrown {
    // Reading a thrown value runs its code, which may throw in turn.
    let read = |text: rquickjs::Result<Option<String>>| text.inspect_err(|_| drop(value.ctx().catch())).ok().flatten();
    let field = |name: &str| read(value.as_object()?.get(name));
    let message = read(value.get::<Coerced<String>>().map(|text| Some(text.0))).unwrap_or_default();
    Thrown { message, stack: field("stack").unwrap_or_default(), coded: field("orielJson") }
}
