//! Checks a value that someone typed against its field, and puts it in canonical form.

use serde_json::Value;

use super::{Field, FieldType, Schema};
use crate::{Color, Error, Guid, Result, codes, math::Quat};

/// Turns the names of entities and assets into what a field stores. `()` knows no names.
pub trait References {
    /// The entity that `name` means.
    fn entity(&mut self, name: &str) -> Option<Result<u64>>;

    /// The asset of this kind that `name` means.
    fn asset(&mut self, name: &str, kind: &str) -> Option<Result<Guid>>;
}

impl References for () {
    fn entity(&mut self, _: &str) -> Option<Result<u64>> {
        None
    }

    fn asset(&mut self, name: &str, _: &str) -> Option<Result<Guid>> {
        Guid::parse(name).map(Ok)
    }
}

/// An `f32` as the shortest JSON number that reads back to it: 0.1, not 0.10000000149.
#[doc(hidden)]
pub fn float_value(number: f32) -> Value {
    // A game has JSON's parser anyway, and `parse` would add a table of ten kilobytes.
    let short = serde_json::from_slice::<f64>(number.to_string().as_bytes()).ok();
    short.filter(|&short| short as f32 == number).unwrap_or(number.into()).into()
}

impl Schema {
    /// The position of the field called `name`.
    #[doc(hidden)]
    pub fn field_index(&self, name: &str) -> Result<usize> {
        self.fields.iter().position(|field| field.name == name).ok_or_else(|| {
            let names = || self.fields.iter().map(|field| field.name.as_str());
            let fields = names().map(String::from).collect();
            let error = codes::UnknownField { owner: self.name.clone(), field: name.into(), fields };
            Error::from(error).with_nearest(name, names())
        })
    }

    /// The canonical form of `value` for the field called `name`.
    #[doc(hidden)]
    pub fn check(&self, name: &str, value: &Value, references: &mut dyn References) -> Result<Value> {
        let field = &self.fields[self.field_index(name)?];
        Check { owner: &self.name, field, references }.value(&field.ty, value)
    }

    /// The canonical form of some items for the array or list called `name`.
    #[doc(hidden)]
    pub fn check_items(&self, name: &str, items: &[Value], references: &mut dyn References) -> Result<Vec<Value>> {
        let field = &self.fields[self.field_index(name)?];
        let mut check = Check { owner: &self.name, field, references };
        match &field.ty {
            FieldType::Array(item, _) | FieldType::List(item) => items.iter().map(|it| check.value(item, it)).collect(),
            _ => Err(check.invalid("one whole value", &items.into())),
        }
    }
}

struct Check<'a> {
    owner: &'a str,
    field: &'a Field,
    references: &'a mut dyn References,
}

