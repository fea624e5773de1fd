//! What is wanted, what is on its way and what has come.
//!
//! Invariant: an asset is requested after all that it depends on, and results come in that order. So a version that
//! has loaded is replaced only by another that is whole.

use std::{collections::VecDeque, sync::Arc};

use oriel_core::{Asset, Error, Guid, Handle, Result, SortedMap, SortedSet, codes};
use serde::{Serialize, Serializer};

use super::{Registry, builtin, decoders::Held, not_found};
use crate::{AssetRef, Digest, Payload, Scene};

#[derive(Default)]
pub(super) struct Loads {
    wishes: SortedMap<Guid, Wish>,
    pub slots: SortedMap<Guid, Slot>,
    released: SortedSet<Guid>,
    requests: Vec<AssetRef>,
    /// What was asked for and has news to come, oldest first.
    expected: VecDeque<Guid>,
    /// Whether anything was released since the renderer was last told.
    freed: bool,
}

/// Who wants an asset.
#[derive(Default)]
struct Wish {
    /// The game, through `load`.
    game: bool,
    followed: bool,
    /// The engine, which wants a scene or a mesh without what it names.
    alone: bool,
}

impl Wish {
    fn is_deep(&self) -> bool {
        self.game || self.followed
    }
}

/// One asset that is wanted, or that a wanted one depends on.
#[derive(Default)]
pub(super) struct Slot {
    /// The version that is on its way.
    awaited: Option<Digest>,
    /// The last version that came.
    pub held: Option<Held>,
    /// Why the present version did not.
    pub failure: Option<Error>,
}

/// How far an asset is from being read. In JSON it is a word in kebab case.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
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
    #[serde(untagged, serialize_with = "failed")]
    Failed(Error),
}

fn failed<S: Serializer>(_: &Error, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str("failed")
}

/// How much of what is wanted is no longer on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// How many assets have come or failed.
    pub done: usize,
    /// How many are wanted.
    pub total: usize,
}

impl Registry {
    /// Asks for an asset and all that it depends on. Each is fetched once, however many want it.
    pub fn load(&mut self, guid: Guid) {
        if !std::mem::replace(&mut self.loads.wishes.entry(guid).or_default().game, true) {
            self.expect(guid);
        }
    }

    /// Like [`Self::load`], but it lasts until [`Self::unfollow`], whatever is released.
    pub fn follow(&mut self, guid: Guid) {
        self.loads.wishes.entry(guid).or_default().followed = true;
        self.expect(guid);
    }

    fn expect(&mut self, guid: Guid) {
        self.loads.expected.push_back(guid);
        self.with_dependencies(guid).into_iter().for_each(|guid| self.fetch(guid));
    }

    /// Undoes [`Self::follow`].
    pub fn unfollow(&mut self, guid: Guid) {
        self.withdraw(guid, |wish| wish.followed = false);
    }

    /// Takes back the wish for an asset, and frees all that nothing else wants.
    pub fn release(&mut self, guid: Guid) {
        self.loads.freed = true;
        self.withdraw(guid, |wish| (wish.game, wish.alone) = (false, false));
    }

    fn withdraw(&mut self, guid: Guid, change: impl FnOnce(&mut Wish)) {
        let Some(wish) = self.loads.wishes.get_mut(&guid) else { return };
        change(wish);
        if !wish.is_deep() {
            self.loads.expected.retain(|&it| it != guid);
            if !wish.alone {
                self.loads.wishes.remove(&guid);
            }
            self.free_unneeded();
        }
    }

    fn needed(&self) -> Vec<Guid> {
        self.closure(self.loads.wishes.iter().map(|(&guid, wish)| (guid, wish.is_deep())))
    }

    fn free_unneeded(&mut self) {
        let needed = SortedSet::from_iter(self.needed());
        let Loads { slots, released, requests, .. } = &mut self.loads;
        released.extend(slots.take_if(|guid, _| !needed.contains(guid)).into_iter().map(|(guid, _)| guid));
        requests.retain(|asset| needed.contains(&asset.guid));
    }

