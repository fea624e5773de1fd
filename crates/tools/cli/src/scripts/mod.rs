//! What a project's TypeScript needs besides linking: the engine's types, and checks.

mod check;
mod types;

pub use check::{Findings, check, tsc};
pub use types::write_types;
