//! The models and assets that the renderer has been told to hold.
//!
//! Invariant: an asset is announced after its dependencies and before any model that names it, and is dropped only
//! when nothing announced names it.

use std::collections::{BTreeMap, VecDeque};

use oriel_assets::{Material, Mesh, Registry};
use oriel_core::{Asset, Guid, Result, codes};
use oriel_frame::{
    FrameWriter,
    channels::{ASSETS, AssetChange, MODELS, Model},
};

use super::slots::Slots;

/// How many frames an unused model is kept, so that a bullet fired now and then is not loaded each time.
const GRACE: u64 = 600;

#[derive(Default)]
pub struct Models {
    ids: BTreeMap<Model, u32>,
    entries: Vec<Entry>,
    slots: Slots,
    /// Models that fell out of use, and in which frame.
    idle: VecDeque<(u64, u32)>,
    frame: u64,
    assets: BTreeMap<Guid, Held>,
    model_changes: Vec<(u32, Option<Model>)>,
    asset_changes: Vec<AssetChange>,
}

struct Entry {
    model: Model,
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
    pub fn acquire(&mut self, model: Model, registry: &Registry) -> Result<u32> {
        if let Some(&id) = self.ids.get(&model) {
            self.entries[id as usize].users += 1;
            return Ok(id);
        }
        self.hold::<Mesh>(model.mesh, registry)?;
        self.hold::<Material>(model.material, registry).inspect_err(|_| self.let_go(model.mesh))?;
        let (id, entry) = (self.slots.take(), Entry { model, users: 1, idle_since: u64::MAX });
        match self.entries.get_mut(id as usize) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        self.ids.insert(model, id);
        self.model_changes.push((id, Some(model)));
        Ok(id)
    }

    pub fn release(&mut self, id: u32) {
        let entry = &mut self.entries[id as usize];
        entry.users -= 1;
        if entry.users == 0 && std::mem::replace(&mut entry.idle_since, self.frame) != self.frame {
            self.idle.push_back((self.frame, id));
        }
    }

    pub fn get(&self, id: u32) -> Model {
        self.entries[id as usize].model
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
            None => self.announce(guid, 1, registry)?,
        }
        Ok(())
    }

    /// Announces an asset's new version, if the renderer holds an older one.
    pub fn renew(&mut self, guid: Guid, registry: &Registry) -> Result<()> {
        self.assets.get(&guid).map(|held| held.users).map_or(Ok(()), |users| self.announce(guid, users, registry))
    }

    fn announce(&mut self, guid: Guid, users: u32, registry: &Registry) -> Result<()> {
        let asset = registry.describe(guid)?;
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
        self.assets.entry(guid).and_modify(|held| held.dependencies.clone_from(&asset.dependencies));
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

    /// Ends the frame, and writes what changed in it.
    pub fn write(&mut self, frame: &mut FrameWriter) {
        while let Some((since, id)) = self.idle.pop_front_if(|(since, _)| *since + GRACE <= self.frame) {
            let Entry { model, users, idle_since } = self.entries[id as usize];
            if users == 0 && idle_since == since {
                self.ids.remove(&model);
                self.slots.give_back(id);
                self.model_changes.push((id, None));
                self.let_go(model.mesh);
                self.let_go(model.material);
            }
        }
        if !self.asset_changes.is_empty() {
            frame.value(ASSETS, &std::mem::take(&mut self.asset_changes));
        }
        if !self.model_changes.is_empty() {
            frame.value(MODELS, &std::mem::take(&mut self.model_changes));
        }
        self.slots.end_frame();
        self.frame += 1;
    }
}
