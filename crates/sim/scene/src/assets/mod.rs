//! How systems name, load and make assets.
//!
//! Invariant: nothing that is read here changes during an update, except by the World's own calls.

mod news;

use std::sync::{Arc, Mutex};

use oriel_assets::{AssetRow, Catalog, Cooked, Decoded, Evidence, LoadState, Progress, Registry};
use oriel_core::{Asset, Error, Guid, Handle, Result, SortedMap, schema::References};
use oriel_ecs::{Resource, World, catch_panic};
use oriel_plugin::Scope;

pub use self::news::{AssetChange, AssetEvent};

/// The assets that a World can use. The engine loads what its own components name, with its dependencies; `load` is
/// for those that the game itself reads. A function that takes an asset takes its handle or its GUID.
pub struct Assets {
    pub(crate) registry: Registry,
    followers: SortedMap<Guid, Follower>,
    arrivals: u64,
}

/// Shared, so that it can be called with the World that holds it.
type Follower = Arc<Mutex<dyn FnMut(&mut World) -> Result<()> + Send>>;

impl Resource for Assets {}

impl Assets {
    pub(crate) fn new(catalog: Catalog) -> Self {
        Self { registry: Registry::new(catalog), followers: SortedMap::new(), arrivals: 0 }
    }

    /// The asset with this path under `assets/`, such as `models/Fox.glb`, or this `builtin:` name, name given to
    /// [`Self::add`], or GUID.
    pub fn find<T: Asset>(&self, name: &str) -> Result<Handle<T>> {
        self.registry.find(name)
    }

    /// Like [`Self::find`], for an asset of any kind.
    pub fn resolve(&self, name: &str) -> Result<Guid> {
        self.registry.resolve(name)
    }

    /// What [`Self::resolve`] knows an asset by: its path or name, or else its GUID.
    pub fn path(&self, asset: impl Into<Guid>) -> String {
        self.registry.path(asset.into())
    }

    /// Every row of the catalog, in the order of their paths. [`AssetEvent`] tells of changes.
    pub fn list(&self) -> Vec<AssetRow> {
        self.registry.list().collect()
    }

    /// Adds an asset made by code, or replaces the one of that name. Its GUID follows from `name`.
    pub fn add<T: Cooked>(&mut self, name: &str, asset: &T) -> Result<Handle<T>> {
        self.registry.add(name, asset)
    }

    /// Forgets an asset that [`Self::add`] made. Says whether there was one.
    pub fn remove(&mut self, asset: impl Into<Guid>) -> bool {
        self.registry.remove(asset.into())
    }

    /// Asks for an asset and all that it depends on. They come between ticks, and an [`AssetEvent`] says so.
    pub fn load(&mut self, asset: impl Into<Guid>) {
        self.registry.load(asset.into());
    }

    /// An asset that was asked for, or None while it is on its way. While it is stale, this is its last version.
    pub fn get<T: Asset + Send + Sync>(&self, asset: Handle<T>) -> Result<Option<Arc<T>>> {
        self.registry.get(asset)
    }

    /// Like [`Self::get`], for the cooked bytes of a game's own kind. It needs no loader.
    pub fn bytes(&self, asset: impl Into<Guid>) -> Result<Option<Arc<[u8]>>> {
        self.registry.bytes(asset.into())
    }

    /// Loads an asset, and calls `arrived` between ticks with each version that has come whole, until
    /// [`Self::unfollow`]. Scenes wait meanwhile, and so does a `Startup` that has not run. An asset has one follower:
    /// this replaces any other.
    pub fn follow<T: Asset + Send + Sync>(
        &mut self,
        asset: Handle<T>,
        mut arrived: impl FnMut(&mut World, Arc<T>) -> Result<()> + Send + 'static,
    ) {
        let call =
            move |world: &mut World| world.resource::<Self>()?.get(asset)?.map_or(Ok(()), |it| arrived(world, it));
        self.followers.insert(asset.guid(), Arc::new(Mutex::new(call)));
        self.registry.follow(asset.guid());
    }

    /// Undoes [`Self::follow`].
    pub fn unfollow(&mut self, asset: impl Into<Guid>) {
        let guid = asset.into();
        self.followers.remove(&guid);
        self.registry.unfollow(guid);
    }

    /// Undoes [`Self::load`], and frees all that nothing else wants. The GPU gives up at once what no entity names.
    pub fn release(&mut self, asset: impl Into<Guid>) {
        self.registry.release(asset.into());
    }

    /// Tries again whatever part of an asset did not load, here or in the renderer.
    pub fn invalidate(&mut self, asset: impl Into<Guid>) {
        self.registry.invalidate(asset.into());
    }

    /// How far an asset is from being read.
    pub fn state(&self, asset: impl Into<Guid>) -> LoadState {
        self.registry.state(asset.into())
    }

    /// How much of what was asked for has come.
    pub fn progress(&self) -> Progress {
        self.registry.progress()
    }

    /// Why the game lacks the latest edit of an asset: it did not cook, or did not load.
    pub fn problem(&self, asset: impl Into<Guid>) -> Option<Error> {
        self.registry.problem(asset.into()).cloned()
    }

    /// All that a running game can say of an asset. Only one that it has loaded has been checked.
    pub fn evidence(&self, asset: impl Into<Guid>) -> Result<Evidence> {
        self.registry.evidence(asset.into())
    }

    /// An asset's name for people: the one given to [`Self::rename`], else the authored one, else its file's.
    pub fn name(&self, asset: impl Into<Guid>) -> Option<&str> {
        self.registry.name(asset.into())
    }

    /// Changes an asset's name for people. Its GUID and its path stay.
    pub fn rename(&mut self, asset: impl Into<Guid>, name: &str) -> Result<()> {
        self.registry.rename(asset.into(), name)
    }

    /// Counts the times that something which was asked for has come, or come again.
    #[doc(hidden)]
    pub fn arrivals(&self) -> u64 {
        self.arrivals
    }

    #[doc(hidden)]
    pub fn references(&self) -> impl References {
        &self.registry
    }

    #[doc(hidden)]
    pub fn known(&self) -> &Registry {
        &self.registry
    }

    #[doc(hidden)]
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }
}

/// What a plugin can add to the assets.
pub trait AssetScope: sealed::Sealed {
    /// Reads the cooked bytes of a game's own kind, for as long as the plugin runs. A version that it refuses does
    /// not replace the last.
    fn asset_loader<T: Asset + Send + Sync>(
        &mut self,
        load: impl Fn(&[u8]) -> Result<T> + Send + Sync + 'static,
    ) -> Result<()>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for oriel_plugin::Scope<'_> {}
}

impl AssetScope for Scope<'_> {
    fn asset_loader<T: Asset + Send + Sync>(
        &mut self,
        load: impl Fn(&[u8]) -> Result<T> + Send + Sync + 'static,
    ) -> Result<()> {
        let decoder = move |bytes: &[u8]| catch_panic(|| load(bytes)).map(|asset| Arc::new(asset) as Decoded);
        self.world().resource_mut::<Assets>()?.registry.add_decoder(T::KIND, Box::new(decoder))?;
        self.on_stop(|world| world.resource_mut::<Assets>().map(|assets| assets.registry.remove_decoder(T::KIND)));
        Ok(())
    }
}
