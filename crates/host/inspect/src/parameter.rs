//! What an operation takes.
//!
//! Invariant: a parameter is declared once, by [`arguments!`](crate::arguments). The handler's field, the JSON
//! Schema, the check and the command-line flag all follow from that declaration.

use oriel_core::{Error, Map, Result, Value, codes, json};
use serde::de::DeserializeOwned;

/// The values that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// On or off.
    Flag,
    /// A whole number between these two, inclusive.
    Whole(u64, u64),
    /// A number between these two, inclusive.
    Number(f64, f64),
    /// Text that is not empty.
    Text,
    /// A file's path, which a client makes absolute before another process reads it.
    Path,
    /// Any JSON. On a command line, text that is not JSON is a string.
    Json,
    /// A list of texts. On a command line they are parted by commas, or the flag is repeated.
    List,
    /// A list of words.
    Words,
    /// One of these labels.
    Choice(&'static [&'static str]),
    /// `[width, height]` in pixels, each at most this.
    Size(u32),
    /// `[x, y, z]`.
    Point,
}

/// One argument of an operation.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its key in JSON, in camelCase.
    pub name: String,
    /// What it does.
    pub doc: &'static str,
    /// What stands for its value in a usage line, such as `FILE`.
    pub placeholder: &'static str,
    /// The values that it takes.
    pub kind: Kind,
    /// Whether a command line gives it by position, not by flag.
    pub positional: bool,
    /// Whether it must be given.
    pub required: bool,
}

/// The arguments of one operation. [`arguments!`](crate::arguments) implements it.
pub trait Arguments: DeserializeOwned {
    /// One for each field.
    fn parameters() -> Vec<Parameter>;

    /// Takes arguments that have passed its parameters' checks.
    fn of(checked: Map<String, Value>) -> Self {
        serde_json::from_value(checked.into()).expect("a field has the type of its parameter")
    }
}

