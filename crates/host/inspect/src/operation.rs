//! Operations, and the registry that finds and calls them.
//!
//! Invariant: a handler sees only arguments that have passed its parameters' checks, whichever way they came.

use oriel_core::{Error, Map, Result, Value, codes, json};

use crate::{Arguments, Parameter, Reply};

type Handler<C> = Box<dyn Fn(&C, Value) -> Result<Reply>>;

/// One thing that can be asked of a context `C`.
pub struct Operation<C> {
    /// One or two words, such as `asset inspect`.
    pub name: &'static str,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// What else there is to know, and what its reply holds.
    pub description: &'static str,
    /// A command line that uses it.
    pub example: &'static str,
    /// What it takes.
    pub parameters: Vec<Parameter>,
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
        let handler = Box::new(move |context: &C, arguments| {
            handler(context, serde_json::from_value(arguments).expect("a field has the type of its parameter"))
        });
        Self { name, summary, description: "", example: "", parameters: A::parameters(), handler }
    }
}

impl<C> Operation<C> {
    /// Sets its description.
    pub fn with_description(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    /// Sets its example.
    pub fn with_example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    /// Its command line, with the optional parts in brackets.
    pub fn usage(&self) -> String {
        self.parameters.iter().fold(format!("oriel {}", self.name), |line, parameter| match parameter.required {
            true => format!("{line} {}", parameter.usage()),
            false => format!("{line} [{}]", parameter.usage()),
        })
    }

    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Value {
        let properties: Map<_, _> = self.parameters.iter().map(|each| (each.name.clone(), each.schema())).collect();
        let required: Vec<_> = self.parameters.iter().filter(|each| each.required).map(|each| &each.name).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }

    /// Checks the arguments, then runs the handler.
    pub fn call(&self, context: &C, arguments: Map<String, Value>) -> Result<Reply> {
        let names = || self.parameters.iter().map(|parameter| parameter.name.as_str());
        if let Some(unknown) = arguments.keys().find(|key| names().all(|name| name != *key)) {
            let reason = format!("`{}` has no argument `{unknown}`", self.name);
            return Err(Error::from(codes::Usage { reason }).with_nearest(unknown, names()));
        }
        for parameter in &self.parameters {
            match arguments.get(&parameter.name) {
                Some(value) => parameter.check(value)?,
                None if parameter.required => {
                    let reason = format!("`{}` needs `{}`", self.name, parameter.usage());
                    return Err(
                        Error::from(codes::Usage { reason }).with_hint(format!("for example: {}", self.example))
                    );
                }
                None => {}
            }
        }
        (self.handler)(context, arguments.into())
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
        Error::from(codes::Usage { reason: format!("there is no command `{name}`") })
            .with_hint("run `oriel help` for the list")
            .with_nearest(name, self.operations.iter().map(|operation| operation.name))
    }
}
