//! Lays each material over its parent, and compiles its shaders.
//!
//! Invariant: a material's look is replaced only by one that is whole: its parent and textures are here, and this
//! device has compiled its shaders. Until then the last look stays, and so does all that it names.

use std::rc::{Rc, Weak};

use oriel_assets::{
    Cooked, Digest, Material, MaterialValue, TextureSlot,
    material::{Layout, Program, Resolved},
};
use oriel_core::{Error, Guid, Handle, Result, SortedMap, SortedSet, at_most, codes, lean::TOOLED};
use oriel_frame::channels::ParameterOverride;
use oriel_gpu::{Gpu, LoadedShader};

use super::Resident;
use crate::passes::mesh;

/// A material as it is drawn.
#[derive(Clone)]
pub struct Look {
    /// Its path or name, for errors.
    pub name: String,
    pub resolved: Resolved,
    pub layout: Layout,
    /// Each pass's. None for the standard one.
    pub shaders: Vec<Option<Rc<LoadedShader>>>,
}

#[derive(Default)]
struct Entry {
    name: String,
    latest: Material,
    /// The assets that `latest` names.
    named: Vec<Guid>,
    /// Its last version that was whole, then the same with its overrides.
    base: Option<Rc<Look>>,
    shown: Option<Rc<Look>>,
    /// The ancestor whose absence keeps `latest` from being used.
    lacks: Option<Guid>,
    /// The program that the device refused, so that it is not asked again.
    refused: Option<(Digest, Error)>,
    /// The problems that have been reported and have not gone away.
    told: Vec<Error>,
}

pub struct Materials {
    /// The engine's default is that of [`Guid::NONE`].
    entries: SortedMap<Guid, Entry>,
    overrides: SortedMap<Guid, Vec<ParameterOverride>>,
    shaders: SortedMap<Digest, Weak<LoadedShader>>,
    /// The assets of any kind that came, went or changed since the last update.
    changed: SortedSet<Guid>,
    /// What was wrong with each material that was laid anew, until that is reported.
    problems: SortedMap<Guid, Vec<Error>>,
}

impl Look {
    /// Each texture parameter's slot, in the order of their bindings.
    pub fn slots(&self) -> impl Iterator<Item = &TextureSlot> {
        self.resolved.values.iter().filter_map(MaterialValue::slot)
    }
}

/// The textures and samplers of a material.
fn named(resolved: &Resolved) -> impl Iterator<Item = Guid> {
    let slots = resolved.values.iter().filter_map(MaterialValue::slot);
    slots.flat_map(|slot| [slot.texture.guid(), slot.sampler_asset.guid()]).filter(|guid| !guid.is_none())
}

impl Materials {
    pub fn new() -> Self {
        let (entries, overrides, shaders, changed, problems) = Default::default();
        let mut materials = Self { entries, overrides, shaders, changed, problems };
        materials.put(Guid::NONE, "the default material", Material::default());
        materials
    }

    pub fn put(&mut self, guid: Guid, name: &str, material: Material) {
        let entry = self.entries.entry(guid).or_default();
        (entry.name, entry.named, entry.latest) = (name.into(), material.dependencies(), material);
        self.changed.insert(guid);
    }

    /// Notes that an asset came, changed or went. If it is a material and is `gone`, it is forgotten.
    pub fn note(&mut self, guid: Guid, gone: bool) {
        if gone && !guid.is_none() {
            self.entries.remove(&guid);
        }
        self.changed.insert(guid);
    }

    /// Makes these the only overrides.
    pub fn set_overrides(&mut self, all: Vec<ParameterOverride>) {
        let old = std::mem::take(&mut self.overrides);
        all.into_iter().for_each(|one| self.overrides.entry(one.material).or_default().push(one));
        let materials = old.keys().chain(self.overrides.keys());
        self.changed.extend(materials.filter(|guid| old.get(guid) != self.overrides.get(guid)));
    }

    /// How a material is drawn. Otherwise the asset that is missing, or none if its trouble is reported here.
    pub fn look(&self, guid: Guid) -> Result<&Rc<Look>, Option<Guid>> {
        let entry = self.entries.get(&guid).ok_or(Some(guid))?;
        entry.shown.as_ref().ok_or(entry.lacks)
    }

    /// The textures and samplers that are drawn with, or would be without overrides.
    pub fn in_use(&self) -> SortedSet<Guid> {
        let looks = self.entries.values().flat_map(|entry| entry.base.iter().chain(&entry.shown));
        SortedSet::from_iter(looks.flat_map(|look| named(&look.resolved)))
    }

    /// Lays anew each material that a change touches, parents first. Says whether there was a change.
    pub(super) async fn update(&mut self, gpu: &Gpu, resident: &SortedMap<Guid, Resident>) -> bool {
        if self.changed.is_empty() {
            return false;
        }
        let mut order: Vec<_> = self.entries.keys().map(|&guid| (self.depth(guid), guid)).collect();
        order.sort_unstable();
        for (depth, guid) in order {
            let textures = self.overrides.get(&guid).into_iter().flatten().map(|one| one.texture);
            let named = self.entries[&guid].named.iter().copied().chain(textures).filter(|guid| !guid.is_none());
            if named.chain([guid]).any(|guid| self.changed.contains(&guid)) {
                self.changed.insert(guid);
                let mut problems = Vec::new();
                let laid = self.lay(gpu, (guid, depth), resident, &mut problems).await;
                problems.extend(laid.err());
                self.show(guid, resident, &mut problems);
                self.problems.insert(guid, problems);
            }
        }
        self.changed.clear();
        self.shaders.retain(|_, shader| shader.strong_count() > 0);
        true
    }

