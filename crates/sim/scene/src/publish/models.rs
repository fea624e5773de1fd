//! The models and assets that the renderer has been told to hold.
//!
//! Invariant: an asset is announced after its dependencies and before any model that names it, and is dropped only
//! when nothing announced names it.

use std::collections::VecDeque;

use oriel_assets::{AssetRef, Material, Mesh, Registry};
use oriel_core::{Asset, Guid, Result, SortedMap, codes};
use oriel_frame::{
    FrameWriter,
    channels::{ASSETS, AssetChange, MODEL_SLOTS, MODELS, Model, SlotMaterials},
};

use super::slots::Slots;

/// How many frames an unused model is kept, so that a bullet fired now and then is not loaded each time.
const GRACE: u64 = 600;

/// All that instances of one model share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    pub model: Model,
    pub slots: SlotMaterials,
}

impl Look {
    fn materials(&self) -> impl Iterator<Item = Guid> {
        self.slots.iter().map(|slot| slot.1).chain([self.model.material])
    }
}

#[derive(Default)]
pub struct Models {
    ids: SortedMap<Look, u32>,
    entries: Vec<Entry>,
    slots: Slots,
    /// Models that fell out of use, and in which frame.
    idle: VecDeque<(u64, u32)>,
    frame: u64,
    assets: SortedMap<Guid, Held>,
    model_changes: Vec<(u32, Option<Model>)>,
    slot_changes: Vec<(u32, SlotMaterials)>,
    asset_changes: Vec<AssetChange>,
    /// How many GUIDs [`Self::new_guid`] has given.
    made: u64,
}

struct Entry {
    look: Look,
    users: u32,
    idle_since: u64,
}

struct Held {
    users: u32,
    kind: String,
    name: String,
    dependencies: Vec<Guid>,
}

impl Models {
    /// The id of a model, for one more user.
    pub fn acquire(&mut self, look: Look, registry: &Registry) -> Result<u32> {
        if let Some(&id) = self.ids.get(&look) {
            self.entries[id as usize].users += 1;
            return Ok(id);
        }
        self.hold::<Mesh>(look.model.mesh, registry)?;
        for (taken, material) in look.materials().enumerate() {
            let held = self.hold::<Material>(material, registry);
            held.inspect_err(|_| look.materials().take(taken).chain([look.model.mesh]).for_each(|it| self.let_go(it)))?;
        }
        let (id, entry) = (self.slots.take(), Entry { look: look.clone(), users: 1, idle_since: u64::MAX });
        match self.entries.get_mut(id as usize) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        self.model_changes.push((id, Some(look.model)));
        self.slot_changes.extend((!look.slots.is_empty()).then(|| (id, look.slots.clone())));
        self.ids.insert(look, id);
        Ok(id)
    }

    pub fn release(&mut self, id: u32) {
        let entry = &mut self.entries[id as usize];
        entry.users -= 1;
        if entry.users == 0 && std::mem::replace(&mut entry.idle_since, self.frame) != self.frame {
            self.idle.push_back((self.frame, id));
        }
    }

    pub fn get(&self, id: u32) -> &Look {
        &self.entries[id as usize].look
    }

    /// A GUID for an asset that only the renderer knows.
    pub fn new_guid(&mut self) -> Guid {
        self.made += 1;
        Guid::NONE.derive("frame").derive(&self.made.to_string())
    }

    /// Has the renderer hold this version of such an asset, for one more user.
    pub fn put(&mut self, asset: AssetRef, registry: &Registry) -> Result<()> {
        let users = self.assets.get(&asset.guid).map_or(0, |held| held.users);
        self.announce(asset, users + 1, registry)
    }

