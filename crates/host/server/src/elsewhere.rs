//! Only Unix can hand a socket to another process in the way that rooms need. Elsewhere a game is only a client.

use std::{path::PathBuf, process::ExitCode, rc::Rc};

use oriel_app::Game;
use oriel_assets::Source;
use oriel_core::{Result, codes};

use crate::{Hosting, Listening, Options};

/// There is never one.
#[non_exhaustive]
pub struct Host {
    /// Where it would listen.
    pub listening: Listening,
}

impl Host {
    /// Fails with `not-available`.
    pub fn start(_: Hosting, _: Options) -> Result<Self> {
        let (feature, instead) = ("server for this system".into(), "serve from Linux or macOS".into());
        Err(codes::NotAvailable { feature, instead }.into())
    }

    /// Is never reached.
    pub fn run(self, _: impl FnOnce(&Listening)) -> Result<()> {
        Ok(())
    }
}

/// No process is a room's.
pub fn room_if_asked(_: Game, _: fn(PathBuf) -> Rc<dyn Source>) -> Option<ExitCode> {
    None
}
