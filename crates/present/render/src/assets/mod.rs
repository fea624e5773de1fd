//! The assets that the renderer holds.
//!
//! Invariant: changes take effect in the order of the stream. So a version stays until its successor is whole, a
//! dependency outlives the last version that names it, and the timing of reads cannot change a layout.

pub mod geometry;
pub mod materials;
pub mod shape;
pub mod textures;
mod welded;

use std::{collections::VecDeque, rc::Rc};

use oriel_assets::{
    AssetRef, Cooked, Digest, Equirect, FeatureProgram, IesProfile, Loader, Lod, Material, Mesh, Sampler, Source,
    Texture,
};
use oriel_core::{Asset, Error, Guid, Result, SortedMap, SortedSet, codes, lean::may_meet};
use oriel_frame::{FrameReceipt, channels::AssetChange};
use oriel_gpu::Gpu;

use self::{
    geometry::{Geometry, Part},
    materials::Materials,
    textures::{Layer, Textures},
};
use crate::{
    features::{self, program},
    shadows::{self, sky},
};

/// The cooked bytes of new assets after which a frame of play uploads no more.
const FRAME_BYTES: u64 = 8 << 20;
/// It uploads this share of all that waits if that is more, so that no game can ask faster than it is served.
const BACKLOG_SHARE: u64 = 32;

/// An asset in the form that passes use.
enum Resident {
    /// With its levels of detail, and their hysteresis.
    Mesh(Vec<Part>, Vec<Lod>, f32),
    /// It is in [`Materials`].
    Material,
    Sampler(Sampler),
    Texture(Layer),
    Equirect(oriel_gpu::Texture),
    Profile(Rc<IesProfile>),
    Feature(Rc<program::Loaded>),
}

enum Step {
    /// Take the loader's next result, which uses this much of a frame's bytes.
    Load(u64),
    /// Say that this version, which was asked for twice, is here.
    Confirm(Guid),
    Drop(Guid),
}

pub struct Assets {
    pub geometry: Geometry,
    pub textures: Textures,
    pub materials: Materials,
    /// The parts of each environment map that cast shadows.
    pub sky_parts: SortedMap<Guid, Vec<sky::Part>>,
    /// Counts the changes to what is resident.
    pub revision: u64,
    resident: SortedMap<Guid, Resident>,
    /// The version of each asset that is resident once every step is taken.
    wanted: SortedMap<Guid, Digest>,
    /// Assets whose absence has been reported.
    reported: SortedSet<Guid>,
    /// Textures and samplers that were dropped, and go once no material is drawn with them.
    lingering: SortedSet<Guid>,
    /// Textures that the renderer draws, by the asset that each takes the place of.
    stand_ins: Vec<(Guid, Layer)>,
    loader: Loader,
    steps: VecDeque<Step>,
    /// The bytes that those use.
    backlog: u64,
}

impl Assets {
    pub fn new(gpu: &Gpu, source: Rc<dyn Source>) -> Self {
        let (textures, revision, resident, wanted, reported, lingering, stand_ins, steps) = Default::default();
        let (geometry, materials, loader) = (Geometry::new(gpu), Materials::new(), Loader::new(source));
        Self {
            geometry,
            textures,
            materials,
            sky_parts: SortedMap::new(),
            revision,
            resident,
            wanted,
            reported,
            lingering,
            stand_ins,
            loader,
            steps,
            backlog: 0,
        }
    }

