//! The simulation's view of assets: what exists, what it made, and the little that it has loaded.
//!
//! Invariant: this is plain data that never reads anything. The host takes its requests, and delivers their
//! results between ticks.

mod decoders;
mod evidence;
mod loads;
mod rows;

use std::any::Any;

use oriel_core::{Asset, Error, Guid, Handle, Result, SortedMap, SortedSet, codes, schema::References};

use self::loads::Loads;
pub use self::{
    decoders::Decoder,
    evidence::{Artifact, Evidence, Freshness},
    loads::{LoadState, Progress},
    rows::{AssetRow, Package, RowChange, RowNews},
};
use crate::{AssetRef, BuiltinMesh, Catalog, Cooked, Digest, Mesh, MeshOutline, Payload, Scene};

/// The assets that one World can name.
#[derive(Default)]
pub struct Registry {
    /// What was cooked, and the rows of every package.
    catalog: Catalog,
    /// For each row that is not cooked, its package and its bytes.
    packed: SortedMap<Guid, (String, Vec<u8>)>,
    made: SortedMap<Guid, AssetRef>,
    /// Of the meshes that were made.
    outlines: SortedMap<Guid, MeshOutline>,
    names: SortedMap<Guid, String>,
    /// For the kinds that a game has added.
    decoders: SortedMap<String, Decoder>,
    loads: Loads,
    /// What the renderer, the spawner and the game have yet to hear of.
    changed: SortedSet<Guid>,
    edited_scenes: SortedSet<Guid>,
    news: Vec<RowNews>,
}

