//! Tells a World what has happened to its assets.
//!
//! Invariant: this runs only between ticks, and tells of loads in the order in which they were asked for.

use std::sync::PoisonError;

use oriel_assets::{RowChange, RowNews};
use oriel_core::{Guid, Result};
use oriel_ecs::{Event, Label, World, catch_panic};

use super::Assets;

/// Something happened to an asset since the last tick.
#[derive(Event, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AssetEvent {
    /// Its GUID. Empty for a source that has never cooked.
    pub guid: String,
    /// Its path or name.
    pub path: String,
    /// Its kind, such as `mesh`.
    pub kind: String,
    /// What happened.
    pub change: AssetChange,
}

/// What can happen to an asset.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetChange {
    /// It entered the catalog.
    #[default]
    Added,
    /// The catalog has a new version of it, or a new path.
    Changed,
    /// It left the catalog.
    Removed,
    /// It was asked for, and it and all that it depends on are here: for the first time, or after a change.
    Loaded,
    /// Its source stopped cooking, or it was asked for and did not load. `Assets::problem` says why.
    Failed,
}

impl AssetEvent {
    /// Whether it is about this asset.
    pub fn concerns(&self, asset: impl Into<Guid>) -> bool {
        Guid::parse(&self.guid) == Some(asset.into())
    }
}

impl Assets {
    /// Sends the events that are due, and calls followers. The failure of a followed asset is returned while
    /// `starting`; any other is reported.
    #[doc(hidden)]
    pub fn announce(world: &mut World, starting: bool) -> Result<()> {
        for RowNews { guid, path, kind, change } in world.resource_mut::<Self>()?.registry.take_news() {
            let change = match change {
                RowChange::Added => AssetChange::Added,
                RowChange::Changed => AssetChange::Changed,
                RowChange::Removed => AssetChange::Removed,
                RowChange::Broken => AssetChange::Failed,
            };
            let guid = if guid.is_none() { String::new() } else { guid.to_string() };
            world.send(AssetEvent { guid, path, kind, change })?;
        }
        loop {
            let Self { registry, followers, arrivals } = world.resource_mut::<Self>()?;
            let Some((guid, loaded)) = registry.next_arrival() else { return Ok(()) };
            *arrivals += 1;
            let (path, kind) = (registry.path(guid), registry.kind(guid).unwrap_or_default().into());
            let follower = followers.get(&guid).cloned();
            let change = if loaded.is_ok() { AssetChange::Loaded } else { AssetChange::Failed };
            world.send(AssetEvent { guid: guid.to_string(), path, kind, change })?;
            let taken = loaded.and_then(|()| match &follower {
                Some(follower) => catch_panic(|| follower.lock().unwrap_or_else(PoisonError::into_inner)(world)),
                None => Ok(()),
            });
            match taken {
                Err(error) if starting && follower.is_some() => return Err(error),
                taken => taken.unwrap_or_else(|error| world.report(error)),
            }
        }
    }

    /// Whether a followed asset is on its way.
    #[doc(hidden)]
    pub fn awaits_followed(&self) -> bool {
        self.followers.keys().any(|&guid| self.registry.is_expected(guid))
    }
}
