//! The simulation's view of assets: what exists, what it made, and the little that it has loaded.
//!
//! Invariant: this is plain data that never reads anything. The host takes its requests, and delivers their
//! results between ticks. A version that has loaded is replaced only by another that has.

use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use oriel_core::{Asset, Error, Guid, Handle, Result, codes};

use crate::{AssetRef, BuiltinMesh, Catalog, Cooked, Delta, Digest, Mesh, Payload, Scene};

/// The assets that one World can name.
pub struct Registry {
    catalog: Catalog,
    made: BTreeMap<Guid, AssetRef>,
    names: BTreeMap<Guid, String>,
    /// What was asked for, and whether with its dependencies.
    wanted: BTreeMap<Guid, bool>,
    released: BTreeSet<Guid>,
    slots: BTreeMap<Guid, Slot>,
    requests: Vec<AssetRef>,
    changed: Vec<Guid>,
}

/// One asset that is wanted, or that a wanted one depends on.
#[derive(Default)]
struct Slot {
    /// The version that is on its way.
    awaited: Option<Digest>,
    /// The last version that came.
    held: Option<(Digest, Held)>,
    /// Why the present version did not.
    failure: Option<Error>,
}

/// Only a caller knows an asset's type, so it is decoded when it is first read.
enum Held {
    Bytes(Vec<u8>),
    Decoded(Arc<dyn Any + Send + Sync>),
}

/// How far an asset is from being read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadState {
    /// No asset has that GUID.
    NotFound,
    /// It has not been asked for.
    Unloaded,
    /// It was released, and has not been asked for since.
    Released,
    /// It, or something that it depends on, is on its way.
    Loading,
    /// It is here, with all that was asked for with it.
    Loaded,
    /// An earlier version is here. The present one is on its way, did not load, or has left the catalog.
    Stale,
    /// It, or something that it depends on, did not load.
    Failed(Error),
}

/// How much of what is wanted is no longer on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many assets have come or failed.
    pub done: usize,
    /// How many are wanted.
    pub total: usize,
}

impl Registry {
    /// A registry of a catalog's assets and the built-in ones.
    pub fn new(catalog: Catalog) -> Self {
        let (made, names, wanted, released, slots, requests, changed) = Default::default();
        Self { catalog, made, names, wanted, released, slots, requests, changed }
    }

    /// The catalog.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The asset that a path under `assets/`, a `builtin:` name, a name given to [`Self::add`] or a GUID means.
    pub fn find<T: Asset>(&self, name: &str) -> Result<Handle<T>> {
        let guid = Guid::NONE.derive(name);
        let (guid, kind) = match self.made.get(&guid) {
            Some(made) => (guid, made.kind.as_str()),
            None if builtin(guid).is_some() => (guid, Mesh::KIND),
            None => self.catalog.find(name).map(|row| (row.guid, row.kind.as_str()))?,
        };
        if kind != T::KIND {
            return Err(codes::AssetWrongKind { asset: name.into(), wanted: T::KIND.into(), found: kind.into() }.into());
        }
        Ok(Handle::new(guid))
    }

    /// Adds an asset made by code, or replaces the one of that name. Its GUID follows from `name`.
    pub fn add<T: Cooked>(&mut self, name: &str, asset: &T) -> Result<Handle<T>> {
        asset.check().map_err(|found| {
            Error::from(codes::InvalidValue { field: name.into(), wanted: format!("a valid {}", T::KIND), found })
        })?;
        let made = inline(name, asset);
        let guid = made.guid;
        self.made.insert(guid, made);
        self.invalidate(guid);
        Ok(Handle::new(guid))
    }

    /// Forgets an asset that [`Self::add`] made. Says whether there was one.
    pub fn remove(&mut self, guid: Guid) -> bool {
        let removed = self.made.remove(&guid).is_some();
        if removed {
            self.release(guid);
            self.names.remove(&guid);
            self.changed.push(guid);
        }
        removed
    }

    /// Takes on a change to the catalog, or none of it, and fetches the new version of whatever is loaded.
    pub fn apply(&mut self, delta: &Delta) -> Result<()> {
        let before = |guid| self.catalog.get(guid).map(|row| row.digest);
        let rows = delta.added.iter().chain(&delta.changed).filter(|row| before(row.guid) != Some(row.digest));
        let guids: Vec<_> = rows.map(|row| row.guid).chain(delta.removed.iter().copied()).collect();
        self.catalog.apply(delta)?;
        guids.into_iter().for_each(|guid| self.invalidate(guid));
        Ok(())
    }

