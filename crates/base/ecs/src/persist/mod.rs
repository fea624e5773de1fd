//! Taking the state out of a World and putting it back: snapshots, saves, and comparisons.

mod compare;
mod migrate;
mod moments;
mod participant;
mod restore;
mod save;
mod snapshot;

use oriel_core::{Error, Result, codes};

pub(crate) use self::participant::Member;
pub use self::{
    compare::{Difference, Tolerance},
    participant::Participant,
    save::Save,
    snapshot::Snapshot,
};

#[cold]
fn malformed(format: &str, reason: &str) -> Error {
    codes::FileMalformed { format: format.into(), reason: reason.into() }.into()
}

fn check_format(format: &str, found: u64, newest: u64) -> Result<()> {
    if found > newest { Err(codes::FormatTooNew { format: format.into(), found, newest }.into()) } else { Ok(()) }
}
