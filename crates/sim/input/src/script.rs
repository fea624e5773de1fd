//! Input that is written down: an item of an input file.

use oriel_core::{
    Result, Value,
    math::Vec2,
    schema::{Field, FieldType, Schema},
};
use serde::{Deserialize, Serialize};

use crate::{Bindings, InputEvent, MAX_PLAYERS, invalid};

/// An event, with its tick counted from the start of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptedInput {
    /// The first tick that sees it.
    pub tick: u64,
    /// Whose it is.
    pub player: u32,
    /// What happened.
    pub event: InputEvent,
}

fn schema() -> Schema {
    let plain = [
        ("tick", FieldType::U64),
        ("press", FieldType::String),
        ("release", FieldType::String),
        ("axes", FieldType::Vec2),
        ("pointer", FieldType::Vec2),
        ("motion", FieldType::Vec2),
        ("wheel", FieldType::Vec2),
        ("text", FieldType::String),
        ("touch", FieldType::Vec2),
        ("finger", FieldType::U32),
        ("lift", FieldType::U32),
        ("pad", FieldType::Bool),
    ];
    let ranged = [
        ("player", FieldType::U32, 0.0, (MAX_PLAYERS - 1).into()),
        ("leftStick", FieldType::Vec2, -1.0, 1.0),
        ("rightStick", FieldType::Vec2, -1.0, 1.0),
        ("triggers", FieldType::Vec2, 0.0, 1.0),
    ];
    let ranged = ranged.map(|(name, ty, least, most)| Field::new(name, ty).with_range(Some(least), Some(most)));
    let fields = plain.map(|(name, ty)| Field::new(name, ty)).into_iter().chain(ranged);
    fields.fold(Schema::new("input"), Schema::with_field)
}

fn pair(value: &Value) -> Vec2 {
    Vec2::from([0, 1].map(|axis| value[axis].as_f64().unwrap_or_default() as f32))
}

impl ScriptedInput {
    /// Reads one item of an input file, such as `{"tick": 0, "press": "KeyW"}`. A list of keys is several events.
    pub fn from_json(item: &Value, bindings: &Bindings) -> Result<Vec<Self>> {
        let wanted = |wanted| invalid("input", wanted, item);
        let fields = item.as_object().ok_or_else(|| wanted(r#"an object such as {"tick": 0, "press": "KeyW"}"#))?;
        let schema = schema();
        let whole = |name| fields.get(name).map(|value| schema.check(name, value, &mut ())).transpose();
        let whole = |name| whole(name).map(|value| value.and_then(|value| value.as_u64()));
        let (tick, player, finger) = (whole("tick")?, whole("player")?.unwrap_or(0), whole("finger")?.unwrap_or(0));

        let mut events = Vec::new();
        for (name, value) in fields {
            if name == "axes" {
                for (axis, push) in value.as_object().ok_or_else(|| wanted(r#"`axes` such as {"move": [0, 1]}"#))? {
                    let push = if push.is_number() { Value::from(vec![push.clone(), 0.into()]) } else { push.clone() };
                    bindings.find_axis(axis)?;
                    events.push(InputEvent::Axis(axis.clone(), pair(&schema.check(name, &push, &mut ())?)));
                }
                continue;
            }
            let keys = value.as_array().filter(|_| name == "press" || name == "release");
            for value in keys.map_or(std::slice::from_ref(value), Vec::as_slice) {
                let value = schema.check(name, value, &mut ())?;
                let text = value.as_str().unwrap_or_default();
                events.extend(match name.as_str() {
                    "press" => Some(bindings.press(text)?),
                    "release" => bindings.press(text)?.undone(),
                    "pointer" => Some(InputEvent::Pointer(pair(&value))),
                    "motion" => Some(InputEvent::Motion(pair(&value))),
                    "wheel" => Some(InputEvent::Wheel(pair(&value))),
                    "text" => Some(InputEvent::Text(text.into())),
                    "touch" => Some(InputEvent::Touch(finger as u32, pair(&value))),
                    "lift" => value.as_u64().map(|finger| InputEvent::Lift(finger as u32)),
                    "pad" => Some(if value == true { InputEvent::Plug(0) } else { InputEvent::Unplug }),
                    "leftStick" => Some(InputEvent::LeftStick(pair(&value))),
                    "rightStick" => Some(InputEvent::RightStick(pair(&value))),
                    "triggers" => Some(InputEvent::Triggers(pair(&value))),
                    _ => None,
                });
            }
        }
        let tick = tick.ok_or_else(|| wanted("a `tick`"))?;
        if events.is_empty() {
            return Err(wanted("something that happens, such as `press`, `release`, `axes`, `pointer` or `text`"));
        }
        // A new pad starts at rest, so it comes before what the same item does with it.
        events.sort_by_key(|event| !matches!(event, InputEvent::Plug(_)));
        Ok(events.into_iter().map(|event| Self { tick, player: player as u32, event }).collect())
    }
}