impl Registry {
    /// A registry of a catalog's assets and the built-in ones.
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, ..Self::default() }
    }

    /// The catalog.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The asset that a path under `assets/`, a `builtin:` name, a name given to [`Self::add`] or a GUID means.
    pub fn resolve(&self, name: &str) -> Result<Guid> {
        let mut guids = [Guid::NONE.derive(name)].into_iter().chain(Guid::parse(name));
        let own = guids.find(|&guid| self.made.contains_key(&guid) || builtin(guid).is_some());
        own.map_or_else(|| self.catalog.find(name).map(|row| row.guid), Ok)
    }

    /// Like [`Self::resolve`], for an asset that must be a `T`.
    pub fn find<T: Asset>(&self, name: &str) -> Result<Handle<T>> {
        self.resolve(name).and_then(|guid| self.of_kind(guid, T::KIND)).map(Handle::new)
    }

    fn of_kind(&self, guid: Guid, wanted: &str) -> Result<Guid> {
        let Some(found) = self.kind(guid).filter(|&kind| kind != wanted) else { return Ok(guid) };
        Err(codes::AssetWrongKind { asset: self.path(guid), wanted: wanted.into(), found: found.into() }.into())
    }

    /// An asset's kind, if there is such an asset.
    pub fn kind(&self, guid: Guid) -> Option<&str> {
        let kind = self.made.get(&guid).map(|made| &made.kind).or(self.catalog.get(guid).map(|row| &row.kind));
        kind.map(String::as_str).or_else(|| builtin(guid).map(|_| Mesh::KIND))
    }

    /// What [`Self::resolve`] knows an asset by: its path or name, or else its GUID.
    pub fn path(&self, guid: Guid) -> String {
        let path = self.made.get(&guid).map(|made| &made.name).or(self.catalog.get(guid).map(|row| &row.path));
        path.cloned().unwrap_or_else(|| builtin(guid).map_or(guid.to_string(), |mesh| mesh.name().into()))
    }

    /// What is known of a mesh without loading it.
    pub fn outline(&self, mesh: Guid) -> Option<MeshOutline> {
        let stored = || MeshOutline::from_facts(&self.catalog.get(mesh).filter(|row| row.kind == Mesh::KIND)?.facts);
        self.outlines.get(&mesh).cloned().or_else(stored).or_else(|| builtin(mesh).map(|it| it.mesh().outline()))
    }

    /// Adds an asset made by code, or replaces the one of that name. Its GUID follows from `name`.
    pub fn add<T: Cooked>(&mut self, name: &str, asset: &T) -> Result<Handle<T>> {
        let refuse = |wanted: String, found| Error::from(codes::InvalidValue { field: name.into(), wanted, found });
        let guid = Guid::NONE.derive(name);
        if builtin(guid).is_some() {
            return Err(refuse("a name of its own".into(), "a built-in one".into()));
        }
        if self.catalog.find_path(name).is_some() && !self.made.contains_key(&guid) {
            return Err(refuse("a name of its own".into(), "the path of one in the catalog".into()));
        }
        asset.check().map_err(|found| refuse(format!("a valid {}", T::KIND), found))?;
        self.of_kind(guid, T::KIND)?;
        self.made.insert(guid, inline(name, asset));
        self.outlines.extend((asset as &dyn Any).downcast_ref::<Mesh>().map(|mesh| (guid, mesh.outline())));
        self.invalidate(guid);
        Ok(Handle::new(guid))
    }

    /// Puts these cooked bytes in the place of an asset of the catalog, or with none takes them away again.
    pub fn stand_in(&mut self, guid: Guid, bytes: Option<Vec<u8>>) -> Result<()> {
        let cooked = AssetRef::from(self.catalog.get(guid).ok_or_else(|| not_found(guid))?.clone());
        self.made.remove(&guid);
        let instead =
            |bytes: Vec<u8>| AssetRef { digest: Digest::of(&bytes), payload: Payload::Inline(bytes), ..cooked };
        self.made.extend(bytes.map(instead).map(|asset| (guid, asset)));
        self.invalidate(guid);
        Ok(())
    }

    /// Forgets an asset that [`Self::add`] made. Says whether there was one.
    pub fn remove(&mut self, guid: Guid) -> bool {
        let removed = self.made.remove(&guid).is_some();
        if removed {
            self.release(guid);
            self.names.remove(&guid);
            self.outlines.remove(&guid);
            self.changed.insert(guid);
        }
        removed
    }

    /// Announces that an asset has a new version, and fetches it if it is wanted. A load that failed is tried again.
    pub fn invalidate(&mut self, guid: Guid) {
        let deep = self.with_dependencies(guid).into_iter().filter(|&guid| self.has_failed(guid));
        self.renew(SortedSet::from_iter(deep.chain([guid])));
    }

    fn renew(&mut self, guids: SortedSet<Guid>) {
        self.refetch(&guids);
        let scenes: Vec<_> = guids.iter().filter(|&&guid| self.kind(guid) == Some(Scene::KIND)).collect();
        self.edited_scenes.extend(scenes);
        self.changed.extend(guids);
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
        let stored = || {
            let asset = AssetRef::from(self.catalog.get(guid)?.clone());
            let packed = self.packed.get(&guid).map(|(_, bytes)| Payload::Inline(bytes.clone()));
            Some(AssetRef { payload: packed.unwrap_or(asset.payload), ..asset })
        };
        let built_in = || builtin(guid).map(|mesh| inline(mesh.name(), &mesh.mesh()));
        let found = self.made.get(&guid).cloned().or_else(stored).or_else(built_in);
        found.ok_or_else(|| not_found(guid))
    }

    /// The assets that have a new version, or are gone, since the last call.
    pub fn take_changed(&mut self) -> Vec<Guid> {
        std::mem::take(&mut self.changed).into_iter().collect()
    }

    /// The scenes that have a new version since the last call.
    pub fn take_edited_scenes(&mut self) -> SortedSet<Guid> {
        std::mem::take(&mut self.edited_scenes)
    }

    /// An asset, after all that it depends on.
    pub fn with_dependencies(&self, guid: Guid) -> Vec<Guid> {
        self.closure([(guid, true)])
    }

    fn dependencies(&self, guid: Guid) -> &[Guid] {
        let made = self.made.get(&guid).map(|made| &made.dependencies);
        made.or(self.catalog.get(guid).map(|row| &row.dependencies)).map_or(&[], Vec::as_slice)
    }

    /// Some assets, and all that the flagged ones depend on. Each comes after what it depends on, cycles aside.
    fn closure(&self, roots: impl IntoIterator<Item = (Guid, bool)>) -> Vec<Guid> {
        let (deep, alone): (Vec<_>, Vec<_>) = roots.into_iter().partition(|root| root.1);
        let (mut met, mut ordered) = (SortedSet::new(), Vec::new());
        let mut trail: Vec<_> = deep.iter().rev().map(|root| (root.0, false)).collect();
        while let Some((guid, opened)) = trail.pop() {
            if opened {
                ordered.push(guid);
            } else if met.insert(guid) {
                trail.push((guid, true));
                trail.extend(self.dependencies(guid).iter().rev().map(|&guid| (guid, false)));
            }
        }
        ordered.extend(alone.iter().map(|root| root.0).filter(|&guid| met.insert(guid)));
        ordered
    }
}

/// Lets the fields of components name assets as [`Registry::resolve`] does.
impl References for &Registry {
    fn entity(&mut self, _: &str) -> Option<Result<u64>> {
        None
    }

    fn asset(&mut self, name: &str, kind: &str) -> Option<Result<Guid>> {
        Some(self.resolve(name).and_then(|guid| self.of_kind(guid, kind)))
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
