//! Apps in a room: its server, a player in one, and all of them together on one clock.
//!
//! Invariant: only the main World is shared. Connections and time come from whoever calls.

mod invitation;
mod link;
mod member;
mod party;
mod room;

use oriel_assets::Digest;
use oriel_core::Result;
use oriel_plugin::Scope;

pub use self::{
    invitation::Invitation,
    link::Link,
    member::{Member, Socket},
    party::Party,
    room::Room,
};
use crate::{App, AppSettings, Content, Launch};

/// A game that can be started more than once.
pub type Game = fn(&mut Scope) -> Result<()>;

/// Begins to connect to a WebSocket's address. It fails only for one that the host could never reach.
pub type Dial = fn(&str) -> Result<Box<dyn Socket>>;

/// An App that has run `Startup`.
async fn started(settings: AppSettings, game: Game) -> Result<App> {
    let mut app = App::with_settings(settings, game)?;
    app.settle().await?;
    app.start().map(|()| app)
}

/// Stands for what a game is made of: a digest of its Rust, if it has any, its controls and every asset.
fn making(settings: &AppSettings, code: &str) -> String {
    let mut all = format!("{code}{}", settings.bindings).into_bytes();
    let mut rows: Vec<_> = settings.content.catalog.rows().map(|row| row.digest.to_string()).collect();
    rows.sort_unstable();
    rows.iter().for_each(|digest| all.extend(digest.bytes()));
    Digest::of(&all).to_string()
}

impl Launch {
    /// What its App is made with.
    pub fn settings(&self, content: Content) -> AppSettings {
        let Launch { seed, fixed_step, viewport, threads, scene, data, bindings, .. } = self.clone();
        AppSettings { seed, fixed_step, viewport, threads, content, scene, data, bindings }
    }

    /// The digest of a Rust game's sources; empty for another.
    pub fn code(&self) -> &str {
        self.room["code"].as_str().unwrap_or_default()
    }
}
