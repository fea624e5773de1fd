//! A recipe for other assets.

use oriel_core::{Asset, Map, Value};
use serde::{Deserialize, Serialize};

use super::scene::as_text;
use crate::{Cooked, Script};

/// Data or code that yields assets, with the values of its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pack {
    /// Its source file or its name, for errors.
    pub file: String,
    /// What yields the assets.
    pub body: PackBody,
    /// Every parameter that it declares.
    #[serde(with = "as_text")]
    pub parameters: Map<String, Value>,
}

/// What a [`Pack`] is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PackBody {
    /// The text of a `.pack.json` file.
    Data(String),
    /// A linked `.pack.ts` file.
    Script(Script),
}

impl Pack {
    /// A pack whose parameters have these values.
    pub fn new(file: &str, body: PackBody, parameters: Map<String, Value>) -> Self {
        Self { file: file.into(), body, parameters }
    }
}

impl Asset for Pack {
    const KIND: &'static str = "pack";
}

impl Cooked for Pack {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        if let PackBody::Script(script) = &self.body { script.check() } else { Ok(()) }
    }
}
