//! A stand-in for the renderer's retained scene, which also holds frames to the stream's rules.

use std::collections::{BTreeMap, BTreeSet};

use oriel_app::App;
use oriel_assets::AssetRef;
use oriel_core::{Guid, math::Vec3};
use oriel_frame::{Frame, channels::*};

#[derive(Default)]
pub struct Replica {
    pub assets: BTreeMap<Guid, AssetRef>,
    pub models: BTreeMap<u32, Model>,
    pub instances: BTreeMap<u32, (u32, Option<[Vec3; 4]>)>,
    pub lights: BTreeMap<u32, PointLightRow>,
    pub suns: Vec<Sun>,
    pub environment: Option<Environment>,
    pub views: Vec<View>,
    pub slots: BTreeMap<u32, SlotMaterials>,
    pub values: BTreeMap<u32, NamedNumbers>,
    pub overrides: Vec<ParameterOverride>,
    pub time: f32,
    /// Of the last frame: its channels' names but for the clock's, and how many transforms it had.
    pub channels: Vec<String>,
    pub transforms: usize,
    pub baseline: bool,
}

fn each_once(slots: impl Iterator<Item = u32>) {
    let mut seen = BTreeSet::new();
    slots.for_each(|slot| assert!(seen.insert(slot), "slot {slot} is in a channel twice"));
}

impl Replica {
    pub fn follow(&mut self, app: &mut App) -> &Self {
        let bytes = app.publish(Vec::new(), false).unwrap();
        let frame = Frame::parse(&bytes).unwrap();
        if frame.header.baseline {
            *self = Self::default();
        }
        self.baseline = frame.header.baseline;
        self.channels = frame.channels().skip(1).map(|(name, _)| String::from_utf8_lossy(name).into()).collect();
        self.channels.retain(|name| name != "time");
        for change in frame.value(ASSETS).unwrap().unwrap_or_default() {
            match change {
                AssetChange::Put(asset) => {
                    assert!(asset.dependencies.iter().all(|guid| self.assets.contains_key(guid)));
                    self.assets.insert(asset.guid, asset);
                }
                AssetChange::Drop(guid) => assert!(self.assets.remove(&guid).is_some()),
            }
        }
        for (id, model) in frame.value(MODELS).unwrap().unwrap_or_default() {
            match model {
                Some(model) => assert!(self.models.insert(id, model).is_none()),
                None => {
                    assert!(self.models.remove(&id).is_some());
                    self.slots.remove(&id);
                }
            }
        }
        let (instances, transforms) = (frame.rows(INSTANCES).unwrap(), frame.rows(TRANSFORMS).unwrap());
        let lights = frame.rows(POINT_LIGHTS).unwrap();
        each_once(instances.iter().map(|row| row.slot));
        each_once(transforms.iter().map(|row| row.slot));
        each_once(lights.iter().map(|row| row.slot));
        for row in instances.iter() {
            match row.model {
                InstanceRow::EMPTY => assert!(self.instances.remove(&row.slot).is_some()),
                model => self.instances.entry(row.slot).or_default().0 = model,
            }
        }
        transforms.iter().for_each(|row| self.instances.get_mut(&row.slot).unwrap().1 = Some(row.columns));
        self.transforms = transforms.len();
        self.slots.extend(frame.value(MODEL_SLOTS).unwrap().unwrap_or_default());
        self.values.extend(frame.value(INSTANCE_VALUES).unwrap().unwrap_or_default());
        self.values.retain(|slot, values| self.instances.contains_key(slot) && !values.is_empty());
        self.overrides = frame.value(MATERIAL_OVERRIDES).unwrap().unwrap_or(self.overrides.clone());
        self.time = frame.value(TIME).unwrap().unwrap_or(self.time);
        self.lights.extend(lights.iter().map(|row| (row.slot, *row)));
        self.lights.retain(|_, row| row.range > 0.0);
        self.suns = frame.value(SUNS).unwrap().unwrap_or(self.suns.clone());
        self.environment = frame.value(ENVIRONMENT).unwrap().unwrap_or(self.environment);
        self.views = frame.value(VIEWS).unwrap().unwrap_or(self.views.clone());
        for model in self.models.values() {
            assert!([model.mesh, model.material].iter().all(|guid| guid.is_none() || self.assets.contains_key(guid)));
        }
        self
    }

    pub fn drawn(&self) -> Vec<(Model, [Vec3; 4])> {
        self.instances.values().map(|(model, columns)| (self.models[model], columns.unwrap())).collect()
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.drawn().iter().map(|(_, columns)| columns[3]).collect()
    }
}
