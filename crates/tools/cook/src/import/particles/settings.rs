//! Turns an emitter's values into WGSL: a function for each, which gives a literal or reads a parameter.

use std::{fmt::Write, ops::RangeInclusive};

use oriel_assets::{
    material::{Declaration, Parameter, ParameterType},
    written::material::value,
};
use oriel_core::{Guid, Result, at_most};

use crate::{Node, import::invalid_numbers};

pub const ANY: RangeInclusive<f32> = -1e9..=1e9;
pub const POSITIVE: RangeInclusive<f32> = 0.0..=1e9;
const MOST_KEYS: u64 = 16;

pub struct Settings<'a> {
    pub declaration: &'a Declaration,
    pub text: String,
    /// The blocks of the template that are kept.
    pub switches: Vec<&'static str>,
}

/// What a value is, and the range of its numbers.
#[derive(Clone)]
pub struct Kind(pub ParameterType, pub RangeInclusive<f32>);

pub const VECTOR: Kind = Kind(ParameterType::Vec3, ANY);
pub const COLOR: Kind = Kind(ParameterType::Color, POSITIVE);

pub const fn number(range: RangeInclusive<f32>) -> Kind {
    Kind(ParameterType::F32, range)
}

impl Kind {
    fn wgsl(&self) -> &'static str {
        ["f32", "vec2f", "vec3f", "vec4f"][self.0.width() - 1]
    }
}

impl Settings<'_> {
    pub fn switch(&mut self, name: &'static str, is_on: bool) {
        self.switches.extend(is_on.then_some(name));
    }

    pub fn constant(&mut self, name: &str, value: impl std::fmt::Display) {
        _ = writeln!(self.text, "const {name} = {value};");
    }

    /// `fn NAME()`, of a value or else of `default`.
    pub fn value(&mut self, name: &str, node: Option<&Node>, kind: Kind, default: &str) -> Result<()> {
        let value = node.map_or(Ok(default.into()), |node| self.expression(node, &kind))?;
        self.function(&format!("{name}()"), &kind, &format!("return {}({value});", kind.wgsl()));
        Ok(())
    }

    /// `fn NAME(share)`, which goes from one end of a range to the other.
    pub fn range(&mut self, name: &str, node: Option<&Node>, kind: Kind, default: &str) -> Result<()> {
        let ends = node.map(|node| ends(node, &kind)).transpose()?;
        let end = |nth: usize| ends.map_or(Ok(default.into()), |ends| self.expression(ends[nth], &kind));
        let body = format!("return mix({ty}({}), {ty}({}), share);", end(0)?, end(1)?, ty = kind.wgsl());
        self.function(&format!("{name}(share: f32)"), &kind, &body);
        Ok(())
    }

    /// `fn NAME(share)`, which goes through a curve's keys in straight lines. Without a curve it is 1.
    pub fn curve(&mut self, name: &str, node: Option<&Node>, kind: Kind) -> Result<()> {
        let (keys, mut body, mut last) =
            (node.map_or(Ok(&[][..]), Node::items)?, format!("var value = {}(1.0);", kind.wgsl()), 0.0);
        at_most("keys in a curve", keys.len(), MOST_KEYS).map_err(|error| keys[0].blame(error))?;
        for (nth, key) in keys.iter().enumerate() {
            let (at, value) = if key.members().is_ok() {
                key.only(key.key(), &["at", "value"])?;
                (key.need("at")?.within(last..=1.0)?, key.need("value")?)
            } else {
                ((nth as f32 / (keys.len() - 1).max(1) as f32).max(last), key)
            };
            let (value, rise) = (self.expression(value, &kind)?, (at - last).max(1e-6));
            _ = match nth {
                0 => write!(body, " value = {value};"),
                _ => write!(body, " value = mix(value, {value}, saturate((share - {last:?}) / {rise:?}));"),
            };
            last = at;
        }
        self.function(&format!("{name}(share: f32)"), &kind, &(body + " return value;"));
        Ok(())
    }

    fn function(&mut self, head: &str, kind: &Kind, body: &str) {
        _ = writeln!(self.text, "fn {head} -> {} {{ {body} }}", kind.wgsl());
    }

    fn expression(&self, node: &Node, kind: &Kind) -> Result<String> {
        let Kind(ty, range) = kind;
        if let Some(name) = node.read::<&str>().ok().and_then(|text| text.strip_prefix('$')) {
            let fitting = || self.declaration.parameters.iter().filter(|it| it.ty == *ty).map(|it| it.name.as_str());
            let wanted = ParameterType::NAMES.iter().find(|it| it.1 == *ty).map_or("", |it| it.0);
            let error = || node.invalid(&format!("a parameter of type `{wanted}`")).with_nearest(name, fitting());
            return fitting().any(|it| it == name).then(|| format!("feature::{name}")).ok_or_else(error);
        }
        let parameter = Parameter { range: [*range.start(), *range.end()], ..Parameter::new(node.key(), *ty) };
        let numbers = value(node, &parameter, &mut |_, _| Ok(Guid::NONE))?;
        Ok(format!(
            "{}({})",
            kind.wgsl(),
            Vec::from_iter(numbers.numbers().iter().map(|it| format!("{it:?}"))).join(", ")
        ))
    }
}

/// The two ends of a range, which are the same for a single value.
pub fn ends<'a>(node: &'a Node, kind: &Kind) -> Result<[&'a Node; 2]> {
    match (kind.0, node.items()) {
        (ParameterType::Color, _) if node.members().is_ok() => {
            node.only(node.key(), &["from", "to"])?;
            Ok([node.need("from")?, node.need("to")?])
        }
        (ParameterType::F32, Ok([least, most])) => match (least.read::<f32>(), most.read::<f32>()) {
            (Ok(least), Ok(most)) if least > most => Err(invalid_numbers(node, "the least and then the most")),
            _ => Ok([least, most]),
        },
        (ParameterType::F32, Ok(_)) => Err(node.invalid("a number, or a list of the least and the most")),
        _ => Ok([node; 2]),
    }
}