    /// Announces that an asset has a new version, and fetches it if it is wanted. A load that failed is tried again.
    pub fn invalidate(&mut self, guid: Guid) {
        self.changed.push(guid);
        if let Some(slot) = self.slots.get_mut(&guid) {
            slot.failure = None;
            self.needed().into_iter().for_each(|guid| self.fetch(guid));
        }
    }

    /// An asset's name for people: the one given to [`Self::rename`], else the authored one, else its file's.
    pub fn name(&self, guid: Guid) -> Option<&str> {
        let stored = || {
            let row = self.catalog.get(guid)?;
            let last = row.path.rsplit('/').next()?;
            let numbered = last.bytes().all(|byte| byte.is_ascii_digit());
            let authored =
                last.split('@').next().filter(|name| row.origin.key.contains('/') && !numbered && !name.is_empty());
            authored.or(row.origin.source.rsplit('/').next()?.split('.').next())
        };
        let given = self.names.get(&guid).or(self.made.get(&guid).map(|made| &made.name));
        given.map(String::as_str).or_else(stored).or_else(|| builtin(guid).map(BuiltinMesh::name))
    }

    /// Changes an asset's name for people. Its GUID and its path stay.
    pub fn rename(&mut self, guid: Guid, name: &str) -> Result<()> {
        self.name(guid).ok_or_else(|| not_found(guid))?;
        self.names.insert(guid, name.into());
        Ok(())
    }

    /// How to fetch the present version of an asset.
    pub fn describe(&self, guid: Guid) -> Result<AssetRef> {
        let stored = || self.catalog.get(guid).cloned().map(AssetRef::from);
        let built_in = || builtin(guid).map(|mesh| inline(mesh.name(), &mesh.mesh()));
        let found = self.made.get(&guid).cloned().or_else(stored).or_else(built_in);
        found.ok_or_else(|| not_found(guid))
    }

    /// Asks for an asset and all that it depends on. Each is fetched once, however many want it.
    pub fn load(&mut self, guid: Guid) {
        self.want(guid, true);
    }

    /// Takes back the wish for an asset, and frees all that nothing else wants.
    pub fn release(&mut self, guid: Guid) {
        if self.wanted.remove(&guid).is_some() {
            let needed = self.needed();
            self.released.extend(self.slots.extract_if(.., |guid, _| !needed.contains(guid)).map(|(guid, _)| guid));
            self.requests.retain(|asset| needed.contains(&asset.guid));
        }
    }

    /// How far an asset is from being read.
    pub fn state(&self, guid: Guid) -> LoadState {
        let present = self.made.get(&guid).map(|made| made.digest).or(self.catalog.get(guid).map(|row| row.digest));
        let present = present.or_else(|| self.describe(guid).ok().map(|asset| asset.digest));
        match self.slots.get(&guid) {
            Some(Slot { held: Some((digest, _)), .. }) if Some(*digest) != present => return LoadState::Stale,
            None if self.released.contains(&guid) => return LoadState::Released,
            _ if present.is_none() => return LoadState::NotFound,
            None => return LoadState::Unloaded,
            Some(_) => {}
        }
        let all = self.closure([(guid, self.wanted.get(&guid) != Some(&false))]);
        let mut absent =
            all.iter().filter_map(|guid| self.slots.get(guid)).filter(|slot| slot.held.is_none()).peekable();
        if absent.peek().is_none() {
            return LoadState::Loaded;
        }
        absent.find_map(|slot| slot.failure.clone()).map_or(LoadState::Loading, LoadState::Failed)
    }

    /// An asset that was asked for, or None while it is on its way. While it is stale, this is its last version.
    pub fn get<T: Cooked>(&mut self, handle: Handle<T>) -> Result<Option<Arc<T>>> {
        let guid = handle.guid();
        let name =
            self.catalog.get(guid).map(|row| row.path.as_str()).or(self.name(guid)).unwrap_or_default().to_owned();
        match self.state(guid) {
            LoadState::Loaded | LoadState::Stale => {}
            LoadState::Loading => return Ok(None),
            LoadState::NotFound => return Err(not_found(guid)),
            LoadState::Failed(error) => return Err(error),
            state => return Err(codes::AssetNotLoaded { asset: name, released: state == LoadState::Released }.into()),
        }
        let wrong =
            |found: &str| codes::AssetWrongKind { asset: name.clone(), wanted: T::KIND.into(), found: found.into() };
        let kind = self.made.get(&guid).map(|made| &made.kind).or(self.catalog.get(guid).map(|row| &row.kind));
        if let Some(kind) =
            kind.map(String::as_str).or(builtin(guid).map(|_| Mesh::KIND)).filter(|&kind| kind != T::KIND)
        {
            return Err(wrong(kind).into());
        }
        let (_, held) = self.slots.get_mut(&guid).and_then(|slot| slot.held.as_mut()).expect("its state says so");
        let asset = match held {
            Held::Bytes(bytes) => Arc::new(T::decode(bytes, &name)?),
            Held::Decoded(any) => any.clone().downcast().map_err(|_| wrong("another type"))?,
        };
        *held = Held::Decoded(asset.clone());
        Ok(Some(asset))
    }

