//! What every other crate speaks: errors, GUIDs, schemas and math.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of the GPU, files or the browser.

mod color;
mod error;
mod guid;
mod handle;
pub mod lean;
mod log;
pub mod math;
pub mod schema;
mod sorted;
pub mod spans;

pub use color::Color;
pub use error::{Code, CodeInfo, DetailInfo, Error, Place, Result, at_most, codes, file_error, nearest};
pub use guid::Guid;
pub use handle::{Asset, Handle};
pub use log::{LogLevel, LogLine};
pub use serde_json::{Map, Value, json};
pub use sorted::{SortedMap, SortedSet};
