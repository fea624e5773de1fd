//! The atlases that a World's sprites and tile layers name.
//!
//! Invariant: this changes only between updates, and its readers run at the start of a fixed step. Stepped runs wait
//! for loads between updates, so what they read does not depend on how long a load took.

use std::sync::Arc;

use oriel_assets::Atlas;
use oriel_core::{Error, Guid, Handle, Result, SortedMap};
use oriel_ecs::{Changed, Disabled, QueryState, Resource, World};
use oriel_scene::Assets;

use crate::{Sprite, TileLayer};

/// Naming `Disabled` keeps disabled entities in a query.
type Named<T> = QueryState<(&'static T, Option<&'static Disabled>), Changed<T>>;

/// Those that have been named, each at its latest version that loaded.
pub struct Atlases {
    known: SortedMap<Guid, Known>,
    /// Counts the versions that have come.
    pub(crate) revision: u64,
    /// None while they are in use.
    named: Option<(Named<Sprite>, Named<TileLayer>)>,
}

#[derive(Default)]
struct Known {
    atlas: Option<Arc<Atlas>>,
    failure: Option<Error>,
}

impl Resource for Atlases {}

impl Atlases {
    pub(crate) fn new(world: &mut World) -> Result<Self> {
        let named = Some((QueryState::new(world)?, QueryState::new(world)?));
        Ok(Self { known: SortedMap::new(), revision: 0, named })
    }

    /// None until it has loaded.
    pub fn get(&self, atlas: Handle<Atlas>) -> Option<&Arc<Atlas>> {
        self.known.get(&atlas.guid())?.atlas.as_ref()
    }
}

/// Asks for the atlases that are newly named, without their textures, and takes those that have come.
pub fn load_named(world: &mut World) -> Result<()> {
    let Ok(atlases) = world.resource_mut::<Atlases>() else { return Ok(()) };
    let Some((mut sprites, mut layers)) = atlases.named.take() else { return Ok(()) };
    let (mut known, mut last) = (std::mem::take(&mut atlases.known), Handle::NONE);
    let named = sprites.read(world).into_iter().map(|row| row.0.atlas);
    for atlas in named.chain(layers.read(world).into_iter().map(|row| row.0.atlas)) {
        if std::mem::replace(&mut last, atlas) != atlas && !atlas.is_none() {
            known.entry(atlas.guid()).or_default();
        }
    }
    let mut arrivals = 0;
    for (&guid, known) in known.iter_mut() {
        match world.resource_mut::<Assets>()?.registry().alone(Handle::<Atlas>::new(guid)) {
            Some(Ok(atlas)) if known.atlas.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &atlas)) => {
                (*known, arrivals) = (Known { atlas: Some(atlas), failure: None }, arrivals + 1);
            }
            Some(Err(error)) if known.failure.as_ref() != Some(&error) => {
                world.report(known.failure.insert(error).clone());
            }
            _ => {}
        }
    }
    let atlases = world.resource_mut::<Atlases>()?;
    *atlases = Atlases { known, revision: atlases.revision + arrivals, named: Some((sprites, layers)) };
    Ok(())
}