    /// The slots of an asset and of all that was asked for with it.
    fn slots_of(&self, guid: Guid) -> impl Iterator<Item = &Slot> {
        let deep = self.loads.wishes.get(&guid).is_none_or(Wish::is_deep);
        self.closure([(guid, deep)]).into_iter().filter_map(|guid| self.loads.slots.get(&guid))
    }

    /// How far an asset is from being read.
    pub fn state(&self, guid: Guid) -> LoadState {
        match self.loads.slots.get(&guid) {
            Some(Slot { held: Some(held), .. }) if !self.is_present(guid, held) => return LoadState::Stale,
            None if self.loads.released.contains(&guid) => return LoadState::Released,
            _ if self.kind(guid).is_none() => return LoadState::NotFound,
            None => return LoadState::Unloaded,
            Some(_) => {}
        }
        let mut absent = self.slots_of(guid).filter(|slot| slot.held.is_none()).peekable();
        if absent.peek().is_none() {
            return LoadState::Loaded;
        }
        absent.find_map(|slot| slot.failure.clone()).map_or(LoadState::Loading, LoadState::Failed)
    }

    /// Whether this is the version that the catalog, or the game, now gives.
    pub(super) fn is_present(&self, guid: Guid, held: &Held) -> bool {
        self.version(guid).map_or_else(|| builtin(guid).is_some(), |digest| digest == held.digest)
    }

    /// The digest of an asset's present version. A built-in one has none.
    pub fn version(&self, guid: Guid) -> Option<Digest> {
        self.made.get(&guid).map(|made| made.digest).or(self.catalog.get(guid).map(|row| row.digest))
    }

    /// Why the present version of an asset, or of one that was asked for with it, did not load.
    pub fn failure(&self, guid: Guid) -> Option<&Error> {
        self.slots_of(guid).find_map(|slot| slot.failure.as_ref())
    }

    /// Like [`Self::failure`], for that asset alone.
    pub fn own_failure(&self, guid: Guid) -> Option<&Error> {
        self.loads.slots.get(&guid)?.failure.as_ref()
    }

    pub(super) fn has_failed(&self, guid: Guid) -> bool {
        self.own_failure(guid).is_some()
    }

    /// An asset that was asked for, or None while it is on its way. While it is stale, this is its last version.
    pub(super) fn held(&self, guid: Guid) -> Result<Option<&Held>> {
        match self.state(guid) {
            LoadState::Loaded | LoadState::Stale => Ok(self.loads.slots[&guid].held.as_ref()),
            LoadState::Loading => Ok(None),
            LoadState::NotFound => Err(not_found(guid)),
            LoadState::Failed(error) => Err(error),
            state => {
                Err(codes::AssetNotLoaded { asset: self.path(guid), released: state == LoadState::Released }.into())
            }
        }
    }

    /// A scene's latest good version, or None while one is on its way. The first call asks for it, without what it
    /// names.
    pub fn scene(&mut self, scene: Handle<Scene>) -> Option<Result<Arc<Scene>>> {
        self.alone(scene)
    }

    /// Like [`Self::scene`], for an asset of any kind.
    pub fn alone<T: Asset + Send + Sync>(&mut self, asset: Handle<T>) -> Option<Result<Arc<T>>> {
        let guid = asset.guid();
        if !std::mem::replace(&mut self.loads.wishes.entry(guid).or_default().alone, true) {
            self.fetch(guid);
        }
        match &self.loads.slots[&guid] {
            Slot { awaited: Some(_), .. } => None,
            Slot { held: Some(held), .. } => Some(self.of_kind(guid, T::KIND).and_then(|_| self.typed(guid, held))),
            Slot { failure, .. } => failure.clone().map(Err),
        }
    }

    /// How much of what is wanted has come.
    pub fn progress(&self) -> Progress {
        let slots = &self.loads.slots;
        Progress { done: slots.values().filter(|slot| slot.awaited.is_none()).count(), total: slots.len() }
    }

