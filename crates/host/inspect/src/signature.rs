//! All that is known of an operation but its handler, which may be in another process.

use oriel_core::{Error, Map, Result, Value, codes, json};

use crate::{Arguments, Parameter};

/// An operation's name, documentation and parameters.
#[derive(Clone, Debug)]
pub struct Signature {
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
}

impl Signature {
    /// One whose parameters are the fields of `A`.
    pub fn new<A: Arguments>(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, description: "", example: "", parameters: A::parameters() }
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

    /// Fails unless these are arguments that it takes.
    pub fn check(&self, arguments: &Map<String, Value>) -> Result<()> {
        let names = || self.parameters.iter().map(|parameter| parameter.name.as_str());
        if let Some(unknown) = arguments.keys().find(|key| names().all(|name| name != *key)) {
            let reason = format!("`{}` has no argument `{unknown}`", self.name);
            let hint = format!("give only these: {}", json!(names().collect::<Vec<_>>()));
            return Err(Error::from(codes::Usage { reason }).with_hint(hint).with_nearest(unknown, names()));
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
        Ok(())
    }
}
