//! Operations, and the registry that finds and calls them.
//!
//! Invariant: a handler sees only arguments that have passed its parameters' checks, whichever way they came.

use std::ops::Deref;

use oriel_core::{Error, Map, Result, Value, codes};

use crate::{Arguments, Reply, Signature};

type Handler<C> = Box<dyn Fn(&C, Map<String, Value>) -> Result<Reply>>;

/// One thing that can be asked of a context `C`.
pub struct Operation<C> {
    signature: Signature,
    handler: Handler<C>,
}

/// Every operation, in the order that people should meet them.
pub struct Registry<C> {
    operations: Vec<Operation<C>>,
}

impl<C: 'static> Operation<C> {
    /// An operation whose parameters are those of its handler's arguments.
    pub fn new<A: Arguments + 'static>(
        name: &'static str,
        summary: &'static str,
        handler: fn(&C, A) -> Result<Reply>,
    ) -> Self {
        Self::relay(Signature::new::<A>(name, summary), move |context, checked| handler(context, A::of(checked)))
    }

    /// An operation that passes its arguments on to whoever declared it.
    pub fn relay(signature: Signature, handler: impl Fn(&C, Map<String, Value>) -> Result<Reply> + 'static) -> Self {
        Self { signature, handler: Box::new(handler) }
    }
}

impl<C> Operation<C> {
    /// Sets its description.
    pub fn with_description(mut self, description: &'static str) -> Self {
        self.signature.description = description;
        self
    }

    /// Sets its example.
    pub fn with_example(mut self, example: &'static str) -> Self {
        self.signature.example = example;
        self
    }

    /// Checks the arguments, then runs the handler.
    pub fn call(&self, context: &C, arguments: Map<String, Value>) -> Result<Reply> {
        self.check(&arguments)?;
        (self.handler)(context, arguments)
    }
}

impl<C> Deref for Operation<C> {
    type Target = Signature;

    fn deref(&self) -> &Signature {
        &self.signature
    }
}

impl<C> Registry<C> {
    /// A registry of these operations.
    pub fn new(operations: impl IntoIterator<Item = Operation<C>>) -> Self {
        Self { operations: operations.into_iter().collect() }
    }

    /// All of them.
    pub fn operations(&self) -> &[Operation<C>] {
        &self.operations
    }

    /// The operation of this name.
    pub fn find(&self, name: &str) -> Result<&Operation<C>> {
        self.operations.iter().find(|operation| operation.name == name).ok_or_else(|| self.unknown(name))
    }

    /// The error for a name that is no operation's.
    pub fn unknown(&self, name: &str) -> Error {
        if self.operations.iter().any(|operation| operation.name.split_once(' ').is_some_and(|it| it.0 == name)) {
            let reason = format!("`{name}` is a group of commands, and needs a second word");
            return Error::from(codes::Usage { reason }).with_hint(format!("run `oriel help {name}` for the list"));
        }
        Error::from(codes::Usage { reason: format!("there is no command `{name}`") })
            .with_hint("run `oriel help` for the list")
            .with_nearest(name, self.operations.iter().map(|operation| operation.name))
    }
}