    /// Has the renderer hold an asset of kind `T`, for one more user.
    pub fn hold<T: Asset>(&mut self, guid: Guid, registry: &Registry) -> Result<()> {
        self.hold_any(guid, registry)?;
        match self.assets.get(&guid) {
            Some(held) if held.kind != T::KIND => {
                let (asset, found) = (held.name.clone(), held.kind.clone());
                self.let_go(guid);
                Err(codes::AssetWrongKind { asset, wanted: T::KIND.into(), found }.into())
            }
            _ => Ok(()),
        }
    }

    fn hold_any(&mut self, guid: Guid, registry: &Registry) -> Result<()> {
        match self.assets.get_mut(&guid) {
            Some(held) => held.users += 1,
            None if guid.is_none() => {}
            None => self.announce(registry.describe(guid)?, 1, registry)?,
        }
        Ok(())
    }

    /// Announces an asset's new version, if the renderer holds an older one.
    pub fn renew(&mut self, guid: Guid, registry: &Registry) -> Result<()> {
        let Some(held) = self.assets.get(&guid) else { return Ok(()) };
        let gone = |_| codes::AssetNotFound { asset: held.name.clone() };
        self.announce(registry.describe(guid).map_err(gone)?, held.users, registry)
    }

    fn announce(&mut self, asset: AssetRef, users: u32, registry: &Registry) -> Result<()> {
        let guid = asset.guid;
        // It counts as held while its dependencies are taken, so that a cycle among them ends.
        let held = Held { users, kind: asset.kind.clone(), name: asset.name.clone(), dependencies: Vec::new() };
        let old = self.assets.insert(guid, held);
        for (taken, &dependency) in asset.dependencies.iter().enumerate() {
            if let Err(error) = self.hold_any(dependency, registry) {
                asset.dependencies[..taken].iter().for_each(|&dependency| self.let_go(dependency));
                self.assets.remove(&guid);
                self.assets.extend(old.map(|old| (guid, old)));
                return Err(error);
            }
        }
        self.assets.get_mut(&guid).into_iter().for_each(|held| held.dependencies.clone_from(&asset.dependencies));
        self.asset_changes.push(AssetChange::Put(asset));
        old.into_iter().flat_map(|old| old.dependencies).for_each(|dependency| self.let_go(dependency));
        Ok(())
    }

    pub fn let_go(&mut self, guid: Guid) {
        let Some(held) = self.assets.get_mut(&guid) else { return };
        held.users -= 1;
        if held.users == 0 {
            let dependencies = std::mem::take(&mut held.dependencies);
            self.assets.remove(&guid);
            self.asset_changes.push(AssetChange::Drop(guid));
            dependencies.into_iter().for_each(|dependency| self.let_go(dependency));
        }
    }

    /// Frees the models that have been out of use for this many frames, and the assets that only they name.
    pub fn sweep(&mut self, grace: u64) {
        while let Some((since, id)) = self.idle.pop_front_if(|(since, _)| *since + grace <= self.frame) {
            let entry = &mut self.entries[id as usize];
            // So that one which is in use again joins the queue when it next falls idle.
            let due = entry.idle_since == since && std::mem::replace(&mut entry.idle_since, u64::MAX) == since;
            if entry.users == 0 && due {
                let look = entry.look.clone();
                self.ids.remove(&look);
                self.slots.give_back(id);
                self.model_changes.push((id, None));
                look.materials().chain([look.model.mesh]).for_each(|guid| self.let_go(guid));
            }
        }
    }

    /// Ends the frame, and writes what changed in it.
    pub fn write(&mut self, frame: &mut FrameWriter) {
        self.sweep(GRACE);
        if !self.asset_changes.is_empty() {
            frame.value(ASSETS, &std::mem::take(&mut self.asset_changes));
        }
        if !self.model_changes.is_empty() {
            frame.value(MODELS, &std::mem::take(&mut self.model_changes));
        }
        if !self.slot_changes.is_empty() {
            frame.value(MODEL_SLOTS, &std::mem::take(&mut self.slot_changes));
        }
        self.slots.end_frame();
        self.frame += 1;
    }
}
