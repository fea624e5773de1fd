//! The actions and axes that a project names.
//!
//! Invariant: their names begin with a small letter and those of keys with a capital, so a name is never both.

use std::sync::{Mutex, PoisonError};

use oriel_core::{
    Error, Map, Result, Value, at_most, codes,
    math::{Vec2, vec2},
};

use crate::{Controls, InputEvent, Key, invalid};

const MOST_NAMES: usize = 256;
const MOST_SOURCES: usize = 32;
/// Unknown names past this many are not reported.
const MOST_MISSES: usize = 64;

const SOURCES: [(&str, Origin); 9] = [
    ("WASD", Origin::Keys([Key::KeyA, Key::KeyD], Some([Key::KeyS, Key::KeyW]))),
    ("Arrows", Origin::Keys([Key::ArrowLeft, Key::ArrowRight], Some([Key::ArrowDown, Key::ArrowUp]))),
    ("DPad", Origin::Keys([Key::PadLeft, Key::PadRight], Some([Key::PadDown, Key::PadUp]))),
    ("LeftStick", Origin::Stick(0)),
    ("RightStick", Origin::Stick(1)),
    ("LeftTrigger", Origin::Trigger(0)),
    ("RightTrigger", Origin::Trigger(1)),
    ("Motion", Origin::Motion),
    ("Wheel", Origin::Wheel),
];

/// The `[actions]` and `[axes]` of an `oriel.toml`.
#[derive(Debug, Default)]
pub struct Bindings {
    pub(crate) actions: Vec<(String, Vec<Key>)>,
    pub(crate) axes: Vec<(String, Vec<Source>)>,
    /// The unknown names that were asked for, each with its error until that is taken. Systems only read `Input`.
    misses: Mutex<Vec<(String, Option<Error>)>>,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    /// The negative and the positive key of X, and of Y.
    Keys([Key; 2], Option<[Key; 2]>),
    Stick(usize),
    Trigger(usize),
    Motion,
    Wheel,
}

#[derive(Debug)]
pub(crate) struct Source {
    origin: Origin,
    /// The one coordinate that it is taken for, as X.
    only: Option<usize>,
    scale: Vec2,
}

impl Bindings {
    /// Reads `{"actions": {…}, "axes": {…}}`. Null has none.
    pub fn from_json(tables: &Value) -> Result<Self> {
        let is_known = |tables: &Map<String, Value>| tables.keys().all(|name| name == "actions" || name == "axes");
        if !tables.is_null() && !tables.as_object().is_some_and(is_known) {
            return Err(invalid("bindings", "an object of `actions` and `axes`", tables));
        }
        let (actions, axes) = (table(tables, "actions", key)?, table(tables, "axes", Source::from_json)?);
        Ok(Self { actions, axes, misses: Mutex::default() })
    }

    /// The event that presses the key or action of this name.
    pub fn press(&self, name: &str) -> Result<InputEvent> {
        Key::from_name(name).map(InputEvent::Press).or_else(|no_key| {
            if self.actions.is_empty() || !is_name(name) {
                return Err(no_key);
            }
            match self.find_action(name) {
                Ok(_) => Ok(InputEvent::Action(name.into(), true)),
                Err(error) if error.detail.contains_key("nearest") || !no_key.detail.contains_key("nearest") => {
                    Err(error)
                }
                Err(_) => Err(no_key),
            }
        })
    }

    /// The names of its actions, and of its axes.
    pub fn names(&self) -> [Vec<&str>; 2] {
        [self.actions.iter().map(|it| it.0.as_str()).collect(), self.axes.iter().map(|it| it.0.as_str()).collect()]
    }

    pub(crate) fn find_action(&self, name: &str) -> Result<usize> {
        self.actions.iter().position(|it| it.0 == name).ok_or_else(|| unknown(name, &self.names()[0]))
    }

    pub(crate) fn find_axis(&self, name: &str) -> Result<usize> {
        self.axes.iter().position(|it| it.0 == name).ok_or_else(|| unknown(name, &self.names()[1]))
    }

