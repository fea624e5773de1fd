//! The simulation's view of assets: what exists, what it made, and the little that it has loaded.
//!
//! Invariant: this is plain data that never reads anything. The host takes its requests, and delivers their
//! results between ticks.

use std::{collections::BTreeMap, sync::Arc};

use oriel_core::{Asset, Error, Guid, Handle, Result, codes};

use crate::{AssetRef, BuiltinMesh, Catalog, Cooked, Digest, Mesh, Payload, Scene};

/// The assets that one World can name.
pub struct Registry {
    catalog: Catalog,
    made: BTreeMap<Guid, AssetRef>,
    /// None while it is on its way.
    scenes: BTreeMap<Guid, Option<Result<Arc<Scene>>>>,
    requests: Vec<AssetRef>,
    changed: Vec<Guid>,
}

impl Registry {
    /// A registry of a catalog's assets and the built-in ones.
    pub fn new(catalog: Catalog) -> Self {
        let (made, scenes, requests, changed) = Default::default();
        Self { catalog, made, scenes, requests, changed }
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
        self.scenes.remove(&guid);
        self.changed.push(guid);
        Ok(Handle::new(guid))
    }

    /// How to fetch the present version of an asset.
    pub fn describe(&self, guid: Guid) -> Result<AssetRef> {
        let stored = || {
            let row = self.catalog.get(guid)?.clone();
            let (kind, name, digest, dependencies) = (row.kind, row.path, row.digest, row.dependencies);
            Some(AssetRef { guid, kind, name, digest, dependencies, payload: Payload::Stored(row.location) })
        };
        let built_in = || builtin(guid).map(|mesh| inline(mesh.name(), &mesh.mesh()));
        let found = self.made.get(&guid).cloned().or_else(stored).or_else(built_in);
        found.ok_or_else(|| codes::AssetNotFound { asset: guid.to_string() }.into())
    }

    /// A scene, or None while it is on its way. The first call asks for it.
    pub fn scene(&mut self, scene: Handle<Scene>) -> Option<Result<Arc<Scene>>> {
        let guid = scene.guid();
        if !self.scenes.contains_key(&guid) {
            let state = self.describe(guid).map(|asset| self.requests.push(asset)).err().map(Err);
            self.scenes.insert(guid, state);
        }
        self.scenes[&guid].clone()
    }

    /// What the host should start fetching.
    pub fn take_requests(&mut self) -> Vec<AssetRef> {
        std::mem::take(&mut self.requests)
    }

    /// Hands over the result of a request.
    pub fn deliver(&mut self, asset: &AssetRef, bytes: Result<Vec<u8>>) {
        let scene = bytes.and_then(|bytes| Scene::decode(&bytes, &asset.name));
        self.scenes.insert(asset.guid, Some(scene.map(Arc::new)));
    }

    /// The assets that have a new version since the last call.
    pub fn take_changed(&mut self) -> Vec<Guid> {
        std::mem::take(&mut self.changed)
    }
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