    /// Queues a frame's changes. A baseline also drops whatever it does not name.
    pub fn change(&mut self, changes: Vec<AssetChange>, baseline: bool) {
        let mut unnamed: SortedSet<Guid> =
            if baseline { SortedSet::from_iter(self.wanted.keys().copied()) } else { SortedSet::new() };
        for change in changes {
            match change {
                AssetChange::Put(asset) => {
                    unnamed.remove(&asset.guid);
                    let old = self.wanted.insert(asset.guid, asset.digest);
                    if old == Some(asset.digest) {
                        self.steps.push_back(Step::Confirm(asset.guid));
                    } else {
                        // A game may send a new version in every frame, and those must not fall behind.
                        let bytes = if old.is_some() { 0 } else { asset.length().min(u32::MAX.into()) };
                        self.backlog += bytes;
                        self.steps.push_back(Step::Load(bytes));
                        self.loader.request(asset);
                    }
                }
                AssetChange::Drop(guid) => {
                    _ = self.wanted.remove(&guid).inspect(|_| self.steps.push_back(Step::Drop(guid)))
                }
            }
        }
        self.wanted.retain(|guid, _| !baseline || !unnamed.contains(guid));
        self.steps.extend(unnamed.into_iter().map(Step::Drop));
    }

    /// Takes the steps whose bytes have arrived, as far as one frame has room; with `wait`, all of them.
    pub async fn settle(&mut self, gpu: &Gpu, wait: bool, receipt: &mut FrameReceipt) {
        let (room, mut used) = (FRAME_BYTES.max(self.backlog / BACKLOG_SHARE), 0);
        while let Some(step) = self.steps.front() {
            match *step {
                Step::Load(1..) if !wait && used >= room => break,
                Step::Load(length) => {
                    let arrived = if wait { self.loader.next().await } else { self.loader.ready() };
                    let Some((asset, bytes)) = arrived else { break };
                    (used, self.backlog) = (used + length, self.backlog - length);
                    let made = match bytes {
                        Ok(bytes) if features::MET && asset.kind == FeatureProgram::KIND => {
                            program::load(gpu, &bytes, &asset.name).await.map(|it| Resident::Feature(it.into()))
                        }
                        bytes => bytes.and_then(|bytes| self.upload(gpu, &asset, &bytes)),
                    };
                    match made {
                        Ok(resident) => {
                            self.replace(gpu, asset.guid, Some(resident));
                            receipt.resident.push(asset.guid);
                        }
                        Err(error) => receipt.errors.push(self.failed(&asset, error)),
                    }
                }
                Step::Confirm(guid) => receipt.resident.extend(self.resident.contains_key(&guid).then_some(guid)),
                Step::Drop(guid) => match self.resident.get(&guid) {
                    Some(Resident::Texture(_) | Resident::Sampler(_)) => {
                        self.lingering.insert(guid);
                        self.materials.note(guid, false);
                    }
                    _ => self.replace(gpu, guid, None),
                },
            }
            self.steps.pop_front();
        }
        receipt.pending = self.loader.pending() as u32;
        if self.materials.update(gpu, &self.resident).await {
            self.revision += 1;
            let in_use = if self.lingering.is_empty() { SortedSet::new() } else { self.materials.in_use() };
            for guid in Vec::from_iter(self.lingering.iter().copied().filter(|guid| !in_use.contains(guid))) {
                self.replace(gpu, guid, None);
            }
        }
        if self.steps.is_empty() {
            self.materials.report(&mut receipt.errors);
        }
    }

    pub fn mesh(&self, guid: Guid) -> Option<&[Part]> {
        if let Resident::Mesh(parts, ..) = self.resident.get(&guid)? { Some(parts) } else { None }
    }

    /// A mesh's levels of detail, and their hysteresis.
    pub fn lods(&self, guid: Guid) -> (&[Lod], f32) {
        if let Some(Resident::Mesh(_, lods, band)) = self.resident.get(&guid) { (lods, *band) } else { (&[], 0.0) }
    }

    pub fn sampler(&self, guid: Guid) -> Option<Sampler> {
        if let Resident::Sampler(sampler) = self.resident.get(&guid)? { Some(*sampler) } else { None }
    }

    /// Has materials read `texture` in place of an asset or, with none, the asset again.
    pub fn stand_in(&mut self, gpu: &Gpu, guid: Guid, texture: Option<oriel_gpu::Texture>) {
        self.revision += 1;
        self.stand_ins.extract_if(.., |it| it.0 == guid).for_each(|(_, layer)| self.textures.remove(gpu, layer));
        self.stand_ins.extend(texture.filter(|_| !guid.is_none()).map(|texture| (guid, self.textures.adopt(texture))));
    }

