//! Works out the model of an entity that has more to say than its `MeshRenderer`: slots, a variant or vertices.
//!
//! Invariant: an override that does not fit is reported once and left out, so the entity is drawn without it.

use oriel_assets::{MeshOutline, Registry};
use oriel_core::{Error, Guid, Result, SortedMap, SortedSet, lean::may_meet, nearest};
use oriel_ecs::{Changed, Component, Entity, QueryState, RemovedState, World};
use oriel_frame::channels::{Model, SlotMaterials};

use super::{Outbox, memo::Memo, models::Look};
use crate::{
    Camera, Layers, MaterialSlots, MaterialVariant, MeshRenderer, VertexOverride,
    tree::{Any, add_descendants, invalid, lineage},
};

const MAY_LAYER: bool = may_meet(&["Layers"]);
const MAY_SLOT: bool = may_meet(&["MaterialSlots"]);
const MAY_VARY: bool = may_meet(&["MaterialVariant"]);
const MAY_PATCH: bool = may_meet(&["VertexOverride"]);

type Watch<T> = (QueryState<Any, Changed<T>>, RemovedState<T>);

/// The entities that have a `T`, and those whose `T` has changed. A build that has not `MET` the type has none.
pub struct Holders<T: Component, const MET: bool> {
    all: SortedSet<Entity>,
    watch: Option<Watch<T>>,
}

impl<T: Component, const MET: bool> Holders<T, MET> {
    pub fn new(world: &mut World) -> Result<Self> {
        let watch = if MET { Some((QueryState::new(world)?, RemovedState::new(world)?)) } else { None };
        Ok(Self { all: SortedSet::new(), watch })
    }

    /// Those that gained, changed or lost theirs since the last call.
    pub fn gather(&mut self, world: &World) -> Vec<Entity> {
        let (true, Some((changed, removed))) = (MET, &mut self.watch) else { return Vec::new() };
        let mut touched: Vec<_> = removed.read(world).inspect(|entity| _ = self.all.remove(entity)).collect();
        touched.extend(changed.read(world).iter().map(|(entity, _)| entity).inspect(|&it| _ = self.all.insert(it)));
        touched
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        MET && !self.all.is_empty()
    }

    /// Quick while nothing has one.
    #[inline(always)]
    pub fn get<'w>(&self, world: &'w World, entity: Entity) -> Option<&'w T> {
        if MET && self.all.contains(&entity) { world.try_get(entity) } else { None }
    }
}

