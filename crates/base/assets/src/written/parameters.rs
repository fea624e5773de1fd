//! A root's `parameters`, as its file writes them and as the catalog repeats them.

use oriel_core::{Map, Place, Result, Value, codes, json, schema::float_value};

use super::Node;
use crate::material::{Declaration, Parameter, ParameterType, Resolved};

impl Declaration {
    /// Reads the member `parameters` of a material file.
    pub fn read(node: &Node) -> Result<Self> {
        let at_most = |what: &str, found: usize, limit: usize| {
            let error = codes::LimitExceeded { what: what.into(), found: found as u64, limit: limit as u64 };
            if found > limit { Err(node.blame(error)) } else { Ok(()) }
        };
        at_most("parameters", node.members()?.len(), Self::MOST_PARAMETERS)?;
        let declaration = Self { parameters: node.members()?.iter().map(parameter).collect::<Result<_>>()? };
        at_most("texture parameters", declaration.textures().count(), Self::MOST_TEXTURES).map(|()| declaration)
    }

    /// That of a material's root, from the facts of its row. The standard material's is not repeated there.
    pub fn from_facts(facts: &Map<String, Value>) -> Result<Self> {
        let Some(fact) = facts.get("parameters") else { return Ok((*Resolved::standard().declaration).clone()) };
        Self::read(&Node::from_value("parameters", fact.clone(), &Place::default()))
    }

    /// What [`Self::read`] would read it from.
    pub fn written(&self) -> Value {
        let written = |parameter: &Parameter| {
            let name = ParameterType::NAMES.iter().find(|name| name.1 == parameter.ty).map(|name| name.0);
            let (mut object, widest) = (json!({ "type": name }), Parameter::new("", parameter.ty).range);
            for (end, key) in
                ["min", "max"].into_iter().enumerate().filter(|&(end, _)| parameter.range[end] != widest[end])
            {
                object[key] = float_value(parameter.range[end]);
            }
            if parameter.linear {
                object["colorSpace"] = "linear".into();
            }
            object
        };
        self.parameters.iter().map(|parameter| (parameter.name.clone(), written(parameter))).collect()
    }
}

/// A type's name alone, or an object that has one.
fn parameter(node: &Node) -> Result<Parameter> {
    let name = node.key();
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_word {
        let wanted = format!("a name of ASCII letters, digits and `_` that starts with a letter, but found `{name}`");
        return Err(node.invalid("a parameter").with_expected(wanted));
    }
    if node.scalar().is_some() {
        return Ok(Parameter::new(name, node.choice(ParameterType::NAMES)?));
    }
    let mut parameter = Parameter::new(name, node.need("type")?.choice(ParameterType::NAMES)?);
    let own: &[&str] = match parameter.ty {
        ParameterType::Texture(_) => &["colorSpace"],
        ParameterType::Bool | ParameterType::Color => &[],
        _ => &["min", "max"],
    };
    node.only(name, &[&["type", "default"], own].concat())?;
    if let Some(space) = node.get("colorSpace") {
        parameter.linear = space.choice(&[("srgb", false), ("linear", true)])?;
    }
    for (end, key) in ["min", "max"].into_iter().enumerate() {
        if let Some(bound) = node.get(key) {
            // One number of the parameter's own kind, and the greatest is not below the least.
            let ty = if parameter.ty == ParameterType::I32 { parameter.ty } else { ParameterType::F32 };
            let number = bound.read::<f32>()?;
            Parameter { name: key.into(), ty, ..parameter }.accept(&number.into()).map_err(|it| bound.blame(it))?;
            parameter.range[end] = number;
        }
    }
    Ok(parameter)
}