impl Check<'_> {
    fn value(&mut self, ty: &FieldType, value: &Value) -> Result<Value> {
        match (ty, value) {
            (FieldType::Bool, Value::Bool(_)) | (FieldType::String, Value::String(_)) => Ok(value.clone()),
            (FieldType::Bool, _) => Err(self.invalid("true or false", value)),
            (FieldType::String, _) => Err(self.invalid("a string", value)),
            (FieldType::U8, _) => self.whole(value, 0, u8::MAX.into()),
            (FieldType::U16, _) => self.whole(value, 0, u16::MAX.into()),
            (FieldType::U32, _) => self.whole(value, 0, u32::MAX.into()),
            (FieldType::U64, _) => self.whole(value, 0, u64::MAX.into()),
            (FieldType::I32, _) => self.whole(value, i32::MIN.into(), i32::MAX.into()),
            (FieldType::I64, _) => self.whole(value, i64::MIN.into(), i64::MAX.into()),
            (FieldType::F32, _) => self.number(value, f32::MAX.into()).map(Value::from),
            (FieldType::F64, _) => self.number(value, f64::MAX).map(Value::from),
            (FieldType::Vec2, _) => self.numbers(value, 2, "[x, y]").map(Value::from),
            (FieldType::Vec3, _) => self.numbers(value, 3, "[x, y, z]").map(Value::from),
            (FieldType::Vec4, _) => self.numbers(value, 4, "[x, y, z, w]").map(Value::from),
            (FieldType::Quat, _) => self.rotation(value),
            (FieldType::Color, _) => self.color(value),
            (FieldType::Enum(labels), Value::String(label)) if labels.contains(label) => Ok(value.clone()),
            (FieldType::Enum(labels), _) => {
                let error = self.invalid(&format!("one of \"{}\"", labels.join("\", \"")), value);
                Err(error.with_nearest(value.as_str().unwrap_or_default(), labels.iter().map(String::as_str)))
            }
            (FieldType::Entity | FieldType::Asset(_), Value::Null) => Ok(Value::Null),
            (FieldType::Entity, _) => {
                let named = value.as_str().and_then(|name| self.references.entity(name));
                let bits = named.or(value.as_u64().map(Ok));
                bits.unwrap_or_else(|| Err(self.invalid("an entity, or null", value))).map(Value::from)
            }
            (FieldType::Asset(kind), _) => {
                let guid = value.as_str().and_then(|name| self.references.asset(name, kind));
                let guid = guid.unwrap_or_else(|| Err(self.invalid(&format!("an asset ({kind}), or null"), value)))?;
                Ok(guid.to_string().into())
            }
            (FieldType::Array(item, length), Value::Array(items)) if items.len() == *length as usize => {
                items.iter().map(|value| self.value(item, value)).collect()
            }
            (FieldType::Array(_, length), _) => Err(self.invalid(&format!("a list of {length}"), value)),
            (FieldType::List(item), Value::Array(items)) => items.iter().map(|value| self.value(item, value)).collect(),
            (FieldType::List(_), _) => Err(self.invalid("a list", value)),
        }
    }

    fn number(&self, value: &Value, largest: f64) -> Result<f64> {
        let number = value.as_f64().filter(|number| number.abs() <= largest);
        let number = number.ok_or_else(|| self.invalid("a finite number", value))?;
        match (self.field.min, self.field.max) {
            (Some(min), _) if number < min => Err(self.invalid(&format!("at least {min}"), value)),
            (_, Some(max)) if number > max => Err(self.invalid(&format!("at most {max}"), value)),
            _ => Ok(number),
        }
    }

    fn whole(&self, value: &Value, least: i128, most: i128) -> Result<Value> {
        let exact = value.as_number().and_then(|number| number.as_i128());
        let written_with_a_point = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i128);
        let whole = exact.or(written_with_a_point).filter(|whole| (least..=most).contains(whole));
        let whole = whole.ok_or_else(|| self.invalid(&format!("a whole number from {least} to {most}"), value))?;
        self.number(value, f64::MAX)?;
        Ok(if whole < 0 { (whole as i64).into() } else { (whole as u64).into() })
    }

    fn numbers(&self, value: &Value, count: usize, shape: &str) -> Result<Vec<f64>> {
        let items = value.as_array().filter(|items| items.len() == count).ok_or_else(|| self.invalid(shape, value))?;
        items.iter().map(|item| self.number(item, f32::MAX.into())).collect()
    }

    fn rotation(&self, value: &Value) -> Result<Value> {
        const SHAPE: &str = "a quaternion [x, y, z, w], or {\"degrees\": [x, y, z]}";
        let parts = match value.as_object().filter(|it| it.len() == 1).and_then(|it| it.get("degrees")) {
            Some(degrees) => {
                let degrees = self.numbers(degrees, 3, SHAPE)?;
                let [x, y, z] = [0, 1, 2].map(|axis| degrees[axis].to_radians() as f32);
                let turn = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
                turn.to_array().map(f64::from).into()
            }
            None => self.numbers(value, 4, SHAPE)?,
        };
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        if length < 1e-6 {
            return Err(self.invalid("a quaternion that is not zero; [0, 0, 0, 1] is no rotation", value));
        }
        // People round, so 0.707 is scaled. What is already a unit keeps its bits.
        let scale = if (length - 1.0).abs() < 1e-5 { 1.0 } else { length };
        Ok(parts.iter().map(|part| part / scale).collect())
    }

    fn color(&self, value: &Value) -> Result<Value> {
        const SHAPE: &str = "linear [r, g, b], [r, g, b, a] or sRGB \"#rrggbb\"";
        if let Some(color) = value.as_str().and_then(Color::parse) {
            return Ok(<[f32; 4]>::from(color).into_iter().map(float_value).collect());
        }
        let mut parts = self.numbers(value, value.as_array().map_or(3, Vec::len).clamp(3, 4), SHAPE)?;
        parts.resize(4, 1.0);
        Ok(parts.into())
    }

    #[cold]
    fn invalid(&self, wanted: &str, found: &Value) -> Error {
        let field = format!("{}.{}", self.owner, self.field.name);
        codes::InvalidValue { field, wanted: wanted.into(), found: found.to_string().chars().take(80).collect() }.into()
    }
}