/// What was last wrong with each entity's component, and how those fared whose fields were checked.
#[derive(Default)]
pub struct Faults(SortedMap<(Entity, &'static str), String>, pub Memo<Result<(), String>>);

impl Faults {
    /// The value, or else a report of what was wanted, unless that is no news.
    pub fn pass<T>(
        &mut self,
        world: &World,
        of: (Entity, &'static str),
        checked: Result<T, String>,
        errors: &mut Vec<Error>,
    ) -> Option<T> {
        let known = self.0.remove(&of);
        let keep = |wanted: String| {
            errors.extend((known.as_ref() != Some(&wanted)).then(|| invalid(world, of.0, of.1, &wanted)));
            self.0.insert(of, wanted);
        };
        checked.map_err(keep).ok()
    }

    pub fn forget_the_dead(&mut self, world: &World) {
        self.0.retain(|&(entity, _), _| world.contains(entity));
        self.1.forget_the_dead(world);
    }
}

pub struct Looks {
    slots: Holders<MaterialSlots, MAY_SLOT>,
    variants: Holders<MaterialVariant, MAY_VARY>,
    vertices: Holders<VertexOverride, MAY_PATCH>,
    layers: Holders<Layers, MAY_LAYER>,
    /// For each entity whose vertices are overridden, the mesh beneath and the one that was made from it.
    patched: SortedMap<Entity, (Guid, Guid)>,
    /// Those of them whose mesh must be made again.
    outdated: SortedSet<Entity>,
    faults: Faults,
}

impl Looks {
    pub fn new(world: &mut World) -> Result<Self> {
        let (slots, variants, vertices) = (Holders::new(world)?, Holders::new(world)?, Holders::new(world)?);
        let (patched, outdated, faults) = Default::default();
        Ok(Self { slots, variants, vertices, layers: Holders::new(world)?, patched, outdated, faults })
    }

    /// Appends the entities whose look may have changed, given the assets that have a new version.
    pub fn gather(&mut self, world: &World, renewed: &[Guid], dirty: &mut Vec<Entity>) {
        let is_renewed = |entity: &&Entity| {
            world.try_get::<MeshRenderer>(**entity).is_some_and(|it| renewed.binary_search(&it.mesh.guid()).is_ok())
        };
        let mut varied = self.variants.gather(world);
        self.outdated = SortedSet::from_iter(self.vertices.gather(world));
        dirty.extend(self.slots.gather(world));
        if !renewed.is_empty() {
            varied.extend(self.variants.all.iter());
            self.outdated.extend(self.vertices.all.iter().filter(is_renewed));
            dirty.extend(self.slots.all.iter().filter(is_renewed));
        }
        varied.extend(self.layers.gather(world));
        add_descendants(world, &mut varied);
        dirty.extend(varied.iter().chain(self.outdated.iter()));
        self.faults.forget_the_dead(world);
    }

    pub fn of(
        &mut self,
        world: &World,
        entity: Entity,
        renderer: &MeshRenderer,
        registry: &Registry,
        out: &mut Outbox,
    ) -> Look {
        let (base, material) = (renderer.mesh.guid(), renderer.material.guid());
        let mut slots = SortedMap::new();
        let may_vary = material.is_none() && self.variants.any();
        if let Some((holder, variant)) =
            may_vary.then(|| lineage(world, entity).find_map(|it| Some((it, self.variants.get(world, it)?)))).flatten()
        {
            let chosen = registry.outline(base).map_or(Ok(Vec::new()), |outline| variant_slots(variant, outline));
            // A mesh that the variant does not change is no fault, unless its whole model lacks the variant.
            let chosen =
                chosen.or_else(|wanted| if model_has(registry, base, variant) { Ok(Vec::new()) } else { Err(wanted) });
            if chosen.as_ref().map_or(true, |chosen| !chosen.is_empty()) {
                slots.extend(
                    self.faults.pass(world, (holder, "MaterialVariant"), chosen, &mut out.errors).into_iter().flatten(),
                );
            }
        }
        if let Some((own, outline)) = self.slots.get(world, entity).and_then(|own| Some((own, registry.outline(base)?)))
        {
            let checked = named_slots(own, &outline);
            slots.extend(
                self.faults.pass(world, (entity, "MaterialSlots"), checked, &mut out.errors).into_iter().flatten(),
            );
        }
        let mesh = if MAY_PATCH { self.mesh(world, entity, base, registry, out) } else { base };
        Look {
            model: Model { mesh, material, layers: self.layers_of(world, entity) },
            slots: slots.into_iter().collect(),
        }
    }

    /// Those of its nearest ancestor that has some, or its own. A camera's say what it sees, and not where it is.
    fn layers_of(&self, world: &World, entity: Entity) -> u32 {
        let own = || {
            let mut holders = lineage(world, entity).filter(|&it| !world.has::<Camera>(it));
            holders.find_map(|it| self.layers.get(world, it)).copied()
        };
        if self.layers.any() { own() } else { None }.unwrap_or_default().mask
    }

    /// The mesh that is drawn for `base`.
    fn mesh(&mut self, world: &World, entity: Entity, base: Guid, registry: &Registry, out: &mut Outbox) -> Guid {
        let known = self.patched.get(&entity).filter(|patched| patched.0 == base).map(|patched| patched.1);
        if let (Some(made), false) = (known, self.outdated.remove(&entity)) {
            return made;
        }
        let made = self.vertices.get(world, entity).and_then(|vertices| {
            let (patch, outline, asset) = (vertices.patch(), registry.outline(base)?, registry.describe(base).ok()?);
            self.faults.pass(world, (entity, "VertexOverride"), patch.check(outline.vertices), &mut out.errors)?;
            let guid = known.unwrap_or_else(|| out.models.new_guid());
            // Whatever is wrong with it is wrong with the base too, and is reported for that.
            out.models.put(patch.over(asset, guid), registry).ok().map(|()| guid)
        });
        self.forget(entity, out);
        self.patched.extend(made.map(|made| (entity, (base, made))));
        made.unwrap_or(base)
    }

    pub fn forget(&mut self, entity: Entity, out: &mut Outbox) {
        self.patched.remove(&entity).into_iter().for_each(|(_, made)| out.models.let_go(made));
    }
}

fn named_slots(own: &MaterialSlots, outline: &MeshOutline) -> Result<SlotMaterials, String> {
    if own.slots.len() != own.materials.len() {
        return Err(format!("one material for each of its {} slots, not {}", own.slots.len(), own.materials.len()));
    }
    for (at, slot) in own.slots.iter().enumerate() {
        if !outline.slots.contains(slot) {
            return Err(one_of("slots that its mesh has", slot, &outline.slots));
        } else if own.slots[..at].contains(slot) {
            return Err(format!("the slot `{slot}` once"));
        }
    }
    let pairs = own.slots.iter().cloned().zip(own.materials.iter().map(|material| material.guid()));
    Ok(pairs.filter(|(_, material)| !material.is_none()).collect())
}

fn variant_slots(
    variant: &MaterialVariant,
    MeshOutline { slots, variants, .. }: MeshOutline,
) -> Result<SlotMaterials, String> {
    match variants.get(&variant.name) {
        Some(materials) => Ok(slots.into_iter().zip(materials.iter().copied()).filter(|it| !it.1.is_none()).collect()),
        None if variant.name.is_empty() || variants.is_empty() => Ok(Vec::new()),
        None => Err(one_of("a variant that its model has", &variant.name, &Vec::from_iter(variants.into_keys()))),
    }
}

fn model_has(registry: &Registry, mesh: Guid, variant: &MaterialVariant) -> bool {
    let model = registry.catalog().get(mesh).and_then(|row| registry.catalog().find_path(&row.origin.source));
    model
        .and_then(|row| row.facts.get("variants")?.as_array())
        .is_some_and(|all| all.iter().any(|it| *it == variant.name))
}

fn one_of(what: &str, found: &str, real: &[String]) -> String {
    let meant = nearest(found, real.iter().map(String::as_str)).map(|name| format!(" (did you mean `{name}`?)"));
    format!("{what}, which are {real:?}, not `{found}`{}", meant.unwrap_or_default())
}