    /// The place of an action. The first miss of a name is kept, to be reported.
    pub(crate) fn action(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|it| it.0 == name).or_else(|| self.miss(name, Self::find_action))
    }

    pub(crate) fn axis(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|it| it.0 == name).or_else(|| self.miss(name, Self::find_axis))
    }

    #[cold]
    fn miss(&self, name: &str, find: fn(&Self, &str) -> Result<usize>) -> Option<usize> {
        let mut misses = self.misses.lock().unwrap_or_else(PoisonError::into_inner);
        // In order of name, since systems on several threads get here in any order.
        if let Err(at) = misses.binary_search_by(|miss| miss.0.as_str().cmp(name))
            && misses.len() < MOST_MISSES
        {
            misses.insert(at, (name.into(), find(self, name).err()));
        }
        None
    }

    pub(crate) fn take_errors(&self) -> Vec<Error> {
        let mut misses = self.misses.lock().unwrap_or_else(PoisonError::into_inner);
        misses.iter_mut().filter_map(|miss| miss.1.take()).collect()
    }

    pub(crate) fn is_held(&self, action: usize, controls: &Controls) -> bool {
        let (name, keys) = &self.actions[action];
        keys.iter().any(|&key| controls.keys.contains(key)) || controls.actions.contains(name)
    }

    /// An axis, given how fast the mouse and its wheel are going.
    pub(crate) fn vector(&self, axis: usize, controls: &Controls, motion: Vec2, wheel: Vec2) -> Vec2 {
        let (name, sources) = &self.axes[axis];
        let (mut pushed, mut most, mut free) = (Vec2::ZERO, 0.0f32, Vec2::ZERO);
        let side =
            |keys: [Key; 2]| f32::from(controls.keys.contains(keys[1])) - f32::from(controls.keys.contains(keys[0]));
        for &Source { origin, only, scale } in sources {
            let both = match origin {
                Origin::Keys(across, up) => vec2(side(across), up.map_or(0.0, side)),
                Origin::Stick(stick) => controls.sticks[stick],
                Origin::Trigger(trigger) => vec2(controls.triggers[trigger], 0.0),
                Origin::Motion => vec2(motion.x, -motion.y),
                Origin::Wheel => vec2(wheel.x, -wheel.y),
            };
            let value = only.map_or(both, |only| vec2(both[only], 0.0)) * scale;
            if let Origin::Motion | Origin::Wheel = origin {
                free += value;
            } else {
                (pushed, most) = (pushed + value, most.max(scale.abs().max_element()));
            }
        }
        let given = controls.axes.iter().find(|it| it.0 == *name).map_or(Vec2::ZERO, |it| it.1);
        // Neither a diagonal nor a second device makes it faster.
        pushed.clamp_length_max(most) + free + given
    }
}

/// Whether this could be the name of an action or an axis.
pub(crate) fn is_name(name: &str) -> bool {
    name.len() <= 64 && name.starts_with(|letter: char| letter.is_ascii_lowercase())
}

#[cold]
fn unknown(name: &str, real: &[&str]) -> Error {
    let (action, actions) = (name.chars().take(80).collect(), real.iter().map(|&name| name.into()).collect());
    Error::from(codes::UnknownAction { action, actions }).with_nearest(name, real.iter().copied())
}

fn table<T>(tables: &Value, which: &str, read: fn(&str, &Value) -> Result<T>) -> Result<Vec<(String, Vec<T>)>> {
    let Some(table) = tables.get(which) else { return Ok(Vec::new()) };
    let table = table.as_object().ok_or_else(|| invalid(which, "a table", table))?;
    at_most(which, table.len(), MOST_NAMES)?;
    let row = |(name, sources): (&String, &Value)| {
        if !is_name(name) {
            return Err(invalid(which, "names of up to 64 bytes that begin with a small letter", name));
        }
        let (field, sources) =
            (format!("{which}.{name}"), sources.as_array().map_or(std::slice::from_ref(sources), Vec::as_slice));
        at_most(&format!("bindings for `{field}`"), sources.len(), MOST_SOURCES)?;
        Ok((name.clone(), sources.iter().map(|source| read(&field, source)).collect::<Result<_>>()?))
    };
    table.iter().map(row).collect()
}

fn key(field: &str, name: &Value) -> Result<Key> {
    Key::from_name(name.as_str().ok_or_else(|| invalid(field, "the name of a key", name))?)
}

impl Source {
    fn from_json(field: &str, source: &Value) -> Result<Self> {
        let plain = |origin, only| Self { origin, only, scale: Vec2::ONE };
        match source {
            Value::String(name) => {
                let ends = [("", None), ("X", Some(0)), ("Y", Some(1))];
                let found = SOURCES.iter().find_map(|&(start, origin)| {
                    let end = name.strip_prefix(start)?;
                    ends.iter().find(|it| it.0 == end).map(|it| plain(origin, it.1))
                });
                found.ok_or_else(|| {
                    let names = SOURCES.map(|source| source.0);
                    let wanted = format!("one of {}, or keys in a list of their own", names.join(", "));
                    let error = invalid(field, &wanted, source);
                    error.with_hint(r#"write two keys as `[["KeyA", "KeyD"]]`"#).with_nearest(name, names)
                })
            }
            Value::Array(names) => match names.iter().map(|name| key(field, name)).collect::<Result<Vec<_>>>()?[..] {
                [left, right] => Ok(plain(Origin::Keys([left, right], None), None)),
                [left, right, down, up] => Ok(plain(Origin::Keys([left, right], Some([down, up])), None)),
                _ => Err(invalid(field, "keys as [negative, positive] or [left, right, down, up]", source)),
            },
            _ => {
                let number = |value: &Value| value.as_f64().filter(|it| it.abs() <= 1e6).map(|it| it as f32);
                let (from, scale) = (&source["from"], &source["scale"]);
                let pair = scale.as_array().filter(|pair| pair.len() == 2);
                let pair = pair.and_then(|pair| Some(vec2(number(&pair[0])?, number(&pair[1])?)));
                let is_whole =
                    source.as_object().is_some_and(|it| it.len() == 2) && (from.is_string() || from.is_array());
                let scale = pair.or(number(scale).map(Vec2::splat)).filter(|_| is_whole);
                let scale = scale
                    .ok_or_else(|| invalid(field, r#"a source such as { from = "Motion", scale = 0.1 }"#, source))?;
                Ok(Self { scale, ..Self::from_json(field, from)? })
            }
        }
    }
}