    /// Fetches the present versions of those that are wanted, and tries again whatever failed for want of them.
    pub(super) fn refetch(&mut self, guids: &SortedSet<Guid>) {
        if !guids.iter().any(|guid| self.loads.slots.contains_key(guid)) {
            return;
        }
        let reaches = |root: &Guid| self.with_dependencies(*root).iter().any(|guid| guids.contains(guid));
        let failed: Vec<_> =
            self.loads.slots.keys().copied().filter(|&it| self.has_failed(it)).filter(reaches).collect();
        let asked = self.loads.wishes.iter().filter(|(_, wish)| wish.is_deep()).map(|(&guid, _)| guid);
        let known = SortedSet::from_iter(self.loads.expected.iter().copied());
        let touched: Vec<_> = asked.filter(|guid| !known.contains(guid)).filter(reaches).collect();
        self.loads.expected.extend(touched);
        failed.iter().for_each(|&guid| self.loads.slots.entry(guid).or_default().failure = None);
        self.free_unneeded();
        for guid in self.needed() {
            if guids.contains(&guid) || failed.contains(&guid) || !self.loads.slots.contains_key(&guid) {
                self.fetch(guid);
            }
        }
    }

    /// Requests an asset's present version, unless that is here, is on its way or has failed.
    fn fetch(&mut self, guid: Guid) {
        self.loads.released.remove(&guid);
        let described = self.describe(guid);
        let slot = self.loads.slots.entry(guid).or_default();
        match described {
            Err(error) => (slot.awaited, slot.failure) = (None, Some(error)),
            Ok(asset) if slot.held.as_ref().is_some_and(|held| held.digest == asset.digest) => slot.awaited = None,
            Ok(asset) if slot.awaited == Some(asset.digest) || slot.failure.is_some() => {}
            Ok(asset) => {
                slot.awaited = Some(asset.digest);
                match &asset.payload {
                    Payload::Inline(bytes) => self.deliver(&asset, Ok(bytes.clone())),
                    _ => self.loads.requests.push(asset),
                }
            }
        }
    }

    /// What the host should start fetching.
    pub fn take_requests(&mut self) -> Vec<AssetRef> {
        std::mem::take(&mut self.loads.requests)
    }

    /// Hands over the result of a request. It is dropped if that version is no longer wanted.
    pub fn deliver(&mut self, asset: &AssetRef, bytes: Result<Vec<u8>>) {
        let slots = &self.loads.slots;
        let Some(slot) = slots.get(&asset.guid).filter(|slot| slot.awaited == Some(asset.digest)) else { return };
        // A version that lacks something does not replace one that works.
        let mut lost = asset.dependencies.iter().filter_map(|guid| slots.get(guid)).filter(|it| it.held.is_none());
        let lacking = slot.held.as_ref().and_then(|_| lost.find_map(|slot| slot.failure.clone()));
        let held = lacking.map_or(bytes, Err).and_then(|bytes| self.decode(asset, bytes));
        let slot = self.loads.slots.entry(asset.guid).or_default();
        slot.awaited = None;
        match held {
            Ok(held) => slot.held = Some(held),
            Err(error) => slot.failure = Some(error),
        }
    }

    /// The next asset that was loaded or followed and has come whole, or has failed to, in the order asked. It comes
    /// again whenever it, or something that it depends on, has changed.
    pub fn next_arrival(&mut self) -> Option<(Guid, Result<()>)> {
        let &guid = self.loads.expected.front()?;
        if self.slots_of(guid).any(|slot| slot.awaited.is_some()) {
            return None;
        }
        self.loads.expected.pop_front();
        Some((guid, self.failure(guid).cloned().map_or(Ok(()), Err)))
    }

    /// Whether [`Self::next_arrival`] has yet to give this asset.
    pub fn is_expected(&self, guid: Guid) -> bool {
        self.loads.expected.contains(&guid)
    }

    /// Whether anything was released since the last call, so that the GPU should give up what it is not drawing.
    pub fn take_freed(&mut self) -> bool {
        std::mem::take(&mut self.loads.freed)
    }
}
