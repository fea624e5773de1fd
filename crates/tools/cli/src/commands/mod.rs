//! The operations of the `oriel` command, a file each.

mod help;
mod new;

use oriel_inspect::Registry;

use crate::Context;

/// Every command.
pub fn registry() -> Registry<Context> {
    Registry::new([new::operation(), help::operation(), help::version()])
}