    /// A scene's present version, or None while that is on its way. The first call asks for it, without what it names.
    pub fn scene(&mut self, scene: Handle<Scene>) -> Option<Result<Arc<Scene>>> {
        if !self.wanted.contains_key(&scene.guid()) {
            self.want(scene.guid(), false);
        }
        if self.slots[&scene.guid()].awaited.is_some() { None } else { self.get(scene).transpose() }
    }

    /// How much of what is wanted has come.
    pub fn progress(&self) -> Progress {
        Progress { done: self.slots.values().filter(|slot| slot.awaited.is_none()).count(), total: self.slots.len() }
    }

    fn want(&mut self, guid: Guid, with_dependencies: bool) {
        *self.wanted.entry(guid).or_default() |= with_dependencies;
        self.closure([(guid, with_dependencies)]).into_iter().for_each(|guid| self.fetch(guid));
    }

    fn needed(&self) -> BTreeSet<Guid> {
        self.closure(self.wanted.iter().map(|(&guid, &with_dependencies)| (guid, with_dependencies)))
    }

    /// Some assets, and all that the flagged ones depend on.
    fn closure(&self, roots: impl IntoIterator<Item = (Guid, bool)>) -> BTreeSet<Guid> {
        let (deep, alone): (Vec<_>, Vec<_>) = roots.into_iter().partition(|root| root.1);
        let (mut waiting, mut all): (Vec<_>, _) = (deep.iter().map(|root| root.0).collect(), BTreeSet::new());
        while let Some(guid) = waiting.pop() {
            if all.insert(guid) {
                let made = self.made.get(&guid).map(|made| &made.dependencies);
                waiting.extend(made.or(self.catalog.get(guid).map(|row| &row.dependencies)).into_iter().flatten());
            }
        }
        all.extend(alone.iter().map(|root| root.0));
        all
    }

    /// Requests an asset's present version, unless that is here, is on its way or has failed.
    fn fetch(&mut self, guid: Guid) {
        self.released.remove(&guid);
        let described = self.describe(guid);
        let slot = self.slots.entry(guid).or_default();
        match described {
            Err(error) => (slot.awaited, slot.failure) = (None, Some(error)),
            Ok(asset) if slot.held.as_ref().is_some_and(|held| held.0 == asset.digest) => slot.awaited = None,
            Ok(asset) if slot.awaited == Some(asset.digest) || slot.failure.is_some() => {}
            Ok(asset) => {
                slot.awaited = Some(asset.digest);
                self.requests.push(asset);
            }
        }
    }

    /// What the host should start fetching.
    pub fn take_requests(&mut self) -> Vec<AssetRef> {
        std::mem::take(&mut self.requests)
    }

    /// Hands over the result of a request. It is dropped if that version is no longer wanted.
    pub fn deliver(&mut self, asset: &AssetRef, bytes: Result<Vec<u8>>) {
        let Some(slot) = self.slots.get_mut(&asset.guid).filter(|slot| slot.awaited == Some(asset.digest)) else {
            return;
        };
        slot.awaited = None;
        match bytes {
            Ok(bytes) => slot.held = Some((asset.digest, Held::Bytes(bytes))),
            Err(error) => slot.failure = Some(error),
        }
    }

    /// The assets that have a new version since the last call.
    pub fn take_changed(&mut self) -> Vec<Guid> {
        std::mem::take(&mut self.changed)
    }
}

fn not_found(guid: Guid) -> Error {
    codes::AssetNotFound { asset: guid.to_string() }.into()
}

fn builtin(guid: Guid) -> Option<BuiltinMesh> {
    BuiltinMesh::ALL.into_iter().find(|mesh| mesh.handle().guid() == guid)
}

fn inline<T: Cooked>(name: &str, asset: &T) -> AssetRef {
    let bytes = asset.encode();
    AssetRef {
        guid: Guid::NONE.derive(name),
        kind: T::KIND.into(),
        name: name.into(),
        digest: Digest::of(&bytes),
        dependencies: asset.dependencies(),
        payload: Payload::Inline(bytes),
    }
}
