//! Finds the first place where two states differ.

use std::fmt;

use oriel_core::Value;

use super::{Save, save::entries};
use crate::Entity;

/// How far two floating-point numbers may differ and still count as equal. The default allows nothing.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    absolute: f64,
    relative: f64,
    exceptions: Vec<(String, f64)>,
}

impl Tolerance {
    /// Allows this difference.
    pub fn with_absolute(self, absolute: f64) -> Self {
        Self { absolute, ..self }
    }

    /// Allows this fraction of the larger number.
    pub fn with_relative(self, relative: f64) -> Self {
        Self { relative, ..self }
    }

    /// Allows another absolute difference in one field, given as `Component.field`.
    pub fn with_field(mut self, field: &str, absolute: f64) -> Self {
        self.exceptions.push((field.into(), absolute));
        self
    }

    fn absolute(&self, component: &str, field: &str) -> f64 {
        let is_meant = |name: &str| name == component || Some(name) == component.strip_prefix("oriel.");
        let matches =
            |(path, _): &&(String, f64)| path.rsplit_once('.').is_some_and(|it| is_meant(it.0) && it.1 == field);
        self.exceptions.iter().rfind(matches).map_or(self.absolute, |exception| exception.1)
    }

    fn accepts(&self, absolute: f64, left: &Value, right: &Value) -> bool {
        match (left, right, left.as_f64().zip(right.as_f64())) {
            (Value::Array(left), Value::Array(right), _) => {
                left.len() == right.len() && left.iter().zip(right).all(|(a, b)| self.accepts(absolute, a, b))
            }
            (_, _, Some((a, b))) if left.is_f64() || right.is_f64() => {
                (a - b).abs() <= absolute.max(self.relative * a.abs().max(b.abs()))
            }
            _ => left == right,
        }
    }
}

/// A place where two states differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, or none for a resource.
    pub entity: Option<Entity>,
    /// The component or resource, or none if one side lacks the entity.
    pub component: Option<String>,
    /// The field, or none if one side lacks the component.
    pub field: Option<String>,
    /// What the first state has there, if anything.
    pub left: Option<Value>,
    /// What the second state has there, if anything.
    pub right: Option<Value>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.entity.map_or(f.write_str(""), |entity| write!(f, "entity {entity} "))?;
        self.component.iter().try_for_each(|component| f.write_str(component))?;
        self.field.iter().try_for_each(|field| write!(f, ".{field}"))?;
        let [left, right] =
            [&self.left, &self.right].map(|side| side.as_ref().map_or("absent".into(), Value::to_string));
        write!(f, ": {left} against {right}")
    }
}

/// Each key of either object, with what the two have under it.
fn pairs<'a>(left: &'a Value, right: &'a Value) -> impl Iterator<Item = (&'a String, [Option<&'a Value>; 2])> {
    let keys = entries(left).chain(entries(right).filter(|(key, _)| left.get(key).is_none()));
    keys.map(|(key, _)| (key, [left.get(key), right.get(key)]))
}

fn difference(entity: Option<Entity>, path: [Option<&String>; 2], sides: [Option<&Value>; 2]) -> Difference {
    let ([component, field], [left, right]) = (path.map(Option::<&_>::cloned), sides.map(Option::<&_>::cloned));
    Difference { entity, component, field, left, right }
}

fn compare_all(entity: Option<Entity>, sides: [Option<&Value>; 2], tolerance: &Tolerance) -> Option<Difference> {
    let [Some(left), Some(right)] = sides else { return Some(difference(entity, [None, None], sides)) };
    pairs(left, right).find_map(|(component, sides)| {
        let [Some(left), Some(right)] = sides else { return Some(difference(entity, [Some(component), None], sides)) };
        let (field, sides) = pairs(left, right).find(|(field, [left, right])| {
            !left.zip(*right).is_some_and(|(a, b)| tolerance.accepts(tolerance.absolute(component, field), a, b))
        })?;
        Some(difference(entity, [Some(component), Some(field)], sides))
    })
}

impl Save {
    /// The first difference from another state: among entities by index, then among resources.
    pub fn compare(&self, other: &Self, tolerance: &Tolerance) -> Option<Difference> {
        let (mut left, mut right) = (self.entities().peekable(), other.entities().peekable());
        while let Some(entity) = left.peek().into_iter().chain(right.peek()).map(|next| next.0).min() {
            let sides = [left.next_if(|next| next.0 == entity), right.next_if(|next| next.0 == entity)];
            if let Some(found) = compare_all(Some(entity), sides.map(|side| side.map(|it| it.1)), tolerance) {
                return Some(found);
            }
        }
        compare_all(None, [self.0.get("resources"), other.0.get("resources")], tolerance)
    }
}