    /// Reports the problems that are news. Call it when nothing is on its way that might mend them.
    pub fn report(&mut self, errors: &mut Vec<Error>) {
        // A value that is animated is the same problem in every frame.
        let same = |a: &Error, b: &Error| {
            a.code == b.code && ["field", "reason", "line"].iter().all(|key| a.detail.get(*key) == b.detail.get(*key))
        };
        for (guid, problems) in std::mem::take(&mut self.problems) {
            let Some(entry) = self.entries.get_mut(&guid) else { continue };
            let news = problems.iter().filter(|problem| !entry.told.iter().any(|told| same(told, problem)));
            errors.extend(news.map(|problem| problem.clone().in_file(&entry.name)));
            entry.told = problems;
        }
    }

    /// How many materials there are from this one up, counted to one past the limit.
    fn depth(&self, guid: Guid) -> usize {
        let parent = |guid: &Guid| Some(self.entries.get(guid)?.latest.parent().guid()).filter(|it| !it.is_none());
        std::iter::successors(Some(guid), parent).take(Resolved::DEEPEST + 1).count()
    }

    /// Makes the latest version the base, if it is whole.
    async fn lay(
        &mut self,
        gpu: &Gpu,
        (guid, depth): (Guid, usize),
        resident: &SortedMap<Guid, Resident>,
        problems: &mut Vec<Error>,
    ) -> Result<()> {
        at_most("materials from a child up to its root", depth, Resolved::DEEPEST)?;
        let parent = self.entries[&guid].latest.parent();
        let parent = (!parent.is_none()).then(|| self.look(parent.guid()).cloned()).transpose();
        let entry = self.entries.get_mut(&guid).expect("it is being updated");
        entry.lacks = parent.as_ref().err().copied().flatten();
        let Ok(parent) = parent else { return Ok(()) };
        let resolved =
            parent.as_ref().map_or(Resolved::standard(), |look| &look.resolved).child(&entry.latest, problems)?;
        if entry.base.is_some() && named(&resolved).any(|guid| !resident.contains_key(&guid)) {
            return Ok(());
        }
        let mut shaders = Vec::new();
        for pass in &resolved.passes {
            shaders.push(match &pass.program {
                Some(program) => Some(compile(gpu, program, &mut self.shaders, &mut entry.refused).await?),
                None => None,
            });
        }
        entry.base =
            Some(Look { name: entry.name.clone(), layout: resolved.declaration.layout(), resolved, shaders }.into());
        Ok(())
    }

    /// Lays a material's overrides over its base, and checks the shapes of its textures.
    fn show(&mut self, guid: Guid, resident: &SortedMap<Guid, Resident>, problems: &mut Vec<Error>) {
        let entry = self.entries.get_mut(&guid).expect("it is being updated");
        entry.shown.clone_from(&entry.base);
        let Some(look) = &mut entry.shown else { return };
        for ParameterOverride { parameter, numbers, texture, .. } in self.overrides.get(&guid).into_iter().flatten() {
            let resolved = &mut Rc::make_mut(look).resolved;
            let value = if texture.is_none() {
                MaterialValue::Numbers(numbers.clone())
            } else if resident.contains_key(texture) {
                let old = resolved.declaration.find(parameter).ok().and_then(|index| resolved.values[index].slot());
                let mut slot = old.copied().unwrap_or_default();
                slot.texture = Handle::new(*texture);
                slot.into()
            } else {
                continue;
            };
            problems.extend(resolved.set(parameter, &value).err());
        }
        let declaration = &look.resolved.declaration;
        for ((index, wanted), slot) in declaration.textures().zip(look.slots()) {
            if let Some(Resident::Texture(layer)) = resident.get(&slot.texture.guid())
                && layer.dimension != wanted
            {
                let (field, found) = (declaration.parameters[index].name.clone(), layer.dimension.described().into());
                problems.push(codes::InvalidValue { field, wanted: wanted.described().into(), found }.into());
            }
        }
    }
}

/// What a tool calls a program.
#[inline(always)]
pub fn file_of(program: &Program) -> &str {
    program.files.first().filter(|_| TOOLED).map_or("", |(file, _)| file)
}

/// A program's shader, which every material with that program shares.
async fn compile(
    gpu: &Gpu,
    program: &Program,
    shaders: &mut SortedMap<Digest, Weak<LoadedShader>>,
    refused: &mut Option<(Digest, Error)>,
) -> Result<Rc<LoadedShader>> {
    if let Some(shader) = shaders.get(&program.digest).and_then(Weak::upgrade) {
        return Ok(shader);
    }
    if let Some((_, error)) = refused.as_ref().filter(|(digest, _)| *digest == program.digest) {
        return Err(error.clone());
    }
    let shader = Rc::new(gpu.load_shader(file_of(program), &program.wgsl, mesh::trial).await.map_err(|refusal| {
        let error = Error::from(codes::ShaderRefused { reason: refusal.reason }).at(&program.place(refusal.line));
        refused.insert((program.digest, error)).1.clone()
    })?);
    shaders.insert(program.digest, Rc::downgrade(&shader));
    Ok(shader)
}
