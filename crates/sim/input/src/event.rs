//! Input as it arrives: from a device, or from a script.

use oriel_core::{
    Error, Result, Value, codes,
    math::Vec2,
    schema::{Field, FieldType, Schema},
};
use serde::{Deserialize, Serialize};

use crate::Key;

/// How many players a World can have.
pub const MAX_PLAYERS: u32 = 64;

/// One thing that a player did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputEvent {
    /// A key or button went down.
    Press(Key),
    /// It came up.
    Release(Key),
    /// The pointer is here, in pixels from the picture's top left.
    Pointer(Vec2),
    /// The mouse moved this far, whether or not the pointer did.
    Motion(Vec2),
    /// The wheel turned this many notches; positive is right and down.
    Wheel(Vec2),
    /// The game lost the keyboard, so every key is released.
    Blur,
}

/// An event, with its tick counted from the start of a command.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptedInput {
    /// The first tick that sees it.
    pub tick: u64,
    /// Whose it is.
    pub player: u32,
    /// What happened.
    pub event: InputEvent,
}

impl ScriptedInput {
    /// Reads one item of an input file, such as `{"tick": 0, "press": "KeyW"}`. A list of keys is several events.
    pub fn from_json(item: &Value) -> Result<Vec<Self>> {
        let invalid = |wanted: &str| {
            let found = item.to_string().chars().take(80).collect();
            Error::from(codes::InvalidValue { field: "input".into(), wanted: wanted.into(), found })
        };
        let fields = item.as_object().ok_or_else(|| invalid(r#"an object such as {"tick": 0, "press": "KeyW"}"#))?;
        let schema = Schema::new("input")
            .with_field(Field::new("tick", FieldType::U64))
            .with_field(Field::new("player", FieldType::U32).with_range(None, Some((MAX_PLAYERS - 1).into())))
            .with_field(Field::new("press", FieldType::String))
            .with_field(Field::new("release", FieldType::String))
            .with_field(Field::new("pointer", FieldType::Vec2))
            .with_field(Field::new("motion", FieldType::Vec2))
            .with_field(Field::new("wheel", FieldType::Vec2));

        let (mut tick, mut player, mut events) = (None, 0, Vec::new());
        for (name, value) in fields {
            let keys = value.as_array().filter(|_| name == "press" || name == "release");
            for value in keys.map_or(std::slice::from_ref(value), Vec::as_slice) {
                let value = schema.check(name, value, &mut ())?;
                let key = || Key::from_name(value.as_str().unwrap_or_default());
                let pair = || Vec2::from([0, 1].map(|axis| value[axis].as_f64().unwrap_or_default() as f32));
                match name.as_str() {
                    "tick" => tick = value.as_u64(),
                    "player" => player = value.as_u64().unwrap_or_default() as u32,
                    "press" => events.push(InputEvent::Press(key()?)),
                    "release" => events.push(InputEvent::Release(key()?)),
                    "pointer" => events.push(InputEvent::Pointer(pair())),
                    "motion" => events.push(InputEvent::Motion(pair())),
                    _ => events.push(InputEvent::Wheel(pair())),
                }
            }
        }
        let tick = tick.ok_or_else(|| invalid("a `tick`"))?;
        if events.is_empty() {
            return Err(invalid("`press`, `release`, `pointer`, `motion` or `wheel`"));
        }
        Ok(events.into_iter().map(|event| Self { tick, player, event }).collect())
    }
}