    pub fn texture(&self, guid: Guid) -> Option<Layer> {
        if let Some((_, layer)) = self.stand_ins.iter().find(|it| it.0 == guid) {
            return Some(*layer);
        }
        if let Resident::Texture(layer) = self.resident.get(&guid)? { Some(*layer) } else { None }
    }

    pub fn equirect(&self, guid: Guid) -> Option<&oriel_gpu::Texture> {
        if let Resident::Equirect(texture) = self.resident.get(&guid)? { Some(texture) } else { None }
    }

    pub fn feature(&self, guid: Guid) -> Option<&Rc<program::Loaded>> {
        if let Resident::Feature(program) = self.resident.get(&guid)? { Some(program) } else { None }
    }

    pub fn profile(&self, guid: Guid) -> Option<&Rc<IesProfile>> {
        if let Resident::Profile(profile) = self.resident.get(&guid)? { Some(profile) } else { None }
    }

    /// The error for an asset that something needs and cannot find, unless it may yet come or has been reported.
    pub fn missing(&mut self, guid: Guid) -> Option<Error> {
        let news = self.steps.is_empty() && self.reported.insert(guid);
        news.then(|| codes::AssetNotFound { asset: guid.to_string() }.into())
    }

    fn upload(&mut self, gpu: &Gpu, asset: &AssetRef, bytes: &[u8]) -> Result<Resident> {
        let name = &asset.name;
        Ok(match asset.kind.as_str() {
            Mesh::KIND => {
                let mesh = Mesh::decode(bytes, name)?;
                Resident::Mesh(self.geometry.add(gpu, &mesh)?, mesh.lods, mesh.hysteresis)
            }
            Material::KIND => {
                self.materials.put(asset.guid, name, Material::decode(bytes, name)?);
                Resident::Material
            }
            Sampler::KIND => Resident::Sampler(Sampler::decode(bytes, name)?),
            Texture::KIND => Resident::Texture(self.textures.add(gpu, Texture::decode(bytes, name)?)),
            Equirect::KIND => {
                let map = Equirect::decode(bytes, name)?;
                let texture = textures::equirect(gpu, &map)?;
                if shadows::MET {
                    self.sky_parts.insert(asset.guid, sky::of_map(&map));
                }
                Resident::Equirect(texture)
            }
            IesProfile::KIND if const { may_meet(&[IesProfile::KIND]) } => {
                Resident::Profile(IesProfile::decode(bytes, name)?.into())
            }
            found => {
                let (asset, wanted) = (name.clone(), "mesh, material, sampler, texture or equirect".into());
                return Err(codes::AssetWrongKind { asset, wanted, found: found.into() }.into());
            }
        })
    }

    fn replace(&mut self, gpu: &Gpu, guid: Guid, new: Option<Resident>) {
        self.revision += 1;
        self.reported.remove(&guid);
        self.lingering.remove(&guid);
        self.materials.note(guid, !matches!(new, Some(Resident::Material)));
        if shadows::MET && !matches!(new, Some(Resident::Equirect(_))) {
            self.sky_parts.remove(&guid);
        }
        let old = match new {
            Some(new) => self.resident.insert(guid, new),
            None => self.resident.remove(&guid),
        };
        match old {
            Some(Resident::Mesh(parts, ..)) => self.geometry.remove(gpu, &parts),
            Some(Resident::Texture(layer)) => self.textures.remove(gpu, layer),
            _ => {}
        }
    }

    fn failed(&mut self, asset: &AssetRef, error: Error) -> Error {
        self.reported.insert(asset.guid);
        // No asset is empty, so asking for the same version again tries again.
        if let Some(wanted) = self.wanted.get_mut(&asset.guid).filter(|wanted| **wanted == asset.digest) {
            *wanted = Digest::of(&[]);
        }
        error.in_file(&asset.name)
    }
}
