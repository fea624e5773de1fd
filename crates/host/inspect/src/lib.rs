//! The registry of operations, and those that run inside a game. The command line, JSON-RPC, MCP and the reference
//! pages are all made from it.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no transport: arguments and replies are JSON values.

pub mod guest;
mod operation;
mod parameter;
pub mod reference;
mod reply;
mod signature;

pub use operation::{Operation, Registry};
pub use parameter::{Arguments, Kind, Parameter};
pub use reply::{REPLY_LIMIT, Reply, envelope, fill, fitted, page};
pub use signature::Signature;
