//! The registry of operations. The command line and the reference pages are both made from it.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows no transport: arguments and replies are JSON values.

mod operation;
mod parameter;
pub mod reference;
mod reply;

pub use operation::{Operation, Registry};
pub use parameter::{Arguments, Kind, Parameter};
pub use reply::{REPLY_LIMIT, Reply, envelope, page};