/// Declares a struct of [`Arguments`]. Each field has a doc comment and a [`Parameter`]; one that is not required
/// takes its type's default.
#[macro_export]
macro_rules! arguments {
    ($name:ident { $($(#[doc = $doc:literal])+ $field:ident: $ty:ty = $parameter:expr,)* }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        struct $name { $($field: $ty),* }

        impl $crate::Arguments for $name {
            fn parameters() -> Vec<$crate::Parameter> {
                vec![$($parameter.of_field(stringify!($field), concat!($($doc),+))),*]
            }
        }
    };
}

impl Parameter {
    /// A flag that takes a value.
    pub fn option(placeholder: &'static str, kind: Kind) -> Self {
        Self { name: String::new(), doc: "", placeholder, kind, positional: false, required: false }
    }

    /// A flag that is on or off.
    pub fn flag() -> Self {
        Self::option("", Kind::Flag)
    }

    /// A value given by position.
    pub fn positional(placeholder: &'static str, kind: Kind) -> Self {
        Self { positional: true, ..Self::option(placeholder, kind) }
    }

    /// The same, but it must be given.
    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Names it after a field, as serde does.
    pub fn of_field(self, field: &str, doc: &'static str) -> Self {
        let mut words = field.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        let name = words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..]);
        Self { name, doc: doc.trim(), ..self }
    }

    /// Its flag without the dashes: `look-at` for `lookAt`.
    pub fn long(&self) -> String {
        self.name.chars().fold(String::new(), |mut long, letter| {
            long.extend(letter.is_uppercase().then_some('-'));
            long.push(letter.to_ascii_lowercase());
            long
        })
    }

    /// How a command line spells it, such as `--out PNG`.
    pub fn usage(&self) -> String {
        match (self.positional, self.kind) {
            (true, _) => self.placeholder.into(),
            (_, Kind::Flag) => format!("--{}", self.long()),
            _ => format!("--{} {}", self.long(), self.placeholder),
        }
    }

    /// Takes its argument in the looser forms that agents send: a text as on a command line, or JSON inside one.
    pub fn loosen(&self, arguments: &mut Map<String, Value>) {
        let Some(value) = arguments.get_mut(&self.name) else { return };
        match (self.kind, value.as_str()) {
            (Kind::Words, Some(text)) => *value = json!([text]),
            (Kind::List, Some(text)) => *value = text.split(',').collect(),
            (Kind::Json, Some(text)) if !text.starts_with(['[', '{']) => {}
            (kind, Some(text)) => *value = kind.read(text),
            (_, None) => {}
        }
    }

    pub(crate) fn schema(&self) -> Value {
        let list = |length, item| json!({ "type": "array", "items": item, "minItems": length, "maxItems": length });
        let mut schema = match self.kind {
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Kind::Number(least, most) => json!({ "type": "number", "minimum": least, "maximum": most }),
            Kind::Json => json!({}),
            Kind::Text | Kind::Path => json!({ "type": "string", "minLength": 1 }),
            Kind::Words | Kind::List => json!({ "type": "array", "items": { "type": "string" } }),
            Kind::Choice(labels) => json!({ "enum": labels }),
            Kind::Size(most) => list(2, json!({ "type": "integer", "minimum": 1, "maximum": most })),
            Kind::Point => list(3, json!({ "type": "number" })),
        };
        schema["description"] = self.doc.into();
        schema
    }

    pub(crate) fn check(&self, value: &Value) -> Result<()> {
        if self.kind.accepts(value) {
            return Ok(());
        }
        let found = value.as_str().map_or_else(|| value.to_string(), String::from);
        let reason = format!("`{}` takes {}, but found `{found}`", self.usage(), self.kind.wanted());
        let labels = if let Kind::Choice(labels) = self.kind { labels } else { &[] };
        Err(Error::from(codes::Usage { reason }).with_nearest(&found, labels.iter().copied()))
    }
}

impl Kind {
    /// The value that one word of a command line stands for. A word of the wrong shape stays text, for the check to name.
    pub fn read(self, text: &str) -> Value {
        let shaped = match self {
            Self::Json => serde_json::from_str(text).ok(),
            Self::Whole(..) | Self::Number(..) => number(text),
            Self::Size(_) => text.split(['x', 'X']).map(number).collect(),
            Self::Point => text.split(',').map(number).collect(),
            Self::Flag | Self::Text | Self::Path | Self::Words | Self::List | Self::Choice(_) => None,
        };
        shaped.unwrap_or_else(|| text.into())
    }

    fn accepts(self, value: &Value) -> bool {
        let list = |length: usize, item: Self| {
            value.as_array().is_some_and(|items| items.len() == length && items.iter().all(|value| item.accepts(value)))
        };
        match self {
            Self::Flag => value.is_boolean(),
            Self::Whole(least, most) => value.as_u64().is_some_and(|whole| (least..=most).contains(&whole)),
            Self::Number(least, most) => value.as_f64().is_some_and(|number| (least..=most).contains(&number)),
            Self::Json => true,
            Self::Text | Self::Path => value.as_str().is_some_and(|text| !text.is_empty()),
            Self::Words | Self::List => value.as_array().is_some_and(|words| words.iter().all(Value::is_string)),
            Self::Choice(labels) => value.as_str().is_some_and(|label| labels.contains(&label)),
            Self::Size(most) => list(2, Self::Whole(1, most.into())),
            Self::Point => list(3, Self::Number(f32::MIN.into(), f32::MAX.into())),
        }
    }

    fn wanted(self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Whole(least, most) => format!("a whole number from {least} to {most}"),
            Self::Number(least, most) => format!("a number from {least} to {most}"),
            Self::Json => "JSON".into(),
            Self::Text | Self::Path => "text that is not empty".into(),
            Self::Words | Self::List => "a list of texts".into(),
            Self::Choice(labels) => format!("one of `{}`", labels.join("`, `")),
            Self::Size(most) => format!("a width and a height, each from 1 to {most}"),
            Self::Point => "three finite numbers".into(),
        }
    }
}

fn number(text: &str) -> Option<Value> {
    let text = text.trim();
    let fraction = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    text.parse().ok().and_then(serde_json::Number::from_i128).map(Value::Number).or_else(fraction)
}
